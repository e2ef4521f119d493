package gosource

import (
	"go/ast"
	"path"
)

// Uses has, for each package that some files import, the names that they take from it.
type Uses map[string]map[string]bool

// UsesOf goes by spelling alone, so a local variable that hides an import may add names.
func (m *Module) UsesOf(files []*File) Uses {
	uses := Uses{}
	for _, file := range files {
		byName := map[string][]string{}
		for _, spec := range file.Syntax.Imports {
			importPath, name := PathOf(spec), m.LocalName(spec)
			byName[name] = append(byName[name], importPath)
			if uses[importPath] == nil {
				uses[importPath] = map[string]bool{}
			}
		}
		use := func(qualifier string, name *ast.Ident) {
			for _, importPath := range byName[qualifier] {
				uses[importPath][name.Name] = true
			}
		}
		ast.Inspect(file.Syntax, func(node ast.Node) bool {
			if selector, isSelector := node.(*ast.SelectorExpr); isSelector {
				if qualifier, isName := selector.X.(*ast.Ident); isName {
					use(qualifier.Name, selector.Sel)
				}
			} else if name, isName := node.(*ast.Ident); isName {
				use(".", name)
			}
			return true
		})
	}
	return uses
}

// LocalName returns the name that an import has in its file.
func (m *Module) LocalName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	if pkg := m.Package(PathOf(spec)); pkg != nil {
		return pkg.Name
	}
	return path.Base(PathOf(spec))
}
