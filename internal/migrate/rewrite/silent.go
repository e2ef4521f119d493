package rewrite

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"github.com/crdloom/crdloom/internal/migrate/gosource"
)

// printingMethods are what fmt and loggers call on a value that they are given.
var printingMethods = []string{"String", "Error", "Format", "MarshalLog", "LogValue"}

// silentChanges lists the lines that still compile but now behave differently. For
// example, fmt.Print no longer finds a String method that the authors wrote by hand.
func (r *review) silentChanges(before gosource.Checked) {
	for _, file := range before.Files {
		ast.Inspect(file.Syntax, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.CallExpr:
				r.printedArguments(before.Info, node)
			case *ast.StructType:
				r.embeddedFields(before.Info, node)
			case *ast.TypeAssertExpr:
				r.assertion(before.Info, node.Type)
			case *ast.CaseClause:
				for _, asserted := range node.List {
					r.assertion(before.Info, asserted)
				}
			}
			return true
		})
	}
}

func (r *review) printedArguments(info *types.Info, call *ast.CallExpr) {
	// Those functions all end in ...any.
	signature, _ := info.TypeOf(call.Fun).(*types.Signature)
	if signature == nil || !signature.Variadic() || call.Ellipsis.IsValid() {
		return
	}
	last := signature.Params().Len() - 1
	rest, _ := signature.Params().At(last).Type().(*types.Slice)
	if rest == nil || !types.IsInterface(rest.Elem()) {
		return
	}
	for _, argument := range call.Args[min(last, len(call.Args)):] {
		named := namedOf(info.TypeOf(argument))
		// The String method of a string almost always returns the string itself.
		if named == nil || named.Underlying() == types.Typ[types.String] {
			continue
		}
		for _, name := range printingMethods {
			if types.NewMethodSet(info.TypeOf(argument)).Lookup(nil, name) != nil && r.lacks(named, name) {
				r.add(argument.Pos(), "this value is printed by the hand-written method %s.%s, which is not generated", named.Obj().Name(), name)
			}
		}
	}
}

// embeddedFields finds a struct of the user's that would inherit the JSON methods of a generated type.
func (r *review) embeddedFields(info *types.Info, structure *ast.StructType) {
	for _, field := range structure.Fields.List {
		named := namedOf(info.TypeOf(field.Type))
		if len(field.Names) > 0 || named == nil || structure.Fields.NumFields() == 1 || hasMethod(named, "MarshalJSON") {
			continue
		}
		if generated := r.generatedType(r.after, named); generated != nil && hasMethod(generated, "MarshalJSON") {
			r.add(field.Pos(), "the generated %s has JSON methods, which would hide the other fields of this struct in JSON; give the field a name", named.Obj().Name())
		}
	}
}

func (r *review) assertion(info *types.Info, asserted ast.Expr) {
	if !info.Types[asserted].IsType() {
		return
	}
	wanted, isInterface := info.TypeOf(asserted).Underlying().(*types.Interface)
	if !isInterface || wanted.NumMethods() == 0 {
		return
	}
	for _, named := range r.movedKinds() {
		if !types.Implements(types.NewPointer(named), wanted) {
			continue
		}
		for method := range wanted.Methods() {
			if r.lacks(named, method.Name()) {
				r.add(asserted.Pos(), "a %s no longer matches here as it did, since its hand-written method %s is not generated", named.Obj().Name(), method.Name())
				return
			}
		}
	}
}

// movedKinds are the authors' types that travel as a runtime.Object.
func (r *review) movedKinds() (kinds []*types.Named) {
	for _, importPath := range slices.Sorted(maps.Keys(r.Moves)) {
		pkg := r.Module.Package(importPath)
		if pkg == nil || pkg.Types == nil {
			continue
		}
		for _, name := range pkg.Types.Scope().Names() {
			object, isType := pkg.Types.Scope().Lookup(name).(*types.TypeName)
			if isType && !object.IsAlias() && hasMethod(object.Type(), "DeepCopyObject") {
				kinds = append(kinds, namedOf(object.Type()))
			}
		}
	}
	return kinds
}

// generatedType returns the type that replaces one of the authors', or nil.
func (r *review) generatedType(state *gosource.Checker, named *types.Named) types.Type {
	pkg, err := state.Import(r.Moves[named.Obj().Pkg().Path()])
	if err != nil || pkg.Scope().Lookup(named.Obj().Name()) == nil {
		return nil
	}
	return pkg.Scope().Lookup(named.Obj().Name()).Type()
}

// lacks reports whether a type of the authors' is generated, and without a method. A stand-in does not count.
func (r *review) lacks(named *types.Named, method string) bool {
	generated := r.generatedType(r.withoutStandIns, named)
	return generated != nil && !hasMethod(generated, method)
}

func hasMethod(t types.Type, name string) bool {
	found, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	return found != nil
}
