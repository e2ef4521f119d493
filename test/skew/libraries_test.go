package skew

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/crdloom/crdloom/internal/emit/clients"
	"github.com/crdloom/crdloom/internal/view/skew"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

// addDriver gives a module a copy of the round-trip driver. Requiring the test
// module would raise its Kubernetes.
func addDriver(module *testenv.Module) {
	module.Copy(testenv.Repo("test", "roundtrip", "driver"), "_driver/roundtrip/driver")
	module.Write("_driver/go.mod", "module github.com/crdloom/crdloom/test\n\ngo 1.26.0\n")
	module.Go("mod", "edit", "-go=1.26.8", "-require=github.com/crdloom/crdloom/test@v0.0.0", "-replace=github.com/crdloom/crdloom/test=./_driver")
}

// moduleOn returns a module that has nothing but one release of apimachinery.
func moduleOn(t *testing.T, release skew.Release) *testenv.Module {
	module := testenv.NewModule(t)
	module.Write("go.mod", "module "+testenv.ModulePath+"\n\ngo 1.22.0\n")
	module.Write("go.sum", "")
	module.Go("get", "k8s.io/apimachinery@"+release.Modules())
	return module
}

// followAdvice runs the go get line of a run, which must leave the module on its release.
func followAdvice(t *testing.T, module *testenv.Module, release skew.Release, run testenv.Result) {
	advice := regexp.MustCompile(`(?m)^  go (get .*)$`).FindStringSubmatch(run.Stderr)
	if advice == nil || strings.Contains(run.Stderr, "warning") {
		t.Fatalf("want a go get line and no warning:\n%s", run.Stderr)
	}
	module.Go(strings.Fields(advice[1])...)
	expectRelease(t, module, release)
}

func expectRelease(t *testing.T, module *testenv.Module, release skew.Release) {
	t.Helper()
	if got := module.Go("list", "-m", "k8s.io/apimachinery").Stdout; !strings.Contains(got, release.Modules()+".") {
		t.Fatalf("the module has moved to %s", got)
	}
}

// The module of Crossplane v1 serves as one on Kubernetes 1.32, since other tests compile that too.
func TestRoundTripsOnAnOlderRelease(t *testing.T) {
	module := testenv.NewModuleFrom(t, testenv.Repo("test", "crossplanev1"))
	addDriver(module)
	roundtrip.Check(t, module, randomSet(t, module, "api", 16))
}

func TestCorpusRoundTripsOnTheOldestRelease(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("this compiles another Kubernetes, so make corpus runs it")
	}
	module, cases := moduleOn(t, skew.Oldest), testenv.Shared(t, "cases")
	// Path names need a module that is not required yet. Short names need only apimachinery.
	followAdvice(t, module, skew.Oldest, module.Gen("types", cases+"/crds", "-o", "cases", "--naming", "path"))
	addDriver(module)
	module.Env = append(module.Env, "GOFLAGS=-mod=mod")
	random := randomSet(t, module, "api", 16)
	published := roundtrip.Set{Dir: "cases", API: roundtrip.Load(t, cases+"/crds"), Objects: roundtrip.ReadObjects(t, cases+"/objects.yaml")}
	// No client of this release speaks CBOR.
	random.WithoutCBOR, published.WithoutCBOR = true, true
	roundtrip.Check(t, module, random, published)
	expectRelease(t, module, skew.Oldest)
}

func TestCorpusClientsOnTheirLeastRelease(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("this compiles another client-go, so make corpus runs it")
	}
	module := testenv.NewModuleFrom(t, testenv.Repo("test", "crossplanev1"))
	module.Gen("types", testdata("crds/old.yaml"), "-o", "api", "--clients")
	module.Copy(testdata("informer"), "informer")
	if got, want := module.Go("run", "-mod=mod", "-ldflags=-w", "./informer").Stdout, "map[*v1.Pool:true]\nsize: 1\ntitle: a\ntitle: a\n"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// Each release gets a real module, with the oldest Go that it allows.
func TestCorpusEveryFlagOnEveryRelease(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("this downloads every release of Kubernetes, so make corpus runs it")
	}
	cache := "CRDLOOM_CACHE=" + t.TempDir()
	for release := skew.Oldest; release < skew.Newest; release++ {
		t.Run(release.String(), func(t *testing.T) {
			module := moduleOn(t, release)
			module.Env = append(module.Env, cache)
			args := []string{
				"types", testenv.Repo("crds"), testenv.Shared(t, "corpus", "operators", "prometheus", "crds", "monitoring.coreos.com_thanosrulers.yaml"),
				"-o", "api", "--conversion", "--validation", "--reuse-k8s", "--embed-crds", "--getters", "--apply-configurations",
			}
			if release >= clients.LeastRelease {
				args = append(args, "--clients")
			}
			followAdvice(t, module, release, module.Gen(args...))
			module.Gen(append(args, "--check")...)
			module.Write("webhook/webhook.go", webhookOf(t, release))
			module.Go("get", "./webhook")
			typeCheck(t, module)
		})
	}
}

// webhookOf returns the call that the manual gives for a release.
func webhookOf(t *testing.T, release skew.Release) string {
	calls := regexp.MustCompile("`(ctrl.NewWebhookManagedBy.*?)`").FindAllStringSubmatch(testenv.ReadFile(t, testenv.Repo("docs", "conversion.md")), -1)
	call := calls[0][1]
	if release < 35 {
		call = calls[1][1]
	}
	return `package webhook
import (ctrl "sigs.k8s.io/controller-runtime"; v1 "example.com/user/api/messaging.example.com/v1")
func Serve(mgr ctrl.Manager) error { return ` + call + ` }`
}

// typeCheck reads the module's dependencies without the bodies of their
// functions, at a tenth of the cost of compiling them.
func typeCheck(t *testing.T, module *testenv.Module) {
	loaded, err := packages.Load(&packages.Config{
		Dir: module.Dir, Mode: packages.LoadAllSyntax | packages.NeedModule,
		ParseFile: func(positions *token.FileSet, name string, source []byte) (*ast.File, error) {
			file, err := parser.ParseFile(positions, name, source, parser.SkipObjectResolution)
			for _, decl := range file.Decls {
				if function, isFunction := decl.(*ast.FuncDecl); isFunction && !strings.HasPrefix(name, module.Dir) {
					function.Body = nil
				}
			}
			return file, err
		},
	}, "./...")
	if err != nil || len(loaded) == 0 {
		t.Fatalf("loaded %d packages: %v", len(loaded), err)
	}
	tooNew := standardLibraryAfter(t, loaded[0].Module.GoVersion)
	for _, pkg := range loaded {
		for _, err := range pkg.Errors {
			t.Error(err)
		}
		for id, object := range pkg.TypesInfo.Uses {
			if function, isFunction := object.(*types.Func); isFunction && tooNew[strings.NewReplacer("(", "", ")", "", "*", "").Replace(function.FullName())] {
				t.Errorf("%s: Go %s has no %s", pkg.Fset.Position(id.Pos()), loaded[0].Module.GoVersion, function.FullName())
			}
		}
	}
}

// standardLibraryAfter returns the functions and methods that came after a version
// of Go, as slices.Sorted and reflect.Value.Seq2. go vet skips generated files.
func standardLibraryAfter(t *testing.T, version string) map[string]bool {
	root := strings.TrimSpace(testenv.MustRun(t, "", nil, "go", "env", "GOROOT").Stdout)
	minor, _ := strconv.Atoi(strings.Split(version, ".")[1])
	declaration := regexp.MustCompile(`(?m)^pkg (\S+), (?:func |method \(\*?(\w+).*?\) )(\w+)`)
	names := map[string]bool{}
	for name, listing := range testenv.ReadTree(t, filepath.Join(root, "api")) {
		var added int
		if _, err := fmt.Sscanf(name, "go1.%d.txt", &added); err == nil && added > minor {
			for _, match := range declaration.FindAllStringSubmatch(listing, -1) {
				names[strings.ReplaceAll(strings.Join(match[1:], "."), "..", ".")] = true
			}
		}
	}
	return names
}

func TestCorpusValidationOnTheOldestRelease(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("this compiles another API server's libraries, so make corpus runs it")
	}
	module := moduleOn(t, skew.Oldest)
	module.Write("crd.yaml", `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {group: example.com, scope: Cluster,
  names: {kind: Disk, plural: disks}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {
    type: object, properties: {size: {type: integer, default: 2, minimum: 1, x-kubernetes-validations: [{rule: self >= oldSelf, message: cannot shrink}]}}}}}}}]}}`)
	followAdvice(t, module, skew.Oldest, module.Gen("types", "crd.yaml", "-o", "api", "--validation"))
	module.Write("main.go", `package main
import ("fmt"; v1 "example.com/user/api/example.com/v1")
func main() {
	old := &v1.Disk{}
	old.Name, old.ResourceVersion = "a", "1"
	old.Default()
	disk := old.DeepCopy()
	*disk.Spec.Size = 0
	fmt.Println(*old.Spec.Size, old.Validate(), disk.ValidateUpdate(old))
}`)
	got := module.Go("run", "-ldflags=-w", "-gcflags=-N -l", ".").Stdout
	if !strings.HasPrefix(got, "2 [] [") || !strings.Contains(got, "greater than or equal to 1") || !strings.Contains(got, "cannot shrink") {
		t.Errorf("got %s", got)
	}
}
