// Package short tests short names, growth under each naming, and --getters.
package short

import (
	"encoding/json"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

func asJSON(t *testing.T, crd *apiextensionsv1.CustomResourceDefinition) string {
	t.Helper()
	data, err := json.Marshal(crd)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
