package gosource

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// Package is a Go package that the user's module can import, or one in a folder that --from names.
type Package struct {
	ImportPath, Name, Dir string
	// GoFiles are names in Dir. Imports are import paths.
	GoFiles, Imports []string
	Module           *ModuleInfo

	// Types is set once the package is loaded. Syntax and Info are set by Module.Load
	// alone, and leave out the bodies of functions.
	Types  *types.Package
	Syntax []*ast.File
	Info   *types.Info

	// listed is nil for a package that was read from a folder.
	listed *packages.Package
}

// ModuleInfo is the module that a package is in. Dir is empty for a vendored one.
type ModuleInfo packages.Module

// effective returns the module's replacement, or else the module.
func (m *ModuleInfo) effective() *ModuleInfo { return cmp.Or((*ModuleInfo)(m.Replace), m) }

// IsFolder reports whether the module is a folder on this machine, and no release.
func (m *ModuleInfo) IsFolder() bool { return m.effective().Version == "" }

// isStandard reports whether the package is in the standard library, which is in no module.
func (p *Package) isStandard() bool { return p.Module == nil }

// ModulePath is empty for a package of the standard library, or one that is missing.
func (p *Package) ModulePath() string {
	if p.Module == nil {
		return ""
	}
	return p.Module.Path
}

var commonModules = []string{
	"k8s.io/api", "k8s.io/apimachinery", "k8s.io/apiextensions-apiserver", "k8s.io/client-go", "k8s.io/component-base", "sigs.k8s.io/controller-runtime",
}

// IsCommon reports whether every controller depends on the package anyway, as on
// k8s.io/api. Its types are imported, never generated.
func (p *Package) IsCommon() bool {
	return p.isStandard() || slices.Contains(commonModules, p.ModulePath())
}

// Package returns a package that has been listed and has files, or nil.
func (m *Module) Package(importPath string) *Package {
	if pkg := m.packages[importPath]; pkg != nil && len(pkg.GoFiles) > 0 {
		return pkg
	}
	return nil
}

// list returns the packages that patterns match, and makes known all that they import.
// It asks for no types: see Load.
func (m *Module) list(ctx context.Context, patterns ...string) ([]*Package, error) {
	return m.listIn(ctx, m.Dir, nil, patterns)
}

func (m *Module) listIn(ctx context.Context, dir string, env, patterns []string) (matched []*Package, err error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	settings := packages.Config{
		Context: ctx, Dir: dir, BuildFlags: m.buildFlags,
		Env:  slices.Concat(os.Environ(), env, []string{"CGO_ENABLED=0", "GOPACKAGESDRIVER=off"}),
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule,
	}
	roots, err := packages.Load(&settings, patterns...)
	if err != nil && strings.Contains(err.Error(), "updates to go.mod needed") {
		roots, err = loadWithScratchGoMod(settings, patterns)
	}
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	for listed := range packages.Postorder(roots) {
		if m.Package(listed.PkgPath) == nil {
			m.packages[listed.PkgPath] = newPackage(listed)
		}
	}
	for _, root := range roots {
		matched = append(matched, m.packages[root.PkgPath])
	}
	return matched, nil
}

// loadWithScratchGoMod is for packages of a module that go.mod requires only through another. The go
// command lists them only if it may add that requirement, so it gets a copy to edit, and no network.
func loadWithScratchGoMod(settings packages.Config, patterns []string) ([]*packages.Package, error) {
	scratch, err := os.MkdirTemp("", "crdloom-go-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	for _, name := range []string{"go.mod", "go.sum"} {
		content, _ := os.ReadFile(filepath.Join(settings.Dir, name))
		if err := os.WriteFile(filepath.Join(scratch, name), content, 0o600); err != nil {
			return nil, err
		}
	}
	settings.BuildFlags = []string{"-mod=mod", "-modfile=" + filepath.Join(scratch, "go.mod")}
	settings.Env = append(settings.Env, "GOPROXY=off", "GONOPROXY=none", "GOSUMDB=off")
	return packages.Load(&settings, patterns...)
}

func newPackage(listed *packages.Package) *Package {
	pkg := &Package{
		ImportPath: listed.PkgPath, Name: listed.Name, Dir: listed.Dir, listed: listed,
		Imports: slices.Sorted(maps.Keys(listed.Imports)), Module: (*ModuleInfo)(listed.Module),
	}
	for _, name := range listed.GoFiles {
		pkg.GoFiles = append(pkg.GoFiles, filepath.Base(name))
	}
	return pkg
}

// ListImports makes known the packages of other modules that some files import.
func (m *Module) ListImports(ctx context.Context, files []*File) error {
	_, err := m.list(ctx, m.unknownImports(files)...)
	return err
}

func (m *Module) unknownImports(files []*File) (paths []string) {
	isOwn := map[string]bool{"C": true}
	for _, file := range files {
		isOwn[file.ImportPath] = true
		paths = append(paths, file.Imports()...)
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return isOwn[path] || m.packages[path] != nil || !isImportPath(path) })
	slices.Sort(paths)
	return slices.Compact(paths)
}
