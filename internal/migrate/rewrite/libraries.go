package rewrite

import (
	"cmp"
	"context"
	"go/ast"
	"go/types"
	"slices"

	"github.com/crdloom/crdloom/internal/gosource"
)

const (
	schemeType       = "k8s.io/apimachinery/pkg/runtime.Scheme"
	globalSchemePath = "k8s.io/client-go/kubernetes/scheme"
)

// findLibraries returns the packages of other modules that stay in the program, and build on the authors' kinds.
func (r *review) findLibraries(ctx context.Context) map[string]bool {
	checker, libraries := r.Module.NewChecker(ctx, nil), map[string]bool{}
	staying, hasKinds := r.Module.Closure(slices.Concat(r.rewritten, r.Generated)), map[string]bool{}
	for pkg := range staying {
		if r.Moves[pkg.ImportPath] != "" {
			loaded, err := checker.Import(pkg.ImportPath)
			hasKinds[pkg.ImportPath] = err == nil && len(kindsOf(loaded)) > 0
		}
	}
	for pkg := range staying {
		if len(hasKinds) > 0 && r.isOutside(pkg.ImportPath) {
			libraries[pkg.ImportPath] = r.Module.Reaches(pkg.ImportPath, func(reached string) bool { return hasKinds[reached] })
		}
	}
	return libraries
}

// libraryUses lists where a kind or a scheme can pass between code that has the authors' kinds and
// code that has the generated ones. That compiles, but a type assertion on the other side fails,
// and a scheme panics when it is given both.
func (p *program) libraryUses(all []*gosource.File) {
	isOtherSide, has := p.isLibrary, "keeps the authors' kinds"
	if p.isNeighbour {
		isOtherSide, has = map[string]bool{}, "now has the generated kinds, and this module the authors'"
		if p.keepsKinds(all) {
			for _, file := range p.Files {
				isOtherSide[file.ImportPath] = p.isAffected[file.ImportPath]
			}
		}
	}
	for _, file := range p.files {
		for _, spec := range file.Syntax.Imports {
			importPath := gosource.PathOf(spec)
			if isOtherSide[importPath] && !p.isHelper(importPath) && (p.Module.LocalName(spec) == "_" || !p.isNeighbour && p.Module.Reaches(importPath, p.mayRegister)) {
				p.add(spec.Pos(), "%s %s, and may register them when it is imported; a scheme cannot hold both", importPath, has)
			}
		}
		calls := map[*ast.Ident]*ast.CallExpr{}
		for node := range ast.Preorder(file.Syntax) {
			if call, isCall := node.(*ast.CallExpr); isCall {
				calls[nameOf(call.Fun)] = call
			}
		}
		for name, object := range namesIn(file, p.info) {
			if !isOtherSide[object.Pkg().Path()] || p.isListed[p.lineOf(name.Pos(), "")] {
				continue
			}
			if passed := p.passedBy(object, calls[name]); passed != "" {
				p.add(name.Pos(), "%s can take or give %s, but %s %s; a type assertion tells the two apart, and a scheme cannot hold both",
					spelled(object), passed, object.Pkg().Path(), has)
			}
		}
	}
}

// keepsKinds reports whether a neighbour needs a package of the authors' kinds, other than through the user's module.
func (p *program) keepsKinds(files []*gosource.File) bool {
	needed := p.Module.Closure(slices.Concat(files, p.rewritten, p.Generated))
	return slices.ContainsFunc(p.kinds, func(kind *types.Named) bool { return needed[p.Module.Package(kind.Obj().Pkg().Path())] != "" })
}

// mayRegister reports whether a package can add the authors' kinds to client-go's own scheme.
func (p *program) mayRegister(importPath string) bool {
	return slices.Contains(p.Module.Package(importPath).Imports, globalSchemePath) && p.isLibrary[importPath]
}

// passedBy says what a use can pass, or returns "". call is nil unless the object is called there.
func (p *program) passedBy(object types.Object, call *ast.CallExpr) string {
	crossing := []types.Type{object.Type()}
	signature, isFunction := object.Type().Underlying().(*types.Signature)
	if _, isType := object.(*types.TypeName); isType {
		// A value of the type may go to a framework, which calls its methods.
		return p.passedByMethods(types.NewPointer(object.Type()))
	} else if isFunction && call != nil {
		crossing = []types.Type{signature.Results()}
		for _, argument := range call.Args {
			crossing = append(crossing, p.info.TypeOf(argument))
		}
	}
	passed, seen := "", typeWalk{}
	var visit func(types.Type) bool
	visit = func(t types.Type) bool {
		passed = cmp.Or(passed, p.describe(t))
		switch underlying := t.Underlying().(type) {
		case *types.Signature:
			seen.from(underlying.Params(), visit)
			seen.from(underlying.Results(), visit)
		case *types.Interface:
			if passed = cmp.Or(passed, p.passedByMethods(t)); underlying.Empty() {
				passed = cmp.Or(passed, "a value of any type")
			}
		case *types.Struct:
			// Deep in another module's struct there is always some interface, as in rest.Config.
			if named := namedOf(t); named != nil && !p.isAffected[named.Obj().Pkg().Path()] {
				for field := range underlying.Fields() {
					if field.Exported() {
						passed = cmp.Or(passed, p.describe(field.Type()))
					}
				}
				return false
			}
		}
		return passed == ""
	}
	for _, t := range crossing {
		seen.from(t, visit)
	}
	return passed
}

// passedByMethods finds that a client or a manager, for example, gives its scheme.
func (p *program) passedByMethods(t types.Type) (passed string) {
	if pointer, isPointer := t.(*types.Pointer); isPointer && types.IsInterface(pointer.Elem()) {
		return ""
	}
	for method := range types.NewMethodSet(t).Methods() {
		signature := method.Type().(*types.Signature)
		for _, variable := range slices.Concat(slices.Collect(signature.Params().Variables()), slices.Collect(signature.Results().Variables())) {
			if method.Obj().Exported() {
				passed = cmp.Or(passed, p.describe(variable.Type()))
			}
		}
	}
	return passed
}

// describe names a type that is moved, a scheme, or an interface for kinds. It returns "" for any other.
func (p *program) describe(t types.Type) string {
	named := namedOf(t)
	switch {
	case named != nil && named.String() == schemeType:
		return "a scheme"
	case named != nil && (p.Moves[named.Obj().Pkg().Path()] != "" || p.isGenerated[named.Obj().Pkg().Path()]):
		return "a " + named.Obj().Name()
	case len(p.kindsIn(t)) > 0:
		return "an object of any kind"
	default:
		return ""
	}
}
