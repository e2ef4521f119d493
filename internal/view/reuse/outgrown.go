package reuse

import (
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// CouldHaveHeld reports whether a node may have grown out of one that a type held. It is false where
// the node has lost or retyped a field that it must have had, or has no field in common with the type.
func (m Matcher) CouldHaveHeld(t *goapi.Type, node *schema.Node) bool {
	s := structureOf(t)
	if s == nil || node.Type != schema.Struct || m.Release.Before(reshapedIn[t.Name]) {
		return false
	}
	// A schema gets one of these two only if it has all of its fields.
	hadEveryField := t.Is(goapi.Condition) || t.Is(goapi.LabelSelector)
	hasCommonField := false
	for _, field := range s.members {
		property := node.Property(field.key)
		switch {
		case !field.isIn(m.Release), node.EmbeddedResource && field.key == "metadata":
		case property != nil && isSameSort(property, field.t):
			hasCommonField = true
		case field.isAlwaysWritten(), hadEveryField && property != nil:
			return false
		}
	}
	return hasCommonField
}

// Fieldless returns the properties of a node, at any depth, for which a type has no field, or one of
// another sort. It returns none for a type that is not known.
func (m Matcher) Fieldless(t *goapi.Type, node *schema.Node) []*schema.Node {
	return m.fieldless(structureOf(t), node)
}

func (m Matcher) fieldless(s *structure, node *schema.Node) (properties []*schema.Node) {
	if s == nil {
		return nil
	}
	for _, property := range node.Properties {
		field := s.byKey[property.Key]
		if field == nil || !field.isIn(m.Release) || !isSameSort(property, field.t) {
			properties = append(properties, property)
		} else {
			properties = append(properties, m.fieldless(known().byType[innermost(field.t)], property.Innermost())...)
		}
	}
	return properties
}

// isSameSort reports whether a type holds some of a node's values. It does not look inside structs.
func isSameSort(node *schema.Node, t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch {
	case node.Type == schema.Any:
		return true
	case t == reflect.TypeFor[resource.Quantity](), t == reflect.TypeFor[intstr.IntOrString]():
		return slices.Contains([]schema.Type{schema.IntOrString, schema.String, schema.Integer, schema.Number}, node.Type)
	case known().byType[t] != nil:
		return node.Type == schema.Struct || node.Type == schema.FreeForm
	case t.Kind() == reflect.Slice && node.Type == schema.List, t.Kind() == reflect.Map && node.Type == schema.Map:
		return isSameSort(node.Elem, t.Elem())
	case t.Kind() == reflect.Map:
		return node.Type == schema.FreeForm
	default:
		return holdsScalar(t, node) || encodesItself(t) && node.Type == schema.String
	}
}

// innermost returns the type under all pointers, slices and maps.
func innermost(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		t = t.Elem()
	}
	return t
}
