package crossplane

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

// surface is a package's API, in the form of the reference tables.
type surface struct {
	// fields has each struct's rows, in order.
	fields map[string][]string
	// methods has a row for each method, without its parameters' names.
	methods map[string]bool
}

func readSurface(t *testing.T, dir string) surface {
	t.Helper()
	read := surface{map[string][]string{}, map[string]bool{}}
	files, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	for _, path := range files {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				if node.Recv != nil {
					read.methods[methodRow(strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*"), node.Name.Name, node.Type)] = true
				}
				return false
			case *ast.TypeSpec:
				if fields, isStruct := node.Type.(*ast.StructType); isStruct && node.Name.IsExported() {
					read.fields[node.Name.Name] = fieldRows(fields)
				}
			}
			return true
		})
	}
	return read
}

func fieldRows(declared *ast.StructType) []string {
	var rows []string
	for _, field := range declared.Fields.List {
		name := "(embedded)"
		if len(field.Names) > 0 {
			name = field.Names[0].Name
		}
		// The provider's kinds have no memory of what they read.
		if name == "Unknown_Fields" {
			continue
		}
		tag, _ := strconv.Unquote(field.Tag.Value)
		jsonName, _, _ := strings.Cut(reflect.StructTag(tag).Get("json"), ",")
		tfName, _, _ := strings.Cut(reflect.StructTag(tag).Get("tf"), ",")
		// typemeta.TypeMeta is an alias, so callers see the provider's type.
		goType := strings.Replace(types.ExprString(field.Type), "typemeta.TypeMeta", "metav1.TypeMeta", 1)
		rows = append(rows, strings.Join([]string{name, goType, jsonName, tfName}, "\t"))
	}
	return rows
}

func methodRow(receiver, name string, signature *ast.FuncType) string {
	for _, list := range []*ast.FieldList{signature.Params, signature.Results} {
		for i := 0; list != nil && i < len(list.List); i++ {
			list.List[i].Names = nil
		}
	}
	return receiver + "." + name + " " + types.ExprString(signature)
}

func tableRows(t *testing.T, name string) []string {
	t.Helper()
	return strings.Split(strings.TrimSuffix(testenv.ReadFile(t, testenv.Shared(t, "reference", "gke", name)), "\n"), "\n")[1:]
}

func referenceFields(t *testing.T) map[string][]string {
	t.Helper()
	fields := map[string][]string{}
	for _, row := range tableRows(t, "fields.tsv") {
		name, field, _ := strings.Cut(row, "\t")
		if strings.TrimSpace(field) == "" {
			fields[name] = nil
		} else {
			fields[name] = append(fields[name], field)
		}
	}
	return fields
}

func generateGKE(t *testing.T, config string, flags ...string) surface {
	t.Helper()
	module := testenv.NewModuleFrom(t, testenv.Repo("test", "crossplanev1"))
	module.Write("facts.yaml", config)
	module.Gen(append([]string{
		"types", testenv.Shared(t, "reference", "gke", "crds"), "-o", "api", "--config=facts.yaml", "--naming", "upjet", "--crossplane", "v1",
	}, flags...)...)
	return readSurface(t, module.Path("api/container.gcp.upbound.io/v1beta1"))
}

func TestSharedGKEWithTheManualsConfigIsTheProvidersPackage(t *testing.T) {
	got, want := generateGKE(t, manualsConfig(t)), referenceFields(t)
	if gotNames, wantNames := slices.Sorted(maps.Keys(got.fields)), slices.Sorted(maps.Keys(want)); !slices.Equal(gotNames, wantNames) {
		t.Errorf("got the %d structs %v, want the %d structs %v", len(gotNames), gotNames, len(wantNames), wantNames)
	}
	for name, fields := range want {
		if !slices.Equal(got.fields[name], fields) {
			t.Errorf("%s has\n%s\nwant\n%s", name, strings.Join(got.fields[name], "\n"), strings.Join(fields, "\n"))
		}
	}
	for _, row := range tableRows(t, "methods.tsv") {
		cells := strings.Split(row, "\t")
		signature, err := parser.ParseExpr("func" + cells[2])
		function, isFunction := signature.(*ast.FuncType)
		if err != nil || !isFunction {
			t.Fatalf("%s: %v", row, err)
		}
		if method := methodRow(cells[0], cells[1], function); !got.methods[method] {
			t.Errorf("no method %s", method)
		}
	}
}

func TestSharedGKEWithoutAConfig(t *testing.T) {
	got := generateGKE(t, "version: 1")
	matching := 0
	for name, fields := range referenceFields(t) {
		for _, field := range fields {
			if slices.Contains(got.fields[name], field) {
				matching++
			}
		}
	}
	if t.Logf("%d fields match", matching); matching < 1300 {
		t.Errorf("only %d fields are the provider's", matching)
	}
}

func TestSharedGKEUnderAFilterRenamesNothing(t *testing.T) {
	got, want := generateGKE(t, manualsConfig(t), "--include", "NodePool"), referenceFields(t)
	if _, found := got.fields["NodePoolParameters_2"]; !found || got.fields["Cluster"] != nil {
		t.Fatalf("got the structs %v", slices.Sorted(maps.Keys(got.fields)))
	}
	for name, fields := range got.fields {
		if !slices.Equal(fields, want[name]) {
			t.Errorf("%s differs from the provider's", name)
		}
	}
}
