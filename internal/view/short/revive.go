package short

import (
	"cmp"
	"index/suffixarray"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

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
	unused := c.unused[outlineOf(p)]
	if unused == nil {
		return nil
	}
	fits := func(i int) bool {
		e := unused.entries[i]
		isOtherVersionsKind := p.Holder == nil && len(e.Packages) > 0
		return len(e.Places) == 0 && !isOtherVersionsKind && c.HoldsAsItIs(e, p) && isUsable(e)
	}
	if p.Holder == nil {
		return unused.likeliest(nil, nameParts{}, fits)
	}
	// The group's own spellings are not known yet, so case does not count.
	key := strings.ToLower(c.keyName(p))
	ownNames := []string{key, strings.ToLower(nameInDescription(p.Node)), strings.ToLower(referenceName(p))}
	return unused.likeliest(ownNames, nameParts{key, strings.ToLower(p.Kind.Schema.Name), strings.ToLower(variantOf(p))}, fits)
}

func (c *policy) listUnused() {
	c.unused = map[string]*unusedTypes{}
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
		if c.unused[key] == nil {
			c.unused[key] = new(unusedTypes)
		}
		c.unused[key].entries = append(c.unused[key].entries, e)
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

// unusedTypes are those of one outline. There may be thousands, and as many
// places that look for one, so their names are indexed at the first search.
type unusedTypes struct {
	entries []*resolve.Entry
	// names are in lower case. text has all of them, and owners the index of the entry for each of its bytes.
	names  []string
	text   *suffixarray.Index
	owners []int
	// These list indexes of entries, in order. The last two are filled on demand.
	withName  map[string][]int
	withPart  map[string][]int
	withParts map[nameParts][]int
}

// nameParts are a key, a kind and a variant, in lower case. Any may be "".
type nameParts [3]string

func (parts nameParts) missingFrom(name string) (count int) {
	for _, part := range parts {
		if !strings.Contains(name, part) {
			count++
		}
	}
	return count
}

// likeliest returns the type that fits and has the best name, or nil. A name gets a point for
// being one of ownNames, and one for each part that it contains. In a tie the first type wins.
func (u *unusedTypes) likeliest(ownNames []string, parts nameParts, fits func(int) bool) *resolve.Entry {
	if u.text == nil {
		u.indexNames()
	}
	// The winner is the first to fit among those with an own name, or among those with some subset of the parts.
	var lists [][]int
	for _, name := range ownNames {
		lists = append(lists, u.withName[name])
	}
	subsets := []nameParts{{}}
	for i, part := range parts {
		for _, subset := range subsets {
			if part != "" {
				subset[i] = part
				subsets = append(subsets, subset)
			}
		}
	}
	for _, subset := range subsets {
		lists = append(lists, u.containingAll(subset))
	}
	var finalists []int
	for _, list := range lists {
		if i := slices.IndexFunc(list, fits); i >= 0 {
			finalists = append(finalists, list[i])
		}
	}
	if len(finalists) == 0 {
		return nil
	}
	misses := func(i int) int {
		if slices.Contains(ownNames, u.names[i]) {
			return parts.missingFrom(u.names[i])
		}
		return parts.missingFrom(u.names[i]) + 1
	}
	return u.entries[slices.MinFunc(finalists, func(a, b int) int { return cmp.Or(misses(a)-misses(b), a-b) })]
}

func (u *unusedTypes) indexNames() {
	u.withName, u.withPart, u.withParts = map[string][]int{}, map[string][]int{}, map[nameParts][]int{}
	var text []byte
	for i, e := range u.entries {
		name := strings.ToLower(e.Name)
		u.names, u.withName[name], u.withPart[""] = append(u.names, name), append(u.withName[name], i), append(u.withPart[""], i)
		text, u.owners = append(text, name+" "...), append(u.owners, slices.Repeat([]int{i}, len(name)+1)...)
	}
	u.text = suffixarray.New(text)
}

func (u *unusedTypes) containing(part string) []int {
	list, isKnown := u.withPart[part]
	if !isKnown {
		for _, offset := range u.text.Lookup([]byte(part), -1) {
			list = append(list, u.owners[offset])
		}
		slices.Sort(list)
		u.withPart[part] = list
	}
	return list
}

// containingAll lists the types whose names have all parts, from the first that is still unused.
func (u *unusedTypes) containingAll(parts nameParts) []int {
	list, isKnown := u.withParts[parts]
	if !isKnown {
		rarest := slices.MinFunc(parts[:], func(a, b string) int { return len(u.containing(a)) - len(u.containing(b)) })
		list = slices.DeleteFunc(slices.Clone(u.containing(rarest)), func(i int) bool { return parts.missingFrom(u.names[i]) > 0 })
	}
	for len(list) > 0 && len(u.entries[list[0]].Places) > 0 {
		list = list[1:]
	}
	u.withParts[parts] = list
	return list
}
