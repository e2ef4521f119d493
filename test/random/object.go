package random

import (
	"encoding/json"
	"math"
	"slices"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/crdloom/crdloom/internal/schema"
)

// Object returns an object of a kind, in which a server would prune nothing. It
// keeps to types, required fields, nullability, enums and the formats that
// become Go types. Other constraints change no Go type, and it ignores them.
// An Awkward source also makes what a server stored under another release of the CRD.
func (s *Source) Object(kind *schema.Kind) map[string]any {
	object := s.fields(kind.Schema, 0)
	object["apiVersion"], object["kind"] = kind.APIVersion(), kind.Name
	return object
}

func (s *Source) value(node *schema.Node, depth int) any {
	if node.Nullable && s.oneIn(3) {
		return nil
	}
	if s.Awkward {
		if value, found := s.awkwardValue(node); found {
			return value
		}
	}
	if values := node.StringEnum(); len(values) > 0 {
		return pick(s, values...)
	}
	switch node.Type {
	case schema.Boolean:
		return s.oneIn(2)
	case schema.Integer:
		if node.Maximum != nil && *node.Maximum == math.MaxUint32 {
			return int64(math.MaxUint32)
		}
		if node.Format == "int32" {
			return pick[int64](s, 0, 0, 1, math.MinInt32, math.MaxInt32)
		}
		return pick[int64](s, 0, 0, -1, 1<<53+1, math.MaxInt64)
	case schema.Number:
		return pick[any](s, int64(0), 0.1, int64(-2), 1e300)
	case schema.String:
		return s.text(node.Format)
	case schema.IntOrString:
		if node.IsQuantity() {
			return pick[any](s, "0", "500m", "1Gi", int64(2), "0.5")
		}
		return pick[any](s, int64(0), "", "8080", int64(8080), "25%")
	case schema.List:
		length := s.IntN(3)
		if s.LongLists && depth <= 2 {
			length += s.IntN(3)
		}
		list := make([]any, length)
		for i := range list {
			list[i] = s.value(node.Elem, depth+1)
		}
		return list
	case schema.Map:
		entries := map[string]any{}
		for range s.IntN(3) {
			entries[pick(s, "a", "A", "", "x.y/z")] = s.value(node.Elem, depth+1)
		}
		return entries
	case schema.Struct, schema.FreeForm:
		return s.fields(node, depth)
	default:
		return s.freeForm(`0`, `false`, `""`, `[]`, `{}`, `[null,1.5,{"a":null}]`, `{"big":9007199254740993}`)
	}
}

func (s *Source) text(format string) string {
	switch format {
	case "date-time":
		return pick(s, "2024-02-29T12:00:00Z", "1970-01-01T00:00:00Z", "2030-06-01T10:00:00.25+02:00")
	case "byte":
		return pick(s, "", "aGVsbG8=", "/+8=")
	default:
		return pick(s, "", "", "text", "yes", "0755", `<a href="x">\ é`)
	}
}

func (s *Source) freeForm(choices ...string) any {
	var value any
	if err := utiljson.Unmarshal([]byte(pick(s, choices...)), &value); err != nil {
		panic(err)
	}
	return value
}

func (s *Source) fields(node *schema.Node, depth int) map[string]any {
	object := map[string]any{}
	// Some objects are as empty as they can be, and deep ones thin out.
	sparse := depth > 0 && s.oneIn(6)
	for _, property := range node.Properties {
		needed := property.Required && property.Default == nil
		if !property.IsObjectHeader() && (needed || !sparse && s.IntN(depth+4) < 3) {
			object[property.Key] = s.value(property, depth+1)
		}
	}
	if node.Open || node.Type == schema.FreeForm {
		for range s.IntN(3) {
			if key := pick(s, "extra", "NAME", "Spec", "a,B"); node.Property(key) == nil {
				object[key] = s.freeForm(`null`, `0`, `""`, `[]`, `{}`, `{"deep":[9007199254740993,null]}`)
			}
		}
	}
	if node.EmbeddedResource {
		object["apiVersion"], object["kind"] = "v1", "ConfigMap"
	}
	if node.Role == schema.Root || node.EmbeddedResource {
		object["metadata"] = map[string]any{"name": "random", "labels": map[string]any{"team": "a"}}
	}
	if s.Awkward {
		s.age(node, object)
	}
	return object
}

// AddDefaults gives a random default to about a third of the schemas below a node.
func (s *Source) AddDefaults(node *schema.Node) {
	for _, inner := range append(slices.Clone(node.Properties), node.Elem) {
		if inner == nil || inner.IsObjectHeader() {
			continue
		}
		if s.AddDefaults(inner); s.oneIn(3) {
			inner.Default, _ = json.Marshal(s.value(inner, 2))
		}
	}
}
