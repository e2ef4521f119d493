package rewrite

import (
	"cmp"
	"go/ast"
	"go/types"
	"iter"

	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/naming"
)

// namesIn yields each use in a file of something that a package declares.
func namesIn(file *gosource.File, info *types.Info) iter.Seq2[*ast.Ident, types.Object] {
	return func(yield func(*ast.Ident, types.Object) bool) {
		for node := range ast.Preorder(file.Syntax) {
			name, _ := node.(*ast.Ident)
			if object := info.Uses[name]; object != nil && object.Pkg() != nil && !yield(name, object) {
				return
			}
		}
	}
}

func isPackageLevel(object types.Object) bool { return object.Parent() == object.Pkg().Scope() }

// spelled returns a name as another package writes it.
func spelled(object types.Object) string {
	if isPackageLevel(object) {
		return object.Pkg().Name() + "." + object.Name()
	}
	return object.Name()
}

// namedOf looks through a pointer. It returns nil for a type that no package declares.
func namedOf(t types.Type) *types.Named {
	if pointer, isPointer := types.Unalias(t).(*types.Pointer); isPointer {
		t = pointer.Elem()
	}
	if named, isNamed := types.Unalias(t).(*types.Named); isNamed && named.Obj().Pkg() != nil {
		return named
	}
	return nil
}

// Receiver returns the type that declares a method, or nil.
func Receiver(function *types.Func) *types.Named {
	if function.Signature().Recv() == nil {
		return nil
	}
	return namedOf(function.Signature().Recv().Type())
}

func isPointer(t types.Type) bool {
	_, isPointer := types.Unalias(t).(*types.Pointer)
	return isPointer
}

func hasMethod(t types.Type, name string) bool {
	found, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	_, isMethod := found.(*types.Func)
	return isMethod
}

// isKind is also true of a list.
func isKind(object types.Object) bool {
	_, isType := object.(*types.TypeName)
	field, _, _ := types.LookupFieldOrMethod(object.Type(), true, nil, "TypeMeta")
	return isType && field != nil
}

func kindsOf(pkg *types.Package) (kinds []*types.Named) {
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); isKind(object) && namedOf(object.Type()) != nil {
			kinds = append(kinds, namedOf(object.Type()))
		}
	}
	return kinds
}

// typeWalk has the types that have been visited.
type typeWalk map[types.Type]bool

// from visits a type and, where visit returns true, the types of its elements and of the fields that other packages can reach.
func (seen typeWalk) from(t types.Type, visit func(types.Type) bool) {
	if t = types.Unalias(t); t == nil || seen[t] {
		return
	}
	seen[t] = true
	if !visit(t) {
		return
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() || field.Embedded() {
				seen.from(field.Type(), visit)
			}
		}
	case *types.Tuple:
		for variable := range t.Variables() {
			seen.from(variable.Type(), visit)
		}
	case *types.Map:
		seen.from(t.Key(), visit)
		seen.from(t.Elem(), visit)
	case interface{ Elem() types.Type }:
		seen.from(t.Elem(), visit)
	}
}

// generatedType returns the type that replaces one of the authors', or nil.
func (r *review) generatedType(state *gosource.Checker, theirs *types.Named) types.Type {
	importPath, name := theirs.Obj().Pkg().Path(), theirs.Obj().Name()
	pkg, err := state.Import(r.Moves[importPath])
	if err != nil {
		return nil
	}
	if !theirs.Obj().Exported() {
		// It is generated under an exported name that the authors' package lacks.
		name = naming.Capitalize(name)
		for theirs.Obj().Pkg().Scope().Lookup(name) != nil {
			name += "Type"
		}
	}
	if object := pkg.Scope().Lookup(cmp.Or(r.Renames[importPath][name], name)); object != nil {
		return object.Type()
	}
	return nil
}

// lacks reports whether no generated type has a method of one of the authors'. A stand-in does not count.
func (r *review) lacks(theirs *types.Named, method string) bool {
	generated := r.generatedType(r.withoutStandIns, theirs)
	return generated == nil || !hasMethod(generated, method)
}
