package short

import (
	"math"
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
	missesOf := c.nameMisses(p)
	var best *resolve.Entry
	fewest := math.MaxInt
	for _, unused := range c.unused[outlineOf(p)] {
		e := unused.entry
		isOtherVersionsKind := p.Holder == nil && len(e.Packages) > 0
		if len(e.Places) > 0 || isOtherVersionsKind {
			continue
		}
		if misses := missesOf(unused.lowerName); misses < fewest && c.HoldsAsItIs(e, p) && isUsable(e) {
			best, fewest = e, misses
		}
	}
	return best
}

// unusedType has its name in lower case, since the group's own spellings are not known yet.
type unusedType struct {
	entry     *resolve.Entry
	lowerName string
}

// nameMisses returns a measure of how badly a name suits a place. The best names are
// those that the place would get itself, or that have its key and its kind in them.
func (c *policy) nameMisses(p *resolve.Place) func(lowerName string) int {
	if p.Holder == nil {
		return func(string) int { return 0 }
	}
	key := strings.ToLower(c.keyName(p))
	ownNames := []string{key, strings.ToLower(nameInDescription(p.Node)), strings.ToLower(referenceName(p))}
	parts := []string{key, strings.ToLower(p.Kind.Schema.Name), strings.ToLower(variantOf(p))}
	return func(name string) (count int) {
		if !slices.Contains(ownNames, name) {
			count++
		}
		for _, part := range parts {
			if !strings.Contains(name, part) {
				count++
			}
		}
		return count
	}
}

func (c *policy) listUnused() {
	c.unused = map[string][]unusedType{}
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
		c.unused[key] = append(c.unused[key], unusedType{e, strings.ToLower(e.Name)})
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
