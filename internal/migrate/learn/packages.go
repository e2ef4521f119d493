package learn

import (
	"cmp"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// isAuthors reports whether a package is in a module that --from names.
func (a *Authors) isAuthors(pkg *gosource.Package) bool {
	return slices.ContainsFunc(a.packages, func(own *gosource.Package) bool { return own.ModulePath() == pkg.ModulePath() })
}

// hasKinds reports whether a package has kinds, or may gain one that the target does not select yet.
func (l *learner) hasKinds(pkg *types.Package) bool {
	isKind := func(name string) bool { return isObject(pkg.Scope().Lookup(name)) }
	return l.versions[pkg.Path()] != nil || slices.Contains(l.packages, l.module.Package(pkg.Path())) && slices.ContainsFunc(pkg.Scope().Names(), isKind)
}

// packageDeclaring returns nil for a predeclared name, such as error.
func (a *Authors) packageDeclaring(object types.Object) *gosource.Package {
	if object.Pkg() == nil {
		return nil
	}
	return a.module.Package(object.Pkg().Path())
}

// isGenerated reports whether a package's types are generated. They stay imported if the user
// needs that package anyway, so that values still pass between it and the generated types.
func (l *learner) isGenerated(pkg *gosource.Package) bool {
	if pkg == nil {
		return false
	}
	if _, isDecided := l.generatedPackages[pkg]; !isDecided {
		l.generatedPackages[pkg] = slices.Contains(l.packages, pkg) || !pkg.IsCommon() && !l.isOfRuntime(pkg) && (l.uses[pkg.ImportPath] == nil || l.coversUses(pkg) && !l.isUsedByOthers(pkg))
	}
	return l.generatedPackages[pkg]
}

// coversUses reports whether all that the user takes from a package can be generated.
func (l *learner) coversUses(pkg *gosource.Package) bool {
	return !slices.ContainsFunc(exportedScope(pkg), func(object types.Object) bool { return l.uses[pkg.ImportPath][object.Name()] && !l.canGenerate(object) })
}

func exportedScope(pkg *gosource.Package) (objects []types.Object) {
	for _, name := range pkg.Types.Scope().Names() {
		if object := pkg.Types.Scope().Lookup(name); object.Exported() {
			objects = append(objects, object)
		}
	}
	return objects
}

// isUsedByOthers reports whether the user imports a library that builds on a package, and not on the kinds.
func (l *learner) isUsedByOthers(pkg *gosource.Package) bool {
	for importPath := range l.uses {
		other := l.module.Package(importPath)
		if other != nil && other != pkg && other.ModulePath() != l.module.Path &&
			l.module.Reaches(importPath, func(reached string) bool { return reached == pkg.ImportPath }) &&
			!l.module.Reaches(importPath, func(reached string) bool { return l.versions[reached] != nil }) {
			return true
		}
	}
	return false
}

// home returns the section of the names file that has a package's types.
func (l *learner) home(pkg *gosource.Package) *goapi.Package {
	if home := l.Packages[pkg.ImportPath]; home != nil {
		return home
	}
	var home *goapi.Package
	for _, known := range l.names.Packages {
		if slices.Contains(known.Sources(), pkg.ImportPath) {
			home = known
		}
	}
	if home == nil {
		home = l.join(pkg)
	}
	if home == nil {
		home, l.added = &goapi.Package{From: pkg.ImportPath, Key: l.freeFolder(pkg)}, append(l.added, pkg)
	}
	if version := l.versions[pkg.ImportPath]; version != nil {
		delete(l.names.Packages, home.Key)
		home.Key = version.Group + "/" + version.Name
		if other := l.names.Packages[home.Key]; other != nil {
			l.diags.Errorf(other.Pos, "%s was learned from %s; migrate %s into another folder", home.Key, other.From, pkg.ImportPath)
		}
	}
	l.names.Packages[home.Key], l.Packages[pkg.ImportPath] = home, home
	return home
}

var versionName = regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`)

// vagueFolders say nothing about the API in them, or have a use of their own in the output.
var vagueFolders = []string{"api", "apis", "apisx", "pkg", "types", "internal", "client", "crds", "vendor", "testdata"}

// Subject returns the last part of an import path that tells one API from
// another: certmanager for pkg/apis/certmanager/v1, and operator for operator/api/v1.
func Subject(importPath string) string {
	for _, part := range slices.Backward(strings.Split(importPath, "/")) {
		if part = strings.Trim(strings.ToLower(part), "._"); part != "" && !slices.Contains(vagueFolders, part) && !versionName.MatchString(part) {
			return naming.Folder(part)
		}
	}
	return "upstream"
}

// GroupFolder returns the folder for the group of a package: the authors' own, or
// else the group's first label.
func GroupFolder(importPath, group string) string {
	if parent := path.Dir(importPath); versionName.MatchString(path.Base(importPath)) && Subject(parent) == path.Base(parent) {
		return path.Base(parent)
	}
	label, _, _ := strings.Cut(group, ".")
	return Subject(label)
}

// freeFolder returns the folder for a package without kinds, such as meta/v1.
func (l *learner) freeFolder(pkg *gosource.Package) string {
	top, below := Subject(pkg.ImportPath), ""
	if base := path.Base(pkg.ImportPath); versionName.MatchString(base) && pkg.ImportPath != pkg.ModulePath() || base == "types" {
		below = base
	}
	if group := l.declared[pkg].Group; group != "" && below != "" && l.hasKinds(pkg.Types) {
		top = cmp.Or(l.groupFolders[group], GroupFolder(pkg.ImportPath, group))
	}
	// A version that the CRDs do not have stays beside those that they have.
	for importPath, version := range l.versions {
		if below != "" && path.Dir(importPath) == path.Dir(pkg.ImportPath) && version.Group == l.declared[pkg].Group {
			top = l.groupFolders[version.Group]
		}
	}
	folder := path.Join(top, below)
	for number := 2; l.isTaken(folder); number++ {
		folder = path.Join(top+strconv.Itoa(number), below)
	}
	return folder
}

// isTaken also keeps a folder free for each version that a group has.
func (l *learner) isTaken(folder string) bool {
	for _, version := range l.versions {
		if folder == path.Join(l.groupFolders[version.Group], version.Name) {
			return true
		}
	}
	for key := range l.names.Packages {
		if group, version, _ := strings.Cut(key, "/"); key == folder || l.groupFolders[group] != "" && path.Join(l.groupFolders[group], version) == folder {
			return true
		}
	}
	return false
}
