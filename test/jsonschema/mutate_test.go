package jsonschema_test

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/test/random"
)

func pick[Item any](source *random.Source, items ...Item) Item { return items[source.IntN(len(items))] }

func decode(text []byte) (value any) {
	if err := utiljson.Unmarshal(text, &value); err != nil {
		panic(err)
	}
	return value
}

// walk changes one thing at a time, and goes on from each object that is still valid.
func (c tally) walk(t *testing.T, source *random.Source, j judge, object map[string]any, steps int) {
	t.Helper()
	c.compare(t, j, object)
	for range steps {
		changed := runtime.DeepCopyJSON(object)
		changeObject(source, j.kind.Schema, changed)
		if c.compare(t, j, changed) {
			object = changed
		}
	}
}

var metadataKeys = strings.Fields("name generateName namespace labels annotations finalizers ownerReferences generation creationTimestamp uid")

// changeObject sets, removes or changes one key. node is nil where no schema applies.
func changeObject(source *random.Source, node *schema.Node, object map[string]any) {
	keys := append(slices.Sorted(maps.Keys(object)), "other")
	if node == nil || node.IsObjectHeader() {
		keys = append(keys, pick(source, metadataKeys...))
	} else if len(node.Properties) > 0 {
		keys = append(keys, pick(source, node.Properties...).Key, pick(source, node.Properties...).Key)
	}
	key := pick(source, keys...)
	if node != nil && node.Role == schema.Root && node.Property("spec") != nil && source.IntN(3) > 0 {
		key = "spec"
	}
	var inner *schema.Node
	if node != nil {
		if inner = node.Property(key); inner == nil {
			inner = node.Elem
		}
	}
	if value, has := object[key]; has && source.IntN(12) == 0 {
		delete(object, key)
	} else {
		object[key] = changed(source, inner, value)
	}
}

func changed(source *random.Source, node *schema.Node, value any) any {
	if source.IntN(8) == 0 {
		return decode([]byte(pick(source, `null`, `null`, `null`, `true`, `1`, `1.5`, `"a"`, `[]`, `["a"]`, `{}`, `{"a":"b"}`)))
	}
	switch value := value.(type) {
	case map[string]any:
		changeObject(source, node, value)
		return value
	case []any:
		var item *schema.Node
		if node != nil && node.Type != schema.Any {
			if item = node.Elem; item == nil {
				return valueFor(source, node)
			}
		}
		if len(value) == 0 {
			return append(value, valueFor(source, item))
		}
		i := source.IntN(len(value))
		if source.IntN(5) == 0 {
			value = append(value, runtime.DeepCopyJSONValue(value[i]))
		}
		if source.IntN(8) > 0 {
			value[i] = changed(source, item, value[i])
		}
		return value
	default:
		return valueFor(source, node)
	}
}

var texts = []string{
	"", "a", "A", "a-", "a.b", "a b", "a/b", "a\r", "é", "1", "5m", "1Gi", "aGk=", "/a", "https://example.com/a", "10.0.0.1", "::1", "10.0.0.0/8",
	"2024-02-29", "2024-02-29T12:00:00Z", strings.Repeat("a", 64),
}

// valueFor returns a value of the node's type, often at one of its limits.
func valueFor(source *random.Source, node *schema.Node) any {
	if node == nil {
		return pick[any](source, pick(source, texts...), map[string]any{pick(source, texts...): pick(source, texts...)}, int64(-1))
	}
	if values := append(slices.Clone(node.Enum), node.Default); values[0] != nil && source.IntN(2) == 0 {
		return decode(pick(source, slices.DeleteFunc(values, func(value json.RawMessage) bool { return value == nil })...))
	}
	numbers := []float64{0, 1, math.MaxInt32}
	for _, limit := range []*float64{node.Minimum, node.Maximum} {
		if limit != nil && math.Abs(*limit) < 1<<50 {
			numbers = append(numbers, *limit, *limit)
		}
	}
	number := int64(pick(source, numbers...)) + int64(source.IntN(3)-1)
	switch node.Type {
	case schema.Boolean:
		return source.IntN(2) == 0
	case schema.Integer, schema.Number:
		return number
	case schema.String:
		return pick(source, texts...)
	case schema.List:
		return []any{valueFor(source, node.Elem)}
	case schema.Map, schema.Struct, schema.FreeForm:
		object := map[string]any{}
		for _, property := range node.Properties {
			if property.Required {
				object[property.Key] = valueFor(source, property)
			}
		}
		return object
	default:
		return pick[any](source, number, pick(source, texts...))
	}
}
