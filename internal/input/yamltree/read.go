package yamltree

import (
	"bytes"
	"encoding/json"
	"iter"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
)

// A yaml.Node has no field for a file name, so Move stores one in FootComment, after
// the prefix otherFile. No real comment can start with that prefix.
const otherFile = "\x00"

// Position returns where a node stands: in a file, unless Move has said otherwise.
func Position(file string, node *yaml.Node) diag.Position {
	if other, isMoved := strings.CutPrefix(node.FootComment, otherFile); isMoved {
		file = other
	}
	return diag.Position{File: file, Line: node.Line, Column: node.Column}
}

// Move gives a node of generated text the position of what it was made from.
func Move(node *yaml.Node, to diag.Position) {
	node.FootComment, node.Line, node.Column = otherFile+to.File, to.Line, to.Column
}

// IsMoved reports whether Move has placed a node.
func IsMoved(node *yaml.Node) bool { return strings.HasPrefix(node.FootComment, otherFile) }

// IsNull reports whether a node is missing or null.
func IsNull(node *yaml.Node) bool {
	return node == nil || node.Kind == yaml.ScalarNode && node.Tag == Null
}

// Pairs yields a mapping's keys and values, and nothing for any other node.
func Pairs(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if node == nil || node.Kind != yaml.MappingNode {
			return
		}
		for i := 0; i+1 < len(node.Content); i += 2 {
			if !yield(node.Content[i], node.Content[i+1]) {
				return
			}
		}
	}
}

// Get follows keys through nested mappings. It returns nil where one is
// missing or null.
func Get(node *yaml.Node, keys ...string) *yaml.Node {
	for _, wanted := range keys {
		var found *yaml.Node
		for key, value := range Pairs(node) {
			if key.Value == wanted {
				found = value
			}
		}
		node = found
	}
	if IsNull(node) {
		return nil
	}
	return node
}

// Text returns the text of the scalar that keys lead to, or "".
func Text(node *yaml.Node, keys ...string) string {
	if found := Get(node, keys...); found != nil {
		return found.Value
	}
	return ""
}

// Describe names a node's sort for a message: "a list", "a string".
func Describe(node *yaml.Node) string {
	switch {
	case node.Kind == yaml.MappingNode:
		return "a mapping"
	case node.Kind == yaml.SequenceNode:
		return "a list"
	case node.Tag == Null:
		return "null"
	case node.Tag == Bool:
		return "a boolean"
	case node.Tag == Int || node.Tag == Float:
		return "a number"
	default:
		return "a string"
	}
}

// Value returns a normalised node as free-form JSON, with int64 for integers.
func Value(node *yaml.Node) any {
	switch {
	case node.Kind == yaml.MappingNode:
		object := make(map[string]any, len(node.Content)/2)
		for key, value := range Pairs(node) {
			object[key.Value] = Value(value)
		}
		return object
	case node.Kind == yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			list[i] = Value(item)
		}
		return list
	case node.Tag == Null:
		return nil
	case node.Tag == Bool:
		return node.Value == "true"
	case node.Tag == Int || node.Tag == Float:
		return number(node)
	default:
		return node.Value
	}
}

// JSON returns a normalised node as compact JSON with sorted keys, so that
// equal values have equal bytes.
func JSON(node *yaml.Node) (json.RawMessage, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(Value(node))
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n")), err
}
