package reuse

import (
	"math"
	"reflect"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/crdloom/crdloom/internal/schema"
)

// obstacle is a place where a type would lose or change a value that the CRD allows.
type obstacle struct {
	node   *schema.Node
	reason string
}

func (o *obstacle) String() string { return o.node.Path() + " " + o.reason }

// fitStruct returns the first reason why a struct cannot stand for a node, or nil.
func (m Matcher) fitStruct(node *schema.Node, s *structure) *obstacle {
	switch {
	case m.Release.Before(reshapedIn[s.goType.Name]):
		return &obstacle{node, "does not fit the " + s.goType.String() + " of Kubernetes before " + reshapedIn[s.goType.Name].String()}
	case node.Open:
		return &obstacle{node, "keeps unknown fields, which " + s.goType.String() + " would drop"}
	case node.EmbeddedResource && (s.byKey["apiVersion"] == nil || s.byKey["kind"] == nil || s.byKey["metadata"] == nil):
		return &obstacle{node, "is an embedded resource, whose apiVersion, kind or metadata " + s.goType.String() + " would drop"}
	}
	for _, property := range node.Properties {
		if s.byKey[property.Key] == nil {
			return &obstacle{property, "is not a field of " + s.goType.String()}
		}
	}
	for _, key := range node.RequiredKeys {
		if node.Property(key) == nil && !node.EmbeddedResource {
			return &obstacle{node, "requires a field that it does not declare"}
		}
	}
	for _, field := range s.members {
		property := node.Property(field.key)
		switch {
		case node.EmbeddedResource && field.key == "metadata":
		case !field.isIn(m.Release):
			if property != nil {
				return &obstacle{property, "is not a field of " + s.goType.String() + " before Kubernetes " + addedIn[field.name].String()}
			}
		case property != nil:
			if found := m.fit(property, field.t); found != nil {
				return found
			}
			if reason := presenceObstacle(property, field); reason != "" {
				return &obstacle{property, reason}
			}
		case field.isAlwaysWritten():
			return &obstacle{node, "has no " + field.key + ", which " + s.goType.String() + " always writes"}
		}
	}
	return nil
}

func (m Matcher) fit(node *schema.Node, t reflect.Type) *obstacle {
	if node.Nullable && (node.Role != schema.Property || node.Required || node.Default != nil) {
		return &obstacle{node, "may be null, which the type would not keep"}
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch s := known().byType[t]; {
	case s != nil && node.Type == schema.Struct:
		return m.fitStruct(node, s)
	case s != nil && node.Type == schema.FreeForm:
		return &obstacle{node, "keeps unknown fields, which " + s.goType.String() + " would drop"}
	case t.Kind() == reflect.Slice && node.Type == schema.List, t.Kind() == reflect.Map && node.Type == schema.Map:
		return m.fit(node.Elem, t.Elem())
	case t.Kind() == reflect.Int32 && node.Type == schema.Integer && !fitsInt32(node):
		return &obstacle{node, "may need more than the 32 bits that the type has for it"}
	case t == reflect.TypeFor[resource.Quantity]() && !node.IsQuantity():
		return &obstacle{node, "lacks the pattern of a quantity, so it allows values that resource.Quantity cannot hold"}
	case !holdsScalar(t, node):
		return &obstacle{node, "is of type " + node.Type.String() + ", with values that " + t.String() + " cannot hold"}
	default:
		return nil
	}
}

func fitsInt32(node *schema.Node) bool {
	return node.IsInt32() ||
		node.Minimum != nil && *node.Minimum >= math.MinInt32 && node.Maximum != nil && *node.Maximum <= math.MaxInt32
}

func holdsScalar(t reflect.Type, node *schema.Node) bool {
	switch t {
	case reflect.TypeFor[resource.Quantity]():
		return true
	case reflect.TypeFor[intstr.IntOrString]():
		return node.Type == schema.IntOrString
	case reflect.TypeFor[metav1.Time]():
		return node.Type == schema.String && node.Format == "date-time"
	case reflect.TypeFor[metav1.FieldsV1]():
		return node.Type == schema.Struct || node.Type == schema.FreeForm
	}
	switch t.Kind() {
	case reflect.String:
		return node.Type == schema.String
	case reflect.Bool:
		return node.Type == schema.Boolean
	case reflect.Int32, reflect.Int64:
		return node.Type == schema.Integer
	default:
		return false
	}
}
