package resolve

import (
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/apiserver"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/reuse"
)

// zeroIsValid reports whether a server would store the zero value of a struct
// slot. When in doubt it says yes, since omitting a valid value would lose it.
func (b *builder) zeroIsValid(slot *Slot) bool {
	if !slot.Node.IsConstrained() {
		return true
	}
	zero, _ := b.zeroValue(slot).(map[string]any)
	node := *slot.Node
	// Converting a whole spec is slow, and only a rule or a default can bring in a property that zero lacks.
	if len(node.Rules)+len(node.AllOf) == 0 {
		node.Properties = slices.DeleteFunc(slices.Clone(node.Properties), func(property *schema.Node) bool {
			_, isWritten := zero[property.Key]
			return !isWritten && property.Default == nil
		})
	}
	validator, err := apiserver.NewValidatorFor(zero, node.ValidationProps(), false)
	return err != nil || len(validator.Validate(zero)) == 0
}

// zeroValue returns the JSON that the zero value of a slot's type encodes to.
func (b *builder) zeroValue(slot *Slot) any {
	switch t, node := slot.Type, slot.Node; {
	case t.CanBeNil(), t.IsCollection, t.Is(goapi.Time), t.Is(goapi.JSON), t.Is(goapi.RawExtension):
		return nil
	case t.Is(goapi.Quantity):
		return "0"
	case t.Is(goapi.Duration):
		return "0s"
	case t == anyStruct && !b.isReused(slot.Child):
		object := map[string]any{}
		for _, field := range slot.Child.Header {
			if field.Presence == goapi.Always && !field.IsInline() {
				object[field.Key] = map[string]any{}
			}
		}
		for _, inner := range slot.Child.Slots {
			if inner.Presence == goapi.Always {
				object[inner.Node.Key] = b.zeroValue(inner)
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

// writesEmptyDuration reports whether a zero struct has "" where zeroValue expects "0s".
// That happens where the names file keeps a string for a duration. No such schema allows "".
func writesEmptyDuration(p *Place) bool {
	return p != nil && slices.ContainsFunc(p.Slots, func(slot *Slot) bool {
		m := slot.Member
		keepsString := slot.Type.Is(goapi.Duration) && m != nil && m.Type != nil && m.Type.Is(goapi.String)
		return slot.Presence == goapi.Always && (keepsString || slot.Type == anyStruct && writesEmptyDuration(slot.Child))
	})
}

// isReused reports whether a place is sure to get a type of k8s.io/api. Where places share
// types, that is decided later and for all of them together.
func (b *builder) isReused(p *Place) bool {
	return b.ReuseK8s && b.NamesEveryPlace && p.IsReplaceable && reuse.Matcher{Release: b.Release}.Find(p.Node, new(diag.List)) != nil
}
