package gosource

import (
	"context"
	"errors"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/output/gomod"
)

// ErrNoPackages is the error of a pattern that matches nothing.
var ErrNoPackages = errors.New("no Go package matches")

// Folder returns the folder that a value of --from names, or "" for an import path pattern.
func Folder(from string) string {
	dir := strings.TrimSuffix(filepath.ToSlash(from), "/...")
	if info, err := os.Stat(dir); err == nil && info.IsDir() || build.IsLocalImport(dir) || filepath.IsAbs(dir) {
		return output.RealPath(dir)
	}
	return ""
}

// Find returns the packages that an import path pattern matches, or those in and below a folder.
func (m *Module) Find(ctx context.Context, from string) ([]*Package, error) {
	if dir := Folder(from); dir != "" {
		return m.findInFolder(ctx, dir)
	}
	if !isImportPath(strings.ReplaceAll(from, "...", "x")) {
		return nil, errors.New("this is neither a folder nor an import path pattern such as example.com/operator/api/...; the version comes from go.mod")
	}
	matched, err := m.list(ctx, from)
	found := slices.DeleteFunc(slices.Clone(matched), func(pkg *Package) bool { return len(pkg.GoFiles) == 0 })
	switch {
	case err != nil || len(found) > 0:
		return found, err
	case len(matched) > 0 && len(matched[0].listed.Errors) > 0:
		return nil, fmt.Errorf("%w: %s", ErrNoPackages, strings.Join(strings.Fields(matched[0].listed.Errors[0].Msg), " "))
	default:
		return nil, fmt.Errorf("%w among the modules that go.mod requires; check the spelling, or go get the module first", ErrNoPackages)
	}
}

func isImportPath(text string) bool { return module.CheckImportPath(text) == nil }

// Matches reports whether an import path pattern names a package, as the go command would say.
func Matches(pattern, importPath string) bool {
	expression := strings.ReplaceAll(regexp.QuoteMeta(pattern), `\.\.\.`, `.*`)
	if base, found := strings.CutSuffix(expression, `/.*`); found {
		expression = base + `(/.*)?`
	}
	return regexp.MustCompile(`^` + expression + `$`).MatchString(importPath)
}

// findInFolder reads a module that the user's go.mod need not require, so that the
// go command cannot list it. Its imports of other modules get the user's versions.
func (m *Module) findInFolder(ctx context.Context, root string) (found []*Package, err error) {
	reader := folderReader{Module: m, read: map[string]*Package{}}
	err = filepath.WalkDir(root, func(dir string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return err
		case dir != root && IsIgnored(entry.Name()):
			return fs.SkipDir
		}
		pkg, err := reader.add(dir)
		if pkg != nil {
			found = append(found, pkg)
		}
		return err
	})
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("%w in this folder", ErrNoPackages)
	}
	if err == nil {
		slices.Sort(reader.others)
		_, err = m.list(ctx, slices.Compact(reader.others)...)
	}
	return found, err
}

type folderReader struct {
	*Module
	// read has the package of each folder that has been read, or nil if it has none.
	read map[string]*Package
	// others are the import paths that lead to other modules.
	others []string
}

// add makes known the package in a folder, if any, and those of its module that it imports.
func (r *folderReader) add(dir string) (*Package, error) {
	if pkg, isRead := r.read[dir]; isRead {
		return pkg, nil
	}
	listed, _ := build.ImportDir(dir, 0) // A fault in a file shows when its types are needed.
	r.read[dir] = nil
	if len(listed.GoFiles) == 0 {
		return nil, nil
	}
	pkg := &Package{Name: listed.Name, Dir: dir, GoFiles: listed.GoFiles, Imports: listed.Imports}
	if vendor := filepath.Join(r.Dir, "vendor"); IsWithin(dir, vendor) {
		below, _ := filepath.Rel(vendor, dir)
		return r.Package(filepath.ToSlash(below)), nil
	}
	enclosing, err := gomod.Enclosing(dir)
	if err != nil {
		return nil, err
	} else if enclosing == nil {
		return nil, fmt.Errorf("no go.mod encloses %s, so it is not known which imports mean it; add one with the authors' module path", dir)
	}
	moduleDir := filepath.Dir(enclosing.File)
	pkg.ImportPath, pkg.Module = enclosing.ImportPath, &ModuleInfo{Path: ModulePath(enclosing, dir), Dir: moduleDir}
	r.read[dir], r.packages[pkg.ImportPath] = pkg, pkg
	for _, imported := range pkg.Imports {
		var sibling *Package
		if below, isInside := strings.CutPrefix(imported+"/", pkg.Module.Path+"/"); isInside {
			if sibling, err = r.add(filepath.Join(moduleDir, below)); err != nil {
				return nil, err
			}
		}
		if sibling == nil && isImportPath(imported) {
			r.others = append(r.others, imported)
		}
	}
	return pkg, nil
}

// ModulePath returns the path of the module that encloses a folder.
func ModulePath(enclosing *gomod.Module, dir string) string {
	below, _ := filepath.Rel(filepath.Dir(enclosing.File), dir)
	return strings.TrimSuffix(enclosing.ImportPath, path.Join("/", filepath.ToSlash(below)))
}
