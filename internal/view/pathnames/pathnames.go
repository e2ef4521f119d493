// Package pathnames implements the namings path and upjet. Every place has a type of its
// own, named after its kind and its path, or for a managed resource as upjet names it.
//
//	aliases  the names of places that share another's type
//	names    the rule of path names, and what happens when two things spell one name
//	upjet    upjet's rule for blocks; unused has the types that it declares besides
package pathnames

import (
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

// SharedNotice is in the comment of a type that has aliases.
const SharedNotice = "Other paths share this type."

// Style returns the naming path, for a config with these initialisms. With a speller
// of upjet's, it returns the naming upjet.
func Style(initialisms []string, upjet *naming.UpjetSpeller) resolve.Style {
	speller := naming.NewSpeller(initialisms...)
	style := resolve.Style{
		Naming:    goapi.PathNaming,
		NewPolicy: func(r *resolve.Resolver) resolve.Policy { return &policy{Resolver: r, speller: speller} },
		AnyValue:  goapi.JSON, NamesEveryPlace: true, UpjetSpeller: upjet,
	}
	if upjet != nil {
		style.Naming = goapi.UpjetNaming
	}
	return style
}

type policy struct {
	*resolve.Resolver
	speller *naming.Speller
	// byKey indexes Entries[:listed] by their For. entryFor adds the newer ones.
	byKey  map[string]*resolve.Entry
	listed int
	// unused are the provider's types that no field leads to.
	unused []unusedType
}

// Classify gives each place a class of its own. Only places with one packageWideName share a class, and so do twins.
func (c *policy) Classify(places []*resolve.Place) {
	named := map[string]*resolve.Class{}
	for _, p := range places {
		switch name := c.packageWideName(p); {
		case p.Twin != nil:
			p.Class = p.Twin.Class
		case name == "":
			p.Class = new(resolve.Class)
		default:
			key := p.Kind.Schema.Version + " " + name
			if named[key] == nil {
				named[key] = &resolve.Class{Key: key}
			} else if first := named[key].Places[0].Node; p.RecordedName != "" && !resolve.SameShape(first, p.Node) {
				c.Diags.Errorf(p.Node.Pos, "the facts file gives %s the type %s, as it does %s, which now has other fields; run gen migrate again",
					p.Node.Path(), name, first.Path())
			}
			p.Class = named[key]
		}
		p.Class.Places = append(p.Class.Places, p)
	}
}

// packageWideName returns the name that a provider's facts give a place's type, or its
// name as one of Crossplane's common objects. Most places have none.
func (c *policy) packageWideName(p *resolve.Place) string {
	switch {
	case p.RecordedName != "":
		return p.RecordedName
	case c.isCommon(p):
		return p.Common.Name
	case p.Form == goapi.Enum && c.isCommon(p.Parent()):
		return p.Parent().Common.Name + naming.Capitalize(p.Holder.Node.Key)
	default:
		return ""
	}
}

// isCommon is false where a type of Kubernetes can stand in for the common object.
func (c *policy) isCommon(p *resolve.Place) bool {
	return p.Common != nil && c.Borrow(&resolve.Class{Places: []*resolve.Place{p}}) == nil
}

// nameInKey returns the packageWideName that an entry was made for, or "".
func nameInKey(e *resolve.Entry) string {
	if version, name, _ := strings.Cut(e.For, " "); !strings.Contains(version, "/") {
		return name
	}
	return ""
}

// entryFor returns the entry that was made for a key, or nil.
func (c *policy) entryFor(key string) *resolve.Entry {
	if c.byKey == nil {
		c.byKey = make(map[string]*resolve.Entry, len(c.Entries))
	}
	for _, e := range c.Entries[c.listed:] {
		if c.byKey[e.For] == nil {
			c.byKey[e.For] = e
		}
	}
	c.listed = len(c.Entries)
	return c.byKey[key]
}

// Revive returns the type that an earlier run made for this path, even if the schema there has changed since.
func (c *policy) Revive(places []*resolve.Place, isUsable func(*resolve.Entry) bool) *resolve.Entry {
	first, key := places[0], resolve.KeyFor(places)
	isTaken := func(e *resolve.Entry) bool { return e != nil && (len(e.Places) > 0 || !isUsable(e)) }
	// A common object's type keeps its name when its places grow, so a new common object is named after its path.
	isNamedByPath := key != first.Key() && first.RecordedName == "" && isTaken(c.entryFor(key))
	if isNamedByPath {
		key = first.Key()
	}
	e := c.entryFor(key)
	if isTaken(e) {
		// The places that came to share the type keep it, and this one gets a new one.
		e.For, e = "", nil
		delete(c.byKey, key)
	}
	if e == nil && isNamedByPath {
		e = c.NewEntry(first.Kind, key)
	}
	if e != nil {
		e.Reset(first.Form)
	}
	return e
}

// Finish gives each type the description of its place, and sorts fields by name where upjet does.
func (c *policy) Finish() {
	for _, e := range c.Entries {
		e.Doc, e.Note = "", ""
		if len(e.Places) > 0 && e.Form == goapi.Struct && c.isUpjet(e.Places[0]) {
			own := e.Fields[len(e.Places[0].Header):]
			slices.SortFunc(own, func(a, b *goapi.Field) int { return strings.Compare(a.Name, b.Name) })
		}
		switch {
		case len(e.Places) == 0 && e.Form != goapi.Alias:
			e.Doc = e.Name + emptyVariantDoc
		case len(e.Places) == 0:
		case e.Form == goapi.Alias && !isLocalReferenceBlock(e.Places[0]):
		case e.Form == goapi.Struct && e.IsPackageWide && e.Places[0].Common != nil:
		default:
			e.Doc = e.Places[0].Node.Description
		}
	}
	for _, e := range c.Entries {
		if e.Form == goapi.Alias && len(e.Places) > 0 && !isLocalReferenceBlock(e.Places[0]) {
			shared := e.Target.Decl
			shared.Note = SharedNotice + " Its comments are those of " + shared.Node.Path() + "."
		}
	}
	c.declareUnused()
}
