package short

import (
	"errors"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/namesfile"
)

// choose gives a type to every kind and field that the file has none for.
func (c *chooser) choose() {
	c.placeRemembered()
	unused := c.unusedEntries()
	for _, root := range c.roots {
		if root.entry == nil {
			e := c.entryForKind(root, unused)
			c.file.Groups[root.kind.Schema.Group].Kinds[root.kindKey()] = e.Type
			c.place(e, root.place())
			c.attach(e, root)
		}
	}
	for i := 0; i < len(c.undecided); i++ {
		c.decide(c.undecided[i], unused)
	}
	for _, e := range c.entries {
		if e.Package == nil {
			slices.SortStableFunc(e.Fields, func(a, b *namesfile.Field) int { return strings.Compare(a.Key, b.Key) })
		}
		// A first run and a later one reach a type's sites in different orders.
		slices.SortFunc(e.sites, func(a, b *site) int { return a.order - b.order })
		for _, m := range e.members {
			slices.SortFunc(m.slots, func(a, b *slot) int { return a.owner.order - b.owner.order })
			c.settlePointer(m)
		}
	}
}

// unusedEntries lists the remembered types that no site has, by their keys or values.
// A path that has moved, or whose parent's entry was deleted, finds its type there.
func (c *chooser) unusedEntries() map[string][]*entry {
	unused := map[string][]*entry{}
	for _, e := range c.entries {
		if len(e.sites) > 0 || e.Package != nil || e.Is != nil && !is(e.Is, goapi.String) {
			continue
		}
		var parts []string
		for _, field := range e.Fields {
			parts = append(parts, field.Key)
		}
		for _, constant := range e.Constants {
			parts = append(parts, constant.Value)
		}
		key := outlineOf(e.group, e.Is == nil, parts)
		if e.List != "" {
			key = e.group + " " + e.Name
		}
		unused[key] = append(unused[key], e)
	}
	return unused
}

func outlineOf(group string, isStruct bool, parts []string) string {
	slices.Sort(parts)
	if isStruct {
		group += " struct"
	}
	return group + "\x00" + strings.Join(slices.Compact(parts), "\x00")
}

func (s *site) outline() string {
	var parts []string
	for _, held := range s.slots {
		parts = append(parts, held.Key)
	}
	for _, constant := range s.Constants {
		parts = append(parts, constant.Value)
	}
	return outlineOf(s.kind.Schema.Group, s.Form == goapi.Struct, parts)
}

func (c *chooser) entryForKind(root *site, unused map[string][]*entry) *entry {
	for _, e := range unused[root.kind.Schema.Group+" "+naming.Kind(root.kind.Schema.Name)] {
		if len(e.places) == 0 && c.holdsAllOf(e, root) && c.canPlace(e, root.place()) {
			return e
		}
	}
	return c.newEntry(root, nil)
}

// newEntry adds a type for a site to a package of the authors', or else to the site's group.
func (c *chooser) newEntry(s *site, pkg *namesfile.Package) *entry {
	t := &namesfile.Type{Package: pkg}
	if s.Form == goapi.Enum {
		t.Is = exprOf(goapi.String)
	}
	group := s.kind.Schema.Group
	if pkg != nil {
		pkg.Types, group = append(pkg.Types, t), ""
	} else {
		c.file.Groups[group].Types = append(c.file.Groups[group].Types, t)
	}
	e := c.addEntry(t, group)
	e.isNew = true
	return e
}

func (c *chooser) decide(m *member, unused map[string][]*entry) {
	m.Type, m.isNew = c.commonType(m.slots), true
	takesAnything := func(s *site) bool { return s.Open && s.Node.Property(m.Key) == nil }
	if m.Type == nil || len(m.slots) < len(m.owner.sites) && slices.ContainsFunc(m.owner.sites, takesAnything) {
		m.Type = exprOf(goapi.RawExtension)
		c.diags.Warnf(m.slots[0].Node.Pos, "%s of %s is held as raw JSON, since it is not of one type in all places that share its struct; "+
			"to get a type for each, delete the struct's entry from the names file", m.Key, m.slots[0].owner)
		return
	}
	var children []*site
	for _, held := range m.slots {
		if held.child != nil {
			children = append(children, held.child)
		}
	}
	if leaf := m.Type.Innermost(); leaf.Own != nil {
		*leaf = *c.typeFor(children, m.owner, unused)
	}
	for _, held := range m.slots {
		c.descend(held)
	}
}

// commonType returns a type that holds all slots, or nil if only raw JSON would.
func (c *chooser) commonType(slots []*slot) *namesfile.Expr {
	for _, part := range partition(slots, func(held *slot) *class { return held.owner.class }) {
		candidate := part[0].wanted()
		if len(part) == len(slots) || !slices.ContainsFunc(slots, func(held *slot) bool { return c.misfit(candidate, held, false) != nil }) {
			return candidate
		}
	}
	return nil
}

// typeFor chooses the struct or enum of one field of owner. In order: a remembered
// type of that shape, one of Kubernetes, one that this run has made, or a new one.
func (c *chooser) typeFor(sites []*site, owner *entry, unused map[string][]*entry) *namesfile.Expr {
	first := sites[0]
	isOneClass := !slices.ContainsFunc(sites, func(s *site) bool { return s.class != first.class })
	usable := func(entries []*entry, fits func(*entry) bool) *entry {
		if i := slices.IndexFunc(entries, func(e *entry) bool { return isOneClass && fits(e) && c.canHold(owner, e) }); i >= 0 {
			return entries[i]
		}
		return nil
	}
	e := usable(first.class.entries, func(e *entry) bool { return !e.isNew })
	if borrowed := c.borrowedByAll(sites, e == nil); borrowed != nil {
		c.imported[borrowed.ImportPath+"."+borrowed.Name] = borrowed
		return exprOf(borrowed)
	}
	if e == nil {
		e = usable(first.class.entries, func(e *entry) bool { return e.sites[0].class == first.class })
	}
	if e == nil {
		e = usable(c.likeliestFirst(unused[first.outline()], first), func(e *entry) bool { return len(e.sites) == 0 && c.holdsAllOf(e, first) })
	}
	if e == nil {
		e = c.newEntry(first, owner.Package)
	}
	for place := range owner.places {
		c.place(e, place)
	}
	return &namesfile.Expr{Form: goapi.Declared, Own: e.Type}
}

// likeliestFirst puts first the unused types whose names have a site's key or kind in them.
func (c *chooser) likeliestFirst(entries []*entry, s *site) []*entry {
	unlikeness := func(e *entry) (score int) {
		for _, part := range []string{c.keyName(s), s.kind.Schema.Name, s.variant} {
			if !strings.Contains(e.Name, part) {
				score++
			}
		}
		return score
	}
	return slices.SortedStableFunc(slices.Values(entries), func(a, b *entry) int { return unlikeness(a) - unlikeness(b) })
}

func (c *chooser) borrowedByAll(sites []*site, isWanted bool) *goapi.Type {
	if !isWanted {
		return nil
	}
	borrowed := c.borrow(sites[0].class)
	if borrowed == nil || slices.ContainsFunc(sites, func(s *site) bool { return c.borrow(s.class) == nil || !c.borrow(s.class).Is(borrowed) }) {
		return nil
	}
	return borrowed
}

// borrow returns the type of Kubernetes that stands in for a class, or nil.
func (c *chooser) borrow(k *class) *goapi.Type {
	if k.triedToBorrow || slices.ContainsFunc(k.sites, func(s *site) bool { return !s.Replaceable }) {
		return k.borrowed
	}
	k.triedToBorrow, k.borrowed = true, goapi.MetaTypeFor(k.sites[0].Node)
	for _, s := range k.sites {
		if k.borrowed == nil && c.Built.Reuse != nil {
			k.borrowed = c.Built.Reuse(s.Node)
		}
	}
	return k.borrowed
}

// holdsAllOf reports whether a type could be a site's with no change to it.
func (c *chooser) holdsAllOf(e *entry, s *site) bool {
	return !slices.ContainsFunc(s.slots, func(held *slot) bool {
		m := e.members[held.Key]
		if m == nil || m.Type == nil {
			return false
		}
		if c.misfit(m.Type, held, m.isAuthors()) != nil || held.needsNil() && !c.canBeNil(m.Type) {
			return true
		}
		below := c.entryOf[m.Type.Innermost().Own]
		// A type that others use must not be changed for the sake of this site.
		return below != nil && held.child != nil && (len(below.sites) > 0 && !slices.Contains(held.child.class.entries, below) || !c.holdsAllOf(below, held.child))
	})
}

// needsNil reports whether the property can be absent or null, and only nil can say so.
func (s *slot) needsNil() bool {
	return s.Type.Form == goapi.Pointer || s.Type.CanBeNil() && (s.Presence != goapi.Always || s.Node.Nullable)
}

func (c *chooser) canBeNil(expr *namesfile.Expr) bool {
	for expr.Own != nil && expr.Own.Is != nil {
		expr = expr.Own.Is
	}
	return expr.Elem != nil || expr.Form == goapi.Imported && c.typeOfImported(expr).IsCollection
}

// isPartial reports whether only some of the places that have the struct have this field.
func (m *member) isPartial() bool { return len(m.slots) < m.owner.reach }

// canBeAbsent reports whether a value would be written in some place where it should not be.
func (m *member) canBeAbsent() bool {
	return slices.ContainsFunc(m.slots, func(held *slot) bool { return held.needsNil() || m.isPartial() && held.Presence == goapi.Always })
}

// settlePointer makes a field a pointer if it can be absent. It never takes one away.
func (c *chooser) settlePointer(m *member) {
	if m.Type == nil || m.isAuthors() || c.canBeNil(m.Type) {
		return
	}
	if !m.canBeAbsent() {
		return
	}
	// A value stays one while some place still needs no more. A flag then tells the others that it is absent.
	isNullable := func(held *slot) bool { return held.Node.Nullable }
	if !m.isNew && slices.ContainsFunc(m.slots, func(held *slot) bool { return !held.needsNil() }) && !slices.ContainsFunc(m.slots, isNullable) {
		m.flagsAbsence = true
		return
	}
	if _, isForgotten := c.forgotten[m.Field]; !isForgotten && !m.isNew {
		c.forgotten[m.Field] = retyping{m.Type, errors.New("it can be absent or null")}
	}
	m.Type = &namesfile.Expr{Form: goapi.Pointer, Elem: m.Type}
}
