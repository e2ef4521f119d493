package example_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/apiserver"
	"github.com/crdloom/crdloom/internal/schema/checker"
	"github.com/crdloom/crdloom/internal/schema/example"
)

func kindOf(t *testing.T, root string) *schema.Kind {
	t.Helper()
	var diags diag.List
	var kinds []*schema.Kind
	source.Documents("crd.yaml", []byte(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Thing, plural: things}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: `+root+`}}]
`), &diags, func(document *yaml.Node) { kinds = schema.Decode("crd.yaml", document, &diags) })
	if len(kinds) != 1 || diags.HasErrors() || len(kinds[0].Problems) > 0 {
		t.Fatalf("%s: %v %v", root, diags.Sorted(), kinds)
	}
	return kinds[0]
}

func withSpec(t *testing.T, spec string) *schema.Kind {
	t.Helper()
	return kindOf(t, "{type: object, required: [spec], properties: {spec: "+spec+"}}")
}

// valid makes an example, and checks it against the whole schema, untrimmed.
func valid(t *testing.T, kind *schema.Kind) map[string]any {
	t.Helper()
	object, errs := example.Make(kind)
	validator, err := apiserver.NewValidator(kind.Schema.ValidationProps(), true)
	if err != nil {
		t.Fatal(err)
	}
	if errs = append(errs, validator.Validate(object)...); len(errs) > 0 {
		t.Errorf("%v: %v", object, errs)
	}
	if again, _ := example.Make(kind); !reflect.DeepEqual(object, again) {
		t.Errorf("made %v, then %v", object, again)
	}
	return object
}

func TestMake(t *testing.T) {
	ruled := func(rule, properties string) string {
		return fmt.Sprintf("{type: object, x-kubernetes-validations: [{rule: %q}], properties: {%s}}", rule, properties)
	}
	for spec, want := range map[string]string{
		"{type: object, required: [a], properties: {a: {type: boolean}, b: {type: boolean}}}": `{"a":true}`,
		`{type: string, enum: ["", slow]}`:                                             `"slow"`,
		"{type: integer, minimum: 10, exclusiveMinimum: true, multipleOf: 5}":          "15",
		"{x-kubernetes-preserve-unknown-fields: true}":                                 "{}",
		"{type: integer, maximum: -3}":                                                 "-3",
		"{type: number, minimum: 0.25, maximum: 0.75}":                                 "0.5",
		"{type: string, format: ipv6}":                                                 `"2001:db8::1"`,
		"{type: string, maxLength: 3}":                                                 `"1"`,
		`{type: string, pattern: '^arn:\d{4}:[x-z]+$', minLength: 11}`:                 `"arn:1111:xx"`,
		"{type: array, minItems: 2, x-kubernetes-list-type: set, items: " + text + "}": `["example","example2"]`,
		"{type: object, minProperties: 2, additionalProperties: {type: integer}}":      `{"key":1,"key2":1}`,
		"{type: string, not: {enum: [example]}}":                                       `"example2"`,
		"{type: object, oneOf: [{required: [a, b], not: {required: [a]}}, {required: [b]}], properties: {a: " + text + ", b: " + text + "}}": `{"b":"example"}`,
		"{type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}":                                   `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"example"}}`,
		ruled("has(self.a) != has(self.b)", "a: "+text+", b: "+text):                                                                         `{"a":"example"}`,
		ruled("self.a == 'x' && self.b == ''", "a: "+text+", b: "+text):                                                                      `{"a":"x","b":""}`,
		ruled("self.a__dash__b.startsWith('s3://')", "a-b: "+text):                                                                           `{"a-b":"s3://example"}`,
		ruled("has(self.m) && has(self.m.disk) || false", "m: {type: object, additionalProperties: "+text+"}"):                               `{"m":{"disk":"example","key":"example"}}`,
		ruled("self.l.exists(x, has(x.port))", "l: {type: array, items: {type: object, properties: {port: {type: integer}}}}"):               `{"l":[{"port":8080}]}`,
		ruled("has(self.a) || has(self.b)", "b: "+text+", a: "+ruled("self.size > 40", "size: {type: integer}")):                             `{"b":"example"}`,
		ruled("self == oldSelf", "a: "+text):                                                                                                 "{}",
	} {
		if got, _ := json.Marshal(valid(t, withSpec(t, spec))["spec"]); string(got) != want {
			t.Errorf("%s: made %s, want %s", spec, got, want)
		}
	}
}

func TestMakeMeetsARuleOnTheName(t *testing.T) {
	// The shortest match of the pattern is no valid name.
	for rule, name := range map[string]string{"=='cluster'": "cluster", ".matches('^(disk|nfs)?[.]example$')": "disk.example"} {
		object := valid(t, kindOf(t, `{type: object, x-kubernetes-validations: [{rule: "self.metadata.name`+rule+`"}]}`))
		if want := map[string]any{"name": name}; !reflect.DeepEqual(object["metadata"], want) {
			t.Errorf("%s: the metadata is %v", rule, object["metadata"])
		}
	}
}

func TestMakeReturnsWhatItCannotMend(t *testing.T) {
	_, errs := example.Make(withSpec(t, `{type: integer, x-kubernetes-validations: [{rule: "self != self", message: never}]}`))
	if len(errs) != 1 || !strings.HasSuffix(errs[0].Error(), "never") {
		t.Errorf("the errors are %v", errs)
	}
}

func TestMakeMatchesRandomPatterns(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	atoms := []string{"a", `\d`, "[A-F]", `[^a-z]`, "(x|yz)", `\.`, ".", `\p{Greek}`, "(?i:k)", `(\w+-)`}
	repeats := []string{"", "", "?", "*", "+", "{3}", "{2,5}"}
	for range 300 {
		pattern := ""
		for range 1 + r.IntN(5) {
			pattern += atoms[r.IntN(len(atoms))] + repeats[r.IntN(len(repeats))]
		}
		valid(t, withSpec(t, "{type: string, pattern: '^"+pattern+"$'}"))
	}
}

func TestRequiredByRules(t *testing.T) {
	for rule, want := range map[string]string{
		`{rule: "has(self.a) && has(self.forProvider.b)"}`:                                             "spec.a spec.forProvider.b ",
		`{rule: "has(self.a) || has(self.forProvider)"}`:                                               "",
		`{rule: "!(has(self.forProvider) && has(self.a) && true)"}`:                                    "",
		`{rule: "!has(self.a)"}`:                                                                       "",
		`{rule: "self.a == 'Observe' || has(self.forProvider.b)", message: b is a required parameter}`: "spec.forProvider.b ",
	} {
		kind := withSpec(t, "{type: object, x-kubernetes-validations: ["+rule+
			"], properties: {a: {type: string}, forProvider: {type: object, properties: {b: {type: string}}}}}")
		got := ""
		for _, node := range example.RequiredByRules(kind.Schema.Property("spec")) {
			got += node.Path() + " "
		}
		if got != want {
			t.Errorf("%s requires %q, want %q", rule, got, want)
		}
	}
}

func TestCheck(t *testing.T) {
	kind := withSpec(t, `{type: object, properties: {a: {type: object, default: {}, properties: {b: {type: string}},
      x-kubernetes-validations: [{rule: "has(self.b)", message: needs b}]}}}`)
	for manifest, want := range map[string]string{
		`{"metadata": {"name": "x"}, "spec": {"a": {"b": ""}}}`:              "<nil>",
		`{"metadata": {"generateName": "x-"}, "spec": {"a": {"b": ""}}}`:     "<nil>",
		`{"metadata": {"name": "x"}, "spec": {}}`:                            "needs b",
		`{"metadata": {"name": "X_"}, "spec": {"a": {"b": ""}}}`:             `metadata.name: Invalid value: "X_"`,
		`{"metadata": {"name": "x", "tags": "y"}, "spec": {"a": {"b": ""}}}`: "metadata.tags: Forbidden: unknown field",
		`{"spec": {"a": {"b": ""}}}`:                                         "metadata.name: Required value",
	} {
		var object map[string]any
		if err := json.Unmarshal([]byte(manifest), &object); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(checker.New(kind, checker.Options{}).CheckOne(object).Errors().ToAggregate()); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", manifest, got, want)
		}
	}
}
