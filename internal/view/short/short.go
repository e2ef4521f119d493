// Package short implements the default naming, which aims at the package that a CRD's authors would
// have written. Places of one shape share a type, which is named from descriptions and keys.
//
//	classes     which places share a type; identity and constraints say which are one thing
//	types       the order in which types pick their names; candidates, neutral and join make those
//	members     the names of fields and constants
//	evidence    what descriptions say of the authors' names
//	vocabulary  how a group spells its words; usage decides for one word
//	comments    each type's doc comment
package short

import (
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

// Style returns the naming, for a config with these initialisms.
func Style(initialisms []string, keepsApart KeepsApart) resolve.Style {
	speller := naming.NewShortSpeller(initialisms...)
	return resolve.Style{
		Naming: goapi.ShortNaming,
		NewPolicy: func(r *resolve.Resolver) resolve.Policy {
			return &policy{Resolver: r, speller: speller, keepsApart: keepsApart, spelledKeys: map[string]string{}, blocks: map[*resolve.Place]*block{}}
		},
		// RawExtension holds the same values as apiextensionsv1.JSON, and spares that module.
		AnyValue:       goapi.RawExtension,
		PlainFlagNames: true, RefinesReuse: true,
	}
}

type policy struct {
	*resolve.Resolver
	speller *naming.Speller
	// spelledKeys caches what the speller makes of each key.
	spelledKeys map[string]string
	// vocabulary is nil until names are chosen.
	vocabulary *vocabulary
	keepsApart KeepsApart
	classCount int
	// blocks has the block of each place that is a variant of one.
	blocks map[*resolve.Place]*block
	// pathClaims counts the new types that each name from pathNames would suit.
	pathClaims map[scopedName]int
	// unused has the known types that no place had after recall, by outline.
	unused map[string][]*resolve.Entry
}

// Name implements resolve.Policy.
func (c *policy) Name() {
	c.TakeKnownNames()
	c.vocabulary = learnVocabulary(c.Entries, c.speller)
	c.speller = c.speller.Learning(c.vocabulary.spellings)
	clear(c.spelledKeys)
	c.nameTypes()
	for _, e := range c.Entries {
		c.nameFields(e)
		c.nameConstants(e)
	}
}

// Revive finds an unused type with the same keys or values. That way a path gets its type
// back after it has moved, or after its parent's entry was deleted.
func (c *policy) Revive(places []*resolve.Place, isUsable func(*resolve.Entry) bool) *resolve.Entry {
	if c.unused == nil {
		c.listUnused()
	}
	if len(c.unused) == 0 || !resolve.IsOneClass(places) {
		return nil
	}
	p := places[0]
	for _, e := range c.likeliestFirst(c.unused[outlineOf(p)], p) {
		isOtherVersionsKind := p.Holder == nil && len(e.Packages) > 0
		if len(e.Places) == 0 && !isOtherVersionsKind && c.HoldsAsItIs(e, p) && isUsable(e) {
			return e
		}
	}
	return nil
}

func (c *policy) listUnused() {
	c.unused = map[string][]*resolve.Entry{}
	for _, e := range c.Entries {
		if len(e.Places) > 0 || e.IsAuthors || e.Target != nil && !e.Target.Is(goapi.String) {
			continue
		}
		var parts []string
		for _, field := range e.KnownFields {
			parts = append(parts, field.Key)
		}
		for _, constant := range e.KnownConstants {
			parts = append(parts, constant.Value)
		}
		key := outline(e.Group, e.Target == nil, parts)
		if e.List != nil {
			key = e.Group + " " + e.Name
		}
		c.unused[key] = append(c.unused[key], e)
	}
}

// outlineOf is what an unused type must have in common with a place: a kind's name, or else the keys or values.
func outlineOf(p *resolve.Place) string {
	if p.Holder == nil {
		return p.Kind.Schema.Group + " " + naming.Kind(p.Kind.Schema.Name)
	}
	parts := slices.Clone(p.Values)
	for _, slot := range p.Slots {
		parts = append(parts, slot.Node.Key)
	}
	return outline(p.Kind.Schema.Group, p.Form == goapi.Struct, parts)
}

func outline(group string, isStruct bool, parts []string) string {
	slices.Sort(parts)
	if isStruct {
		group += " struct"
	}
	return group + "\x00" + strings.Join(slices.Compact(parts), "\x00")
}

// likeliestFirst puts first the unused types whose names a place would get itself, or that have its key or kind in them.
func (c *policy) likeliestFirst(entries []*resolve.Entry, p *resolve.Place) []*resolve.Entry {
	if p.Holder == nil {
		return entries
	}
	ownNames := []string{c.keyName(p), nameInDescription(p.Node), referenceName(p)}
	misses := func(e *resolve.Entry) (count int) {
		// The group's own spellings are not known yet, so case does not count.
		if !slices.ContainsFunc(ownNames, func(name string) bool { return strings.EqualFold(name, e.Name) }) {
			count++
		}
		for _, part := range []string{c.keyName(p), p.Kind.Schema.Name, variantOf(p)} {
			if !strings.Contains(strings.ToLower(e.Name), strings.ToLower(part)) {
				count++
			}
		}
		return count
	}
	return slices.SortedStableFunc(slices.Values(entries), func(a, b *resolve.Entry) int { return misses(a) - misses(b) })
}
