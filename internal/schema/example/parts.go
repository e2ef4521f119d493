package example

import (
	"maps"
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
)

// part is one value inside an object.
type part struct {
	node  *schema.Node
	route Route
	value any
}

// partsOf returns a part and all that the schema describes inside it, parents
// first. It leaves out a resource's apiVersion, kind, metadata and status.
func partsOf(p part) []part {
	all := []part{p}
	switch value := p.value.(type) {
	case map[string]any:
		isResource := p.node.Role == schema.Root || p.node.EmbeddedResource
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if child := childOf(p.node, key); child != nil && (!isResource || !slices.Contains(resourceKeys, key)) {
				all = append(all, partsOf(part{child, p.route.Key(key), value[key]})...)
			}
		}
	case []any:
		for i, item := range value {
			if p.node.Type == schema.List {
				all = append(all, partsOf(part{p.node.Elem, p.route.Item(i), item})...)
			}
		}
	}
	return all
}

var resourceKeys = []string{"apiVersion", "kind", "metadata", "status"}

// isBlank reports whether the value is {}, [], "" or null.
func (p part) isBlank() bool {
	switch value := p.value.(type) {
	case map[string]any:
		return len(value) == 0
	case []any:
		return len(value) == 0
	default:
		return value == nil || value == ""
	}
}

func (p part) isScalar() bool {
	switch p.value.(type) {
	case map[string]any, []any:
		return false
	default:
		return true
	}
}

// lines counts those that a value's members and items take in YAML.
func lines(value any) (count int) {
	switch value := value.(type) {
	case map[string]any:
		for _, member := range value {
			count += 1 + lines(member)
		}
	case []any:
		for _, item := range value {
			count += max(1, lines(item))
		}
	}
	return count
}

// includes reports whether a value has all that another has.
func includes(value, other any) bool {
	switch other := other.(type) {
	case map[string]any:
		fields, isObject := value.(map[string]any)
		for key, member := range other {
			if own, isPresent := fields[key]; !isPresent || !includes(own, member) {
				return false
			}
		}
		return isObject
	case []any:
		list, _ := value.([]any)
		return slices.EqualFunc(list, other, includes)
	default:
		return value == other
	}
}
