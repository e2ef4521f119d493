package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// surface is what callers see of one package.
type surface struct {
	// structs has a row for each field, by the field's name.
	structs map[string]map[string]string
	// methods has signatures by Type.Method, and bodies their source.
	methods, bodies map[string]string
}

var (
	groupConstant   = regexp.MustCompile(`\b(?:CRD)?Group +?= "([^"]+)"`)
	versionConstant = regexp.MustCompile(`\b(?:CRD)?Version +?= "([^"]+)"`)
	// Packages are imported under any name, so only the type's own counts.
	qualifier = regexp.MustCompile(`\w+\.`)
)

// packageFolders returns the folders below root by group/version.
func packageFolders(root string) (map[string][]string, error) {
	folders := map[string][]string{}
	return folders, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !slices.Contains([]string{"zz_groupversion_info.go", "register.go", "crossplane.go"}, entry.Name()) {
			return err
		}
		content, err := os.ReadFile(path)
		if group, version := groupConstant.FindSubmatch(content), versionConstant.FindSubmatch(content); group != nil && version != nil {
			name := string(group[1]) + "/" + string(version[1])
			folders[name] = append(folders[name], filepath.Dir(path))
		}
		return err
	})
}

func readSurface(dirs []string) (surface, error) {
	read := surface{map[string]map[string]string{}, map[string]string{}, map[string]string{}}
	for _, dir := range dirs {
		paths, _ := filepath.Glob(filepath.Join(dir, "*.go"))
		for _, path := range paths {
			content, err := os.ReadFile(path)
			if err != nil {
				return read, err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, content, parser.SkipObjectResolution)
			if err != nil {
				return read, err
			}
			read.add(file, content)
		}
	}
	return read, nil
}

func (s surface) add(file *ast.File, content []byte) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Recv != nil && node.Name.IsExported() {
				name := strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*") + "." + node.Name.Name
				s.methods[name] = typesOf(node.Type.Params) + typesOf(node.Type.Results)
				s.bodies[name] = string(content[node.Body.Pos()-file.FileStart : node.Body.End()-file.FileStart])
			}
			return false
		case *ast.TypeSpec:
			if declared, isStruct := node.Type.(*ast.StructType); isStruct && node.Name.IsExported() {
				s.structs[node.Name.Name] = fieldRows(declared)
			}
		}
		return true
	})
}

func typeText(expr ast.Expr) string {
	return strings.ReplaceAll(qualifier.ReplaceAllString(types.ExprString(expr), ""), "interface{}", "any")
}

func typesOf(list *ast.FieldList) string {
	var texts []string
	for i := 0; list != nil && i < len(list.List); i++ {
		texts = append(texts, typeText(list.List[i].Type))
	}
	return "(" + strings.Join(texts, ", ") + ")"
}

func fieldRows(declared *ast.StructType) map[string]string {
	rows := map[string]string{}
	for _, field := range declared.Fields.List {
		name, tag := typeText(field.Type), ""
		if len(field.Names) > 0 {
			name = field.Names[0].Name
		}
		if field.Tag != nil {
			tag, _ = strconv.Unquote(field.Tag.Value)
		}
		// A provider's kinds have no memory of what they read.
		if name == "Unknown_Fields" {
			continue
		}
		key, _, _ := strings.Cut(reflect.StructTag(tag).Get("json"), ",")
		rows[name] = typeText(field.Type) + " json:" + key + " tf:" + reflect.StructTag(tag).Get("tf")
	}
	return rows
}

// isReachable reports whether a kind's fields lead to each struct.
func (s surface) isReachable() map[string]bool {
	reached := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		if !reached[name] {
			reached[name] = true
			for _, row := range s.structs[name] {
				goType, _, _ := strings.Cut(row, " ")
				visit(goType[strings.LastIndexAny(goType, "*]")+1:])
			}
		}
	}
	for name, fields := range s.structs {
		if fields["TypeMeta"] != "" {
			visit(name)
		}
	}
	return reached
}
