// Package short tests short names, growth under each naming, and --getters.
package short

import (
	"encoding/json"
	"os"
	"strconv"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// seed can be changed to look for new faults: CRDLOOM_SEED=7 go test ./short.
func seed() uint64 {
	chosen, _ := strconv.ParseUint(os.Getenv("CRDLOOM_SEED"), 10, 64)
	return chosen
}

func asJSON(t *testing.T, crd *apiextensionsv1.CustomResourceDefinition) string {
	t.Helper()
	data, err := json.Marshal(crd)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
