// Package clients tests --clients: that its output compiles whatever the names,
// and works against a real API server.
package clients

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
	"github.com/crdloom/crdloom/test/testenv/cluster"
)

func TestWithAnAPIServer(t *testing.T) {
	server := cluster.Start(t, "testdata/crds", "testdata/scriptcrds", testenv.Repo("crds", "queues.yaml"), testenv.Repo("crds", "brokers.yaml"))
	t.Run("a user's program", func(t *testing.T) { usersProgram(t, server, false) })
	t.Run("a script of calls", func(t *testing.T) { scriptOfCalls(t, server) })
	t.Run("the example controller", func(t *testing.T) { exampleController(t, server.Config) })
}

func TestCorpusEdgeCasesThroughConfigurations(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("make corpus runs this")
	}
	usersProgram(t, cluster.Start(t, "testdata/crds"), true)
}

// scriptOfCalls runs the tests in testdata/script.
func scriptOfCalls(t *testing.T, server *cluster.Cluster) {
	module, testdata := testenv.NewModule(t), testenv.Repo("test", "clients", "testdata")
	module.Env = append(module.Env, "KUBECONFIG="+server.Kubeconfig, "CRDLOOM_CACHE="+cacheDir)
	module.Gen("types", testdata+"/scriptcrds/travel.yaml", "-o", "travel", "--clients", "--validation")
	module.Gen("types", testdata+"/scriptcrds/shops.yaml", "--config", testdata+"/shops-config.yaml", "-o", "shops", "--apply-configurations", "--reuse-k8s")
	module.CheckFormat("travel")
	if imports := module.Go("list", "-deps", "./travel").Stdout; strings.Contains(imports, "fakeserver") || strings.Contains(imports, "client-go/testing") {
		t.Error("the types import the fakes")
	}
	if imports := module.Go("list", "-deps", "./travel/faketracker").Stdout; strings.Contains(imports, "controller-runtime") {
		t.Error("the tracker imports controller-runtime")
	}
	module.Copy("testdata/script", "script")
	output := module.Go("test", "-v", "-vet=off", "-ldflags=-w", "-gcflags="+testenv.ModulePath+"/...=-N -l -dwarf=false", "./script").Stdout
	if !strings.Contains(output, "--- PASS: TestTheFakeClientset") {
		t.Errorf("the tests did not run:\n%s", output)
	}
}

// usersProgram runs the tests in testdata/user.
func usersProgram(t *testing.T, server *cluster.Cluster, withEdgeCases bool) {
	module := testenv.NewModule(t)
	module.Env = append(module.Env, "KUBECONFIG="+server.Kubeconfig, "CRDLOOM_CACHE="+cacheDir)
	module.Gen("types", testenv.Repo("test", "clients", "testdata", "crds"), "-o", "api", "--clients", "--naming", "path")
	module.CheckFormat("api")

	api, objects := awkwardSet(t, module, withEdgeCases)
	module.Copy("testdata/user", "user")
	module.Write("user/objects.json", encode(t, objects))
	output := module.Go("test", "-v", "-vet=off", "-ldflags=-w", "-gcflags="+testenv.ModulePath+"/...=-N -l -dwarf=false", "./user").Stdout
	if !strings.Contains(output, "--- PASS: TestLifeOfAnIrregularPlural/server") {
		t.Errorf("the tests did not run:\n%s", output)
	}

	var encoded []map[string]any
	if err := utiljson.Unmarshal([]byte(testenv.ReadFile(t, module.Path("user/encoded.json"))), &encoded); err != nil || len(encoded) != len(objects) {
		t.Fatalf("%d of %d objects came back: %v", len(encoded), len(objects), err)
	}
	for kind := range api.Kinds() {
		for i, object := range objects {
			if fmt.Sprint(object["apiVersion"], "/", object["kind"]) != kind.String() {
				continue
			}
			if differences := roundtrip.PlainDifferences(kind, object, encoded[i], roundtrip.IsReusedByDefault); len(differences) > 0 {
				t.Errorf("the apply configuration of %s changed object %d: %v", kind, i, differences)
			}
		}
	}
}

// awkwardSet generates the folder awkward from random schemas, and returns objects for it.
func awkwardSet(t *testing.T, module *testenv.Module, withEdgeCases bool) (*schema.API, []map[string]any) {
	maker := random.New(6)
	for i := range 6 {
		module.Write(fmt.Sprintf("crds/%d.json", i), encode(t, maker.CRD("random.example.com", fmt.Sprint("Kind", i), "v1")))
	}
	inputs := []string{module.Path("crds"), testenv.Repo("crds", "brokers.yaml")}
	args := []string{"types", "-o", "awkward", "--clients"}
	var objects []map[string]any
	if withEdgeCases {
		args = append(args, "--naming", "path", "--share-types")
		inputs = append(inputs, testenv.Shared(t, "cases", "crds"))
		objects = roundtrip.ReadObjects(t, testenv.Shared(t, "cases", "objects.yaml"))
	}
	module.Gen(append(args, inputs...)...)
	api := roundtrip.Load(t, inputs...)
	return api, append(objects, roundtrip.RandomObjects(api, 20)...)
}

func encode(tb testing.TB, value any) string {
	tb.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

// cacheDir lets all tests share one build of the generators.
var cacheDir string

func TestMain(m *testing.M) {
	var err error
	if cacheDir, err = os.MkdirTemp("", "clients-test-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(cacheDir)
	if err := os.Setenv("CRDLOOM_CACHE", cacheDir); err != nil {
		panic(err)
	}
	m.Run()
}
