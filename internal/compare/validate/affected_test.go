package validate

import (
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/schema"
)

// version is an entry of a CRD, with the properties of its spec. Its status has a phase of at most 3 letters.
func version(header, properties string) string {
	return fmt.Sprintf(`{%s, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, properties: {
  spec: {type: object, properties: {%s}}, status: {type: object, properties: {phase: {type: string, maxLength: 3}}}}}}}`, header, properties)
}

func v1(properties string) string {
	return version("name: v1, served: true, storage: true", properties)
}

func widgets(t *testing.T, versions string) *schema.API {
	t.Helper()
	text := `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [` + versions + `]}}`
	var diags diag.List
	var kinds []*schema.Kind
	source.Documents("crd.yaml", []byte(text), &diags, func(document *yaml.Node) { kinds = schema.Decode("crd.yaml", document, &diags) })
	api := schema.Merge(kinds, schema.Filter{}, &diags)
	if diags.HasErrors() {
		t.Fatal(diags.Sorted())
	}
	return api
}

func file(text string, isStored bool) []source.File {
	return []source.File{{Name: "w.yaml", IsStored: isStored, Read: func() ([]byte, error) { return []byte(text), nil }}}
}

const widgetHeader = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\n"

func TestAffected(t *testing.T) {
	const text, open = "a: {type: string}", "o: {type: object, x-kubernetes-preserve-unknown-fields: true"
	ports := func(name string) string {
		return v1("ports: {type: array, items: {type: object, properties: {name: {type: string" + name + "}}}}")
	}
	rules := func(list string) string { return v1("a: {type: string, x-kubernetes-validations: [" + list + "]}") }
	shortPhase := strings.Replace(v1(text), "maxLength: 3", "maxLength: 1", 1)
	for name, c := range map[string]struct {
		older, newer, object string
		isStored, wasInvalid bool
		// want has a line for each effect: line, change, path and schema path.
		want string
	}{
		"nothing changes": {wasInvalid: true, older: v1(text), newer: v1(text), object: "spec: {a: 1, b: 2}"},
		"a tighter item": {
			older: ports(""), newer: ports(", maxLength: 2"), object: "spec:\n  ports:\n  - name: a\n  - name: long",
			want: "7 refused spec.ports[1].name spec.ports[].name",
		},
		"a value of a map": {
			older: v1("m: {type: object, additionalProperties: {type: integer}}"), newer: v1("m: {type: object, additionalProperties: {type: integer, minimum: 2}}"),
			object: "spec:\n  m:\n    a: 2\n    a.b: 1", want: `7 refused spec.m["a.b"] spec.m{}`,
		},
		"an enum that was broken already":  {wasInvalid: true, older: v1("a: {type: string, enum: [p]}"), newer: v1("a: {type: string, enum: [p, q]}"), object: "spec: {a: z}"},
		"a limit that was broken already":  {wasInvalid: true, older: v1("a: {type: integer, maximum: 5}"), newer: v1("a: {type: integer, maximum: 4}"), object: "spec: {a: 9}"},
		"a new fault beside an old one":    {wasInvalid: true, older: rules(`{rule: "self == 'p'"}`), newer: rules(`{rule: "self == 'p'"}, {rule: "self == 'q'"}`), object: "spec: {a: z}", want: "4 refused spec.a spec.a"},
		"a removed field":                  {wasInvalid: true, older: v1(text), newer: v1(""), object: "spec:\n  a: x\n  never: known", want: "5 pruned spec.a spec.a"},
		"a null that is no longer allowed": {older: v1("a: {type: string, nullable: true}"), newer: v1(text), object: "spec: {a: null}", want: "4 pruned spec.a spec.a"},
		"a null that is now kept":          {older: v1(text), newer: v1("a: {type: string, nullable: true}"), object: "spec: {a: null}"},
		"a null that is now defaulted":     {older: v1("a: {type: string, nullable: true}"), newer: v1("a: {type: string, default: p}"), object: "spec: {a: null}", want: "4 defaulted spec.a spec.a"},
		"an unknown field that is kept":    {wasInvalid: true, older: v1(""), newer: v1(text), object: "spec: {a: x}"},
		"a new default":                    {older: v1(text), newer: v1("a: {type: string, default: p}"), object: "spec: {}", want: "4 defaulted spec.a spec.a"},
		"another default":                  {older: v1("a: {type: string, default: p}"), newer: v1("a: {type: string, default: q}"), object: "spec: {}", want: "4 defaulted spec.a spec.a"},
		"no default":                       {older: v1("a: {type: string, default: p}"), newer: v1(text), object: "spec: {}", want: "4 defaulted spec.a spec.a"},
		"a default that is stored":         {older: v1("a: {type: string, default: p}"), newer: v1("a: {type: string, default: q}"), object: "spec: {a: p}", isStored: true},
		"a default of a new field":         {older: v1(""), newer: v1("a: {type: string, default: p}"), object: "spec: {}"},
		"a typed field in an open object":  {older: v1(open + "}"), newer: v1(open + ", properties: {" + text + "}}"), object: "spec: {o: {a: 1}}", want: "4 refused spec.o.a spec.o.a"},
		"the status of a manifest":         {older: v1(text), newer: shortPhase, object: "status: {phase: up}"},
		"a stored status":                  {older: v1(text), newer: shortPhase, object: "status: {phase: up}", isStored: true, want: "0 refused status.phase status.phase"},
		"a storage version without the field": {
			older: v1(text), newer: version("name: v1, served: true, storage: false", text) + "," + version("name: v2, served: true, storage: true", ""),
			object: "spec: {a: x}", want: "4 pruned spec.a spec.a",
		},
		"a newly served version without the field": {
			older: v1(text), newer: v1(text) + "," + version("name: v2, served: true, storage: false", ""), object: "spec: {a: x}", want: "4 pruned spec.a spec.a",
		},
		"a served version that loses the field": {
			older: v1(text) + "," + version("name: v2, served: true", text), newer: v1(text) + "," + version("name: v2, served: true", ""),
			object: "spec: {a: x}", want: "4 pruned spec.a spec.a",
		},
		"a served version that never had the field": {
			older: v1(text) + "," + version("name: v2, served: true", ""), newer: v1(text) + "," + version("name: v2, served: true", ""), object: "spec: {a: x}",
		},
		"a version that is gone":       {older: v1(text), newer: version("name: v2, served: true, storage: true", text), want: "1 refused"},
		"a version that is not served": {older: v1(text), newer: version("name: v1, served: false, storage: true", text), want: "1 refused"},
		"a version that is new": {
			older: version("name: v0, served: true, storage: true", text), newer: v1(text), object: "spec:\n  a: 1\n  b: 2",
			want: "5 refused spec.a spec.a\n6 pruned spec.b spec.b",
		},
	} {
		var diags diag.List
		effects, judged := Affected(file(widgetHeader+c.object, c.isStored), widgets(t, c.older), widgets(t, c.newer), &diags)
		var lines []string
		for _, e := range effects {
			lines = append(lines, strings.TrimSpace(fmt.Sprintln(e.Line, e.Change, e.Path, e.SchemaPath)))
		}
		if got := strings.Join(lines, "\n"); got != c.want || judged != 1 || len(diags.Sorted()) > 0 != c.wasInvalid {
			t.Errorf("%s: judged %d, and got\n%s\nwant\n%s\n%v %v", name, judged, got, c.want, effects, diags.Sorted())
		}
	}
}

func TestAffectedByAKindThatIsGone(t *testing.T) {
	effects, _ := Affected(file(widgetHeader, false), widgets(t, v1("")), new(schema.API), new(diag.List))
	if got, want := fmt.Sprint(effects), "[w.yaml:2:1: Widget w: the CRDs no longer have Widget of example.com]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAffectedByAnotherPlural(t *testing.T) {
	newer := widgets(t, v1(""))
	newer.Groups[0].Versions[0].Kinds[0].Plural = "gadgets"
	effects, _ := Affected(file(widgetHeader, false), widgets(t, v1("")), newer, new(diag.List))
	if got := fmt.Sprint(effects); !strings.Contains(got, "must be created anew") {
		t.Errorf("got %s", got)
	}
}

func TestAffectedNeedsAnObjectToJudge(t *testing.T) {
	var diags diag.List
	api := widgets(t, v1(""))
	_, judged := Affected(file("apiVersion: v1\nkind: Secret", false), api, api, &diags)
	if got, want := fmt.Sprint(diags.Errors()), "[error: --objects holds no object of the CRDs' kinds, only v1/Secret]"; got != want || judged != 0 {
		t.Errorf("judged %d, and got %s, want %s", judged, got, want)
	}
}
