// Package upjet reads the Go source of a Crossplane provider that upjet generated.
// Folders of source and the provider's CRDs go in; the facts file comes out. The
// source is only parsed, so it need not compile, and none of it is run or copied.
package upjet

import (
	"cmp"
	"go/ast"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// Provider is the source of one provider.
type Provider struct {
	// Runtime is the value of --crossplane that suits it.
	Runtime string
	// CRDs is the folder package/crds of its module, or "".
	CRDs string
	// Packages are the API packages in the folders that were given, sorted by folder.
	Packages []*Package
	// Kept are the names of an earlier run, by group. They stay, whatever the source now calls those types.
	Kept map[string]*goapi.Choices

	// all also has the API packages beside those, which references may point to.
	all []*Package
	// moduleDir and modulePath are empty if there is no go.mod.
	moduleDir, modulePath string
	// parsed holds a func() *source for each folder.
	parsed sync.Map
	diags  *diag.List
}

// Package is one version of one of a provider's groups.
type Package struct {
	// ImportPath is empty if there is no go.mod.
	Dir, ImportPath string
	Group, Version  string
}

// Find looks for upjet's output in and below dirs. It returns nil if there is none.
func Find(dirs []string, diags *diag.List) *Provider {
	var roots []string
	for _, dir := range dirs {
		// A walk does not follow a link, even at its start.
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved
		}
		if absolute, err := filepath.Abs(dir); err == nil {
			roots = append(roots, absolute)
		}
	}
	generated := foldersWith(roots, isTerraformedFile)
	if len(generated) == 0 {
		return nil
	}
	p := &Provider{diags: diags}
	searched := p.findModule(generated[0])
	for _, dir := range generated {
		if p.moduleDir != "" && !gosource.IsWithin(dir, p.moduleDir) {
			diags.Errorf(diag.Position{File: dir}, "this is another provider than %s; migrate one provider at a time", p.modulePath)
			return p
		}
	}
	p.all = parallel.FlatMap(foldersWith(append(searched, roots...), isGroupFile), func(dir string) []*Package {
		return p.apiPackage(dir, parseFolder(dir, isGroupFile, p.diags).constants)
	})
	for _, pkg := range p.all {
		if slices.ContainsFunc(roots, func(root string) bool { return gosource.IsWithin(pkg.Dir, root) }) {
			p.Packages = append(p.Packages, pkg)
		}
	}
	p.findRuntime(generated[0])
	return p
}

func isTerraformedFile(name string) bool {
	return strings.HasPrefix(name, "zz_") && strings.HasSuffix(name, "terraformed.go")
}

// isGroupFile is true of upjet's file, and of those of hand-written packages such as ProviderConfig's.
func isGroupFile(name string) bool {
	return strings.HasSuffix(name, "groupversion_info.go") || name == "register.go"
}

// foldersWith returns the folders in and below roots that have such a file, sorted.
func foldersWith(roots []string, wanted func(name string) bool) []string {
	var dirs []string
	for _, root := range roots {
		// An unreadable folder is reported later, when its kinds are not found.
		_ = filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
			case entry.IsDir() && name != root && gosource.IsIgnored(entry.Name()):
				return filepath.SkipDir
			case !entry.IsDir() && wanted(entry.Name()):
				dirs = append(dirs, filepath.Dir(name))
			}
			return nil
		})
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// findModule fills in the module around one of the provider's packages, and
// returns the folders in which its other packages are.
func (p *Provider) findModule(dir string) (searched []string) {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if filepath.Base(dir) == "apis" && searched == nil {
			searched = []string{dir}
		}
		if info, err := os.Stat(filepath.Join(dir, "package", "crds")); err == nil && info.IsDir() {
			p.CRDs = cmp.Or(p.CRDs, filepath.Join(dir, "package", "crds"))
		}
		if content, err := os.ReadFile(filepath.Join(dir, "go.mod")); err == nil {
			p.moduleDir, p.modulePath = dir, modfile.ModulePath(content)
			break
		}
	}
	return searched
}

// apiPackage returns nothing for a folder that declares no group and version.
func (p *Provider) apiPackage(dir string, constants map[string]string) []*Package {
	pkg := &Package{Dir: dir, Group: cmp.Or(constants["CRDGroup"], constants["Group"]), Version: cmp.Or(constants["CRDVersion"], constants["Version"])}
	if pkg.Group == "" || pkg.Version == "" {
		return nil
	}
	if relative, err := filepath.Rel(p.moduleDir, dir); err == nil && p.modulePath != "" {
		pkg.ImportPath = path.Join(p.modulePath, filepath.ToSlash(relative))
	}
	return []*Package{pkg}
}

// findRuntime tells Crossplane's version from the imports of the types, since there may be no go.mod.
func (p *Provider) findRuntime(dir string) {
	p.Runtime = crossplane.V1.Name
	for imported := range p.source(dir).imported {
		if imported == crossplane.V2.TypesPath || strings.HasPrefix(imported, crossplane.V2.Module+"/") {
			p.Runtime = crossplane.V2.Name
		}
		if imported == crossplane.EarlyV2.TypesPath {
			p.diags.Notef(diag.Position{}, "the provider has Crossplane's types from %s; if your go.mod has crossplane-runtime v2.3 or later, or none, "+
				"the generated code takes them from %s, where ResourceSpec is ClusterManagedResourceSpec and ResourceStatus is ManagedResourceStatus",
				crossplane.EarlyV2.TypesPath, crossplane.V2.TypesPath)
		}
	}
}

// source parses a folder, once.
func (p *Provider) source(dir string) *source {
	stored, _ := p.parsed.LoadOrStore(dir, sync.OnceValue(func() *source { return parseFolder(dir, holdsFacts, p.diags) }))
	parse, _ := stored.(func() *source)
	return parse()
}

// packageOf returns the package that declares a kind, or nil. In the root group,
// upjet's package and ProviderConfig's can have the same version.
func (p *Provider) packageOf(group, version, kind string) *Package {
	for _, pkg := range p.all {
		if pkg.Group == group && pkg.Version == version && p.source(pkg.Dir).structs[kind] != nil {
			return pkg
		}
	}
	return nil
}

// folderOf returns where the package that a file imports under a name is, or "".
func (p *Provider) folderOf(name *ast.Ident, file *sourceFile) string {
	imported := file.imports[name.Name]
	if relative, found := strings.CutPrefix(imported, p.modulePath+"/"); found && p.modulePath != "" && filepath.IsLocal(relative) {
		return filepath.Join(p.moduleDir, filepath.FromSlash(relative))
	}
	// In a copy of the apis folder alone, only the end of an import path says where it leads.
	if _, below, found := strings.Cut(imported, "/apis/"); found {
		for _, pkg := range p.all {
			if strings.HasSuffix(filepath.ToSlash(pkg.Dir), "/"+below) {
				return pkg.Dir
			}
		}
	}
	return ""
}
