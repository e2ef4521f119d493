package removed

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/crdloom/crdloom/internal/schema"
)

const (
	registerFile = "register.go"
	typesSuffix  = "types.go"
)

// folder is the generated Go on disk. Each of its packages is parsed when it is first needed.
// A file that is missing or damaged declares less, and so has less to lose.
type folder struct {
	dir, importPath string
	// packages are by their folder below dir.
	packages map[string]func() map[string]declaration
}

// declaration is a type on disk.
type declaration struct {
	*ast.TypeSpec
	dir  string
	file *ast.File
}

func openFolder(dir, importPath string, listed []string) *folder {
	f := &folder{dir: dir, importPath: importPath, packages: map[string]func() map[string]declaration{}}
	files := map[string][]string{}
	for _, name := range listed {
		if strings.HasSuffix(name, typesSuffix) {
			files[path.Dir(name)] = append(files[path.Dir(name)], name)
		}
	}
	for dir, names := range files {
		f.packages[dir] = sync.OnceValue(func() map[string]declaration { return f.parse(names) })
	}
	return f
}

func (f *folder) read(name string) []byte {
	content, _ := os.ReadFile(filepath.Join(f.dir, filepath.FromSlash(name)))
	return content
}

func (f *folder) parse(names []string) map[string]declaration {
	declared := map[string]declaration{}
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, string(f.read(name)), parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		for _, decl := range file.Decls {
			general, isGeneral := decl.(*ast.GenDecl)
			for i := 0; isGeneral && i < len(general.Specs); i++ {
				if spec, isType := general.Specs[i].(*ast.TypeSpec); isType {
					declared[spec.Name.Name] = declaration{spec, path.Dir(name), file}
				}
			}
		}
	}
	return declared
}

// oldKind is a kind that a package on disk registers.
type oldKind struct {
	schema.Names
	dir, typeName string
}

var (
	groupVersion = regexp.MustCompile(`GroupVersion\{Group: "(.*)", Version: "(.*)"\}`)
	// Each kind is followed by its list, under one name or two.
	registration = regexp.MustCompile(`WithKind\("(.*)"\), &(.*)\{\}\)`)
)

// kindsIn returns the kinds that a package registers.
func (f *folder) kindsIn(dir string) (kinds []oldKind) {
	content := string(f.read(path.Join(dir, registerFile)))
	version := groupVersion.FindStringSubmatch(content)
	if version == nil {
		return nil
	}
	list, isListNext := "", false
	for _, match := range registration.FindAllStringSubmatch(content, -1) {
		if isListNext {
			list, isListNext = match[2], false
		} else if match[2] != list {
			kinds, isListNext = append(kinds, oldKind{schema.Names{Group: version[1], Version: version[2], Name: match[1]}, dir, match[2]}), true
		}
	}
	return kinds
}

func (f *folder) lookUp(dir, name string) (declaration, bool) {
	if f.packages[dir] == nil {
		return declaration{}, false
	}
	found, isFound := f.packages[dir]()[name]
	return found, isFound
}

// deepestDefinition ends a chain of types that an edit by hand has made circular.
const deepestDefinition = 64

// structOf looks through pointers, lists, maps and names. It reports false for all but the folder's own structs.
func (f *folder) structOf(expression ast.Expr, in declaration) (declaration, bool) {
	for range deepestDefinition {
		isFound := true
		switch t := expression.(type) {
		case *ast.StructType:
			return in, t == in.Type
		case *ast.StarExpr:
			expression = t.X
			continue
		case *ast.ArrayType:
			expression = t.Elt
			continue
		case *ast.MapType:
			expression = t.Value
			continue
		case *ast.Ident:
			in, isFound = f.lookUp(in.dir, t.Name)
		case *ast.SelectorExpr:
			in, isFound = f.lookUp(f.folderOf(t.X, in.file), t.Sel.Name)
		}
		if !isFound {
			break
		}
		expression = in.Type
	}
	return declaration{}, false
}

// folderOf returns the folder that a file imports under a name. For another module's package it has no use.
func (f *folder) folderOf(qualifier ast.Expr, file *ast.File) string {
	name, _ := qualifier.(*ast.Ident)
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if name != nil && (spec.Name != nil && spec.Name.Name == name.Name || spec.Name == nil && path.Base(imported) == name.Name) {
			return strings.TrimPrefix(imported, f.importPath+"/")
		}
	}
	return ""
}

// oldField is a field on disk that is written under a key.
type oldField struct {
	*ast.Field
	key   string
	owner declaration
}

// fieldsOf includes the fields of the structs that one embeds.
func (f *folder) fieldsOf(owner declaration, depth int) (fields []oldField) {
	structure, _ := owner.Type.(*ast.StructType)
	for _, field := range structure.Fields.List {
		if key, hasKey := keyOf(field); hasKey {
			fields = append(fields, oldField{field, key, owner})
		} else if len(field.Names) == 0 && depth < deepestDefinition {
			if embedded, isOwn := f.structOf(field.Type, owner); isOwn {
				fields = append(fields, f.fieldsOf(embedded, depth+1)...)
			}
		}
	}
	return fields
}

func keyOf(field *ast.Field) (key string, hasKey bool) {
	if field.Tag == nil {
		return "", false
	}
	text, _ := strconv.Unquote(field.Tag.Value)
	tag := reflect.StructTag(text)
	if key, _, _ = strings.Cut(tag.Get("json"), ","); key != "-" {
		return key, key != ""
	}
	// The codec's tag has the keys that a json tag cannot hold.
	_, key, hasKey = strings.Cut(","+tag.Get("crdloom"), ",key=")
	return key, hasKey
}
