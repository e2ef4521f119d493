package short

import (
	"maps"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/view/namesfile"
)

// A place is a package, by its key in the names file. A group's type has its name
// in every place that uses it, so two versions can each have a WidgetSpec of
// their own, and still share all other types.

// scopes has the names that are taken in each place, with the type that each belongs to.
type scopes map[string]map[string]*entry

func (s scopes) take(place, name string, owner *entry) {
	if s[place] == nil {
		s[place] = map[string]*entry{}
	}
	s[place][name] = owner
}

// identifiers lists the names that an entry takes in a package.
func (e *entry) identifiers() []string {
	names := []string{e.Name, e.List}
	for _, constant := range e.Constants {
		names = append(names, constant.Name)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// placeRemembered goes by the file and not by the schemas, so that the name of a
// path that has gone stays taken.
func (c *chooser) placeRemembered() {
	c.scopes = scopes{}
	for _, e := range c.entries {
		if e.Package != nil {
			c.place(e, e.Package.Key)
		}
	}
	for _, name := range c.groupNames() {
		kinds := c.file.Groups[name].Kinds
		for _, kind := range slices.Sorted(maps.Keys(kinds)) {
			if version, _, _ := strings.Cut(kind, "/"); c.entryOf[kinds[kind]] != nil {
				c.place(c.entryOf[kinds[kind]], name+"/"+version)
			}
		}
	}
}

// place puts the names of a type, and of all below it, in a package.
func (c *chooser) place(e *entry, place string) {
	if e.places[place] || e.Package != nil && e.Package.Key != place {
		return
	}
	e.places[place] = true
	for _, name := range e.identifiers() {
		c.scopes.take(place, name, e)
	}
	for _, below := range c.named(e) {
		c.place(below, place)
	}
}

// isAuthorsToKeep reports whether a type of the authors' may have a name that is
// reserved for others. gen migrate renames those that the output cannot do without.
func (c *chooser) isAuthorsToKeep(e *entry, name string) bool {
	return e.Package != nil && c.scopes[e.Package.Key][name] == nil
}

// canPlace reports whether place would take no name that a package has for something else.
func (c *chooser) canPlace(e *entry, place string) bool {
	seen, wanted := map[*entry]bool{}, map[string]bool{}
	var fits func(*entry) bool
	fits = func(e *entry) bool {
		if e.places[place] || e.Package != nil || seen[e] {
			return true
		}
		seen[e] = true
		for _, name := range e.identifiers() {
			if c.scopes[place][name] != nil || wanted[name] {
				return false
			}
			wanted[name] = true
		}
		return !slices.ContainsFunc(c.named(e), func(below *entry) bool { return !fits(below) })
	}
	return fits(e)
}

// canHold reports whether a field of owner may have a type, with no clash of names
// and no cycle of imports.
func (c *chooser) canHold(owner, e *entry) bool {
	switch {
	case e.List != "":
		return false
	case owner.Package != nil:
		return e.Package != nil && (e.Package == owner.Package || c.imports(owner.Package, e.Package))
	default:
		return !slices.ContainsFunc(slices.Collect(maps.Keys(owner.places)), func(place string) bool {
			// One of the authors' packages must not come to import another that imports it.
			pkg := c.file.Packages[place]
			return !c.canPlace(e, place) || e.Package != nil && pkg != nil && pkg != e.Package && !c.imports(pkg, e.Package)
		})
	}
}

// imports reports whether one of the authors' packages already names a type of another.
func (c *chooser) imports(from, to *namesfile.Package) bool {
	return slices.ContainsFunc(from.Types, func(t *namesfile.Type) bool {
		return slices.ContainsFunc(c.named(c.entryOf[t]), func(e *entry) bool { return e.Package == to })
	})
}
