package exact

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

// collections has each sort of list that the rule tells apart. Random schemas alone have few.
const collections = `
keyed:
  type: array
  x-kubernetes-list-type: map
  x-kubernetes-list-map-keys: [id]
  items: {type: object, required: [id], properties: {id: {type: integer}, name: {type: string}, one: RANDOM}}
named: &named
  type: array
  items: {type: object, properties: {name: {type: string}, at: {type: string, format: date-time}, one: RANDOM}}
unnamed:
  type: array
  items: {type: object, properties: {text: {type: string}, count: {type: integer, format: int32}, one: RANDOM, inner: *named}}
entries:
  type: object
  additionalProperties: {type: object, properties: {one: RANDOM, inner: *named}}
`

var placeholder = regexp.MustCompile(`"RANDOM"`)

// writeRandomCRDs writes a folder of CRDs, and returns its path.
func writeRandomCRDs(t *testing.T, module *testenv.Module, dir string, source *random.Source, kinds int) string {
	t.Helper()
	template, err := yaml.YAMLToJSON([]byte(collections))
	if err != nil {
		t.Fatal(err)
	}
	for i := range kinds {
		crd := source.CRD("random.example.com", fmt.Sprint("Kind", i), "v1")
		if spec := crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"]; spec.Properties != nil {
			text := placeholder.ReplaceAllFunc(template, func([]byte) []byte { return []byte(roundtrip.Text(source.Schema(1 + source.IntN(2)))) })
			if err := json.Unmarshal(text, &spec.Properties); err != nil {
				t.Fatal(err)
			}
		}
		module.Write(fmt.Sprintf("%s/%d.json", dir, i), roundtrip.Text(crd))
	}
	return module.Path(dir)
}

// writeHalvedCRDs writes an API's CRDs as they might have been long ago, and returns the folder.
func writeHalvedCRDs(module *testenv.Module, dir string, source *random.Source, api *schema.API) string {
	for kind := range api.Kinds() {
		root := kind.Schema.Props()
		// Without its spec, nothing of an object would meet a Go type.
		halveBelow(source, &root)
		module.Write(fmt.Sprintf("%s/%s.json", dir, kind), roundtrip.Text(map[string]any{
			"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
			"spec": apiextensionsv1.CustomResourceDefinitionSpec{
				Group: kind.Group, Scope: apiextensionsv1.NamespaceScoped,
				Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: kind.Name, Plural: kind.Plural},
				Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{
					Name: kind.Version, Served: true, Storage: kind.Storage, Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &root},
				}},
			},
		}))
	}
	return module.Path(dir)
}

// halve removes half of the properties of every object in a schema, but no key of a list.
func halve(source *random.Source, props *random.Props, listKeys []string) {
	keys := slices.Sorted(maps.Keys(props.Properties))
	removed := len(keys) / 2
	keys = slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(listKeys, key) })
	source.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	for _, key := range keys[:min(removed, len(keys))] {
		delete(props.Properties, key)
		props.Required = slices.DeleteFunc(slices.Clone(props.Required), func(required string) bool { return required == key })
	}
	halveBelow(source, props)
}

func halveBelow(source *random.Source, props *random.Props) {
	for _, key := range slices.Sorted(maps.Keys(props.Properties)) {
		property := props.Properties[key]
		halve(source, &property, nil)
		props.Properties[key] = property
	}
	if props.Items != nil {
		halve(source, props.Items.Schema, props.XListMapKeys)
	}
	if props.AdditionalProperties != nil && props.AdditionalProperties.Schema != nil {
		halve(source, props.AdditionalProperties.Schema, nil)
	}
}
