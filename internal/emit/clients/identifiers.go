package clients

import (
	"cmp"
	"go/ast"
	"go/token"
	"maps"
	"path"
	"slices"

	"github.com/crdloom/crdloom/internal/naming"
)

// renamer gives each identifier with a placeholder its real name. Those are
// unique in the whole output, so no type checking is needed.
type renamer struct {
	*names
	settled map[string]string
}

func newRenamer(n *names, sources []*source) *renamer {
	r := &renamer{names: n, settled: map[string]string{}}
	for i, k := range n.kinds {
		name := placeholder(kindSort, i)
		r.settled[name], r.settled[name+"List"], r.settled[name+applySuffix] = k.Root.Name, k.List.Name, k.Root.Name+applySuffix
	}
	packages := map[string][]*ast.File{}
	for _, s := range sources {
		packages[path.Dir(s.Path)] = append(packages[path.Dir(s.Path)], s.syntax)
	}
	for _, files := range packages {
		r.settlePackage(files)
	}
	return r
}

// settlePackage keeps a package's declarations apart. Both Table and TableIndex
// ask for TableIndexInformer: the shorter kind keeps it, and the other gets
// TableIndex_Informer.
func (r *renamer) settlePackage(files []*ast.File) {
	scope := naming.Scope{}
	scope.Reserve("init", "main")
	declared := map[string]*string{}
	for _, syntax := range files {
		for _, name := range topLevelNames(syntax) {
			if placeholderPattern.MatchString(name) {
				declared[name] = new(r.identifier(name, ""))
			} else {
				scope.Reserve(name)
			}
		}
		// A private name must not hide an import or a builtin, nor be hidden by a variable.
		eachIdentifier(syntax, func(id *ast.Ident) {
			if !id.IsExported() {
				scope.Reserve(id.Name)
			}
		})
	}
	fixedLength := func(name string) int { return len(placeholderPattern.ReplaceAllString(name, "")) }
	order := slices.SortedFunc(maps.Keys(declared), func(a, b string) int {
		return cmp.Or(cmp.Compare(fixedLength(b), fixedLength(a)), cmp.Compare(a, b))
	})
	claims := make([]naming.Claim, len(order))
	for i, name := range order {
		if token.IsKeyword(*declared[name]) {
			scope.Reserve(*declared[name])
		}
		claims[i] = naming.Claim{Name: declared[name], Fallbacks: func() ([]string, string) {
			return []string{r.identifier(name, naming.ReservedSuffix)}, r.literal(name)
		}}
	}
	scope.FirstKeeps(claims)
	for name, final := range declared {
		r.settled[name] = *final
	}
}

// otherParameters are the generators' fixed parameter names, which one that is named after a kind must avoid.
var otherParameters = []string{"ctx", "opts", "result", "err"}

// rename returns an identifier's real name.
func (r *renamer) rename(name string) string {
	if final, isSettled := r.settled[name]; isSettled {
		return final
	}
	// The rest are methods, fields and parameters. A parameter that is named after a kind may be a keyword, such as type.
	final := r.identifier(name, "")
	if final != name && (token.IsKeyword(final) || slices.Contains(otherParameters, final)) {
		return final + naming.ReservedSuffix
	}
	return final
}

func topLevelNames(syntax *ast.File) []string {
	var names []string
	for _, decl := range syntax.Decls {
		ast.Inspect(decl, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				if node.Recv == nil {
					names = append(names, node.Name.Name)
				}
			case *ast.TypeSpec:
				names = append(names, node.Name.Name)
			case *ast.ValueSpec:
				for _, id := range node.Names {
					names = append(names, id.Name)
				}
			case *ast.GenDecl:
				return true
			}
			return false
		})
	}
	return names
}

func eachIdentifier(node ast.Node, visit func(*ast.Ident)) {
	ast.Inspect(node, func(node ast.Node) bool {
		if id, isIdentifier := node.(*ast.Ident); isIdentifier {
			visit(id)
		}
		return true
	})
}
