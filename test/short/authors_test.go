package short

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/viewtest"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

// project is an API whose authors publish both its CRDs and its Go.
type project struct {
	module, version string
	// crds is a folder of the module, or else of the public CRDs.
	crds string
	// packages has the folder of each group's versions.
	packages map[string]string
}

var projects = []project{
	{"sigs.k8s.io/gateway-api", "v1.6.1", "config/crd/standard", map[string]string{"gateway.networking.k8s.io": "apis"}},
	{"github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring", "v0.93.0", "", map[string]string{"monitoring.coreos.com": "."}},
	{"github.com/cert-manager/cert-manager", "v1.21.3", "deploy/crds", map[string]string{
		"cert-manager.io": "pkg/apis/certmanager", "acme.cert-manager.io": "pkg/apis/acme",
	}},
}

func TestSharedNamesAreTheAuthors(t *testing.T) {
	var lengths []int
	agreeing, theirs := 0, 0
	for _, p := range projects {
		var download struct{ Dir string }
		if err := json.Unmarshal([]byte(testenv.MustRun(t, t.TempDir(), nil, "go", "mod", "download", "-json", p.module+"@"+p.version).Stdout), &download); err != nil {
			t.Fatal(err)
		}
		crds := filepath.Join(download.Dir, p.crds)
		if p.crds == "" {
			crds = testenv.Shared(t, "corpus", "operators", "prometheus", "crds")
		}
		w, structs := compare(t, p, download.Dir, crds, &lengths)
		same := w.agreeing()
		t.Logf("%s: %d of %d names agree; we have %d nested structs, and the authors %d", p.module, same, len(w.names), structs, len(w.structs))
		if 2*structs > 3*len(w.structs) {
			t.Errorf("%s has more than 1.5 times its authors' structs", p.module)
		}
		agreeing, theirs = agreeing+same, theirs+len(w.names)
	}
	slices.Sort(lengths)
	median, longest := lengths[len(lengths)/2], lengths[len(lengths)-1]
	t.Logf("%d of %d names agree; the median has %d characters, and the longest %d", agreeing, theirs, median, longest)
	if 2*agreeing < theirs || median > 18 || longest > 64 {
		t.Error("the targets are half of the names, 18 and 64")
	}
}

// compare walks a project's kinds, counts our nested structs, and adds the lengths of our names to a list.
func compare(t *testing.T, p project, dir, crds string, lengths *[]int) (w *walker, structs int) {
	w = &walker{T: t, module: p.module, dir: dir, packages: map[string]map[string]declaration{}, names: map[string]map[string]int{}, structs: map[string]bool{}}
	for _, group := range viewtest.Groups(t, roundtrip.Load(t, crds), config.Types{ReuseK8s: true}) {
		for _, pkg := range group.Packages {
			for _, kind := range pkg.Kinds {
				folder := path.Join(p.module, p.packages[group.Schema.Name], pkg.Schema.Name)
				w.fields(w.resolve(declaration{pkg: folder, expr: ast.NewIdent(kind.Schema.Name)}), kind.Root)
				structs -= 2
			}
			for decl := range pkg.Decls() {
				if *lengths = append(*lengths, len(decl.Name)); decl.Form == goapi.Struct {
					structs++
				}
			}
		}
	}
	return w, structs
}

// agreeing counts the authors' names that we give to most of the places that have them.
func (w *walker) agreeing() (count int) {
	for _, name := range slices.Sorted(maps.Keys(w.names)) {
		ours := slices.MaxFunc(slices.Sorted(maps.Keys(w.names[name])), func(a, b string) int { return w.names[name][a] - w.names[name][b] })
		if ours == name {
			count++
		} else {
			w.Logf("their %s is our %s", name, ours)
		}
	}
	return count
}

// declaration is a type expression in the authors' source.
type declaration struct {
	pkg, name string
	file      *ast.File
	expr      ast.Expr
}

// walker follows the authors' structs and ours by their JSON keys.
type walker struct {
	*testing.T
	module, dir string
	packages    map[string]map[string]declaration
	// names counts, for the name of each nested struct of the authors, the names that
	// we give it. A name that several versions have counts once.
	names map[string]map[string]int
	// structs are all that a kind leads to, embedded ones too.
	structs map[string]bool
}

func (w *walker) lookup(pkg, name string) declaration {
	folder, isTheirs := strings.CutPrefix(pkg, w.module)
	if w.packages[pkg] == nil && isTheirs {
		w.packages[pkg] = map[string]declaration{}
		files, _ := filepath.Glob(filepath.Join(w.dir, folder, "*.go"))
		for _, name := range files {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
			if err != nil {
				w.Fatal(err)
			}
			for node := range ast.Preorder(file) {
				if spec, isType := node.(*ast.TypeSpec); isType {
					w.packages[pkg][spec.Name.Name] = declaration{pkg, spec.Name.Name, file, spec.Type}
				}
			}
		}
	}
	return w.packages[pkg][name]
}

// resolve returns the struct under all pointers, lists, maps and names. Its expr is nil if there is none.
func (w *walker) resolve(d declaration) declaration {
	for {
		switch expr := d.expr.(type) {
		case *ast.StructType:
			return d
		case *ast.StarExpr:
			d.expr = expr.X
		case *ast.ArrayType:
			d.expr = expr.Elt
		case *ast.MapType:
			d.expr = expr.Value
		case *ast.Ident:
			d = w.lookup(d.pkg, expr.Name)
		case *ast.SelectorExpr:
			d = w.lookup(importPath(d.file, fmt.Sprint(expr.X)), expr.Sel.Name)
		default:
			return declaration{}
		}
	}
}

func importPath(file *ast.File, name string) string {
	for _, spec := range file.Imports {
		if imported, _ := strconv.Unquote(spec.Path.Value); spec.Name == nil && path.Base(imported) == name || spec.Name != nil && spec.Name.Name == name {
			return imported
		}
	}
	return ""
}

func (w *walker) fields(theirs declaration, ours *goapi.Decl) {
	structType, isStruct := theirs.expr.(*ast.StructType)
	if !isStruct {
		return
	}
	for _, field := range structType.Fields.List {
		key := ""
		if field.Tag != nil {
			key, _, _ = strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
		}
		held := w.resolve(declaration{pkg: theirs.pkg, file: theirs.file, expr: field.Type})
		name := held.name
		if held.expr != nil {
			w.structs[held.pkg+"."+name] = true
		}
		switch our := ours.Field(key); {
		case held.expr == nil:
		case key == "":
			w.fields(held, ours)
		case our != nil:
			if w.names[name] == nil {
				w.names[name] = map[string]int{}
			}
			w.names[name][strings.TrimPrefix(path.Ext("."+our.Type.Innermost().String()), ".")]++
			w.fields(held, our.Type.Struct())
		}
	}
}
