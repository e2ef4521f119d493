package goapi

import (
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/crdloom/crdloom/internal/schema"
)

// AppendOwnKeywords appends a key for comparing nodes: two nodes get the same key if their types would get the same markers.
func AppendOwnKeywords(text []byte, node *schema.Node) []byte {
	text = append(append(text, byte(node.Type), bit(node.Open), bit(node.EmbeddedResource)), node.Format...)
	if !node.IsConstrained() {
		return append(text, ';')
	}
	own := *node.Constraints
	own.RequiredKeys, own.OneOf, own.AnyOf, own.AllOf, own.Not = nil, nil, nil, nil, nil
	// Most keywords are not set, and encoding them all would take a tenth of the time to resolve a schema.
	keywords := reflect.ValueOf(&own).Elem()
	for i := range keywords.NumField() {
		if keyword := keywords.Field(i); !keyword.IsZero() {
			// Values that were read from JSON always encode.
			encoded, _ := json.Marshal(keyword.Addr().Interface())
			text = append(append(text, byte(i)), encoded...)
		}
	}
	for _, branch := range node.Branches() {
		encoded, _ := json.Marshal(branch.ValidationProps())
		text = fmt.Append(append(text, encoded...), len(node.OneOf), len(node.AnyOf), len(node.AllOf))
	}
	return append(text, ';')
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
