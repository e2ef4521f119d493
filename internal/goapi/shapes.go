package goapi

import (
	"github.com/crdloom/crdloom/internal/schema"
)

// A shape reports whether a node has exactly some fields, types and requiredness.
type shape func(*schema.Node) bool

type members map[string]shape

func object(want members) shape {
	return func(node *schema.Node) bool {
		if node.Type != schema.Struct || node.Open || node.EmbeddedResource || len(node.Properties) != len(want) {
			return false
		}
		for _, property := range node.Properties {
			if matches := want[property.Key]; matches == nil || property.Nullable || !matches(property) {
				return false
			}
		}
		return true
	}
}

func required(inner shape) shape {
	return func(node *schema.Node) bool { return node.Required && node.Default == nil && inner(node) }
}

func optional(inner shape) shape {
	return func(node *schema.Node) bool { return !node.Required && node.Default == nil && inner(node) }
}

func collection(sort schema.Type, elem shape) shape {
	return func(node *schema.Node) bool { return node.Type == sort && !node.Elem.Nullable && elem(node.Elem) }
}

func scalar(sort schema.Type, formats ...string) shape {
	return func(node *schema.Node) bool {
		for _, format := range formats {
			if node.Type == sort && node.Format == format {
				return true
			}
		}
		return false
	}
}

var (
	text = scalar(schema.String, "")

	conditionShape = object(members{
		"type":               required(text),
		"status":             required(text),
		"reason":             required(text),
		"message":            required(text),
		"lastTransitionTime": required(scalar(schema.String, "date-time")),
		"observedGeneration": optional(scalar(schema.Integer, "", "int64")),
	})

	labelSelectorShape = object(members{
		"matchLabels": optional(collection(schema.Map, text)),
		"matchExpressions": optional(collection(schema.List, object(members{
			"key":      required(text),
			"operator": required(text),
			"values":   optional(collection(schema.List, text)),
		}))),
	})
)

// knownType returns the apimachinery type whose exact shape a node has, or nil.
func knownType(node *schema.Node) *Type {
	switch {
	case conditionShape(node):
		return Condition
	case labelSelectorShape(node):
		return LabelSelector
	default:
		return nil
	}
}
