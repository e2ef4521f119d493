package resolve

import (
	"maps"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// Scopes has the names that are taken in each package, with the type that each
// belongs to. A group's type has its name in every package that uses it, so two
// versions can each have a WidgetSpec of their own, and still share all other types.
type Scopes map[string]map[string]*Entry

// Take gives a name in a package to a type.
func (s Scopes) Take(packageKey, name string, owner *Entry) {
	if s[packageKey] == nil {
		s[packageKey] = map[string]*Entry{}
	}
	s[packageKey][name] = owner
}

// retired is the key in Scopes for the names of a group's unused types, which stay taken.
func retired(group string) string { return group + " retired" }

// IsFree reports whether a type, or one of its constants, can have a name.
func (r *Resolver) IsFree(e *Entry, name string) bool {
	return !slices.Contains(naming.ReservedInPackage, name) && r.ownerOf(e, name) == nil
}

// ownerOf returns the type that has a name in one of an entry's packages, or nil.
func (r *Resolver) ownerOf(e *Entry, name string) *Entry {
	for key := range e.Packages {
		if owner := r.Scopes[key][name]; owner != nil {
			return owner
		}
	}
	return r.Scopes[retired(e.Group)][name]
}

// Take gives a name to a type in all of its packages.
func (r *Resolver) Take(e *Entry, name string) {
	for key := range e.Packages {
		r.Scopes.Take(key, name, e)
	}
}

// identifiers lists the names that an entry takes in a package.
func (e *Entry) identifiers() []string {
	names := []string{e.Name}
	if e.List != nil {
		names = append(names, e.List.Name)
	}
	for _, constant := range e.KnownConstants {
		names = append(names, constant.Name)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// scopeKnownTypes puts the graph's types in their packages. It follows the graph and not
// the schemas, so that the name of a removed path stays taken.
func (r *Resolver) scopeKnownTypes() {
	r.Scopes = Scopes{}
	for _, e := range r.Entries {
		if e.IsAuthors {
			r.Scope(e, e.Package.Key)
		} else if end := strings.IndexAny(e.For, "/ "); end > 0 && r.NamesEveryPlace {
			r.Scope(e, e.Group+"/"+e.For[:end])
		}
	}
	for _, name := range r.groupNames() {
		kinds := r.choicesOf(name).Kinds
		for _, kind := range slices.Sorted(maps.Keys(kinds)) {
			if version, _, _ := strings.Cut(kind, "/"); r.entryOf[kinds[kind]] != nil {
				r.Scope(r.entryOf[kinds[kind]], name+"/"+version)
			}
		}
	}
}

// Scope puts the names of a type, and of all below it, in a package.
func (r *Resolver) Scope(e *Entry, packageKey string) {
	if e.Packages[packageKey] || e.IsAuthors && e.Package.Key != packageKey {
		return
	}
	e.Packages[packageKey] = true
	for _, name := range e.identifiers() {
		r.Scopes.Take(packageKey, name, e)
	}
	for _, below := range r.referenced(e) {
		r.Scope(below, packageKey)
	}
}

// canScope reports whether a type, and all below it, can enter a package without a clash of names.
func (r *Resolver) canScope(e *Entry, packageKey string) bool {
	if e.Packages[packageKey] {
		return true
	}
	seen, wanted := map[*Entry]bool{}, map[string]bool{}
	var fits func(*Entry) bool
	fits = func(e *Entry) bool {
		if e.Packages[packageKey] || e.IsAuthors || seen[e] {
			return true
		}
		seen[e] = true
		for _, name := range e.identifiers() {
			if r.Scopes[packageKey][name] != nil || wanted[name] {
				return false
			}
			wanted[name] = true
		}
		return !slices.ContainsFunc(r.referenced(e), func(below *Entry) bool { return !fits(below) })
	}
	return fits(e)
}

// canHold reports whether a field of owner may have a type, with no clash of names
// and no cycle of imports or of types. controller-gen cannot make a schema of a recursive type.
func (r *Resolver) canHold(owner, e *Entry) bool {
	switch {
	case e.List != nil, r.leadsTo(e, owner, map[*Entry]bool{}):
		return false
	case owner.IsAuthors:
		return e.IsAuthors && (e.Package == owner.Package || r.imports(owner.Package, e.Package))
	}
	for key := range owner.Packages {
		// One of the authors' packages must not come to import another that imports it.
		pkg := r.authors[key]
		addsImport := e.IsAuthors && pkg != nil && pkg != e.Package && !r.imports(pkg, e.Package)
		if addsImport || !r.canScope(e, key) {
			return false
		}
	}
	return true
}

// leadsTo reports whether a type is another, or names it at any depth.
func (r *Resolver) leadsTo(from, to *Entry, seen map[*Entry]bool) bool {
	if seen[from] {
		return false
	}
	seen[from] = true
	return from == to || slices.ContainsFunc(r.referenced(from), func(below *Entry) bool { return r.leadsTo(below, to, seen) })
}

// imports reports whether one of the authors' packages already names a type of another.
func (r *Resolver) imports(from, to *goapi.Package) bool {
	return slices.ContainsFunc(from.AuthorsTypes, func(decl *goapi.Decl) bool {
		return slices.ContainsFunc(r.referenced(r.entryOf[decl]), func(e *Entry) bool { return e.IsAuthors && e.Package == to })
	})
}
