package reuse

import (
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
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

	conditionFields = shape.Exactly(shape.Members{
		"type": text, "status": text, "reason": text, "message": text,
		"lastTransitionTime": shape.Scalar(schema.String, "date-time"),
		"observedGeneration": shape.Scalar(schema.Integer, "", "int64"),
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

// HasFieldsOfCondition reports whether a node has the keys and types of metav1.Condition, whichever of them it requires.
func HasFieldsOfCondition(node *schema.Node) bool { return conditionFields(node) }

// Condition returns metav1.Condition for a node that HasFieldsOfCondition, or nil if a valid condition could not
// be built with it. That type writes "" for a text that is not set. Its kind leaves out a time that is not set.
func (m Matcher) Condition(node *schema.Node, diags *diag.List) *goapi.Type {
	found := m.fitStruct(node, structureOf(goapi.Condition))
	mayRefuseEmpty := func(p *schema.Node) bool {
		return !p.Required && p.Type == schema.String && p.Format == "" && len(p.Rules)+len(p.Branches()) > 0
	}
	if i := slices.IndexFunc(node.Properties, mayRefuseEmpty); found == nil && i >= 0 {
		found = &obstacle{node.Properties[i], "is optional, but the type always writes an empty value for it, which a rule may refuse"}
	}
	if found != nil {
		diags.Detailf(node.Pos, "%s: not reusing %s: %s", node.Path(), goapi.Condition, found)
		return nil
	}
	diags.Detailf(node.Pos, "%s: reusing %s", node.Path(), goapi.Condition)
	return goapi.Condition
}
