package learn

import (
	"go/ast"
	"go/constant"
	"go/types"
	"iter"

	"github.com/crdloom/crdloom/internal/gosource"
)

// specs yields a package's declarations of types, constants and variables, in the order of its source.
func specs(pkg *gosource.Package) iter.Seq[ast.Spec] {
	return func(yield func(ast.Spec) bool) {
		for _, file := range pkg.Syntax {
			for _, declaration := range file.Decls {
				general, isGeneral := declaration.(*ast.GenDecl)
				for i := 0; isGeneral && i < len(general.Specs); i++ {
					if !yield(general.Specs[i]) {
						return
					}
				}
			}
		}
	}
}

// exported lists a package's types, constants and variables, in the order of its source.
func exported(pkg *gosource.Package) (objects []types.Object) {
	for spec := range specs(pkg) {
		var names []*ast.Ident
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			names = []*ast.Ident{spec.Name}
		case *ast.ValueSpec:
			names = spec.Names
		}
		for _, name := range names {
			if object := pkg.Types.Scope().Lookup(name.Name); object != nil && name.IsExported() {
				objects = append(objects, object)
			}
		}
	}
	return objects
}

// definition returns what follows a type's name where it is declared. go/types
// keeps only the underlying type, so it cannot tell "type Gateway v1.Gateway" from a struct.
func definition(pkg *gosource.Package, name *types.TypeName) types.Type {
	for spec := range specs(pkg) {
		if spec, isType := spec.(*ast.TypeSpec); isType && spec.Name.Pos() == name.Pos() && pkg.Info.TypeOf(spec.Type) != nil {
			return pkg.Info.TypeOf(spec.Type)
		}
	}
	return name.Type().Underlying()
}

// initialValue returns the expression that a variable is initialised with, or nil.
func initialValue(pkg *gosource.Package, variable string) ast.Expr {
	for spec := range specs(pkg) {
		values, isValue := spec.(*ast.ValueSpec)
		for i := 0; isValue && len(values.Values) == len(values.Names) && i < len(values.Names); i++ {
			if values.Names[i].Name == variable {
				return values.Values[i]
			}
		}
	}
	return nil
}

// constantValue returns the value of a constant expression, or of a variable that is initialised with one.
func (a *Authors) constantValue(pkg *gosource.Package, expression ast.Expr) constant.Value {
	if value := pkg.Info.Types[expression].Value; value != nil {
		return value
	}
	if selector, isSelector := expression.(*ast.SelectorExpr); isSelector {
		expression = selector.Sel
	}
	name, _ := expression.(*ast.Ident)
	if variable, isVariable := pkg.Info.Uses[name].(*types.Var); isVariable && !variable.IsField() {
		if home := a.module.Package(variable.Pkg().Path()); home != nil && home.Info != nil {
			return home.Info.Types[initialValue(home, variable.Name())].Value
		}
	}
	return nil
}

// otherNamesOfAddToScheme lists the variables, such as Install, that are declared as AddToScheme is.
func otherNamesOfAddToScheme(pkg *gosource.Package) (names []string) {
	for _, object := range exported(pkg) {
		if _, isVariable := object.(*types.Var); !isVariable || object.Name() == "AddToScheme" {
			continue
		}
		own, usual := initialValue(pkg, object.Name()), initialValue(pkg, "AddToScheme")
		if own != nil && usual != nil && (types.ExprString(own) == types.ExprString(usual) || types.ExprString(own) == "AddToScheme") {
			names = append(names, object.Name())
		}
	}
	return names
}
