package docs_test

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/viewtest"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

// Each Go example is compiled against what gen types writes, and run. It must
// build the object that the YAML beside it shows.
func TestGoExamplesBuildTheirManifests(t *testing.T) {
	checkGoExamples(t, ownCRDs(), ownCRDs().withPathNames(), randomKinds(t))
}

func TestGoExamplesBuildSharedCases(t *testing.T) { checkGoExamples(t, sharedSet(t, "cases")) }

func checkGoExamples(t *testing.T, requests ...request) {
	module := testenv.NewModule(t)
	constructor := regexp.MustCompile(`func (New\w+)`)
	var checks []func(got map[string]any)
	calls := ""
	for i, r := range requests {
		r.types.Module = fmt.Sprint(testenv.ModulePath, "/set", i)
		s := r.generate(t)
		for name, content := range s.goFiles(t) {
			module.Write(fmt.Sprint("set", i, "/", name), content)
		}
		for kind := range roundtrip.Load(t, r.inputs...).Kinds() {
			page := s.page(t, pageOf(kind.Group, kind.Version, kind.Name))
			for j, source := range page.sources("go") {
				n := fmt.Sprint(len(checks))
				renamed := strings.NewReplacer("package example", "package main", "fromJSON", "fromJSON"+n).Replace(source)
				module.Write("example"+n+".go", constructor.ReplaceAllString(renamed, "func example"+n))
				calls += "example" + n + "(),"
				want := decodeYAML(t, page.sources("yaml")[j])
				checks = append(checks, func(got map[string]any) {
					if differences := roundtrip.PlainDifferences(kind, want, got, nil); len(differences) > 0 {
						t.Errorf("%s: %v in\n%s", kind, differences, source)
					}
				})
			}
		}
	}
	module.Write("main.go", `package main; import ("encoding/json"; "os")
func main() { if err := json.NewEncoder(os.Stdout).Encode([]any{`+calls+`}); err != nil { panic(err) } }`)
	var built []any
	output := module.Go("run", "-ldflags=-w", "-gcflags="+testenv.ModulePath+"/...=-N -l -dwarf=false", ".").Stdout
	if err := json.Unmarshal([]byte(output), &built); err != nil || len(built) != len(checks) || len(built) == 0 {
		t.Fatalf("%d objects from %d examples: %v", len(built), len(checks), err)
	}
	for i, check := range checks {
		check(built[i].(map[string]any))
	}
}

func decodeYAML(tb testing.TB, text string) (object map[string]any) {
	tb.Helper()
	encoded, err := yaml.YAMLToJSON([]byte(text))
	if err == nil {
		err = json.Unmarshal(encoded, &object)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return object
}

func TestGoSpellingsFollowTheOptions(t *testing.T) {
	checker := newTypeChecker(t, testenv.Repo("test"))
	for name, options := range map[string]config.Types{
		"default":         {},
		"crossplane":      {Crossplane: "v2", ReuseK8s: true},
		"upjet":           {Naming: "upjet", Crossplane: "v2"},
		"path":            {Naming: "path"},
		"path shared":     {Naming: "path", ShareTypes: true},
		"path crossplane": {Naming: "path", Crossplane: "v2"},
		"path reuse":      {Naming: "path", ReuseK8s: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := ownCRDs()
			r.types = options
			checker.check(t, r.generate(t))
		})
	}
	t.Run("awkward keys", func(t *testing.T) {
		checker.check(t, randomKinds(t).generate(t))
		checker.check(t, randomKinds(t).withPathNames().generate(t))
	})
	t.Run("config", func(t *testing.T) {
		r := ownCRDs()
		r.config = "testdata/overrides.yaml"
		s := r.generate(t)
		wantAll(t, "the field", s.page(t, "messaging.example.com/v1/queue").ids()["spec.brokerName"].field(), "Spec.Host types.UID")
		checker.check(t, s)
	})
}

func TestGoSpellingsOfSharedSets(t *testing.T) {
	checker := newTypeChecker(t, testenv.Repo("test"))
	t.Run("crossplane v1", func(t *testing.T) {
		r := sharedSet(t, "reference/gke")
		r.inputs = []string{filepath.Join(r.inputs[0], "container.gcp.upbound.io_nodepools.yaml")}
		r.types = config.Types{Crossplane: "v1", Naming: "upjet"}
		newTypeChecker(t, testenv.Repo("test", "crossplanev1")).check(t, r.generate(t))
	})
	t.Run("maps with defined keys", func(t *testing.T) {
		file := testenv.Shared(t, "corpus/operators/prometheus/crds/monitoring.coreos.com_thanosrulers.yaml")
		s := request{inputs: []string{file}, types: config.Types{ReuseK8s: true}}.generate(t)
		wantAll(t, "the page", s.files["monitoring.coreos.com/v1/thanosruler.html"], "map[corev1.ResourceName]")
		checker.check(t, s)
	})
	t.Run("Gateway API", func(t *testing.T) {
		checker.check(t, request{inputs: []string{testenv.Shared(t, "corpus/operators/gateway-api/crds")}}.generate(t))
	})
	t.Run("edge cases", func(t *testing.T) {
		checker.check(t, sharedSet(t, "cases").generate(t))
		checker.check(t, sharedSet(t, "cases").withPathNames().generate(t))
	})
}

func TestGoExamplesCompileForCorpus(t *testing.T) {
	checker := newTypeChecker(t, testenv.Repo("test"))
	eachCorpus(t, func(t *testing.T, corpus string, files []string) {
		r := request{inputs: files}
		switch corpus {
		case "gcp":
			r.types = config.Types{Crossplane: "v2", Naming: "upjet"}
		case "operators/prometheus":
			r.types.ReuseK8s = true
		}
		if corpus != "catalog" && testenv.FullCorpus() {
			r.examples = []string{testenv.Shared(t, "corpus", corpus, "objects.yaml")}
		}
		checker.check(t, r.generate(t))
	})
}

// typeChecker is the compiler's front end, in process: far cheaper than a build.
type typeChecker struct {
	files     *token.FileSet
	libraries types.Importer
	// sources has the files of each generated package by import path, and generated those checked so far.
	sources   map[string][]string
	generated map[string]*types.Package
	t         *testing.T
}

func newTypeChecker(t *testing.T, moduleDir string) *typeChecker {
	files, exports := token.NewFileSet(), map[string]string{}
	return &typeChecker{files: files, libraries: importer.ForCompiler(files, "gc", func(importPath string) (io.ReadCloser, error) {
		if exports[importPath] == "" {
			listing := testenv.Run(t, moduleDir, nil, "go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", importPath, qualified["apiextensionsv1"])
			for line := range strings.Lines(listing.Stdout) {
				listed, file, _ := strings.Cut(strings.TrimSpace(line), " ")
				exports[listed] = file
			}
		}
		return os.Open(exports[importPath])
	})}
}

func (c *typeChecker) Import(importPath string) (*types.Package, error) {
	if c.sources[importPath] == nil {
		return c.libraries.Import(importPath)
	}
	if c.generated[importPath] == nil {
		c.generated[importPath] = c.checkPackage(c.t, importPath, true, c.sources[importPath]...)
	}
	return c.generated[importPath], nil
}

// qualified has the packages that a page's type names may mention, but for those of k8s.io/api, such as corev1.
var qualified = map[string]string{
	"metav1": "k8s.io/apimachinery/pkg/apis/meta/v1", "runtime": "k8s.io/apimachinery/pkg/runtime", "types": "k8s.io/apimachinery/pkg/types",
	"intstr": "k8s.io/apimachinery/pkg/util/intstr", "resource": "k8s.io/apimachinery/pkg/api/resource",
	"apiextensionsv1": "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1",
	"xpv1":            "github.com/crossplane/crossplane-runtime/apis/common/v1", "xpv2": "github.com/crossplane/crossplane/apis/v2/core/v2",
}

// check takes every Go example and every field's Go spelling through the type
// checker, with the packages that gen types writes under the same options.
func (c *typeChecker) check(t *testing.T, s *site) {
	t.Helper()
	c.t, c.sources = t, map[string][]string{}
	for name, content := range s.goFiles(t) {
		if testenv.IsCompiled(name, content) {
			importPath := path.Join(s.types.Module, path.Dir(name))
			c.sources[importPath] = append(c.sources[importPath], content)
		}
	}
	examples, fields := 0, 0
	for _, group := range viewtest.Groups(t, roundtrip.Load(t, s.inputs...), s.types) {
		var own []string
		for _, pkg := range group.Packages {
			for _, kind := range pkg.Kinds {
				page := s.page(t, pageOf(kind.Schema.Group, kind.Schema.Version, kind.Schema.Name))
				source, count := spellingsAsGo(t, page, pkg.Name, kind)
				c.sources[pkg.ImportPath], own, fields = append(c.sources[pkg.ImportPath], source), append(own, page.sources("go")...), fields+count
			}
		}
		// Each package is checked when an example imports it. Only one group's are kept in memory.
		c.generated = map[string]*types.Package{}
		for _, source := range own {
			c.checkPackage(t, "example", false, source)
			examples++
		}
	}
	if t.Logf("%d examples, %d fields", examples, fields); examples == 0 || fields == 0 {
		t.Error("nothing was checked")
	}
}

var packageOfType = regexp.MustCompile(`[ *\]]([a-z]+?)(v\d)?\.[A-Z]`)

func spellingsAsGo(t *testing.T, page element, pkg string, kind *goapi.Kind) (source string, count int) {
	var body strings.Builder
	for term := range page.all("dt") {
		if term.text() == "Go" {
			codes := slices.Collect(element{term.NextSibling}.all("code"))
			fmt.Fprintf(&body, "var _ %s = (&%s{}).%s\n", codes[1].text(), kind.Root.Name, codes[0].text())
			count++
		}
	}
	if listed := len(kind.Schema.Schema.Paths()); count < listed {
		t.Errorf("%s: only %d of %d fields have a Go spelling", kind.Schema, count, listed)
	}
	source = "package " + pkg + "\n"
	isImported := map[string]bool{}
	for _, match := range packageOfType.FindAllStringSubmatch(body.String(), -1) {
		if name := match[1] + match[2]; !isImported[name] {
			isImported[name] = true
			source += fmt.Sprintf("import %s %q\n", name, cmp.Or(qualified[name], path.Join("k8s.io/api", match[1], match[2])))
		}
	}
	return source + body.String(), count
}

func (c *typeChecker) checkPackage(t *testing.T, importPath string, declarationsOnly bool, sources ...string) *types.Package {
	t.Helper()
	var files []*ast.File
	for _, source := range sources {
		file, err := parser.ParseFile(c.files, importPath, source, parser.SkipObjectResolution)
		if err != nil {
			t.Fatalf("%v in\n%.3000s", err, source)
		}
		files = append(files, file)
	}
	pkg, err := (&types.Config{Importer: c, IgnoreFuncBodies: declarationsOnly}).Check(importPath, c.files, files, nil)
	if err != nil {
		t.Errorf("%v; the last file is\n%.1500s", err, sources[len(sources)-1])
	}
	for _, file := range files {
		c.files.RemoveFile(c.files.File(file.Pos()))
	}
	return pkg
}

// These operators require little, so their made-up examples have optional fields.
func TestMadeUpGoExamplesBuildForCorpus(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("this test builds large packages; run make corpus")
	}
	var requests []request
	for _, set := range []string{"gateway-api", "prometheus"} {
		// Path names use none of Kubernetes' types, some of which write empty objects that the YAML lacks.
		requests = append(requests, request{inputs: []string{testenv.Shared(t, "corpus/operators", set, "crds")}, types: config.Types{Naming: "path"}})
	}
	checkGoExamples(t, requests...)
}
