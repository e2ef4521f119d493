package schema_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/schema"
)

// widget returns a CRD in which spec's schema stands on line 10.
func widget(version, spec string) string {
	return `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: ` + version + `
    schema: {openAPIV3Schema: {type: object, properties: {
      spec: ` + spec + `}}}
`
}

// read merges files called 0.yaml, 1.yaml and so on.
func read(filter schema.Filter, files ...string) (*schema.API, string) {
	var diags diag.List
	var mu sync.Mutex
	var kinds []*schema.Kind
	for i, content := range files {
		name := fmt.Sprintf("%d.yaml", i)
		source.Documents(name, []byte(content), &diags, func(document *yaml.Node) {
			mu.Lock()
			defer mu.Unlock()
			kinds = append(kinds, schema.Decode(name, document, &diags)...)
		})
	}
	api := schema.Merge(kinds, filter, &diags)
	filter.Check(api.Known, &diags)
	var lines []string
	for _, diagnostic := range diags.Sorted() {
		lines = append(lines, diagnostic.String())
	}
	return api, strings.Join(lines, "\n")
}

func TestSchemasWithNoPlainMeaning(t *testing.T) {
	for spec, want := range map[string]string{
		`{type: array}`:                          `0.yaml:10:7: spec: array has no items; add an items schema`,
		`{type: array, items: [{type: string}]}`: `0.yaml:10:34: spec: items is a list of schemas; a CRD takes one schema for all items`,
		`{type: bool}`:                           `0.yaml:10:20: spec: unknown type "bool"; use object, array,`,
		`{type: [string, integer]}`:              `0.yaml:10:20: spec: type is a list; it must be the name of one type`,
		`{$ref: "#/a"}`:                          `0.yaml:10:14: spec: $ref is not allowed in a CRD; write the schema of "#/a" in its place`,
		`string`:                                 `0.yaml:10:13: spec: the schema is a string; it must be a mapping`,
		`{type: string, required: true}`:         `0.yaml:10:38: spec: required is a boolean; it must be a list`,
		`{type: string, maxLength: ten}`:         `0.yaml:10:39: spec: maxLength is a string; it must be a whole number`,
		`{type: object, properties: {a.b: {type: array}, c: {type: array}}}`: `0.yaml:10:41: spec["a.b"]: array has no items; add an items schema
0.yaml:10:61: spec.c: array has no items`,
	} {
		if _, got := read(schema.Filter{}, widget("v1", spec)); !strings.HasPrefix(got, want) {
			t.Errorf("%s:\n got %s\nwant %s", spec, got, want)
		}
	}
}

func TestRefusedSchemasWithAPlainMeaning(t *testing.T) {
	for _, test := range []struct {
		spec    string
		want    schema.Type
		open    bool
		warning string
	}{
		{`{properties: {a: {type: string}}}`, schema.Struct, false, "no type, which an API server refuses; reading it as an object"},
		{`{items: {type: string}}`, schema.List, false, "reading it as an array"},
		{`{description: a}`, schema.Any, false, "reading it as any value"},
		{`{items: {type: string}, oneOf: [{type: string}, {type: array}]}`, schema.Any, false, "a type, description, default or nullable inside oneOf"},
		{`{type: object, oneOf: [{properties: {a: {type: string}}}]}`, schema.Struct, true, "inside oneOf"},
		{`{type: [string, "null"]}`, schema.String, false, "write type: string and nullable: true"},
		{`{type: object, properties: {a: {type: string}}, additionalProperties: {type: string}}`, schema.Struct, true, "additionalProperties beside properties"},
		{`{type: object, patternProperties: {a: {type: string}}}`, schema.FreeForm, false, "refuses patternProperties"},
		{`{type: array, items: {type: string}, uniqueItems: true}`, schema.List, false, "use x-kubernetes-list-type: set"},
		{`{type: string, pattern: "(?!a)"}`, schema.String, false, "refuses this pattern"},
		{`{type: string, default: 1}`, schema.String, false, "the default 1 for a value of type string"},
		{`{type: string, enum: [a], default: b}`, schema.String, false, `the default "b": default: Unsupported value: "b"`},
		{`{type: integer, minimum: 1, default: 0}`, schema.Integer, false, "should be greater than or equal to 1"},
		{`{type: array, items: {type: string, pattern: ^a}, default: [b]}`, schema.List, false, "default[0] in body should match '^a'"},
		{`{type: object, required: [a], properties: {a: {type: string}}, default: {}}`, schema.Struct, false, "default.a: Required value"},
		{`{type: object, propertes: {}}`, schema.Struct, false, `did you mean "properties"?`},
	} {
		api, got := read(schema.Filter{}, widget("v1", test.spec))
		if !strings.Contains(got, test.warning) || strings.Count(got, "0.yaml:10:") != strings.Count(got, ": warning: spec") {
			t.Errorf("%s:\n got %s\nwant only warnings, with %s", test.spec, got, test.warning)
		}
		if spec := api.Groups[0].Versions[0].Kinds[0].Schema.Find("spec"); spec.Type != test.want || spec.Open != test.open {
			t.Errorf("%s: read as %s, open: %t", test.spec, spec.Type, spec.Open)
		}
	}
}

func TestAKustomizePatchGetsOneMessage(t *testing.T) {
	const patch = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  conversion: {strategy: Webhook}\n"
	if _, got := read(schema.Filter{}, patch); !strings.HasPrefix(got, "0.yaml:4:3: ") || !strings.HasSuffix(got, "name the folder of its kustomization.yaml") || strings.Contains(got, "\n") {
		t.Error(got)
	}
}

func TestNamesThatCouldLeaveTheFolder(t *testing.T) {
	crd := widget("v1", `{type: string}`)
	for _, test := range []struct{ old, replacement, want string }{
		{"group: example.com", "group: ../example.com", `0.yaml:4:10: spec.group "../example.com" is not valid`},
		{"name: v1", "name: v1/../..", `0.yaml:8:11: spec.versions[].name "v1/../.." is not valid`},
		{"kind: Widget", "kind: a/b", `0.yaml:6:17: spec.names.kind "a/b" is not valid`},
	} {
		if _, got := read(schema.Filter{}, strings.Replace(crd, test.old, test.replacement, 1)); !strings.HasPrefix(got, test.want) {
			t.Errorf("got %s\nwant %s", got, test.want)
		}
	}
}

func TestVersionsInSeveralFilesMerge(t *testing.T) {
	text := `{type: string, description: a}`
	api, messages := read(schema.Filter{}, widget("v1", text), widget("v1alpha1", text), widget("v1", `{description: a, type: string}`))
	if versions := api.Groups[0].VersionsOf("Widget"); messages != "" || len(versions) != 2 || versions[1].Version != "v1" {
		t.Errorf("got %v and %q; want v1alpha1, then v1", versions, messages)
	}
	_, messages = read(schema.Filter{}, widget("v1", text), widget("v1", `{type: integer}`))
	if want := "1.yaml:8:5: example.com/v1/Widget is defined differently at 0.yaml:8:5; keep one of the two"; messages != want {
		t.Errorf("got %s\nwant %s", messages, want)
	}
}

func TestVersionsSortOldestFirst(t *testing.T) {
	want := []string{"v1api20200601", "v1api20231001", "v1alpha1", "v2beta1", "v1", "v2", "v10"}
	if got := slices.SortedFunc(slices.Values([]string{"v10", "v1", "v1api20231001", "v2", "v2beta1", "v1api20200601", "v1alpha1"}), schema.CompareVersions); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFilter(t *testing.T) {
	gadget := strings.NewReplacer("Widget", "Gadget", "widgets", "gadgets", "example.com", "other.io").Replace(widget("v1", `{type: string}`))
	files := []string{widget("v1", `{type: string}`), widget("v2", `{type: array}`), gadget}
	for _, test := range []struct{ include, exclude, want string }{
		{"", "v2", "example.com/v1/Widget other.io/v1/Gadget"},
		{"other.io", "", "other.io/v1/Gadget"},
		{"widget", "example.com/v2", "example.com/v1/Widget"},
		{"gadgets.other.io *.com/v1/W*", "", "example.com/v1/Widget other.io/v1/Gadget"},
		{"Gadgt", "", `error: include "Gadgt" matches no group, version or kind; did you mean "Gadget"?`},
		{"Gadget", "v1", "error: include and exclude leave none of the 3 kinds and versions in the inputs"},
	} {
		api, got := read(schema.Filter{Include: strings.Fields(test.include), Exclude: strings.Fields(test.exclude)}, files...)
		for kind := range api.Kinds() {
			got = strings.TrimSpace(got + " " + kind.String())
		}
		if got != test.want {
			t.Errorf("include %q, exclude %q: got %s, want %s", test.include, test.exclude, got, test.want)
		}
	}
}

func TestEveryPathLeadsBackToItsNode(t *testing.T) {
	api, _ := read(schema.Filter{}, widget("v1", `{type: array, items: {type: object, additionalProperties:
        {type: object, properties: {a.b: {type: string}, "": {type: string}, '"]': {type: string}, c: {type: string}}}}}`))
	root := api.Groups[0].Versions[0].Kinds[0].Schema
	root.Walk(func(node *schema.Node) bool {
		if root.Lookup(node.Path()) != node || node.Pos.Line == 0 {
			t.Errorf("%s, at %s, is not found under its path", node.Path(), node.Pos)
		}
		return true
	})
	if node := root.Lookup("spec.c"); node == nil || node.Path() != "spec[]{}.c" {
		t.Errorf("spec.c is %v, want spec[]{}.c", node)
	}
}

func TestV1beta1KeepsUnknownFieldsUnlessTold(t *testing.T) {
	legacy := `apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
spec:
  group: example.com
  version: v1
  names: {kind: Widget, plural: widgets}
  subresources: {status: {}}
  validation: {openAPIV3Schema: {properties: {spec: {properties: {a: {type: string}}}}}}
`
	for suffix, open := range map[string]bool{"": true, "  preserveUnknownFields: false\n": false} {
		api, messages := read(schema.Filter{}, legacy+suffix)
		kind := api.Groups[0].Versions[0].Kinds[0]
		if spec := kind.Schema.Find("spec"); messages != "" || spec.Open != open || !kind.HasStatusSubresource || !kind.Storage || !kind.Namespaced {
			t.Errorf("with %q: open is %t, kind %+v, messages %q", suffix, spec.Open, kind, messages)
		}
	}
}
