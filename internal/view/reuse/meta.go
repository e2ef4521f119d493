package reuse

import (
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/shape"
	"github.com/crdloom/crdloom/internal/view/goapi"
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
// These two types are used with or without --reuse-k8s.
func MetaTypeFor(node *schema.Node) *goapi.Type {
	switch {
	case conditionShape(node):
		return goapi.Condition
	case labelSelectorShape(node):
		return goapi.LabelSelector
	default:
		return nil
	}
}
