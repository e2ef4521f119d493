package rewrite

import (
	"context"
	"maps"
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/gosource"
)

// Dropped lists the modules that the user's code no longer builds on. It is called after Left.
func (p *Plan) Dropped(rewritten []*gosource.File) []string {
	dropped := map[string]bool{}
	for pkg := range p.Module.Closure(p.Files) {
		dropped[pkg.ModulePath()] = true
	}
	keep := func(files ...*gosource.File) {
		for pkg := range p.Module.Closure(slices.Concat(rewritten, p.Generated, files)) {
			delete(dropped, pkg.ModulePath())
		}
	}
	keep()
	// A module of the workspace may count on what this one requires.
	for _, neighbour := range p.usersNeighbours() {
		if neighbour.IsInWorkspace {
			keep(neighbour.Files...)
		}
	}
	for tool := range p.Module.Tools() {
		delete(dropped, p.authorsModuleOf(tool))
	}
	delete(dropped, p.Module.Path)
	return slices.Sorted(maps.Keys(dropped))
}

// authorsModuleOf goes by spelling, since the package need not be listed. It returns "" for a path of no such module.
func (p *Plan) authorsModuleOf(importPath string) string {
	for _, module := range p.AuthorsModules {
		// The user's own path may start with the authors'.
		isOwn := gosource.IsBelow(importPath, p.Module.Path) && gosource.IsBelow(p.Module.Path, module)
		if gosource.IsBelow(importPath, module) && !isOwn {
			return module
		}
	}
	return ""
}

// usersNeighbours leaves out the modules whose packages are replaced, which a workspace may have too.
func (p *Plan) usersNeighbours() []*gosource.Neighbour {
	return slices.DeleteFunc(slices.Clone(p.Neighbours), func(neighbour *gosource.Neighbour) bool {
		return slices.ContainsFunc(neighbour.Files, func(file *gosource.File) bool { return p.Moves[file.ImportPath] != "" })
	})
}

// dependents finds the affected folders, and returns the files of each neighbour that has one.
func (r *review) dependents(ctx context.Context) (dependents [][]*gosource.File) {
	r.isAffected = map[string]bool{}
	files, neighbours := slices.Clone(r.rewritten), r.usersNeighbours()
	for _, file := range r.rewritten {
		if slices.ContainsFunc(file.Imports(), func(path string) bool { return r.isHelper(path) || r.isLibrary[path] }) {
			r.isAffected[file.ImportPath] = true
		}
	}
	for _, neighbour := range neighbours {
		r.warnOfOldImports(neighbour)
		if neighbour.SeesChanges {
			files = append(files, neighbour.Files...)
		}
	}
	gosource.AddImporters(r.isAffected, files, r.isGenerated)
	for _, neighbour := range neighbours {
		if !slices.ContainsFunc(neighbour.Files, func(file *gosource.File) bool { return r.isAffected[file.ImportPath] }) {
			continue
		}
		if err := r.Module.ListImportsOf(ctx, neighbour); err != nil {
			r.diags.Warnf(diag.Position{File: r.Module.Shown(neighbour.Dir)}, "this module is not checked in full: %v", err)
		}
		dependents = append(dependents, neighbour.Files)
	}
	return dependents
}

func (r *review) warnOfOldImports(neighbour *gosource.Neighbour) {
	for _, file := range neighbour.Files {
		for _, spec := range file.Syntax.Imports {
			if moved := r.Moves[gosource.PathOf(spec)]; moved != "" {
				r.diags.Warnf(r.Module.Position(spec.Pos()), "this file is in another module, and keeps the authors' package; import %s, or run gen migrate there too", moved)
			}
		}
	}
}
