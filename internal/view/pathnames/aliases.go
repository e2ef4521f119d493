package pathnames

import (
	"cmp"

	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

// eachPlace visits the places below p that have a type of the graph, parents first.
func eachPlace(p *resolve.Place, visit func(*resolve.Place)) {
	if p == nil || p.Entry == nil {
		return
	}
	visit(p)
	for _, slot := range p.Slots {
		eachPlace(slot.Child, visit)
	}
}

// addAliases gives a place an alias if its type was made for another, so that every path has its name.
func (c *policy) addAliases(p *resolve.Place) {
	if p.Twin != nil {
		return
	}
	key := cmp.Or(p.Class.Key, p.Key())
	// A place that has come to look like a common object must not take that object's name.
	looksCommon := p.Class.Key != "" && p.RecordedName == "" && c.entryFor(key) == nil
	if p.Entry.For != key && !looksCommon && p.Holder != nil {
		c.alias(p, key)
	}
	if p.Class.Key != "" && isLocalReferenceBlock(p) && p.Entry.For != p.Key() {
		c.alias(p, p.Key())
	}
}

// isLocalReferenceBlock reports whether a place may be an ordinary block that has only a name so far.
func isLocalReferenceBlock(p *resolve.Place) bool {
	return p.Common == crossplane.LocalReference && crossplane.VariantOf(p.Node) != ""
}

func (c *policy) alias(p *resolve.Place, key string) {
	e := c.entryFor(key)
	switch {
	case e == nil:
		e = c.NewEntry(p.Kind, key)
		c.Scope(e, p.PackageKey())
	case e.Form != goapi.Alias && len(e.Places) > 0:
		// The name is that of a type which other places still have.
		return
	}
	if len(e.Places) == 0 {
		e.BecomeAlias(p.Entry.Decl)
	}
	if e.Target.Decl == p.Entry.Decl {
		p.Alias, e.Places = e, append(e.Places, p)
		c.DeclareWith(p.Kind, e)
	}
}
