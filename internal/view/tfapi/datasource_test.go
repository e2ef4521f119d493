package tfapi

import (
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/schema/crdtest"
)

func sourceOf(t *testing.T, root string) *DataSource {
	t.Helper()
	provider := NewProvider("k8s", crdtest.API(t, crdtest.CRD{Root: root}))
	return provider.DataSource(provider.Kinds[0])
}

// outline lists an object's attributes with their types, and marks the required ones with !.
func outline(object *Type) string {
	var parts []string
	for _, attribute := range object.Attributes {
		part := attribute.Name + ":" + attribute.Type.String()
		if attribute.Required {
			part += "!"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

func TestTypesOfAttributes(t *testing.T) {
	const anything = "{x-kubernetes-preserve-unknown-fields: true}"
	for spec, want := range map[string]string{
		"properties: {a: " + anything + ", b: {type: array, items: " + anything + "}}":                                           "a:dynamic, b:list of JSON string",
		"properties: {port: {x-kubernetes-int-or-string: true}, byKey: {type: object, additionalProperties: {type: integer}}}":   "by_key:map of number, port:string or number",
		"required: [a, b, c], properties: {a: {type: string}, b: {type: string, default: x}, c: {type: string, nullable: true}}": "a:string!, b:string, c:string",
		"x-kubernetes-preserve-unknown-fields: true, properties: {additionalProperties: {type: boolean}}":                        "k8s_additional_properties:bool, additional_properties:dynamic",
		"x-kubernetes-embedded-resource: true, properties: {data: {type: string}}":                                               "api_version:string!, kind:string!, metadata:dynamic, data:string",
	} {
		if got := outline(sourceOf(t, "properties: {spec: {type: object, "+spec+"}}").Root.Attributes[1].Type); got != want {
			t.Errorf("%s: got %s, want %s", spec, got, want)
		}
	}
}

func TestRootAndMetadata(t *testing.T) {
	source := sourceOf(t, "properties: {kind: {type: string}, status: {type: object}, sensitive: {type: string}}")
	if got := outline(source.Root); got != "metadata:object!, sensitive:string" {
		t.Errorf("the root has %s", got)
	}
	const want = "name:string, namespace:string, labels:map of string, annotations:map of string, generate_name:string, finalizers:list of string, owner_references:list of object"
	if got := outline(source.Root.Attributes[0].Type); got != want {
		t.Errorf("metadata has %s", got)
	}
}

func TestHCL(t *testing.T) {
	source := sourceOf(t, "properties: {itemList: {type: array, items: {x-kubernetes-preserve-unknown-fields: true}}}")
	object := map[string]any{"kind": "Widget", "metadata": map[string]any{"generateName": "${a}"}, "itemList": []any{nil, "%{b}"}}
	const want = `data "k8s_example_com_widget_v1_manifest" "a" {
  metadata = {
    generate_name = "$${a}"
  }
  item_list = [jsonencode(null), jsonencode("%%{b}")]
}
`
	if got := source.HCL("a", object); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestAddress(t *testing.T) {
	for given, want := range map[string]string{
		"":                             "terraform.local/local/k8s",
		"Example.com:8443/Acme-Co/k8s": "example.com:8443/acme-co/k8s",
		"acme/k8s":                     `the address "acme/k8s" has no host`,
		"example.com/acme/kube":        `the address "example.com/acme/kube" must end in the provider's name, which is "k8s"`,
		"../acme/k8s":                  `"../acme/k8s" is no address`,
		"example.com/${a}/k8s":         `"example.com/${a}/k8s" is no address`,
		"https://example.com/acme/k8s": `"https://example.com/acme/k8s" is no address`,
	} {
		got, err := Address(given, "k8s")
		if err == nil && got != want || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %q and %v, want %s", given, got, err, want)
		}
	}
}
