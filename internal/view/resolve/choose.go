package resolve

import (
	"errors"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/view/goapi"
)

// choose gives a type to every kind and field that the graph has none for.
func (r *Resolver) choose() {
	r.scopeKnownTypes()
	for _, root := range r.Roots {
		if root.Entry == nil {
			r.chooseKind(root)
		}
	}
	for i := 0; i < len(r.undecided); i++ {
		r.chooseField(r.undecided[i])
	}
	for _, e := range r.Entries {
		if !e.IsAuthors {
			slices.SortStableFunc(e.KnownFields, func(a, b *goapi.Field) int { return strings.Compare(a.Key, b.Key) })
		}
		// A first run and a later one reach a type's places in different orders.
		slices.SortFunc(e.Places, func(a, b *Place) int { return a.order - b.order })
		for _, m := range e.Members {
			slices.SortFunc(m.Slots, func(a, b *Slot) int { return a.Owner.order - b.Owner.order })
			r.addPointerIfNeeded(m)
		}
	}
}

func (r *Resolver) chooseKind(root *Place) {
	e := r.policy.Revive([]*Place{root}, func(e *Entry) bool { return r.canScope(e, root.PackageKey()) })
	if e == nil {
		e = r.NewEntry(root.Kind, root.Key())
	}
	if e.List == nil {
		e.List = goapi.NewList("", e.Decl)
	}
	r.choicesOf(root.Kind.Schema.Group).Kinds[root.Key()] = e.Decl
	r.Scope(e, root.PackageKey())
	r.attach(e, root)
}

func (r *Resolver) chooseField(m *Member) {
	if r.KeepUnknown {
		r.leaveOutRivals(m)
	}
	m.Type, m.isNew, m.KeepsFlag = r.commonType(m.Slots), true, false
	takesAnything := func(p *Place) bool { return !r.KeepUnknown && p.isOpen() && p.Node.Property(m.Key) == nil }
	if m.Type == nil || len(m.Slots) < len(m.Owner.Places) && slices.ContainsFunc(m.Owner.Places, takesAnything) {
		m.Type = goapi.RawExtension
		r.Changes.Warnf(m.Slots[0].Node.Pos, "%s of %s is held as raw JSON, since it is not of one type in all places that share its struct; "+
			"to get a type for each, delete the struct's entry from the names file", m.Key, m.Slots[0].Owner)
		return
	}
	if m.Type.Innermost().Decl == nil {
		return
	}
	m.Type = m.Type.WithInnermost(r.typeFor(childrenOf(m.Slots), m.Owner))
	for _, slot := range m.Slots {
		r.attachChild(slot)
	}
}

// commonType returns a type that holds all slots, or nil if only raw JSON would.
func (r *Resolver) commonType(slots []*Slot) *goapi.Type {
	if isOfOneClass(slots) {
		return r.wanted(slots[0])
	}
	for _, rival := range r.rivalsAmong(slots) {
		candidate := r.wanted(rival)
		if !slices.ContainsFunc(slots, func(slot *Slot) bool { return r.misfit(candidate, slot, false) != nil }) {
			return candidate
		}
	}
	return nil
}

// wanted is the type that a slot would get by itself, less its outer pointer. Whether the
// field needs that pointer depends on its other slots too, so addPointerIfNeeded decides.
func (r *Resolver) wanted(slot *Slot) *goapi.Type {
	t := slot.Type
	if t.Form == goapi.Pointer && !t.Elem.CanBeNil() {
		t = t.Elem
	}
	if t.Innermost().Is(goapi.JSON) && !slot.isForced {
		return t.WithInnermost(r.AnyValue)
	}
	return t
}

// typeFor chooses the struct or enum of one field of owner. In order: a known type
// of that class, one of Kubernetes, one that this run has made, an unused one, or a new one.
func (r *Resolver) typeFor(places []*Place, owner *Entry) *goapi.Type {
	first := places[0]
	isOneClass := IsOneClass(places)
	ofClass := func(test func(*Entry) bool) *Entry {
		for _, e := range first.Class.entries {
			if isOneClass && test(e) && r.holdsWhole(e, first.Class) && r.canHold(owner, e) {
				return e
			}
		}
		return nil
	}
	e := ofClass(func(e *Entry) bool { return !e.IsNew })
	// Once --reuse-k8s is turned on, a known type may be that of other fields which have only the same shape.
	if e == nil || r.ReuseChanged && r.recognize(places) != nil {
		if borrowed := r.borrowedByAll(places); borrowed != nil {
			r.imported[borrowed.ImportPath+"."+borrowed.Name] = borrowed
			return borrowed
		}
		e = ofClass(func(e *Entry) bool { return e.Places[0].Class == first.Class })
	}
	if e == nil {
		e = r.policy.Revive(places, func(e *Entry) bool { return r.canHold(owner, e) })
	}
	if e == nil {
		e = r.newEntryFor(places, owner)
	}
	for key := range owner.Packages {
		r.Scope(e, key)
	}
	return goapi.TypeOf(e.Decl)
}

func (r *Resolver) newEntryFor(places []*Place, owner *Entry) (e *Entry) {
	if owner.IsAuthors {
		e = r.newAuthorsEntry(owner.Package, KeyFor(places))
	} else {
		e = r.NewEntry(places[0].Kind, KeyFor(places))
	}
	e.Reset(places[0].Form)
	return e
}

// HoldsAsItIs reports whether a place could take an existing type without changing any of its fields.
func (r *Resolver) HoldsAsItIs(e *Entry, p *Place) bool {
	return !slices.ContainsFunc(p.Slots, func(slot *Slot) bool {
		m := e.Members[slot.Node.Key]
		if m == nil || m.Type == nil {
			return false
		}
		if r.misfit(m.Type, slot, m.HasAuthorsTag) != nil || slot.needsNil() && !r.canBeNil(m.Type) {
			return true
		}
		below := r.entryOf[m.Type.Innermost().Decl]
		if below == nil || slot.Child == nil {
			return false
		}
		// A type that others use must not be changed for the sake of this place.
		isUsedByOthers := len(below.Places) > 0 && r.firstPlaces[classEntry{slot.Child.Class, below}] == nil
		return isUsedByOthers || !r.HoldsAsItIs(below, slot.Child)
	})
}

// needsNil reports whether the property can be absent or null, and only nil can say so.
func (s *Slot) needsNil() bool {
	return s.Type.Form == goapi.Pointer || s.Type.CanBeNil() && (s.Presence != goapi.Always || s.Node.Nullable)
}

func (r *Resolver) canBeNil(t *goapi.Type) bool {
	t = definition(t)
	return t.Elem != nil || t.Form == goapi.Imported && r.withCopyMethod(t).IsCollection
}

// canBeAbsent reports whether some place that has the struct may lack this field, so that the field must be able to be nil.
func (m *Member) canBeAbsent() bool {
	return slices.ContainsFunc(m.Slots, func(slot *Slot) bool { return slot.needsNil() || m.isPartial() && slot.Presence == goapi.Always })
}

// addPointerIfNeeded makes a field a pointer if it can be absent. It never takes one away.
func (r *Resolver) addPointerIfNeeded(m *Member) {
	if m.Type == nil || m.HasAuthorsTag || r.canBeNil(m.Type) || !m.canBeAbsent() {
		return
	}
	// A field that earlier runs made a value stays one while some place still requires it,
	// since callers rely on its type. A bool beside it then says that it is absent.
	isRequired := func(slot *Slot) bool { return !slot.needsNil() }
	losesNull := func(slot *Slot) bool { return slot.Node.Nullable && !r.KeepUnknown }
	if !m.isNew && slices.ContainsFunc(m.Slots, isRequired) && !slices.ContainsFunc(m.Slots, losesNull) {
		m.flagsAbsence = true
		return
	}
	if _, isRetyped := r.retyped[m.Field]; !isRetyped && !m.isNew {
		r.retyped[m.Field] = retyping{m.Type, errors.New("it can be absent or null")}
	}
	m.Type, m.KeepsFlag = goapi.PointerTo(m.Type), false
}
