package own

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/crdloom/crdloom/internal/emit"
)

// Omit returns generated files without some methods, and those of the methods that they had.
func Omit(files []emit.File, methods []Method) (result []emit.File, omitted []Method) {
	isWanted, hasMethods := map[Method]bool{}, map[string]bool{}
	for _, method := range methods {
		isWanted[method], hasMethods[method.Folder] = true, true
	}
	parsed := map[int]*ast.File{}
	for i, file := range files {
		if folder := path.Dir(file.Path); hasMethods[folder] && path.Ext(file.Path) == ".go" {
			_, parsed[i] = parse(file.Content)
			aliases := aliasesAmong(parsed[i].Decls)
			for _, method := range methods {
				if target := aliases[method.Type]; target != "" && method.Folder == folder {
					isWanted[Method{folder, target, method.Name}] = true
				}
			}
		}
	}
	result = slices.Clone(files)
	for i, file := range files {
		if parsed[i] == nil {
			continue
		}
		content, before := slices.Clone(file.Content), len(omitted)
		for _, declaration := range slices.Backward(parsed[i].Decls) {
			if method, isMethod := MethodOf(path.Dir(file.Path), declaration); isMethod && isWanted[method] {
				start, end := extent(parsed[i], declaration.(*ast.FuncDecl))
				content, omitted = slices.Replace(content, start, end, replacementFor(method)...), append(omitted, method)
			}
		}
		if len(omitted) > before {
			result[i].Content = withoutUnusedImports(content)
		}
	}
	return result, omitted
}

// parse panics as the printer does, since generated code that does not parse is a fault of its emitter.
func parse(content []byte) (*token.FileSet, *ast.File) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", content, parser.ParseComments)
	if err != nil {
		panic(err)
	}
	return positions, file
}

// extent returns the offsets of a function with its comment.
func extent(file *ast.File, function *ast.FuncDecl) (start, end int) {
	first := function.Pos()
	if function.Doc != nil {
		first = function.Doc.Pos()
	}
	return int(first - file.FileStart), int(function.End() - file.FileStart)
}

// replacementFor tells the codec of a JSON method that is not ours. It would otherwise
// read and write the struct's fields itself, wherever the struct is inside a kind.
func replacementFor(method Method) []byte {
	if method.Name != "MarshalJSON" && method.Name != "UnmarshalJSON" {
		return nil
	}
	return fmt.Appendf(nil, "// %s.%s is hand-written.\nfunc init() { jsoncodec.CallMethodsOf[%[1]s]() }", method.Type, method.Name)
}

func withoutUnusedImports(content []byte) []byte {
	positions, file := parse(content)
	for _, spec := range slices.Clone(file.Imports) {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		name := ""
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if !astutil.UsesImport(file, importPath) {
			astutil.DeleteNamedImport(positions, file, name, importPath)
		}
	}
	var formatted bytes.Buffer
	if err := format.Node(&formatted, positions, file); err != nil {
		panic(err)
	}
	return formatted.Bytes()
}
