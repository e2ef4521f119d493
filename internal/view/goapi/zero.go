package goapi

import (
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/apiserver"
)

// zeroIsValid reports whether a server would store the zero value of a struct
// field. When in doubt it says yes, since omitting a valid value would lose it.
func zeroIsValid(field *Field) bool {
	if !field.Node.IsConstrained() {
		return true
	}
	zero, _ := zeroValue(field.Type, field.Node).(map[string]any)
	validator, err := apiserver.NewValidatorFor(zero, field.Node.ValidationProps(), false)
	return err != nil || len(validator.Validate(zero)) == 0
}

// zeroValue returns the JSON that a type's zero value encodes to.
func zeroValue(t *Type, node *schema.Node) any {
	switch {
	case t.CanBeNil(), t.Is(Time), t.Is(JSON), t.Is(RawExtension):
		return nil
	case t.Is(Quantity):
		return "0"
	case t.Struct() != nil:
		object := map[string]any{}
		for _, field := range t.Struct().Fields {
			if field.Presence == Always && !field.IsInline() {
				object[field.Key] = zeroValue(field.Type, field.Node)
			}
		}
		return object
	case node == nil || node.Type == schema.Struct:
		return map[string]any{}
	case node.Type == schema.String || t.Is(String):
		return ""
	case node.Type == schema.Boolean:
		return false
	default:
		return int64(0)
	}
}
