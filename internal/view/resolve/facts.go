package resolve

import (
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// The functions here apply what the facts file records of a provider's Go types.

// spellingOf returns what is recorded of the property that holds a node.
func (b *builder) spellingOf(node *schema.Node) crossplane.Spelling {
	return b.spellings[node.Outermost()]
}

// recordedLeaf returns the type that the facts file gives a property's innermost value, or
// nil. Only a type of the runtime, a scalar or a block's Parameters type counts.
func (b *builder) recordedLeaf(slot *Slot, node *schema.Node) *goapi.Type {
	recorded := b.spellingOf(node).Type
	if recorded == "" || node.Elem != nil || b.isOverriddenWithin(node) {
		return nil
	}
	leaf := recorded[strings.LastIndexAny(recorded, "*]")+1:]
	switch name, isRuntimeType := strings.CutPrefix(leaf, config.RuntimeQualifier); {
	case isRuntimeType && b.Runtime != nil && b.Runtime.Holds(name, node):
		return &goapi.Type{Form: goapi.Imported, ImportPath: b.Runtime.TypesPath, Name: name, CopiesByAssignment: node.Type != schema.Struct}
	case leaf == config.ParametersType && crossplane.VariantOf(node) != "":
		if twin := b.counterpart(node, "forProvider"); twin != nil && b.blocks[twin.Innermost()] != nil && SameShape(twin.Innermost(), node) {
			slot.Child = b.structPlace(slot, node)
			slot.Child.mirror(b.blocks[twin.Innermost()])
			return anyStruct
		}
	case node.Type != schema.Struct && !strings.Contains(leaf, "/"):
		// The usual type stays where the recorded one does not fit.
		if scalar, err := goapi.ParseType(leaf, false, node); err == nil {
			return scalar
		}
	}
	return nil
}

// SameShape reports whether one struct can hold the values of two nodes.
func SameShape(a, b *schema.Node) bool {
	return a.Type == b.Type && a.Format == b.Format && a.Nullable == b.Nullable && a.Open == b.Open && a.EmbeddedResource == b.EmbeddedResource &&
		(a.Elem == nil || SameShape(a.Elem, b.Elem)) &&
		slices.EqualFunc(a.Properties, b.Properties, func(a, b *schema.Node) bool {
			return a.Key == b.Key && a.Required == b.Required && (a.Default == nil) == (b.Default == nil) && SameShape(a, b)
		})
}

// applyRecordedPointers gives a field the pointers that the facts file records for it, as in []*string.
func (b *builder) applyRecordedPointers(slot *Slot) {
	node := slot.Node
	spelling := b.spellings[node]
	if spelling.Type == "" || b.Overrides[node].Type != nil || b.isSection(node) {
		return
	}
	recorded := WithPointersOf(spelling.Type, slot.Type, node)
	if recorded == nil {
		b.Diags.Warnf(spelling.Pos, "the Go type %s cannot hold %s of %s, so the field keeps its usual type; run gen migrate again to renew this file",
			spelling.Type, node.Path(), b.kind.Schema.Names)
		return
	}
	slot.Type, slot.Presence, slot.keepsEmpty = recorded, goapi.OmitZero, false
	slot.isForced = true
	switch {
	case node.Required && node.Default == nil && !b.isUpjet(node) && !b.isOmittedWhenZero(node.Parent),
		node.Required && node.Default == nil && !recorded.CanBeNil():
		slot.Presence = goapi.Always
	case recorded.Form == goapi.Pointer:
		slot.Presence, slot.keepsEmpty = goapi.OmitEmpty, b.keepsEmpty(slot)
	}
}

// WithPointersOf returns a node's type with pointers where source has them: []*string
// becomes []string for "[]T". It returns nil if source has other lists or maps than the node.
func WithPointersOf(source string, t *goapi.Type, node *schema.Node) *goapi.Type {
	t = t.WithoutPointer()
	source, isPointer := strings.CutPrefix(source, "*")
	elemSource, wraps := strings.CutPrefix(source, goapi.Wrappers[t.Form])
	switch {
	case node.Nullable, node.Elem == nil && strings.Contains(source, "[") && source != "[]byte":
		return nil
	case node.Elem != nil && t.Elem != nil:
		t = &goapi.Type{Form: t.Form, Elem: WithPointersOf(elemSource, t.Elem, node.Elem)}
		if !wraps || t.Elem == nil {
			return nil
		}
	}
	if isPointer {
		return goapi.PointerTo(t)
	}
	return t
}

// recordedEmbedded returns the runtime's type that a struct of a hand-written kind embeds, or nil.
func (b *builder) recordedEmbedded(node *schema.Node) *crossplane.Embedded {
	name := b.spellingOf(node).Embeds
	if name == "" || b.Runtime == nil || b.isOverriddenWithin(node) {
		return nil
	}
	return b.Runtime.Embeddable(name, node)
}

// recordedName returns the name of a struct or an enum in a hand-written kind, or "".
func (b *builder) recordedName(node *schema.Node) string {
	if name := b.spellingOf(node).TypeName; name != "" && !b.isOverriddenWithin(node) {
		return name
	}
	return ""
}
