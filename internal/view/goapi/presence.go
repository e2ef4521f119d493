package goapi

import (
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
)

// field decides how a property is held, so that absent, null and empty stay apart.
func (b *builder) field(node *schema.Node) *Field {
	field := &Field{Key: node.Key, Node: node, Type: b.typeOf(node)}
	switch {
	case b.isSection(node) && field.Type.Form == Declared:
		b.holdByValue(field)
	case b.isSecretByValue(field):
		if !node.Required {
			field.Presence = OmitZero
		}
	case node.Required && node.Default == nil && !b.isOmittedWhenZero(node.Parent) && !b.isAlwaysNilable(field):
		if node.Nullable && !field.Type.Is(JSON) {
			field.Type = field.Type.Nilable()
		}
	default:
		field.Type, field.Presence = field.Type.Nilable(), OmitZero
		if field.Type.Form == Pointer {
			field.Presence, field.KeepsEmpty = OmitEmpty, b.keepsEmpty(field)
		}
		if nullMatters(node) {
			field.Flag = NullFlag
		}
	}
	b.respell(field)
	return field
}

// keepsEmpty reports whether a pointer's value can be written as "", [] or {}.
// It is false for a type that has an IsZero method, or may have one: omitzero would call that, and drop a set value.
func (b *builder) keepsEmpty(field *Field) bool {
	held := field.Type.Elem
	switch {
	// Crossplane v1 needs an apimachinery that ignores omitzero. Its kinds have a MarshalJSON, which keeps empty values anyway.
	case b.Runtime == crossplane.V1:
		return false
	case held.Form == Builtin:
		return held.Is(String)
	default:
		return !held.Is(Time) && !held.Is(Quantity) && b.Overrides[field.Node].Type == nil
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
	return b.kind.Schema.HasForProvider() && crossplane.VariantAt(node) != ""
}

// isOmittedWhenZero reports whether a section is dropped when it is zero. Its
// fields then count as optional, so that zero is exactly {}.
func (b *builder) isOmittedWhenZero(node *schema.Node) bool {
	return b.isSection(node) && node.Key != "spec" && node.Key != "forProvider"
}

func (b *builder) holdByValue(field *Field) {
	node := field.Node
	switch {
	case b.isOmittedWhenZero(node):
		field.Presence = OmitZero
	case node.Required && node.Default == nil:
		field.OmittedWithoutName = node.Key == "spec" && b.Runtime != nil && b.kind.Schema.CompositionSettings() != nil
	case node.Key == "forProvider":
		field.Flag = AbsentFlag
	case !zeroIsValid(field):
		field.Presence = OmitZero
	}
}
