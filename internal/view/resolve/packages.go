package resolve

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// newGroup returns a group's packages, with kinds that have no types yet.
func newGroup(group *schema.Group, authors map[string]*goapi.Package, options Options) *goapi.Group {
	made := &goapi.Group{Schema: group}
	folder := cmp.Or(options.GroupFolders[group.Name], naming.Folder(group.Name))
	for _, version := range group.Versions {
		key := group.Name + "/" + version.Name
		pkg := cmp.Or(authors[key], &goapi.Package{Key: key})
		pkg.Schema, pkg.Name, pkg.Dir = version, naming.Package(version.Name), path.Join(folder, naming.Folder(version.Name))
		pkg.ImportPath = path.Join(options.ImportPath, pkg.Dir)
		var names []string
		for _, kind := range version.Kinds {
			names = append(names, kind.Name)
		}
		for i, stem := range naming.FileStems(names) {
			pkg.Kinds = append(pkg.Kinds, &goapi.Kind{Schema: version.Kinds[i], FileStem: stem})
		}
		made.Packages = append(made.Packages, pkg)
	}
	return made
}

// sharedFilePrefix must stay as it is, or a folder whose list is lost would keep the old files too.
func sharedFilePrefix(pkg *goapi.Package, style Style) string {
	if style.NamesEveryPlace || slices.ContainsFunc(pkg.Kinds, func(kind *goapi.Kind) bool { return kind.FileStem == "shared" }) {
		// A kind has no underscore in its name, so no kind has these files.
		return "package_shared_"
	}
	return "shared_"
}

// packagesByKey also gives a folder to each of the authors' packages that has no kinds.
func (r *Resolver) packagesByKey() map[string]*goapi.Package {
	packages := map[string]*goapi.Package{}
	for _, pkg := range goapi.Packages(r.Groups) {
		packages[pkg.Key] = pkg
	}
	for _, key := range slices.Sorted(maps.Keys(r.authors)) {
		if packages[key] != nil {
			continue
		}
		pkg := r.authors[key]
		pkg.Name, pkg.Dir = naming.Package(path.Base(key)), key
		if folder, found := r.GroupFolders[path.Dir(key)]; found {
			pkg.Dir = path.Join(folder, path.Base(key))
		}
		pkg.ImportPath = path.Join(r.ImportPath, pkg.Dir)
		packages[key], r.Groups[0].Kindless = pkg, append(r.Groups[0].Kindless, pkg)
	}
	return packages
}

// arrange puts each declaration in its package: with its kind, if it belongs to one.
func (d *declarer) arrange() {
	isRoot := map[*Entry]bool{}
	for _, root := range d.Roots {
		kind, e := root.Kind, root.Entry
		kind.Root, kind.List, kind.Base = e.Decl, e.List, strings.TrimSuffix(e.Name, naming.ReservedSuffix)
		e.List.Package, isRoot[e] = e.Package, true
	}
	packageOf := func(kind *goapi.Kind) *schema.Version { return d.packages[kind.Schema.APIVersion()].Schema }
	for _, e := range d.order {
		var own []*goapi.Kind
		for _, users := range Partition(slices.DeleteFunc(d.users[e], func(kind *goapi.Kind) bool { return kind == nil }), packageOf) {
			if pkg := d.packages[users[0].Schema.APIVersion()]; pkg == e.Package {
				own = users
			} else if !e.IsAuthors {
				pkg.Shared = append(pkg.Shared, aliasIn(pkg, e.Decl))
			}
		}
		switch {
		case isRoot[e]:
		case !e.IsPackageWide && (len(own) == 1 || len(own) > 1 && d.NamesEveryPlace):
			own[0].Nested = append(own[0].Nested, e.Decl)
		default:
			e.Package.Shared = append(e.Package.Shared, e.Decl)
		}
	}
	for _, pkg := range d.packages {
		slices.SortFunc(pkg.Shared, func(a, b *goapi.Decl) int { return cmp.Compare(a.Name, b.Name) })
	}
}

// aliasIn returns the name that an older version has for a type of a newer one.
func aliasIn(pkg *goapi.Package, decl *goapi.Decl) *goapi.Decl {
	return &goapi.Decl{
		Form: goapi.Alias, Name: decl.Name, Package: pkg, Node: decl.Node, Target: goapi.TypeOf(decl).SeenFrom(pkg), Constants: decl.Constants,
		Doc: decl.Name + " is the same type as in " + decl.Package.Name + ".",
	}
}
