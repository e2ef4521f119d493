// Package own lets the user's methods replace generated ones. The user's files in the
// generated packages go in. The generated files come out, less the methods that those declare.
package own

import (
	"cmp"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/emit/printer"
)

// Method is a method of a type, in a folder below the output folder.
type Method struct{ Folder, Type, Name string }

// Methods returns, in order, the methods that the user declares beside some generated files. Their paths start from dir.
func Methods(dir string, generated []string) (methods []Method) {
	isGenerated, folders := map[string]bool{}, []string(nil)
	for _, name := range generated {
		isGenerated[name], folders = true, append(folders, path.Dir(name))
	}
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		var declarations []ast.Decl
		entries, _ := os.ReadDir(filepath.Join(dir, folder))
		for _, entry := range entries {
			if name := path.Join(folder, entry.Name()); !isGenerated[name] {
				declarations = append(declarations, declarationsIn(filepath.Join(dir, name))...)
			}
		}
		aliases := aliasesAmong(declarations)
		for _, declaration := range declarations {
			if method, isMethod := MethodOf(folder, declaration); isMethod {
				method.Type = cmp.Or(aliases[method.Type], method.Type)
				methods = append(methods, method)
			}
		}
	}
	return methods
}

// aliasesAmong has the type behind each alias of a type of the same package. A method that is declared on the alias belongs to that type.
func aliasesAmong(declarations []ast.Decl) map[string]string {
	aliases := map[string]string{}
	for _, declaration := range declarations {
		general, _ := declaration.(*ast.GenDecl)
		for i := 0; general != nil && general.Tok == token.TYPE && i < len(general.Specs); i++ {
			spec, _ := general.Specs[i].(*ast.TypeSpec)
			if target, isLocal := spec.Type.(*ast.Ident); isLocal && spec.Assign.IsValid() {
				aliases[spec.Name.Name] = target.Name
			}
		}
	}
	return aliases
}

// declarationsIn returns none for a file that is ours, or that no build of its package has.
// A test's method does not count, since it must not change what a program is built from.
func declarationsIn(name string) []ast.Decl {
	if base := filepath.Base(name); filepath.Ext(base) != ".go" || strings.HasSuffix(base, "_test.go") || base[0] == '.' || base[0] == '_' {
		return nil
	}
	// The compiler reports a file that cannot be read or parsed. Until it is mended, what can be parsed counts.
	content, _ := os.ReadFile(name)
	file, _ := parser.ParseFile(token.NewFileSet(), name, content, parser.ParseComments|parser.AllErrors|parser.SkipObjectResolution)
	if file == nil || printer.IsGenerated(content) || isNeverBuilt(file) {
		return nil
	}
	return file.Decls
}

func isNeverBuilt(file *ast.File) bool {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if condition, err := constraint.Parse(comment.Text); err == nil && comment.Pos() < file.Package && needsIgnore(condition) {
				return true
			}
		}
	}
	return false
}

// needsIgnore reports whether a build constraint holds only with the tag ignore, which no build has.
func needsIgnore(condition constraint.Expr) bool {
	switch condition := condition.(type) {
	case *constraint.TagExpr:
		return condition.Tag == "ignore"
	case *constraint.AndExpr:
		return needsIgnore(condition.X) || needsIgnore(condition.Y)
	default:
		return false
	}
}

// MethodOf returns the method that a declaration in a folder declares, if it is one.
func MethodOf(folder string, declaration ast.Decl) (Method, bool) {
	function, isFunction := declaration.(*ast.FuncDecl)
	if !isFunction || function.Recv.NumFields() != 1 {
		return Method{}, false
	}
	receiver := ast.Unparen(function.Recv.List[0].Type)
	if pointer, isPointer := receiver.(*ast.StarExpr); isPointer {
		receiver = ast.Unparen(pointer.X)
	}
	name, isNamed := receiver.(*ast.Ident)
	if !isNamed {
		return Method{}, false
	}
	return Method{folder, name.Name, function.Name.Name}, true
}
