package short

import (
	"cmp"
	"errors"
	"slices"

	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/namesfile"
)

// retyping says why a field loses the type that the file remembers.
type retyping struct {
	was    *namesfile.Expr
	reason error
}

// recall gives sites the types that the file remembers. Where one no longer fits,
// it forgets as few fields as it can, and starts again.
func (c *chooser) recall() {
	for again := true; again; {
		c.loadEntries()
		for _, root := range c.roots {
			root.detach()
		}
		for _, root := range c.roots {
			if e := c.entryOf[c.file.Groups[root.kind.Schema.Group].Kinds[root.kindKey()]]; e != nil && len(e.sites) == 0 {
				c.attach(e, root)
			}
		}
		again = false
		for _, e := range c.entries {
			again = c.forgetMisfits(e) || again
		}
	}
}

func (s *site) detach() {
	s.entry, s.class.entries = nil, nil
	for _, held := range s.slots {
		if held.member = nil; held.child != nil {
			held.child.detach()
		}
	}
}

// attach gives a site a type, and the sites below it the types of that type's fields.
func (c *chooser) attach(e *entry, s *site) {
	s.entry, e.sites = e, append(e.sites, s)
	if !slices.Contains(s.class.entries, e) {
		s.class.entries = append(s.class.entries, e)
	}
	holder := c.underlying(e)
	holders := c.withEmbedded(holder)
	for _, reached := range holders {
		reached.reach++
	}
	for _, held := range s.slots {
		m, isImported := findMember(holders, held.Key)
		if isImported {
			continue
		}
		if m == nil {
			m = &member{Field: &namesfile.Field{Key: held.Key}, owner: holder}
			holder.Fields, holder.members[held.Key] = append(holder.Fields, m.Field), m
		}
		held.member, m.slots = m, append(m.slots, held)
		if m.Type != nil {
			c.descend(held)
		} else if len(m.slots) == 1 {
			c.undecided = append(c.undecided, m)
		}
	}
}

func (c *chooser) descend(held *slot) {
	m := held.member
	if held.child == nil || c.misfit(m.Type, held, m.isAuthors()) != nil {
		return
	}
	// A named list or map leads on to its items.
	leaf := m.Type.Innermost()
	for leaf.Own != nil && leaf.Own.Is != nil && (leaf.Own.IsAlias || leaf.Own.Is.Elem != nil) {
		leaf = leaf.Own.Is.Innermost()
	}
	if e := c.entryOf[leaf.Own]; e != nil && (c.underlying(e).Is == nil) == (held.child.Form == goapi.Struct) {
		c.attach(e, held.child)
	}
}

// isAuthors reports whether a field is to stay as it is written, even at some loss.
func (m *member) isAuthors() bool { return m.Tag != "" }

// withEmbedded lists a struct and those that it embeds inline, outermost first.
func (c *chooser) withEmbedded(e *entry) []*entry {
	entries := []*entry{e}
	for i := 0; i < len(entries) && e.Package != nil; i++ {
		for _, field := range entries[i].Fields {
			if field.Inline && field.Type != nil && field.Type.Innermost().Own != nil {
				entries = append(entries, c.underlying(c.entryOf[field.Type.Innermost().Own]))
			}
		}
	}
	return entries
}

// findMember returns the field for a key, or reports that an embedded type of another module has it.
func findMember(holders []*entry, key string) (m *member, isImported bool) {
	for _, holder := range holders {
		if m := holder.members[key]; m != nil {
			return m, false
		}
		if holder.Package != nil && slices.ContainsFunc(holder.Fields, func(f *namesfile.Field) bool { return slices.Contains(f.InlineKeys, key) }) {
			return nil, true
		}
	}
	return nil, false
}

// forgetMisfits reports whether an entry cannot stay as it is for all its sites.
func (c *chooser) forgetMisfits(e *entry) (found bool) {
	for _, field := range e.Fields {
		m := e.members[field.Key]
		if field.Inline || m.Type == nil {
			continue
		}
		var reason error
		var strays []*site
		for _, held := range m.slots {
			if err := c.misfit(m.Type, held, m.isAuthors()); err != nil {
				reason, strays = cmp.Or(reason, err), append(strays, held.owner)
			}
		}
		switch {
		case reason == nil:
			continue
		case len(strays) == len(m.slots):
			c.forget(m, reason)
		default:
			c.split(strays, reason)
		}
		found = true
	}
	if strays, reason := c.straysOf(e); len(strays) > 0 && !found {
		c.split(strays, reason)
		return true
	}
	return found
}

// straysOf returns the sites that can no longer share a type with its others.
func (c *chooser) straysOf(e *entry) ([]*site, error) {
	if len(e.sites) == 0 || e.Package != nil {
		return nil, nil
	}
	where := func(strays func(*site) bool) []*site {
		return slices.DeleteFunc(slices.Clone(e.sites), func(s *site) bool { return !strays(s) })
	}
	if strays := where(func(s *site) bool { return s.headerShape() != e.sites[0].headerShape() }); len(strays) > 0 {
		return strays, errors.New("only some of its uses are Kubernetes objects")
	}
	if strays := where(func(s *site) bool { return s.Open && e.clashesWithUnknownKeys(s) }); len(strays) > 0 {
		return strays, errors.New("it keeps unknown keys, and the shared type has fields for some of those")
	}
	if len(c.Built.Overrides) == 0 {
		return nil, nil
	}
	chosen := map[string]string{}
	return where(func(s *site) bool { return c.isNamedOtherwise(s, chosen) }), errors.New("overrides give its uses different names")
}

func (e *entry) clashesWithUnknownKeys(s *site) bool {
	return slices.ContainsFunc(e.Fields, func(field *namesfile.Field) bool {
		m := e.members[field.Key]
		return len(m.slots) > 0 && m.Type != nil && !isRaw(withoutPointer(m.Type)) && s.Node.Property(field.Key) == nil
	})
}

// isNamedOtherwise compares the names that the config gives a site with those of
// earlier sites, and adds them to chosen. It also finds a site that is given the
// name of another type of its shape.
func (c *chooser) isNamedOtherwise(s *site, chosen map[string]string) (differs bool) {
	choose := func(subject, name string) {
		chosen[subject] = cmp.Or(chosen[subject], name)
		differs = differs || name != "" && name != chosen[subject]
	}
	override := c.Built.Overrides[s.Node]
	choose("type", override.TypeName)
	for value, name := range override.Constants {
		choose("value "+value, name)
	}
	for _, held := range s.slots {
		choose("field "+held.Key, c.Built.Overrides[held.Node].FieldName)
	}
	if differs || override.TypeName == "" {
		return differs
	}
	first := slices.IndexFunc(s.class.sites, func(other *site) bool {
		return other.entry != nil && c.Built.Overrides[other.Node].TypeName == override.TypeName
	})
	return s.class.sites[first].entry != s.entry
}

func (c *chooser) forget(m *member, reason error) {
	if m.Type != nil {
		c.forgotten[m.Field] = retyping{m.Type, reason}
		m.Type, m.Tag, m.Embedded = nil, "", false
	}
}

// split takes sites away from a type that others keep. A field has one type for
// all its uses, so where a field holds both sorts, its own struct is split too.
func (c *chooser) split(strays []*site, reason error) {
	var parents []*site
	for _, part := range partition(strays, func(s *site) *member {
		if s.holder == nil {
			return nil
		}
		return s.holder.member
	}) {
		for _, s := range part {
			switch {
			case s.holder == nil:
				delete(c.file.Groups[s.kind.Schema.Group].Kinds, s.kindKey())
			case len(part) == len(s.holder.member.slots):
				c.forget(s.holder.member, reason)
			default:
				parents = append(parents, s.parent())
			}
		}
	}
	if len(parents) > 0 {
		c.split(parents, reason)
	}
}

// reportRetypings warns of each field whose Go type is not what the file had.
func (c *chooser) reportRetypings() {
	for _, e := range c.entries {
		for _, m := range e.members {
			change, forgotten := c.forgotten[m.Field]
			if !forgotten || m.Type == nil || len(m.slots) == 0 || errors.Is(change.reason, errReuseChanged) {
				continue
			}
			now := m.Type.String()
			if now == change.was.String() {
				if m.Type.Innermost().Own == change.was.Innermost().Own {
					continue
				}
				now = "another " + now
			}
			c.diags.Warnf(m.Pos, "%s.%s changes from %s to %s, for %s in %s: %v", e.Name, m.Name, change.was, now, m.Key, m.slots[0].owner, change.reason)
		}
	}
}
