package gosource

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Package is a package as go list describes it.
type Package struct {
	ImportPath, Name, Dir string
	GoFiles, Imports      []string
	// ImportMap has the paths that the standard library vendors.
	ImportMap map[string]string
	Standard  bool
	// Match lists the patterns that name the package.
	Match  []string
	Module *ModuleInfo
	Error  *struct{ Err string }

	// Types is set once the package is loaded. Syntax and Info are set by Module.Load
	// alone, and leave out the bodies of functions.
	Types  *types.Package `json:"-"`
	Syntax []*ast.File    `json:"-"`
	Info   *types.Info    `json:"-"`
}

// ModuleInfo is the module that a package is in. Dir is empty for a vendored one.
type ModuleInfo struct {
	Path, Version, Dir string
	Replace            *ModuleInfo
}

// IsFolder reports whether the module is a folder on this machine, and no release.
func (m *ModuleInfo) IsFolder() bool { return cmp.Or(m.Replace, m).Version == "" }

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

// IsCommon reports whether any controller may be taken to have the package. Its types are imported, never generated.
func (p *Package) IsCommon() bool {
	return p.Standard || slices.Contains(commonModules, p.ModulePath())
}

// Package returns a package that has been listed and has files, or nil.
func (m *Module) Package(importPath string) *Package {
	if pkg := m.packages[importPath]; pkg != nil && len(pkg.GoFiles) > 0 {
		return pkg
	}
	return nil
}

// List returns the packages that patterns match, and makes known all that they import.
func (m *Module) List(ctx context.Context, patterns ...string) (matched []*Package, err error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	// Either mode keeps the go command from editing go.mod, whatever GOFLAGS says.
	mode := "-mod=readonly"
	if m.IsVendored {
		mode = "-mod=vendor"
	}
	arguments := []string{"list", "-e", "-deps", mode, "-buildvcs=false", "-json=ImportPath,Name,Dir,GoFiles,Imports,ImportMap,Standard,Match,Module,Error", "--"}
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, "go", append(arguments, patterns...)...)
	command.Dir, command.Stderr, command.Env = m.Dir, &stderr, append(command.Environ(), "CGO_ENABLED=0")
	listing, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w\n%s", err, strings.TrimSpace(stderr.String()))
	}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); ; {
		pkg := new(Package)
		if err := decoder.Decode(pkg); errors.Is(err, io.EOF) {
			return matched, nil
		} else if err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		if known := m.Package(pkg.ImportPath); known != nil {
			known.Match, pkg = pkg.Match, known
		}
		if m.packages[pkg.ImportPath] = pkg; len(pkg.Match) > 0 {
			matched = append(matched, pkg)
		}
	}
}

// ListImports makes known the packages of other modules that some files import.
func (m *Module) ListImports(ctx context.Context, files []*File) error {
	isOwn := map[string]bool{"C": true}
	for _, file := range files {
		isOwn[file.ImportPath] = true
	}
	var paths []string
	for _, file := range files {
		paths = append(paths, file.Imports()...)
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return isOwn[path] || m.packages[path] != nil || !isImportPath(path) })
	slices.Sort(paths)
	_, err := m.List(ctx, slices.Compact(paths)...)
	return err
}

// Closure returns the packages of other modules that some files need, each with
// the import of those files that first leads to it.
func (m *Module) Closure(files []*File) map[*Package]string {
	closure := map[*Package]string{}
	var visit func(importPath, through string)
	visit = func(importPath, through string) {
		pkg := m.Package(importPath)
		if pkg == nil || pkg.Standard || closure[pkg] != "" {
			return
		}
		closure[pkg] = through
		for _, imported := range pkg.Imports {
			visit(imported, through)
		}
	}
	isOwn := map[string]bool{}
	for _, file := range files {
		isOwn[file.ImportPath] = true
	}
	for _, file := range files {
		for _, importPath := range file.Imports() {
			if !isOwn[importPath] {
				visit(importPath, importPath)
			}
		}
	}
	return closure
}

// Reaches reports whether a package is, or needs, one that is wanted.
func (m *Module) Reaches(importPath string, wanted func(importPath string) bool) bool {
	seen := map[string]bool{}
	var reaches func(string) bool
	reaches = func(importPath string) bool {
		pkg := m.Package(importPath)
		if pkg == nil || pkg.Standard || seen[importPath] {
			return false
		}
		seen[importPath] = true
		return wanted(importPath) || slices.ContainsFunc(pkg.Imports, reaches)
	}
	return reaches(importPath)
}

// Download returns the folder of a whole module, of which vendor has only the Go.
func (m *Module) Download(ctx context.Context, module *ModuleInfo) (string, error) {
	if module.Dir != "" {
		return module.Dir, nil
	}
	wanted := cmp.Or(module.Replace, module)
	if wanted.Version == "" {
		return filepath.Join(m.Dir, wanted.Path), nil
	}
	// Outside the user's module, the go command cannot change its go.sum.
	command := exec.CommandContext(ctx, "go", "mod", "download", "-json", "--", wanted.Path+"@"+wanted.Version)
	command.Dir, command.Env = os.TempDir(), append(command.Environ(), "GOWORK=off")
	answer, err := command.Output()
	var got struct{ Dir, Error string }
	if json.Unmarshal(answer, &got) == nil && got.Error != "" {
		err = errors.New(got.Error)
	}
	return got.Dir, err
}
