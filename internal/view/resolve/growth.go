package resolve

import (
	"errors"
	"fmt"
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// The functions here say when a field keeps a type that does not hold all of its properties.
// That loses nothing under KeepUnknown, since the kind writes back what its fields do not hold.

// isOutgrown reports whether a slot's misfit is that it has grown past one of Kubernetes' types.
func (r *Resolver) isOutgrown(t *goapi.Type, slot *Slot, misfit error) bool {
	if !r.KeepUnknown || isCausedBySettings(misfit) {
		return false
	}
	switch leaf, node := leafOf(t, slot.Node); {
	case leaf.Is(goapi.Time):
		isAnyString := node.Type == schema.String && node.Format == "" && slot.Child == nil
		return isAnyString || node.Type == schema.IntOrString || node.Type == schema.Any
	case leaf.Is(goapi.Duration):
		return node.Type == schema.String || node.Type == schema.IntOrString || node.Type == schema.Any
	case leaf.Is(goapi.Quantity), leaf.Is(goapi.IntOrString):
		return node.Type == schema.IntOrString || node.Type == schema.Any
	default:
		return r.matcher.CouldHaveHeld(leaf, node)
	}
}

// leafOf follows a type and a node through the lists and maps that both have.
func leafOf(t *goapi.Type, node *schema.Node) (*goapi.Type, *schema.Node) {
	t = unfolded(t.WithoutPointer())
	if t.Form == goapi.Slice && node.Type == schema.List || t.Form == goapi.Map && node.Type == schema.Map {
		return leafOf(t.Elem, node.Elem)
	}
	return t, node
}

func isCausedBySettings(misfit error) bool {
	return errors.Is(misfit, errForced) || errors.Is(misfit, errOverridden) || errors.Is(misfit, errReuseChanged)
}

// canLeaveOut reports whether a slot can do without a field, so that the places which share its struct keep their types.
func (r *Resolver) canLeaveOut(slot *Slot, misfit error) bool {
	switch {
	case !r.KeepUnknown, r.hasOverride(slot):
		return false
	case errors.Is(misfit, errOtherHeader):
		// Any other header is that of a Crossplane runtime.
		return slices.ContainsFunc(slot.Child.Entry.Places, func(p *Place) bool { return p.Node.EmbeddedResource })
	case errors.Is(misfit, errForced) && r.hasRuntimeType(slot):
		// If the field was chosen under the runtime, this reference is new. Otherwise the runtime is.
		return slices.ContainsFunc(slot.Member.Slots, func(other *Slot) bool {
			return other.Owner.Kind.Envelope != nil && r.misfit(slot.Member.Type, other, slot.Member.HasAuthorsTag) == nil
		})
	default:
		return !isCausedBySettings(misfit)
	}
}

func (r *Resolver) hasRuntimeType(slot *Slot) bool {
	return r.Runtime != nil && slot.Type.Innermost().ImportPath == r.Runtime.TypesPath
}

func (r *Resolver) hasOverride(slot *Slot) bool {
	_, isOverridden := r.Overrides[slot.Node]
	return isOverridden || r.isOverriddenWithin(slot.Node)
}

// leaveOutRivals settles a new field whose places want different types. It goes to the
// type that the settings ask for, or else to the one that holds the most places.
func (r *Resolver) leaveOutRivals(m *Member) {
	if isOfOneClass(m.Slots) {
		return
	}
	var winners []*Slot
	best := 0
	for _, rival := range r.rivalsAmong(m.Slots) {
		held := slices.DeleteFunc(slices.Clone(m.Slots), func(slot *Slot) bool { return slot != rival && !r.couldHold(rival, slot) })
		score := len(held)
		if slices.ContainsFunc(held, func(slot *Slot) bool { return slot.isForced || r.hasOverride(slot) }) {
			score += len(m.Slots)
		}
		if score > best {
			winners, best = held, score
		}
	}
	// The winners are in the order of the slots.
	next := 0
	for _, slot := range m.Slots {
		if next < len(winners) && slot == winners[next] {
			next++
		} else {
			slot.leftOutOf, m.leftOut = m.Field, append(m.leftOut, slot)
		}
	}
	m.Slots = winners
}

func isOfOneClass(slots []*Slot) bool {
	return !slices.ContainsFunc(slots, func(slot *Slot) bool { return slot.Owner.Class != slots[0].Owner.Class })
}

// rivalsAmong returns the first slot of each class of structs, less those that make the same demand as an earlier one.
func (r *Resolver) rivalsAmong(slots []*Slot) []*Slot {
	firsts := func(parts [][]*Slot) (slots []*Slot) {
		for _, part := range parts {
			slots = append(slots, part[0])
		}
		return slots
	}
	ofClasses := firsts(Partition(slots, func(slot *Slot) *Class { return slot.Owner.Class }))
	return firsts(Partition(ofClasses, r.demandOf))
}

// demandOf is equal for two slots whose types could hold each other, and the same other slots.
func (r *Resolver) demandOf(slot *Slot) string {
	// A setting can rule out the very type that a slot wants.
	if !r.couldHold(slot, slot) {
		return fmt.Sprintf("%p", slot)
	}
	demand := r.wanted(slot).Source(func(importPath string) string { return importPath })
	if slot.Child != nil {
		demand += " with " + slot.Child.HeaderShape()
	}
	return demand
}

// couldHold reports whether the type that one slot wants would hold another too.
func (r *Resolver) couldHold(slot, other *Slot) bool {
	haveOtherHeaders := slot.Child != nil && other.Child != nil && slot.Child.HeaderShape() != other.Child.HeaderShape()
	return !haveOtherHeaders && r.misfit(r.wanted(slot), other, false) == nil
}

// holdsWhole reports whether one of a class's types holds its places whole. A new place is better off without one that does not.
func (r *Resolver) holdsWhole(e *Entry, c *Class) bool {
	return r.firstPlaces[classEntry{c, e}].isHeld()
}

func (p *Place) isHeld() bool {
	return !slices.ContainsFunc(p.Slots, func(slot *Slot) bool {
		return slot.leftOutOf != nil || slot.hasOutgrown || slot.Child != nil && slot.Child.Entry != nil && !slot.Child.isHeld()
	})
}
