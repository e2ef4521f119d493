package diff_test

import (
	"fmt"
	"strings"
	"testing"
)

// verdictOn returns each break for objects as "change at path: certainty", and each compatible change as "change at path".
func verdictOn(t *testing.T, b bump) string {
	t.Helper()
	report := b.report(t)
	var lines []string
	for _, c := range append(report.Objects, report.Compatible...) {
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s at %s: %s", c.Code, strings.TrimPrefix(c.Path, "spec."), c.Certainty), ": "))
	}
	return strings.Join(lines, "; ")
}

// A fieldBump is the schema of spec.f before and after, and the verdict.
type fieldBump struct{ old, new, want string }

func (f fieldBump) check(t *testing.T) {
	t.Helper()
	if got := verdictOn(t, between(widget("f: {"+f.old+"}"), widget("f: {"+f.new+"}"))); got != f.want {
		t.Errorf("from %s\nto %s\ngot  %s\nwant %s", f.old, f.new, got, f.want)
	}
}

var hiddenBreaks = []fieldBump{
	{withA + open, withAB + open, "field-declared at f.b: certain"},
	{"type: object" + open, withA + open, "field-declared at f.a: certain"},
	{"type: object, properties: {a: {type: string, default: x}}", "type: object" + open, "type-changed at f: certain"},
	{"type: object, properties: {a: {type: string, default: x}, b: {type: string}}" + open, "type: object, properties: {b: {type: string}}" + open, "field-removed at f.a: certain"},
	{"type: object" + open, "type: object, additionalProperties: true", "unknown-fields-changed at f: certain"},
	{"type: string, default: a", "type: string, default: a, nullable: true", "nullable-changed at f: certain"},
	{"type: array, items: {type: string, default: a}", "type: array, items: {type: string, default: b}", "default-changed at f[]: certain"},
	{withA + ", maxProperties: 1", "type: object, maxProperties: 1, properties: {a: {type: string}, b: {type: integer, default: 1}}", "default-changed at f: certain"},
	{
		withA + ", oneOf: [{required: [a]}]", "type: object, oneOf: [{required: [a]}, {required: [b]}], properties: {a: {type: string}, b: {type: integer, default: 1}}",
		"default-changed at f: certain; union-changed at f",
	},
	{"type: number, maximum: 1", "type: number, maximum: 1.5, exclusiveMaximum: true", "limit-relaxed at f: certain"},
	{"type: string, enum: [a]", "type: string, enum: [a], nullable: true", "nullable-changed at f: possible"},
	{"type: string, nullable: true, allOf: [{enum: [a]}]", "type: string, nullable: true, enum: [a]", "enum-narrowed at f: certain; union-changed at f"},
	{"type: object, additionalProperties: {type: string, maxLength: 1}", "type: object, additionalProperties: {type: string, maxLength: 1, default: ab}", "default-changed at f{}: possible"},
	{"type: integer, format: int32", "type: integer, format: int32, maximum: 4294967295", "format-changed at f: possible; limit-tightened at f"},
	{"type: string", "type: string, format: k8s-short-name", "format-changed at f: certain"},
	{"type: string, pattern: '^x+$'", "type: string, pattern: '^x+$', maxLength: 4096", "limit-tightened at f: certain"},
	{texts, texts + ", maxItems: 1000", "limit-tightened at f: certain"},
}

func TestBreaksWhereDefaultsNullsAndLimitsMeet(t *testing.T) {
	for _, f := range hiddenBreaks {
		f.check(t)
	}
}

func TestWhatRefusesNoValueIsCompatible(t *testing.T) {
	for _, f := range []fieldBump{
		{"type: string, pattern: '^http(s)?://.+$'", "type: string, pattern: '^(https?|socks5)://.+$'", "pattern-changed at f"},
		{"type: string, pattern: '^[a-z]{1,8}$'", "type: string, pattern: '^[a-z]{1,8}$', minLength: 1, maxLength: 8", "limit-tightened at f; limit-tightened at f"},
		{"type: string, pattern: '^(a|b)$'", "type: string, enum: [a, b]", "enum-narrowed at f; pattern-changed at f"},
		{"type: string, enum: [a, b]", "type: string, enum: [a, b], pattern: '^[a-z]$'", "pattern-changed at f"},
		{"type: string, allOf: [{enum: [a, b]}]", "type: string, enum: [a, b]", "union-changed at f"},
		{"type: string, enum: [a, b]", "type: string, allOf: [{enum: [a, b]}]", "union-changed at f"},
		{"type: string, allOf: [{enum: [a, b]}, {enum: [a]}]", "type: string, enum: [a]", "enum-narrowed at f; union-changed at f"},
		{"type: string", "type: string, format: url", "format-changed at f"},
		{"type: integer, minimum: 0, maximum: 9", "type: integer, minimum: 0, maximum: 9, format: int32", "format-changed at f"},
		{"type: number, multipleOf: 0.5", "type: number, multipleOf: 0.1", "limit-relaxed at f"},
		{"type: integer", "type: integer, multipleOf: 1", "limit-relaxed at f"},
		{"type: number, enum: [1, 2]", "type: integer, enum: [1, 2]", "type-changed at f"},
		{"type: integer, x-kubernetes-validations: [{rule: self <= 5}]", "type: integer, maximum: 5", "limit-tightened at f; rule-removed at f"},
		{texts + ", maxItems: 3", texts + ", x-kubernetes-validations: [{rule: size(self) < 4}]", "limit-relaxed at f; rule-added at f"},
		{withA, withA + ", maxProperties: 1", "limit-tightened at f"},
		{withA, "type: object, additionalProperties: {type: string}", "type-changed at f"},
		{withAB + open, withA + open, "field-removed at f.b"},
		{withA, withAB + ", not: {required: [a, b]}", "union-changed at f"},
		{ruled + "[{rule: self != ''}, {rule: self != ''}]", ruled + "[{rule: self != ''}]", ""},
		{"type: string, enum: [a, b]", "enum: [a, b], " + ruled + "[{rule: self.startsWith('a') || self == 'b'}]", "rule-added at f"},
	} {
		f.check(t)
	}
}

func TestRulesAreJudgedByWhatOldObjectsCanHold(t *testing.T) {
	const (
		shared = "a: {type: string}, b: {type: integer}, kind: {type: string, enum: [A, B]}, "
		item   = "list: {type: array, items: {type: object, required: [id], properties: {id: {type: string}, v: {type: string}%s}}}"
	)
	older := shared + fmt.Sprintf(item, "")
	newer := strings.Replace(shared, "B]", "B, C]", 1) + fmt.Sprintf(item, ", w: {type: string}") + ", fresh: {type: string}, size: {type: integer, default: 3}"
	object := func(properties, rule string) string {
		if rule != "" {
			rule = fmt.Sprintf("{rule: %q}", rule)
		}
		return "type: object, required: [kind], properties: {" + properties + "}, x-kubernetes-validations: [" + rule + "]"
	}
	for _, test := range []struct{ old, new, want string }{
		{"", "!(has(self.a) && has(self.fresh))", ""},
		{"", "has(self.fresh) == (self.kind == 'C')", ""},
		{"", "!has(self.fresh) || self.fresh.size() > self.b", ""},
		{"", "self.?fresh.orValue('x') != ''", ""},
		{"", "self.size > 0 && self.size in [3, 4]", ""},
		{"", "!has(self.list) || self.list.all(x, !has(x.w) || has(x.v))", ""},
		{"", "!has(self.list) || self.list.filter(x, has(x.w)).size() <= 1", ""},
		{"", "!has(oldSelf.fresh) || has(self.fresh)", ""},
		{"", "[has(self.a), has(self.fresh)].filter(x, x).size() <= 1", ""},
		{"[has(self.a), has(self.b)].exists_one(x, x)", "[has(self.a), has(self.b), has(self.fresh)].exists_one(y, y)", ""},
		{"has(self.a) != has(self.b)", "(has(self.a) ? 1 : 0) + (has(self.b) ? 1 : 0) + (has(self.fresh) ? 1 : 0) == 1", ""},
		{"self.b > 0", "!has(self.b) || self.b > 0", ""},
		{"self.b > 0", "has(self.b) && self.b > 0", ""},
		{"self.b > 0", "has(self.b) ? self.b > 0 : true", ""},
		{"self.kind == 'A' ? self.a.matches('^x') : true", "self.kind == 'A' ? !has(self.a) || self.a.matches('^x') : true", ""},
		{"self.list.all(x, self.list.exists_one(y, y.id == x.id && y.v == x.v))", "self.list.all(x, has(x.v) ? self.list.exists_one(y, y.id == x.id && has(y.v) && y.v == x.v) : true)", ""},
		{"!has(self.b) || self.b <= 5", "!has(self.b) || self.b < 10", ""},
		{"self.a in ['x', 'y']", "self.a in ['x', 'y', 'z']", ""},
		{"self.a == oldSelf.a", "!has(oldSelf.a) || self.a == oldSelf.a", ""},

		{"", "has(self.fresh)", "certain"},
		{"", "self.fresh != 'x'", "certain"},
		{"", "self.size > 3", "certain"},
		{"self.b <= 5", "self.b < 5", "certain"},
		{"self.a in ['x', 'y']", "self.a in ['x', 'z']", "certain"},
		{"", "self.kind != 'B' || has(self.fresh)", "certain"},
		{"", "self.list.all(x, !has(x.w))", "certain"},
		{"", "!has(self.list) || self.list.all(x, self.list.exists_one(y, x.id == y.id))", "certain"},
		{"", "!has(self.b) || self.b < 100", "certain"},
		{"!has(self.b) || self.b > 0", "self.b > 0", "certain"},
		{"has(self.a) || has(self.b)", "has(self.a) || has(self.fresh)", "certain"},
		{"self.b > 0 || oldSelf.b > 0", "self.b > 0", "certain"},
		{"", "self.kind == oldSelf.kind", "possible"},
	} {
		want := map[bool]string{true: "rule-added at f", false: "rule-changed at f"}[test.old == ""]
		fieldBump{object(older, test.old), object(newer, test.new), strings.TrimSuffix(want+": "+test.want, ": ")}.check(t)
	}
}

func TestARuleIsShownWithItsMessage(t *testing.T) {
	got := between(widget("f: {type: string}"), widget("f: {"+ruled+"[{rule: self != 'x', message: x is taken}]}")).text(t)
	if want := "spec.f: CEL rule added: self != 'x'\n      with the message: x is taken\n      for example, \"x\" is refused\n"; !strings.Contains(got, want) {
		t.Errorf("want %q; got:\n%s", want, got)
	}
}

// versioned returns a CRD whose versions have these properties. The one with a * is the storage version.
func versioned(strategy string, versions ...string) string {
	text := "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: things.example.com}, spec: {group: example.com, " +
		"scope: Namespaced, names: {kind: Widget, plural: things}, conversion: {strategy: " + strategy + "}, versions: ["
	for i, version := range versions {
		properties, isStorage := strings.CutPrefix(version, "*")
		text += fmt.Sprintf("{name: v%d, served: true, storage: %t, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%s}}}}}},",
			i+1, isStorage, properties)
	}
	return text + "]}}"
}

const size, capacity = "size: {type: string}", "capacity: {type: string}"

func TestVersionsAreComparedWithTheStorageVersion(t *testing.T) {
	const listed = "a: {type: array, items: {type: object, properties: {a: {type: string, default: x}}}}"
	const both, moved = size + ", " + capacity, "; storage-changed at "
	for _, test := range []struct{ old, new, want string }{
		{versioned("None", "*"+size), versioned("None", size, "*"+capacity), "version-differs at size: certain" + moved},
		{versioned("None", "*"+size), versioned("None", size, "*"+both), "storage-changed at "},
		{versioned("None", "*"+size), versioned("Webhook", size, "*"+capacity), "storage-changed at ; conversion-changed at "},
		{versioned("None", "*"+size), versioned("None", size, "*size: {type: string, default: s}"), "version-differs at size: certain" + moved},
		{versioned("None", "*"+size), versioned("None", size, "*size: {type: integer}"), "version-differs at size: possible" + moved},
		{versioned("None", size, "*size: {type: string, default: s}"), versioned("None", "*"+size, "size: {type: string, default: s}"), "version-differs at size: certain" + moved + moved},
		{versioned("None", "*"+size), versioned("None", "*"+size, capacity), "version-differs at size: possible; version-differs at capacity: possible"},
		{versioned("None", size, "*"+size), versioned("None", both, "*"+size), "version-differs at capacity: possible"},
		{versioned("None", "*"+size, size), versioned("None", "*"+both, size), "version-differs at capacity: possible"},
		{versioned("None", both, "*"+both), versioned("None", both, "*"+size), "version-differs at capacity: certain; field-removed at capacity: certain"},
		{versioned("None", size, "*"+capacity), versioned("None", size, "*"+capacity), ""},
		{versioned("None", size, "*"+size), versioned("None", size, "*"+both), ""},
		{versioned("None", "a: {"+withA+"}", "*"+listed), versioned("Webhook", "a: {"+withA+"}", "*"+listed), "conversion-changed at ; conversion-changed at "},
		{versioned("Webhook", size, "*"+size), versioned("None", size, "*"+size), "conversion-changed at ; conversion-changed at "},
		{
			versioned("Webhook", size, "*"+both), versioned("None", size, "*"+both),
			"version-differs at capacity: possible; conversion-changed at : possible; conversion-changed at ",
		},
		{
			versioned("Webhook", both, "*"+size), versioned("None", both, "*"+size),
			"version-differs at capacity: certain; conversion-changed at : possible; conversion-changed at ",
		},
	} {
		if got := verdictOn(t, between(test.old, test.new)); got != test.want {
			t.Errorf("from %s\nto %s\ngot  %s\nwant %s", test.old, test.new, got, test.want)
		}
	}
	unselected := between(versioned("None", "*"+size), versioned("None", size, "*"+capacity))
	if unselected.include = []string{"v1"}; !strings.HasPrefix(verdictOn(t, unselected), "version-differs at size: certain") {
		t.Errorf("a storage version that is not selected still counts; got:\n%s", unselected.text(t))
	}
}
