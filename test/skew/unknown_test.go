// Package skew tests output that meets libraries or clusters of another age.
package skew

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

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
func randomSet(t *testing.T, module *testenv.Module, dir string, kinds int) roundtrip.Set {
	maker := random.New(3)
	for i := range kinds {
		module.Write(fmt.Sprintf("_random/%d.json", i), encode(t, maker.CRD("random.example.com", fmt.Sprint("Kind", i/2), fmt.Sprint("v", 1+i%2))))
	}
	module.Gen("types", "_random", "-o", dir)
	module.CheckFormat(dir)
	api := roundtrip.Load(t, module.Path("_random"))
	return roundtrip.Set{Dir: dir, API: api, Objects: roundtrip.AwkwardObjects(api, 20)}
}

func TestAnOlderControllerInANewerCluster(t *testing.T) {
	module := testenv.NewModule(t)
	module.Gen("types", testdata("crds/old.yaml"), testdata("crds/snapshots.yaml"), "-o", "old", "--reuse-k8s", "--conversion", "--validation", "--clients")
	module.Gen("types", testdata("crds/new.yaml"), testdata("crds/snapshots.yaml"), "-o", "current", "--embed-crds", "--exclude", "v1beta1")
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
		without := module.Gen("verify", input, "--reuse-k8s=false", "--keep-unknown=false").Stdout
		if with := module.Gen("verify", input, "--reuse-k8s=false").Stdout; with != without {
			t.Errorf("%s: by default\n%s\nwith plain structs\n%s", input, with, without)
		}
	}
}
