package crossplane

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
	"github.com/crdloom/crdloom/test/testenv/cluster"
)

func TestCrossplaneV2(t *testing.T) {
	module := testenv.NewModule(t)
	config := "--config=" + testdata("sky.yaml")
	sets := []roundtrip.Set{
		generate(t, module, "both", testdata(), 60, config, "--naming", "upjet", "--crossplane", "v2"),
		generate(t, module, "runtime", testdata(), 60, config, "--naming", "path", "--crossplane", "v2"),
		generate(t, module, "short", testdata(), 60, config, "--crossplane", "v2"),
		generate(t, module, "naming", testdata(), 60, config, "--naming", "upjet"),
		generate(t, module, "plain", testdata(), 1, "--naming", "path"),
		generate(t, module, "random", randomManagedResources(t, module, 12), 10, "--naming", "upjet", "--crossplane", "v2"),
	}
	module.Write("rain.yaml", "{version: 1, crossplane: {facts: "+strconv.Quote(rain("..", "rain-facts.yaml"))+"}}")
	module.Gen("types", rain("package", "crds"), "-o", "rain", "--config=rain.yaml", "--naming", "upjet", "--crossplane", "v2")
	module.Gen("types", testdata("xrds"), testdata("crds", "servers.yaml"), "-o", "apis", "--naming", "upjet", "--crossplane", "v2", "--validation")
	module.Write("function/function.go", manualsBlock(t, "crossplane-functions.md", "```go\n"))
	module.CheckFormat(".")
	t.Run("round trips", func(t *testing.T) { roundtrip.Check(t, module, sets...) })

	t.Run("libraries", func(t *testing.T) {
		servers, err := json.Marshal(slices.DeleteFunc(sets[0].Objects, func(object map[string]any) bool { return object["kind"] != "Server" }))
		if err != nil {
			t.Fatal(err)
		}
		module.Copy(testdata("v2"), "user")
		module.Copy(testdata("pipeline"), "user")
		module.Write("user/servers.json", string(servers))
		module.Go("test", "-c", "-vet=off", "-ldflags=-w", unoptimised, "-o", "user/run", "./user")
		run := func(t *testing.T, env []string, selection string) {
			t.Helper()
			if result := testenv.MustRun(t, module.Path("user"), env, "./run", "-test.v", selection); !strings.Contains(result.Stdout, "--- PASS") {
				t.Errorf("no test ran:\n%s", result.Stdout)
			}
		}
		t.Run("alone", func(t *testing.T) { run(t, nil, "-test.skip=TestOnACluster") })
		t.Run("on a cluster", func(t *testing.T) {
			server := cluster.Start(t, testdata("crds"), testdata("elsewhere"), rain("package", "crds"))
			run(t, []string{"TEST_KUBECONFIG=" + server.Kubeconfig}, "-test.run=TestOnACluster")
		})
	})
}

func TestCorpusUnderCrossplaneV2(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("this compiles a whole provider; run make corpus")
	}
	module := testenv.NewModule(t)
	module.Write("facts.yaml", `{version: 1, crossplane: {resources: [{kind: "*", terraformPrefix: any}], references: [{value: externalName}]}}`)
	flags := []string{"--config=facts.yaml", "--naming", "upjet", "--crossplane", "v2"}
	roundtrip.Check(t, module,
		generate(t, module, "gcp", testenv.Shared(t, "corpus", "gcp"), 1, flags...),
		generate(t, module, "aks", testenv.Shared(t, "reference", "aks"), 10, flags...),
		generate(t, module, "tke", testenv.Shared(t, "reference", "tke"), 10, flags...),
		generate(t, module, "random", randomManagedResources(t, module, 150), 10, flags[1:]...),
		generate(t, module, "cases", testenv.Shared(t, "cases"), 0, flags[1:]...),
	)
}
