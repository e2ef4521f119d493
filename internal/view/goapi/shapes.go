package goapi

import (
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/shape"
)

var (
	text = shape.Scalar(schema.String, "")

	conditionShape = shape.Exactly(shape.Members{
		"type":               text.Required(),
		"status":             text.Required(),
		"reason":             text.Required(),
		"message":            text.Required(),
		"lastTransitionTime": shape.Scalar(schema.String, "date-time").Required(),
		"observedGeneration": shape.Scalar(schema.Integer, "", "int64").Optional(),
	})

	labelSelectorShape = shape.Exactly(shape.Members{
		"matchLabels": shape.Collection(schema.Map, text).Optional(),
		"matchExpressions": shape.Collection(schema.List, shape.Exactly(shape.Members{
			"key":      text.Required(),
			"operator": text.Required(),
			"values":   shape.Collection(schema.List, text).Optional(),
		})).Optional(),
	})
)

// MetaTypeFor returns the apimachinery type whose exact shape a node has, or nil.
func MetaTypeFor(node *schema.Node) *Type {
	switch {
	case conditionShape(node):
		return Condition
	case labelSelectorShape(node):
		return LabelSelector
	default:
		return nil
	}
}
