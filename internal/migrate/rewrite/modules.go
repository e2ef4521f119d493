package rewrite

import (
	"maps"
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/migrate/gosource"
)

// Dropped lists the modules that the user's code no longer builds on. It warns of a
// library that keeps the authors' types in the program, beside the generated ones.
func (p *Plan) Dropped(rewritten []*gosource.File, diags *diag.List) []string {
	dropped := map[string]bool{}
	for pkg := range p.Module.Closure(p.Files) {
		dropped[pkg.ModulePath()] = true
	}
	for pkg, through := range p.Module.Closure(slices.Concat(rewritten, p.Generated)) {
		delete(dropped, pkg.ModulePath())
		if importer := p.Module.Package(through); p.Moves[pkg.ImportPath] != "" && !slices.Contains(p.AuthorsModules, importer.ModulePath()) {
			diags.Warnf(diag.Position{}, "%s still needs the types of %s; a scheme cannot hold both theirs and the generated ones", through, pkg.ModulePath())
		}
	}
	delete(dropped, p.Module.Path)
	return slices.Sorted(maps.Keys(dropped))
}
