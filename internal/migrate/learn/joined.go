package learn

import (
	"go/constant"
	"go/types"
	"maps"
	"slices"

	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/namesfile"
)

// Some authors spread the kinds of one group and version over several packages. One generated
// package replaces them all: the first is its From, and the others are Joined to it.

// join returns the generated package that pkg's version has already, with pkg joined to it. It returns nil if
// there is none, or if one of pkg's kinds was learned from another package. The target need select none of them yet.
func (l *learner) join(pkg *gosource.Package) *goapi.Package {
	stated := l.declared[pkg]
	if version := l.versions[pkg.ImportPath]; version != nil {
		stated = schema.Names{Group: version.Group, Version: version.Name}
	}
	home := l.names.Packages[stated.APIVersion()]
	if home == nil || !l.hasKinds(pkg.Types) || slices.ContainsFunc(exportedScope(pkg), func(object types.Object) bool {
		return l.isLearned(schema.Names{Group: stated.Group, Version: stated.Version, Name: object.Name()}) && isObject(object)
	}) {
		return nil
	}
	if home.Joined == nil {
		home.Joined = map[string]map[string]string{}
	}
	home.Joined[pkg.ImportPath], l.added = map[string]string{}, append(l.added, pkg)
	return home
}

// kindsOf returns those of a version's kinds that a package declares.
func kindsOf(pkg *gosource.Package, version *schema.Version) []*schema.Kind {
	return slices.DeleteFunc(slices.Clone(version.Kinds), func(kind *schema.Kind) bool { return !isObject(pkg.Types.Scope().Lookup(kind.Name)) })
}

// knownKind returns a kind's entry in a names file, or nil.
func knownKind(names *namesfile.File, kind schema.Names) *goapi.Decl {
	return names.Group(goapi.ShortNaming, kind.Group).Kinds[kind.Version+"/"+kind.Name]
}

// isLearned reports whether a kind has its entry from the authors' Go, and not from its CRD.
func (l *learner) isLearned(kind schema.Names) bool {
	known := knownKind(l.names, kind)
	return known != nil && known.IsAuthors
}

// kindsToLearn returns the kinds to look for in a package. Those that another package of the version has are left out.
func (l *learner) kindsToLearn(pkg *gosource.Package) []*schema.Kind {
	version := l.versions[pkg.ImportPath]
	own := kindsOf(pkg, version)
	// An earlier run may have named all its kinds from the schema. Those names stay, unless the user's code needs the authors'.
	if l.uses[pkg.ImportPath] == nil && l.names.Packages[version.Group+"/"+version.Name] != nil &&
		!slices.ContainsFunc(own, func(kind *schema.Kind) bool { return knownKind(l.names, kind.Names) == nil || l.isLearned(kind.Names) }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(version.Kinds), func(kind *schema.Kind) bool {
		return !slices.Contains(own, kind) && (l.isLearned(kind.Names) || len(l.Declaring(kind.Names)) > 0)
	})
}

// joinedName returns the name that an object is generated under, given the one that it wants. If another of
// the joined packages has that name, the name of its own package goes in front: DatabaseResponse.
func (l *learner) joinedName(object types.Object, wanted string) string {
	importPath := object.Pkg().Path()
	home := l.Packages[importPath]
	if home == nil || len(home.Joined) == 0 || !object.Exported() {
		return wanted
	}
	given, isJoined := home.Joined[importPath]
	name := given[object.Name()]
	if name == "" {
		if l.isSameConstant(home, object, wanted) {
			return wanted
		}
		name = wanted
		if l.isTakenByAnother(home, object, name) {
			name = naming.Untaken(l.prefixOf(importPath)+wanted, func(name string) bool {
				return l.isTakenByAnother(home, object, name) || object.Pkg().Scope().Lookup(name) != nil
			})
		}
	}
	if isJoined {
		given[object.Name()] = name
	}
	if name != object.Name() {
		l.Rename(importPath, object.Name(), name)
	}
	return name
}

// isSameConstant reports whether a package has an object's name and value already, as with Group and Version.
func (l *learner) isSameConstant(home *goapi.Package, object types.Object, name string) bool {
	value := l.valueOf(object)
	basic, isBasic := object.Type().(*types.Basic)
	return value != nil && isBasic && slices.ContainsFunc(home.Constants, func(known *goapi.Constant) bool {
		hasType := known.Type == nil && basic.Info()&types.IsUntyped != 0 || known.Type != nil && known.Type.Name == basic.Name()
		return known.Name == name && hasType && known.Value == literal(value, basic) && known.IsLiteral == (value.Kind() != constant.String)
	})
}

func (l *learner) isTakenByAnother(home *goapi.Package, object types.Object, name string) bool {
	importPath := object.Pkg().Path()
	for other, given := range home.Joined {
		if other != importPath && slices.Contains(slices.Collect(maps.Values(given)), name) {
			return true
		}
	}
	// A kind and its list have the first claim to their names.
	if version := l.versions[importPath]; version != nil && !isObject(object) &&
		slices.ContainsFunc(version.Kinds, func(kind *schema.Kind) bool { return name == kind.Name || name == kind.Name+"List" }) {
		return true
	}
	// What no joined package was given is the first package's.
	return importPath != home.From && l.isTakenName(home, name)
}

// originOf returns the package that an entry was learned from, and its name there.
func originOf(entry *goapi.Decl) (importPath, name string) {
	for importPath, given := range entry.Package.Joined {
		for theirs, ours := range given {
			if ours == entry.Name {
				return importPath, theirs
			}
		}
	}
	return entry.Package.From, entry.Name
}

// prefixOf returns a package's first kind, or else its folder.
func (l *learner) prefixOf(importPath string) string {
	for _, object := range exportedScope(l.module.Package(importPath)) {
		if isObject(object) {
			return object.Name()
		}
	}
	return naming.Exported(naming.Capitalize(Subject(importPath)))
}

// isInAuthorsScope reports whether one of the packages that home replaces declares a name.
func (l *learner) isInAuthorsScope(home *goapi.Package, name string) bool {
	return slices.ContainsFunc(home.Sources(), func(importPath string) bool {
		pkg := l.module.Package(importPath)
		return pkg != nil && pkg.Types != nil && pkg.Types.Scope().Lookup(name) != nil
	})
}
