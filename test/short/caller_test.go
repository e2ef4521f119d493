package short

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

// callerOf returns a package that uses every type, field, getter and constant below
// a folder, and compiles only while each keeps its name and its type.
func callerOf(t *testing.T, module *testenv.Module, dir string) string {
	t.Helper()
	files, _ := filepath.Glob(module.Path(dir + "/*/*/*.go"))
	c := &caller{imports: map[string]string{}}
	for _, name := range files {
		if !strings.HasSuffix(name, "_types.go") && !strings.HasSuffix(name, "_getters.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		c.file, c.pkg = file, testenv.ModulePath+filepath.ToSlash(strings.TrimPrefix(filepath.Dir(name), module.Dir))
		for node := range ast.Preorder(file) {
			c.use(node)
		}
	}
	source := "package caller\n"
	for imported, name := range c.imports {
		source += fmt.Sprintf("import %s %q\n", name, imported)
	}
	if c.Len() == 0 {
		t.Fatalf("%s declares nothing", dir)
	}
	return source + c.String()
}

type caller struct {
	strings.Builder
	imports map[string]string
	file    *ast.File
	pkg     string
}

func (c *caller) use(node ast.Node) {
	switch node := node.(type) {
	case *ast.TypeSpec:
		if fields, isStruct := node.Type.(*ast.StructType); isStruct {
			for _, field := range fields.Fields.List {
				for _, name := range field.Names {
					fmt.Fprintf(c, "var _ = %s{%s: *new(%s)}\n", c.spell(node.Name), name, c.spell(field.Type))
				}
			}
		}
		if node.Assign.IsValid() {
			fmt.Fprintf(c, "var _ *%s = new(%s)\n", c.spell(node.Name), c.spell(node.Type))
		}
		fmt.Fprintf(c, "var _ %s\n", c.spell(node.Name))
	case *ast.ValueSpec:
		value, _ := node.Values[0].(*ast.BasicLit)
		// A map literal with two equal keys does not compile.
		fmt.Fprintf(c, "var _ = map[bool]%s{false: \"\", %[2]s == %s: %[2]s}\n", c.spell(node.Type), c.spell(node.Names[0]), value.Value)
	case *ast.FuncDecl:
		if strings.HasPrefix(node.Name.Name, "Get") {
			receiver := c.spell(node.Recv.List[0].Type)
			fmt.Fprintf(c, "var _ func(%s) %s = (%[1]s).%[3]s\n", receiver, c.spell(node.Type.Results.List[0].Type), node.Name)
		}
	}
}

// spell writes a type as another package must.
func (c *caller) spell(expr ast.Expr) string {
	qualified := func(imported, name string) string {
		if c.imports[imported] == "" {
			c.imports[imported] = fmt.Sprint("p", len(c.imports), strings.NewReplacer("-", "", ".", "").Replace(path.Base(imported)))
		}
		return c.imports[imported] + "." + name
	}
	switch expr := expr.(type) {
	case *ast.StarExpr:
		return "*" + c.spell(expr.X)
	case *ast.ArrayType:
		return "[]" + c.spell(expr.Elt)
	case *ast.MapType:
		return "map[string]" + c.spell(expr.Value)
	case *ast.SelectorExpr:
		return qualified(importPath(c.file, fmt.Sprint(expr.X)), expr.Sel.Name)
	default:
		if name := fmt.Sprint(expr); token.IsExported(name) {
			return qualified(c.pkg, name)
		}
		return fmt.Sprint(expr)
	}
}
