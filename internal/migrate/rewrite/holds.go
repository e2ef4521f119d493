package rewrite

import (
	"context"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/gosource"
)

// Holds returns the authors' modules that the user's code would still need after the move,
// and the uses that hold them. It needs no generated file.
func (p *Plan) Holds(ctx context.Context) (modules []string, uses []diag.Diagnostic) {
	isHolding := func(file *gosource.File) bool {
		return !file.IsNeverBuilt() && slices.ContainsFunc(file.Imports(), p.isHolder)
	}
	var found diag.List
	isHeld, checker := map[string]bool{}, p.Module.NewChecker(ctx, p.Files)
	for _, importPath := range foldersOf(p.Files, isHolding) {
		for _, use := range importUses(checker.Check(importPath), p.isHolder) {
			if isHolding(use.file) {
				isHeld[p.heldBy(use.importPath).ModulePath()] = true
				found.Errorf(p.Module.Position(use.pos), "%s", p.whyHeld(use))
			}
		}
	}
	for tool, at := range p.Module.Tools() {
		if module := p.authorsModuleOf(tool); module != "" {
			isHeld[module] = true
			found.Errorf(at, "the tool %s is in the authors' module; run it with go run and a version instead", tool)
		}
	}
	return slices.Sorted(maps.Keys(isHeld)), found.Sorted()
}

// isOutside reports whether a package is in another module, and has nothing to replace it.
func (p *Plan) isOutside(importPath string) bool {
	pkg := p.Module.Package(importPath)
	return pkg != nil && p.Moves[importPath] == "" && pkg.ModulePath() != p.Module.Path
}

// heldBy returns a package of the authors' modules that an import keeps in the program, or nil.
func (p *Plan) heldBy(importPath string) *gosource.Package {
	held, isKnown := p.held[importPath]
	if !isKnown && p.isOutside(importPath) {
		p.Module.Reaches(importPath, func(reached string) bool {
			if pkg := p.Module.Package(reached); slices.Contains(p.AuthorsModules, pkg.ModulePath()) {
				held = pkg
			}
			return held != nil
		})
		if p.held == nil {
			p.held = map[string]*gosource.Package{}
		}
		p.held[importPath] = held
	}
	return held
}

func (p *Plan) isHolder(importPath string) bool { return p.heldBy(importPath) != nil }

// isHelper reports whether a package is the authors', and has nothing to replace it.
func (p *Plan) isHelper(importPath string) bool {
	return p.isHolder(importPath) && p.heldBy(importPath).ImportPath == importPath
}

// importUse is a name that a file takes from a package. Where it takes none, it is the import, and object is nil.
type importUse struct {
	file       *gosource.File
	pos        token.Pos
	importPath string
	object     types.Object
}

func importUses(checked gosource.Checked, isWanted func(importPath string) bool) (uses []importUse) {
	for _, file := range checked.Files {
		isUsed := map[string]bool{}
		for name, object := range namesIn(file, checked.Info) {
			if importPath := object.Pkg().Path(); isPackageLevel(object) && isWanted(importPath) {
				uses, isUsed[importPath] = append(uses, importUse{file, name.Pos(), importPath, object}), true
			}
		}
		for _, spec := range file.Syntax.Imports {
			if importPath := gosource.PathOf(spec); !isUsed[importPath] && isWanted(importPath) {
				uses = append(uses, importUse{file, spec.Pos(), importPath, nil})
			}
		}
	}
	return uses
}

func (p *Plan) whyHeld(use importUse) string {
	subject := "this import is of"
	if use.object != nil {
		subject = spelled(use.object) + " is in"
	}
	if !p.isHelper(use.importPath) {
		return fmt.Sprintf("%s %s, which needs the authors' package %s; do without that library", subject, use.importPath, p.heldBy(use.importPath).ImportPath)
	}
	advice := "write your own"
	if use.object == nil {
		advice = "remove it"
	} else if len(kindsOf(use.object.Pkg())) > 0 {
		advice = "name that API in --from, and select its CRDs"
	}
	return fmt.Sprintf("%s the authors' package %s, which is not generated; %s", subject, use.importPath, advice)
}

func (r *review) helperUses(checked gosource.Checked) {
	for _, use := range importUses(checked, r.isHelper) {
		r.add(use.pos, "%s", r.whyHeld(use))
	}
}
