// Package skew tests output that meets libraries or clusters of another age.
package skew

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

// unoptimised is what roundtrip.Check builds with. It halves the time.
const unoptimised = "-gcflags=" + testenv.ModulePath + "/...=-N -l -dwarf=false"

func testdata(name string) string { return testenv.Repo("test", "skew", "testdata", name) }

func encode(tb testing.TB, value any) string {
	tb.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

// randomSet generates a folder from random CRDs, and returns random objects for it.
func randomSet(t *testing.T, module *testenv.Module, dir string, kinds int, flags ...string) roundtrip.Set {
	maker := random.New(3)
	for i := range kinds {
		module.Write(fmt.Sprintf("_random/%d.json", i), encode(t, maker.CRD("random.example.com", fmt.Sprint("Kind", i/2), fmt.Sprint("v", 1+i%2))))
	}
	module.Gen(append([]string{"types", "_random", "-o", dir}, flags...)...)
	module.CheckFormat(dir)
	api := roundtrip.Load(t, module.Path("_random"))
	return roundtrip.Set{Dir: dir, API: api, Objects: roundtrip.RandomObjects(api, 20)}
}

// eachStruct visits the parts of a value that have a generated struct, innermost first.
func eachStruct(node *schema.Node, value any, visit func(*schema.Node, map[string]any)) {
	if node == nil || node.IsObjectHeader() || node.Property("matchLabels") != nil || node.Property("lastTransitionTime") != nil {
		return
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			eachStruct(node.Elem, item, visit)
		}
	case map[string]any:
		for key, field := range value {
			if node.Type == schema.Map {
				eachStruct(node.Elem, field, visit)
			} else {
				eachStruct(node.Find(key), field, visit)
			}
		}
		if node.Type == schema.Struct {
			visit(node, value)
		}
	}
}

func kindsByName(api *schema.API) map[string]*schema.Kind {
	kinds := map[string]*schema.Kind{}
	for kind := range api.Kinds() {
		kinds[kind.String()] = kind
	}
	return kinds
}

func kindOf(object map[string]any) string {
	return fmt.Sprint(object["apiVersion"], "/", object["kind"])
}

// withNewerKeys adds keys to every struct of every object, as a newer CRD would.
func withNewerKeys(set roundtrip.Set) roundtrip.Set {
	kinds := kindsByName(set.API)
	for _, object := range set.Objects {
		eachStruct(kinds[kindOf(object)].Schema, object, func(_ *schema.Node, fields map[string]any) {
			fields["NAME"], fields["newer\"}"] = nil, map[string]any{"large": int64(1<<53 + 1), "empty": []any{}}
		})
	}
	return set
}

func TestUnknownKeysSurviveInRandomSchemas(t *testing.T) {
	module := testenv.NewModule(t)
	roundtrip.Check(t, module,
		withNewerKeys(randomSet(t, module, "kept", 16, "--keep-unknown", "--naming", "path")),
		withNewerKeys(randomSet(t, module, "upjet", 16, "--keep-unknown", "--naming", "upjet", "--share-types")),
		withNewerKeys(randomSet(t, module, "short", 16, "--keep-unknown", "--getters")),
		randomSet(t, module, "older", 16, "--kubernetes", "1.30"),
	)
	module.Go("vet", "-structtag", "./kept/...")
}

func TestAnOlderControllerInANewerCluster(t *testing.T) {
	module := testenv.NewModule(t)
	module.Gen("types", testdata("crds/old.yaml"), "-o", "old", "--keep-unknown", "--conversion", "--validation", "--clients")
	module.Gen("types", testdata("crds/new.yaml"), "-o", "current", "--embed-crds", "--exclude", "v1beta1")
	module.CheckFormat("old")
	module.CheckFormat("current")
	module.Copy(testdata("user"), "user")
	t.Log(module.Go("test", "-v", "-vet=off", "-ldflags=-w", unoptimised, "./user").Stdout)
	if imports := module.Go("list", "-deps", "./current").Stdout; strings.Contains(imports, "/crds") || strings.Contains(imports, "apiextensions") {
		t.Errorf("the types depend on the embedded CRDs:\n%s", imports)
	}
}

func TestCorpusMarkersGiveTheCRDBack(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("make corpus runs this test")
	}
	module := testenv.NewModule(t)
	randomSet(t, module, "api", 30)
	for _, input := range []string{"_random", testenv.Shared(t, "cases", "crds"), testenv.Shared(t, "corpus", "bumps", "gateway-api", "new")} {
		without := module.Gen("verify", input).Stdout
		if with := module.Gen("verify", input, "--keep-unknown").Stdout; with != without {
			t.Errorf("%s: with the flag\n%s\nwithout it\n%s", input, with, without)
		}
	}
}
