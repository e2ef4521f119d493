package resolve

import (
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/apiserver"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// zeroIsValid reports whether a server would store the zero value of a struct
// slot. When in doubt it says yes, since omitting a valid value would lose it.
func zeroIsValid(slot *Slot) bool {
	if !slot.Node.IsConstrained() {
		return true
	}
	zero, _ := zeroValue(slot).(map[string]any)
	validator, err := apiserver.NewValidatorFor(zero, slot.Node.ValidationProps(), false)
	return err != nil || len(validator.Validate(zero)) == 0
}

// zeroValue returns the JSON that the zero value of a slot's type encodes to.
func zeroValue(slot *Slot) any {
	switch t, node := slot.Type, slot.Node; {
	case t.CanBeNil(), t.Is(goapi.Time), t.Is(goapi.JSON), t.Is(goapi.RawExtension):
		return nil
	case t.Is(goapi.Quantity):
		return "0"
	case t == anyStruct:
		object := map[string]any{}
		for _, field := range slot.Child.Header {
			if field.Presence == goapi.Always && !field.IsInline() {
				object[field.Key] = map[string]any{}
			}
		}
		for _, inner := range slot.Child.Slots {
			if inner.Presence == goapi.Always {
				object[inner.Node.Key] = zeroValue(inner)
			}
		}
		return object
	case node.Type == schema.Struct:
		return map[string]any{}
	case node.Type == schema.String || t.Is(goapi.String):
		return ""
	case node.Type == schema.Boolean:
		return false
	default:
		return int64(0)
	}
}
