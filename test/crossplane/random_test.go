package crossplane

import (
	"encoding/json"
	"fmt"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/testenv"
)

const randomResource = `
type: object
required: [spec]
properties:
  spec:
    type: object
    required: [forProvider]
    properties:
      forProvider: &section {type: object, properties: {first: %[1]s, second: %[2]s}}
      initProvider: *section
      besideTheEnvelope: %[2]s
  status:
    type: object
    properties:
      atProvider: {type: object, properties: {first: %[1]s, second: %[3]s}}
      conditions:
        type: array
        items:
          type: object
          required: [lastTransitionTime, reason, status, type]
          properties: {lastTransitionTime: {type: string, format: date-time}, reason: &text {type: string}, status: *text, type: *text}
`

// randomManagedResources writes a set whose sections hold schemas that upjet
// would never make: nulls, odd keys, open objects. It returns the set's folder.
func randomManagedResources(t *testing.T, module *testenv.Module, count int) string {
	t.Helper()
	source := random.New(3)
	encode := func(value any) []byte {
		data, err := json.Marshal(value)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	for i := range count {
		crd := source.CRD("random.example.com", fmt.Sprint("Thing", i), "v1")
		validation := crd.Spec.Versions[0].Schema
		validation.OpenAPIV3Schema = nil
		text := fmt.Sprintf(randomResource, encode(source.Schema(3)), encode(source.Schema(2)), encode(source.Schema(2)))
		if err := yaml.Unmarshal([]byte(text), &validation.OpenAPIV3Schema); err != nil {
			t.Fatal(err)
		}
		module.Write(fmt.Sprintf("_random/crds/%d.json", i), string(encode(crd)))
	}
	return module.Path("_random")
}
