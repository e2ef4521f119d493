package gosource

import (
	"context"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// FindIn returns the packages that a pattern matches in a release from Fetch. They take the place
// of those that the user's go.mod gives. fetched are all the releases that this run has.
//
// A release imports Kubernetes at the user's versions, which generated code must compile with,
// and other modules at the versions in its own go.mod.
func (m *Module) FindIn(ctx context.Context, release *ModuleInfo, pattern string, fetched []*ModuleInfo) (found []*Package, err error) {
	r := &releaseReader{Module: m, modules: slices.Concat(fetched, requirementsOf(release))}
	root := release.FolderOf(pattern)
	err = filepath.WalkDir(root, func(dir string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return nil //nolint:nilerr // A folder that is missing has no package, which is reported below.
		case dir != root && IsIgnored(entry.Name()):
			return fs.SkipDir
		}
		below, _ := filepath.Rel(release.Dir, dir)
		if importPath := path.Join(release.Path, filepath.ToSlash(below)); Matches(pattern, importPath) {
			if pkg := r.add(ctx, importPath, release); pkg != nil {
				found = append(found, pkg)
			}
		}
		return nil
	})
	if err == nil && len(found) == 0 {
		return nil, fmt.Errorf("%w in %s %s", ErrNoPackages, release.Path, release.Version)
	}
	for err == nil && len(r.unread) > 0 {
		err = r.readImports(ctx)
	}
	return found, err
}

// FolderOf returns the module's folder in and below which a pattern has its packages.
func (m *ModuleInfo) FolderOf(pattern string) string {
	if before, _, isWild := strings.Cut(pattern, "..."); isWild {
		pattern = path.Dir(before + "x")
	}
	below, _ := strings.CutPrefix(pattern, m.Path)
	return filepath.Join(m.Dir, below)
}

// IsBelow reports whether an import path or a pattern is a module's path, or starts with it.
func IsBelow(importPath, modulePath string) bool {
	return strings.HasPrefix(importPath+"/", modulePath+"/")
}

func requirementsOf(release *ModuleInfo) (required []*ModuleInfo) {
	content, _ := os.ReadFile(filepath.Join(release.Dir, "go.mod"))
	if file, err := modfile.ParseLax("go.mod", content, nil); err == nil {
		for _, requirement := range file.Require {
			required = append(required, &ModuleInfo{Path: requirement.Mod.Path, Version: requirement.Mod.Version})
		}
	}
	return required
}

type releaseReader struct {
	*Module
	// modules can provide packages. One without a Dir has not been downloaded yet.
	modules []*ModuleInfo
	// unread are the imports that the user's module is to provide.
	unread []string
}

// readImports takes packages from the user's module, and those that it lacks from the release's requirements.
func (r *releaseReader) readImports(ctx context.Context) error {
	paths := slices.Compact(slices.Sorted(slices.Values(r.unread)))
	r.unread = nil
	_, err := r.list(ctx, slices.DeleteFunc(slices.Clone(paths), func(importPath string) bool { return r.packages[importPath] != nil })...)
	for _, importPath := range paths {
		if r.Package(importPath) == nil {
			r.add(ctx, importPath, r.provider(importPath))
		}
	}
	return err
}

// provider returns the module with the longest path that leads to a package, or nil.
func (r *releaseReader) provider(importPath string) (found *ModuleInfo) {
	for _, info := range r.modules {
		if IsBelow(importPath, info.Path) && (found == nil || len(info.Path) > len(found.Path)) {
			found = info
		}
	}
	return found
}

// add makes known a package of a module, and what it imports. It returns nil if there is no such package.
func (r *releaseReader) add(ctx context.Context, importPath string, info *ModuleInfo) *Package {
	if info != nil && info.Dir == "" {
		// The module may be one that no type needs. If one does, that type is reported as unknown.
		got, _ := download(ctx, info.Path, info.Version)
		if info.Dir = got.Dir; info.Dir == "" {
			r.modules = slices.DeleteFunc(r.modules, func(other *ModuleInfo) bool { return other == info })
		}
	}
	if info == nil || info.Dir == "" {
		return nil
	}
	dir := info.FolderOf(importPath)
	if known := r.Package(importPath); known != nil && known.Dir == dir {
		return known
	}
	listed, _ := build.ImportDir(dir, 0) // A fault in a file shows when its types are needed.
	if len(listed.GoFiles) == 0 {
		return nil
	}
	pkg := &Package{ImportPath: importPath, Name: listed.Name, Dir: dir, GoFiles: listed.GoFiles, Imports: listed.Imports, Module: info}
	r.packages[importPath] = pkg
	for _, imported := range pkg.Imports {
		provider := r.provider(imported)
		isUsers := provider == nil || slices.Contains(commonModules, provider.Path)
		if (isUsers || r.add(ctx, imported, provider) == nil) && isImportPath(imported) && imported != "C" {
			r.unread = append(r.unread, imported)
		}
	}
	return pkg
}
