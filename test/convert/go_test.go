package convert_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/reuse"
	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

// goCase is a set, and the flags of gen types to try it under.
type goCase struct {
	set
	flags string
}

// isReused finds the values that have a type of Kubernetes, which does not tell empty from absent.
func (c goCase) isReused(node *schema.Node) bool {
	if !strings.Contains(c.flags, "--naming") {
		return roundtrip.IsReusedByDefault(node)
	}
	return strings.Contains(c.flags, "--reuse-k8s") && node.Type == schema.Struct && (reuse.Matcher{}).Find(node, new(diag.List)) != nil
}

func TestGoBuildsTheManifests(t *testing.T) {
	own := awkward(t)
	everyField := own.with(t, roundtrip.RandomObjects(roundtrip.Load(t, own.crds...), 6))
	sources := checkGo(t, goCase{own, ""}, goCase{everyField, "--naming=path --reuse-k8s --share-types"}, goCase{everyField, ""}, goCase{randomSet(t), ""}, goCase{textSet(t), ""})
	wantAll(t, sources[0], commentsOfAwkward...)
	wantAll(t, sources[0], "package manifests", "func NewQueueOrders()", "func NewQueueArchiveOrders()", "func NewQueueOrders2()", "QueueDeliveryAtMostOnce")
}

func TestGoBuildsTheManifestsOfCorpus(t *testing.T) {
	own, gcp := awkward(t), gcpSample(t)
	cases := []goCase{{own, "--naming=path --crossplane=v2"}, {gcp, "--naming=upjet --crossplane=v2"}, {gcp, "--crossplane=v2"}, {randomSet(t), "--naming=path"}}
	for _, s := range append(operators(t), sharedSet(t, "cases")) {
		cases = append(cases, goCase{s, "--naming=path"}, goCase{s, ""})
	}
	checkGo(t, cases...)
}

// randomSet has seeded CRDs with awkward keys.
func randomSet(t *testing.T) set {
	var crds []any
	for seed := range uint64(5) {
		crds = append(crds, random.New(seed).CRD("random.example.com", fmt.Sprint("Kind", seed), "v1"))
	}
	file := streamFile(t, crds)
	return newSet(t, file, file).with(t, roundtrip.RandomObjects(roundtrip.Load(t, file), 4))
}

var constructor = regexp.MustCompile(`(?m)^func (New\S+)\(\)`)

// checkGo compiles and runs the Go of each case, and returns the sources.
func checkGo(t *testing.T, cases ...goCase) (sources []string) {
	module := testenv.NewModule(t)
	for i, c := range cases {
		flags := append(strings.Fields(c.flags), "-o", fmt.Sprint("api", i))
		module.Gen(slices.Concat([]string{"types"}, c.crds, flags)...)
		sources = append(sources, c.convert(module, append(flags, "--to=go")...).Stdout)
	}
	for i, objects := range runGo(t, module, sources) {
		c := cases[i]
		if t.Logf("%s %s: %d objects", c.crds[0], c.flags, len(objects)); len(objects) != len(c.objects) || len(objects) == 0 {
			t.Fatalf("want %d objects", len(c.objects))
		}
		for j, want := range c.objects {
			if differences := roundtrip.PlainDifferences(c.kindOf(want), asWritten(want), objects[j].(map[string]any), c.isReused); len(differences) > 0 {
				t.Errorf("%s, object %d: %v", c.manifests, j, differences)
			}
		}
	}
	return sources
}

// runGo returns the objects that the functions of each source build.
func runGo(t *testing.T, module *testenv.Module, sources []string) (built [][]any) {
	var imports, calls strings.Builder
	for i, source := range sources {
		module.Write(fmt.Sprintf("converted/set%d/objects.go", i), source)
		fmt.Fprintf(&imports, "import set%d \"%s/converted/set%[1]d\"\n", i, testenv.ModulePath)
		calls.WriteString("{")
		for _, match := range constructor.FindAllStringSubmatch(source, -1) {
			fmt.Fprintf(&calls, "set%d.%s(),", i, match[1])
		}
		calls.WriteString("},")
	}
	module.CheckFormat("converted")
	module.Write("main.go", "package main\nimport (\"encoding/json\"; \"os\")\n"+imports.String()+
		"func main() { if err := json.NewEncoder(os.Stdout).Encode([][]any{"+calls.String()+"}); err != nil { panic(err) } }")
	output := module.Go("run", "-ldflags=-w", "-gcflags="+testenv.ModulePath+"/...=-N -l -dwarf=false", ".").Stdout
	var lists []any
	if err := json.Unmarshal([]byte(output), &lists); err != nil {
		t.Fatal(err)
	}
	for _, list := range lists {
		built = append(built, list.([]any))
	}
	return built
}
