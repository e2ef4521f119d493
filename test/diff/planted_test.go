package diff_test

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom"
	"github.com/crdloom/crdloom/internal/compare/diff"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/test/random"
)

// A plant is a field's schema before and after a bump.
type plant struct {
	old, new string
	// code is reported at the field's path followed by below.
	code, below string
	// breaksGo says that the Go list has an entry too. A type that still holds every value is kept.
	breaksGo bool
}

const (
	withA  = "type: object, properties: {a: {type: string}}"
	withAB = "type: object, properties: {a: {type: string}, b: {type: string}}"
	texts  = "type: array, items: {type: string}"
	keyed  = "type: array, x-kubernetes-list-type: map, items: {required: [a, b], " + withAB + "}, x-kubernetes-list-map-keys: "
	ruled  = "type: string, x-kubernetes-validations: "
	open   = ", x-kubernetes-preserve-unknown-fields: true"
)

var breaks = []plant{
	{withAB, withA, "field-removed", ".b", true},
	{withA, withA + ", required: [a]", "required", ".a", false},
	{withA, withAB + ", required: [b]", "required", ".b", false},
	{"type: string", "type: integer", "type-changed", "", true},
	{"type: number", "type: integer", "type-changed", "", true},
	{texts, "type: array, items: {type: boolean}", "type-changed", "[]", true},
	{"type: array, items: {" + withAB + "}", withA, "field-removed", ".b", true},
	{"type: string, enum: [a, b]", "type: string, enum: [a, c]", "enum-narrowed", "", true},
	{"type: integer, enum: [1, 2]", "type: integer, enum: [1]", "enum-narrowed", "", false},
	{"type: string", "type: string, enum: [a]", "enum-narrowed", "", false},
	{"type: integer, minimum: 1", "type: integer, minimum: 2", "limit-tightened", "", false},
	{"type: number, maximum: 1", "type: number, maximum: 1, exclusiveMaximum: true", "limit-tightened", "", false},
	{"type: integer, multipleOf: 2", "type: integer, multipleOf: 4", "limit-tightened", "", false},
	{"type: string", "type: string, minLength: 1", "limit-tightened", "", false},
	{"type: string, maxLength: 9", "type: string, maxLength: 8", "limit-tightened", "", false},
	{texts, texts + ", minItems: 1", "limit-tightened", "", false},
	{texts, texts + ", maxItems: 0", "limit-tightened", "", false},
	{withA, withA + ", minProperties: 1", "limit-tightened", "", false},
	{withAB, withAB + ", maxProperties: 1", "limit-tightened", "", false},
	{"type: string, pattern: a", "type: string, pattern: b", "pattern-changed", "", false},
	{"type: integer", "type: integer, format: int32", "format-changed", "", false},
	{"type: string, nullable: true", "type: string", "nullable-changed", "", false},
	{"type: string, default: a", "type: string, default: b", "default-changed", "", false},
	{"type: string, default: a", "type: string", "default-changed", "", false},
	{"type: string", ruled + "[{rule: self != ''}]", "rule-added", "", false},
	{ruled + "[{rule: self != 'a b'}]", ruled + "[{rule: self != 'ab'}]", "rule-changed", "", false},
	{keyed + "[a]", keyed + "[a, b]", "list-keys-changed", "", false},
	{texts, texts + ", x-kubernetes-list-type: set", "list-type-changed", "", false},
	{withA, withA + ", x-kubernetes-map-type: atomic", "map-type-changed", "", false},
	{withA + open, withA, "unknown-fields-changed", "", true},
	{withAB + ", oneOf: [{required: [a]}]", withAB + ", oneOf: [{required: [a]}, {required: [b]}]", "union-changed", "", false},
	{withAB + ", anyOf: [{required: [a]}, {required: [b]}]", withAB + ", anyOf: [{required: [a]}]", "union-changed", "", false},
	{withA, withA + ", not: {required: [a]}", "union-changed", "", false},
	{withA, withA + ", x-kubernetes-embedded-resource: true", "embedded-resource-changed", "", false},
}

// harmless changes have a code only if they are worth a line.
var harmless = []plant{
	{old: withA, new: withAB},
	{old: withA, new: "type: object, properties: {a: {type: string}, b: {" + withAB + ", required: [a]}, c: {type: integer, default: 1}}"},
	{old: "type: string, enum: [a]", new: "type: string, enum: [b, a]"},
	{old: "type: string, description: a", new: "type: string, description: b"},
	{old: ruled + "[{rule: self!='a', message: a}]", new: ruled + "[{rule: \"self\\n != 'a'\", message: b}]"},
	{old: texts, new: texts + ", minItems: 0, x-kubernetes-list-type: atomic"},
	{old: keyed + "[a, b]", new: keyed + "[b, a]"},
	{old: "type: integer, minimum: 0, exclusiveMinimum: true", new: "type: integer, minimum: 1"},
	{old: "x-kubernetes-int-or-string: true", new: "x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]"},
	{withA, "type: object, required: [b], properties: {a: {type: string}, b: {type: string, default: x}}", "required", ".b", false},
	{"type: string, maxLength: 8", "type: string, maxLength: 9", "limit-relaxed", "", false},
	{"type: integer, multipleOf: 4", "type: integer, multipleOf: 2", "limit-relaxed", "", false},
	{"type: string, pattern: a", "type: string", "pattern-changed", "", false},
	{ruled + "[{rule: self != ''}]", "type: string", "rule-removed", "", false},
	{withA, withA + open, "unknown-fields-changed", "", false},
	{withA + ", oneOf: [{required: [a]}]", withAB + ", oneOf: [{required: [a]}, {required: [b]}]", "union-changed", "", false},
	{"type: integer", "type: number", "type-changed", "", true},
	{withA + ", required: [a]", withA, "optional", ".a", true},
}

// planted returns a random CRD with a field somewhere in it, and the field's path.
func planted(t *testing.T, seed uint64, field string) (side, string) {
	maker := random.New(seed)
	definition := maker.CRD("example.com", "Widget", "v1")
	var props random.Props
	if err := yaml.UnmarshalStrict([]byte("{"+field+"}"), &props); err != nil {
		t.Fatal(err)
	}
	root := definition.Spec.Versions[0].Schema.OpenAPIV3Schema
	path, _ := insert(maker, root, "", props)
	return encoded(t, definition), path
}

func encoded(t *testing.T, definition *apiextensionsv1.CustomResourceDefinition) side {
	data, err := json.Marshal(definition)
	if err != nil {
		t.Fatal(err)
	}
	return inMemory(string(data))
}

func insert(maker *random.Source, into *random.Props, path string, field random.Props) (string, bool) {
	switch {
	case into.Items != nil:
		return insert(maker, into.Items.Schema, path+"[]", field)
	case into.AdditionalProperties != nil && into.AdditionalProperties.Schema != nil:
		return insert(maker, into.AdditionalProperties.Schema, path+"{}", field)
	case len(into.Properties) == 0:
		return "", false
	}
	keys := slices.Sorted(maps.Keys(into.Properties))
	key := keys[maker.IntN(len(keys))]
	child := into.Properties[key]
	if below, done := insert(maker, &child, schema.JoinPath(path, key), field); done {
		return below, true
	}
	into.Properties["planted"] = field
	return schema.JoinPath(path, "planted"), true
}

func (p plant) bump(t *testing.T, seed uint64) (bump, string) {
	older, path := planted(t, seed, p.old)
	newer, _ := planted(t, seed, p.new)
	return bump{old: older, new: newer, options: []crdloom.TypesOptions{plain, pathNames}[seed%2]}, path + p.below
}

func (p plant) isIn(changes []diff.ObjectChange, path string) bool {
	return slices.ContainsFunc(changes, func(change diff.ObjectChange) bool { return change.Code == p.code && change.Path == path })
}

const placesPerPlant = 8

func TestPlantedBreaksAreReported(t *testing.T) {
	c := newChecker(t)
	for i, p := range breaks {
		for place := range placesPerPlant {
			b, path := p.bump(t, uint64(i*placesPerPlant+place))
			if report := b.report(t); !p.isIn(report.Objects, path) || (len(report.Go) > 0) != p.breaksGo {
				t.Errorf("%+v at %s: got %+v", p, path, report)
			}
			if place == i%2 {
				c.agree(b)
			}
		}
	}
}

// Keys that spell each other's names, and their removal, make for renames where no names file prevents them.
func TestRandomBumpsAgreeWithAPIDiff(t *testing.T) {
	c, total := newChecker(t), 0
	for seed := range uint64(45) {
		maker := random.New(seed)
		maker.Keys = []string{"port", "range", "portRange", "podIP", "podIp", "name", "a,b"}
		definition := maker.CRD("example.com", "Widget", "v1beta1", "v1")
		b := bump{old: encoded(t, definition), options: []crdloom.TypesOptions{plain, pathNames, sharing}[seed%3]}
		b.predatesNames = b.options.Naming == "path" && seed%2 == 0
		for range 3 {
			mutate(maker, definition.Spec.Versions[maker.IntN(2)].Schema.OpenAPIV3Schema)
		}
		b.new = encoded(t, definition)
		if total += c.agree(b); t.Failed() {
			t.Fatalf("seed %d:\n%s", seed, b.text(t))
		}
	}
	if total == 0 {
		t.Error("apidiff finds no break, so nothing was compared")
	}
}

// mutate adds, replaces or removes one property.
func mutate(maker *random.Source, props *random.Props) {
	keys := slices.Sorted(maps.Keys(props.Properties))
	key := keys[maker.IntN(len(keys))]
	switch child := props.Properties[key]; {
	case len(child.Properties) > 0 && maker.IntN(4) > 0:
		mutate(maker, &child)
	case len(keys) > 1 && maker.IntN(3) == 0:
		delete(props.Properties, key)
	default:
		props.Properties[maker.Keys[maker.IntN(len(maker.Keys))]] = maker.Schema(2)
	}
}

func TestAdditionsAndRelaxationsBreakNoObject(t *testing.T) {
	for i, p := range harmless {
		for place := range placesPerPlant {
			b, path := p.bump(t, uint64(i*placesPerPlant+place))
			report := b.report(t)
			if len(report.Objects) > 0 || (len(report.Go) > 0) != p.breaksGo || (p.code != "" || len(report.Compatible) > 0) && !p.isIn(report.Compatible, path) {
				t.Errorf("%+v at %s: got %+v", p, path, report)
			}
		}
	}
}
