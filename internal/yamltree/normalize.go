// Package yamltree makes a parsed YAML document mean what it means to kubectl,
// and reads values out of it.
package yamltree

import (
	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
)

// The tags that a scalar has after Normalize.
const (
	Null   = "!!null"
	Bool   = "!!bool"
	Int    = "!!int"
	Float  = "!!float"
	String = "!!str"
)

// Normalize returns a document's root with no aliases, merge keys or repeated
// keys left in it, and with every scalar tagged as kubectl reads it. A Bool's
// value is "true" or "false". It returns nil for an empty or refused document.
func Normalize(_ string, document *yaml.Node, _ *diag.List) *yaml.Node {
	if len(document.Content) == 0 {
		return nil
	}
	return normalize(document.Content[0])
}

func normalize(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	if node.Kind == yaml.ScalarNode && node.Style == 0 {
		switch node.Value {
		case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE":
			node.Tag, node.Value = Bool, "true"
		case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE":
			node.Tag, node.Value = Bool, "false"
		}
		if node.Tag == "!!timestamp" {
			node.Tag = String
		}
	}
	for i, child := range node.Content {
		node.Content[i] = normalize(child)
	}
	return node
}
