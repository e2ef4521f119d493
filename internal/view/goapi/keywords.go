package goapi

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
)

// ownKeywords are the indexes of the fields of Constraints that are about neither properties nor branches.
var ownKeywords = func() (indexes []int) {
	for field := range reflect.TypeFor[schema.Constraints]().Fields() {
		if !slices.Contains([]string{"RequiredKeys", "OneOf", "AnyOf", "AllOf", "Not"}, field.Name) {
			indexes = append(indexes, field.Index[0])
		}
	}
	return indexes
}()

// AppendOwnKeywords appends a key for comparing nodes: two nodes get the same key if their types would get the same markers.
func AppendOwnKeywords(text []byte, node *schema.Node) []byte {
	text = append(append(text, byte(node.Type), bit(node.Open), bit(node.EmbeddedResource)), node.Format...)
	if !node.IsConstrained() {
		return append(text, ';')
	}
	// Most keywords are not set, and encoding them all would take a tenth of the time to resolve a schema.
	keywords := reflect.ValueOf(node.Constraints).Elem()
	for _, i := range ownKeywords {
		if keyword := keywords.Field(i); !keyword.IsZero() {
			text = appendKeyword(append(text, byte(i)), keyword.Addr().Interface())
		}
	}
	for _, branch := range node.Branches() {
		encoded, _ := json.Marshal(branch.ValidationProps())
		text = fmt.Append(append(text, encoded...), len(node.OneOf), len(node.AnyOf), len(node.AllOf))
	}
	return append(text, ';')
}

func appendKeyword(text []byte, keyword any) []byte {
	// An enum is the commonest keyword, and its values are JSON already.
	if values, isEnum := keyword.(*[]json.RawMessage); isEnum {
		for _, value := range *values {
			text = append(append(text, value...), ',')
		}
		return text
	}
	// Values that were read from JSON always encode.
	encoded, _ := json.Marshal(keyword)
	return append(text, encoded...)
}

// AppendKeywords is AppendOwnKeywords for a field, whose markers also cover its default and its items or values.
func AppendKeywords(text []byte, property *schema.Node) []byte {
	for node := property; node != nil; node = node.Elem {
		text = AppendOwnKeywords(append(append(text, bit(node.Required), bit(node.Nullable)), node.Default...), node)
	}
	return text
}

func bit(set bool) byte {
	if set {
		return 1
	}
	return 0
}
