package upjet

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/gosource"
)

// source is what one folder of Go declares.
type source struct {
	structs map[string]*goStruct
	// constants has the constants and variables that are set to a string literal.
	constants map[string]string
	// functions has functions by name, and the methods that state facts by Type.Method.
	functions map[string]function
	// imported has the paths that any file imports.
	imported map[string]bool
}

type sourceFile struct {
	dir       string
	positions *token.FileSet
	// imports has import paths by the names that the file uses for them.
	imports map[string]string
}

type function struct {
	*ast.FuncDecl
	file *sourceFile
}

type goStruct struct {
	name   string
	file   *sourceFile
	fields []goField
}

type goField struct {
	// name is empty for an embedded field.
	name, goType string
	// key and terraform are the names in the json and tf tags.
	key, terraform            string
	jsonOmits, terraformOmits bool
}

// leaf returns the field's type without pointers, slices and maps.
func (f goField) leaf() string { return f.goType[strings.LastIndexAny(f.goType, "*]")+1:] }

// find returns the first field that matches. A nil struct has none.
func (s *goStruct) find(matches func(goField) bool) (goField, bool) {
	if s != nil {
		if i := slices.IndexFunc(s.fields, matches); i >= 0 {
			return s.fields[i], true
		}
	}
	return goField{}, false
}

func (s *goStruct) byKey(key string) (goField, bool) {
	return s.find(func(field goField) bool { return field.key == key })
}

// structAt follows JSON keys from a struct. It returns nil where one is missing.
func (s *source) structAt(name string, keys ...string) *goStruct {
	for _, key := range keys {
		field, _ := s.structs[name].byKey(key)
		name = field.leaf()
	}
	return s.structs[name]
}

// holdsFacts reports whether a file is worth parsing. Generated deep copies and
// accessors state no facts, and are half of a provider's source.
func holdsFacts(name string) bool {
	return !strings.HasPrefix(name, "zz_generated.") || name == resolversFile
}

var factMethods = []string{
	"GetTerraformResourceType", "GetTerraformSchemaVersion", "GetConnectionDetailsMapping", "LateInitialize", "ResolveReferences",
}

func parseFolder(dir string, wanted func(name string) bool, diags *diag.List) *source {
	parsed := &source{structs: map[string]*goStruct{}, constants: map[string]string{}, functions: map[string]function{}, imported: map[string]bool{}}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		diags.Errorf(diag.Position{File: dir}, "reading the provider's source: %v", err)
	}
	positions := token.NewFileSet()
	for _, entry := range entries {
		name := entry.Name()
		if filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || gosource.IsIgnored(name) || !wanted(name) {
			continue
		}
		file, err := parser.ParseFile(positions, filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		if faults, isSyntax := errors.AsType[scanner.ErrorList](err); isSyntax {
			diags.Errorf(position(faults[0].Pos), "the provider's source does not parse: %s", faults[0].Msg)
		} else if err != nil {
			diags.Errorf(diag.Position{File: filepath.Join(dir, name)}, "reading the provider's source: %v", err)
		} else {
			parsed.add(file, &sourceFile{dir: dir, positions: positions, imports: map[string]string{}})
		}
	}
	return parsed
}

func position(at token.Position) diag.Position {
	return diag.Position{File: at.Filename, Line: at.Line, Column: at.Column}
}

func (f *sourceFile) position(node ast.Node) diag.Position {
	return position(f.positions.Position(node.Pos()))
}

func (s *source) add(parsed *ast.File, file *sourceFile) {
	for _, spec := range parsed.Imports {
		imported, _ := stringLiteral(spec.Path)
		name := path.Base(imported)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		file.imports[name], s.imported[imported] = imported, true
	}
	for _, decl := range parsed.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Body != nil && decl.Recv == nil {
				s.functions[decl.Name.Name] = function{decl, file}
			} else if decl.Body != nil && len(decl.Recv.List) == 1 && slices.Contains(factMethods, decl.Name.Name) {
				s.functions[strings.TrimPrefix(types.ExprString(decl.Recv.List[0].Type), "*")+"."+decl.Name.Name] = function{decl, file}
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				s.addSpec(spec, file)
			}
		}
	}
}

func (s *source) addSpec(spec ast.Spec, file *sourceFile) {
	switch spec := spec.(type) {
	case *ast.ValueSpec:
		for i := range min(len(spec.Names), len(spec.Values)) {
			if text, isString := stringLiteral(spec.Values[i]); isString {
				s.constants[spec.Names[i].Name] = text
			}
		}
	case *ast.TypeSpec:
		if declared, isStruct := spec.Type.(*ast.StructType); isStruct {
			s.structs[spec.Name.Name] = &goStruct{spec.Name.Name, file, fieldsOf(declared)}
		}
	}
}

func fieldsOf(declared *ast.StructType) []goField {
	var fields []goField
	for _, parsed := range declared.Fields.List {
		if parsed.Tag == nil {
			continue
		}
		tag, _ := stringLiteral(parsed.Tag)
		field := goField{goType: types.ExprString(parsed.Type)}
		field.key, field.jsonOmits = splitTag(reflect.StructTag(tag).Get("json"))
		field.terraform, field.terraformOmits = splitTag(reflect.StructTag(tag).Get("tf"))
		if len(parsed.Names) > 0 {
			field.name = parsed.Names[0].Name
		}
		fields = append(fields, field)
	}
	return fields
}

func splitTag(tag string) (name string, omits bool) {
	name, _, _ = strings.Cut(tag, ",")
	return name, strings.Contains(tag, ",omit")
}

func stringLiteral(expr ast.Expr) (string, bool) {
	literal, isLiteral := expr.(*ast.BasicLit)
	if !isLiteral || literal.Kind != token.STRING {
		return "", false
	}
	text, err := strconv.Unquote(literal.Value)
	return text, err == nil
}

// onlyResult returns what a body returns, if that is all that it does, and else nil.
func onlyResult(body *ast.BlockStmt) ast.Expr {
	if len(body.List) == 1 {
		if returned, isReturn := body.List[0].(*ast.ReturnStmt); isReturn && len(returned.Results) == 1 {
			return returned.Results[0]
		}
	}
	return nil
}

// calledName returns the name of a call's function or method, without what qualifies it.
func calledName(call *ast.CallExpr) string {
	switch called := call.Fun.(type) {
	case *ast.SelectorExpr:
		return called.Sel.Name
	case *ast.Ident:
		return called.Name
	default:
		return ""
	}
}

// selectedNames returns the fields that a.B[i].C selects: B and C.
func selectedNames(expr ast.Expr) []string {
	switch expr := expr.(type) {
	case *ast.SelectorExpr:
		return append(selectedNames(expr.X), expr.Sel.Name)
	case *ast.IndexExpr:
		return selectedNames(expr.X)
	default:
		return nil
	}
}
