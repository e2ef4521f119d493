package resolve

import (
	"cmp"
	"maps"
	"path"
	"slices"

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
