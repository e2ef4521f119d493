package resolve

import (
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// hold decides how a property is held, so that absent, null and empty stay apart.
func (b *builder) hold(slot *Slot) {
	node := slot.Node
	slot.Type = b.typeOf(slot, node)
	switch {
	case b.isSection(node) && slot.Type.Form == goapi.Declared:
		b.holdByValue(slot)
	case b.isSecretByValue(slot):
		if !node.Required {
			slot.Presence = goapi.OmitZero
		}
	case node.Required && node.Default == nil && !b.isOmittedWhenZero(node.Parent) && !b.isAlwaysNilable(slot):
		if node.Nullable && !slot.Type.Is(goapi.JSON) {
			slot.Type = slot.Type.Nilable()
		}
	default:
		slot.Type, slot.Presence = slot.Type.Nilable(), goapi.OmitZero
		if slot.Type.Form == goapi.Pointer {
			slot.Presence, slot.keepsEmpty = goapi.OmitEmpty, b.keepsEmpty(slot)
		}
		if nullMatters(node) {
			slot.Flag = goapi.NullFlag
		}
	}
	b.applyRecordedPointers(slot)
}

// keepsEmpty reports whether a pointer needs omitzero, so that a set "", [] or {} is written. It is false
// for a type that has an IsZero method, or may have one: omitzero would call that, and drop a set value.
func (b *builder) keepsEmpty(slot *Slot) bool {
	held := slot.Type.Elem
	switch {
	// Crossplane v1 needs an apimachinery that ignores omitzero. Its kinds have a MarshalJSON, which keeps empty values anyway.
	case b.Runtime.IsV1():
		return false
	case held.Form == goapi.Builtin:
		return held.Is(goapi.String)
	default:
		return !held.Is(goapi.Time) && !held.Is(goapi.Quantity) && b.Overrides[slot.Node].Type == nil
	}
}

// nullMatters reports whether the server tells a null from a missing key.
func nullMatters(node *schema.Node) bool {
	return node.Nullable && (node.Default != nil || node.Required)
}

// isSection reports whether a node is spec or status, or one of the three parts
// of a managed resource. Those are held by value, as in hand-written APIs.
func (b *builder) isSection(node *schema.Node) bool {
	if node.Role != schema.Property || node.Type != schema.Struct || nullMatters(node) {
		return false
	}
	if node.Parent.Role == schema.Root {
		return node.Key == "spec" || node.Key == "status"
	}
	return b.hasForProvider && crossplane.VariantAt(node) != ""
}

// isOmittedWhenZero reports whether a section is dropped when it is zero. Its
// fields then count as optional, so that zero is exactly {}.
func (b *builder) isOmittedWhenZero(node *schema.Node) bool {
	return b.isSection(node) && node.Key != "spec" && node.Key != "forProvider"
}

func (b *builder) holdByValue(slot *Slot) {
	node := slot.Node
	switch {
	case b.isOmittedWhenZero(node):
		slot.Presence = goapi.OmitZero
	case node.Required && node.Default == nil:
		slot.omittedWithoutName = node.Key == "spec" && b.Runtime != nil && b.kind.Schema.CompositionSettings() != nil
	case node.Key == "forProvider":
		slot.Flag = goapi.AbsentFlag
	case b.zeroIsValid(slot):
		slot.hasValidZero = true
	default:
		slot.Presence = goapi.OmitZero
	}
}
