package checker

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"pgregory.net/rapid"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crdtest"
	"github.com/crdloom/crdloom/internal/seeded"
)

// shape is a schema, with keywords and rules that it may have, and values near their limits.
type shape struct {
	schema                  string
	keywords, rules, values []string
}

var shapes = []shape{
	{
		"type: string",
		[]string{"minLength: 2", "maxLength: 2", "pattern: '^a'", "enum: [a, ab]", "format: ipv4", "format: unknown", "default: ab", "not: {enum: [a]}"},
		[]string{"self.matches('b$')", "size(self) < 2", "self.split('.').size() == 1", "!isIP(self)", "self.lowerAscii() == self", "self.find('[0-9]') == ''"},
		[]string{`""`, `"a"`, `"ab"`, `"éé"`, `"aBc"`, `"1.2.3.4"`, `[{"x":1}]`},
	},
	{"type: string, format: duration", nil, []string{"self > duration('1m')"}, []string{`"1s"`, `"1h"`, `"soon"`}},
	{"type: string, format: date-time", nil, []string{"self.getHours() == 1"}, []string{`"2020-01-01T01:00:00Z"`, `"2020-01-01T01:00:00+02:00"`, `"now"`}},
	{
		"type: integer",
		[]string{"minimum: 1", "maximum: 2", "minimum: 1, exclusiveMinimum: true", "maximum: 1.5", "multipleOf: 2", "format: int32", "enum: [1, 2]", "default: 2"},
		[]string{"self % 2 == 0", "4 / self > 1", "self < 1.5"},
		[]string{"0", "1", "2", "3", "2147483648", "1.5"},
	},
	{"type: number", []string{"minimum: 1", "maximum: 1.5", "format: float"}, []string{"self / 2.0 > 0.6", "type(self) == double"}, []string{"0", "1", "2", "1.25", "1e300"}},
	{"type: boolean", []string{"enum: [true]", "default: true"}, []string{"self"}, []string{"true", "false"}},
	{
		"x-kubernetes-int-or-string: true", []string{"pattern: '%$'", "maximum: 1"},
		[]string{"type(self) == int ? self > 1 : self != ''"}, []string{"1", "2", `"5%"`, `""`, "true"},
	},
	{"x-kubernetes-preserve-unknown-fields: true", nil, nil, []string{"1", `{"a":null}`, `[{"b":1}]`}},
	{
		"type: object, x-kubernetes-preserve-unknown-fields: true", []string{"required: [a]", "maxProperties: 1", "x-kubernetes-embedded-resource: true"}, nil,
		[]string{"{}", `{"a":null}`, `{"a":1}`, `{"apiVersion":"v1","kind":"Pod","metadata":{"x":1}}`},
	},
	{
		"type: array, items: CHILD", []string{"minItems: 1", "maxItems: 1", "x-kubernetes-list-type: set", "x-kubernetes-preserve-unknown-fields: true", "default: []"},
		[]string{"self.all(x, self.exists_one(y, x == y))", "size(self) < 2 || self[0] != self[1]", "size(self + self) != 2", "self.all(i, x, i == 0)"},
		[]string{"[]", "[VALUE]", "[VALUE,VALUE]"},
	},
	{
		"type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], items: {type: object, properties: {k: {type: string, default: p}, v: CHILD}}", nil,
		[]string{"self.exists(x, has(x.v))", "size(self + self) == size(self)"},
		[]string{`[{"v":VALUE}]`, `[{"k":"p"},{"v":VALUE}]`, `[{"k":"q"},{"v":VALUE}]`},
	},
	{
		"type: object, additionalProperties: CHILD", []string{"minProperties: 1", "maxProperties: 1", "required: [a]"},
		[]string{"'a' in self", "self.all(k, self[k] == self.a)", "!has(self.a__dash__b)"},
		[]string{"{}", `{"a":VALUE}`, `{"a":VALUE,"a-b":VALUE}`},
	},
	{"type: object, items: CHILD", []string{"properties: {a: {type: string}}"}, nil, []string{"{}", `{"a":"b"}`, `{"other":VALUE}`, "[VALUE]"}},
	{
		"type: object, properties: {a: CHILD, a-b: CHILD, namespace: {type: string}}",
		[]string{"required: [a]", "maxProperties: 1", "oneOf: [{required: [a]}, {required: [a-b]}]", "allOf: [{required: [a]}]", "x-kubernetes-preserve-unknown-fields: true", "default: {}"},
		[]string{"has(self.a)", "!has(self.a__dash__b)", "self.a == self.a__dash__b", "!has(self.namespace)", "self.?__namespace__.orValue('') == ''", "!self.?a.hasValue()"},
		[]string{"{}", `{"a":VALUE}`, `{"a":VALUE,"a-b":VALUE}`, `{"namespace":"n"}`, `{"other":1}`},
	},
}

// drawSchema returns a schema in YAML, and a way to draw values for it in JSON.
func drawSchema(t *rapid.T, depth int) (text string, value func() string) {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }
	s := shapes[(rapid.IntRange(0, len(shapes)-1).Draw(t, "shape")+9)%len(shapes)]
	if depth == 0 && strings.Contains(s.schema, "CHILD") {
		s = shapes[0]
	}
	child, childValue := "", func() string { return "" }
	if strings.Contains(s.schema, "CHILD") {
		child, childValue = drawSchema(t, depth-1)
	}
	text = strings.ReplaceAll(s.schema, "CHILD", child)
	if keyword := pick(append([]string{"", "nullable: true"}, s.keywords...)...); keyword != "" {
		text += ", " + keyword
	}
	if len(s.rules) > 0 {
		rule := pick(append([]string{"true", "self == oldSelf", "oldSelf.hasValue()"}, s.rules...)...)
		text += fmt.Sprintf(", x-kubernetes-validations: [{rule: %q, optionalOldSelf: %t}]", rule, rule == "oldSelf.hasValue()")
	}
	return "{" + text + "}", func() string {
		drawn := pick(append(s.values[:len(s.values):len(s.values)], "null")...)
		for strings.Contains(drawn, "VALUE") {
			drawn = strings.Replace(drawn, "VALUE", childValue(), 1)
		}
		return drawn
	}
}

func onlyKind(t *testing.T, crd crdtest.CRD) *schema.Kind {
	return crdtest.API(t, crd).Groups[0].Versions[0].Kinds[0]
}

func widget(t rapid.TB, fields string) (object map[string]any) {
	if err := json.Unmarshal([]byte(`{"apiVersion":"example.com/v1","kind":"Widget",`+fields+"}"), &object); err != nil {
		t.Fatal(err)
	}
	return object
}

func TestTheShortcutAcceptsOnlyWhatTheServersCodeDoes(t *testing.T) {
	accepted, refused := 0, 0
	seeded.Check(t, 500, func(r *rapid.T) {
		pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(r, "choice") }
		text, value := drawSchema(r, 2)
		crd := crdtest.CRD{
			Subresources: pick("", "status: {}", "scale: {specReplicasPath: .spec, statusReplicasPath: .replicas}"),
			Root: fmt.Sprintf("properties: {spec: %s, status: %[1]s%s}, x-kubernetes-validations: [{rule: %q}]", text,
				pick("", ", metadata: {type: object}", ", metadata: {type: object, properties: {name: {type: string, maxLength: 1}}}"),
				pick("true", "self.metadata.name == 'w'", "self.kind == 'Widget'")),
		}
		c := New(onlyKind(t, crd), Options{})
		for range 10 {
			metadata := pick(`{"name":"w"}`, `{"name":"w","uid":"u","labels":{"a":"b"}}`, `{"generateName":"w"}`, `{"name":"W"}`, `{"name":"w","x":1}`)
			object := widget(r, `"metadata":`+metadata+`,"`+pick("spec", "status")+`":`+value())
			original := runtime.DeepCopyJSON(object)
			stored, isAccepted := c.acceptQuickly(object)
			want := c.check(c.whole(), original)
			// No server would take a CRD with a rule that does not compile.
			if strings.Contains(fmt.Sprint(want.Faults), "rule compile") {
				return
			}
			if !reflect.DeepEqual(object, original) || isAccepted && (len(want.Errors()) > 0 || !reflect.DeepEqual(stored, want.Object)) {
				r.Fatalf("%+v\n%v is accepted as\n%v, and the server has\n%v: %v", crd, original, stored, want.Object, want.Errors())
			}
			if isAccepted {
				accepted++
			} else if len(want.Errors()) > 0 {
				refused++
			}
		}
	})
	if accepted < 100 || refused < 100 {
		t.Errorf("%d objects took the shortcut and %d were refused, which is too few to show agreement", accepted, refused)
	}
}

func TestARuleThatIsTrueMayStillCostTooMuch(t *testing.T) {
	c := New(onlyKind(t, crdtest.CRD{Root: `properties: {spec: {type: array, items: {type: string},
  x-kubernetes-validations: [{rule: "self.all(a, self.all(b, a.matches('^a|b|c|d|e|f|g|h|i|j|k|l|m|n|o|p|q|r|s|t')))"}]}}`}), Options{})
	item := `"` + strings.Repeat("a", 1000) + `"`
	faults := c.Check(widget(t, `"metadata":{"name":"w"},"spec":[`+strings.Repeat(item+",", 40)+item+"]")).Faults
	if !strings.Contains(fmt.Sprint(faults), "cost exceeds limit") {
		t.Errorf("got %v", faults)
	}
}
