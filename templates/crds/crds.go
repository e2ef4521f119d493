// Package crds holds the CustomResourceDefinitions that the API packages were made from.
package crds

import (
	"encoding/json"
	"fmt"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// definitions has each CRD as JSON, by its name. The other files add them.
var definitions = map[string]string{}

// All returns the CRDs, sorted by name and ready to be created. Each call makes
// new copies, which the caller may change.
func All() []*apiextensionsv1.CustomResourceDefinition {
	names := make([]string, 0, len(definitions))
	for name := range definitions {
		names = append(names, name)
	}
	slices.Sort(names)
	all := make([]*apiextensionsv1.CustomResourceDefinition, len(names))
	for i, name := range names {
		// The text was encoded from this type, so only an edit can make this fail.
		if err := json.Unmarshal([]byte(definitions[name]), &all[i]); err != nil {
			panic(fmt.Errorf("the embedded CRD %s is damaged: %w", name, err))
		}
	}
	return all
}
