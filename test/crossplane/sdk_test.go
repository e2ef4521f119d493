package crossplane

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/test/testenv"
)

const functionSDK = "github.com/crossplane/function-sdk-go"

// moduleWith returns a module whose go.mod has only one requirement.
func moduleWith(t *testing.T, requirement string) *testenv.Module {
	module := testenv.NewModule(t)
	require(module, requirement)
	module.Write("go.sum", "")
	return module
}

func require(module *testenv.Module, requirement string) {
	module.Write("go.mod", fmt.Sprintf("module %s\n\ngo 1.26.0\n\nrequire %s\n", testenv.ModulePath, requirement))
}

// generateForFunction writes the manual's package apis, and two that use more of the runtime. It returns what gen said.
func generateForFunction(module *testenv.Module, runtime string, flags ...string) (messages string) {
	targets := [][]string{
		{testdata("xrds"), testdata("crds", "servers.yaml"), "-o", "apis", "--naming", "upjet", "--validation"},
		{testdata("crds"), "-o", "sky", "--config=" + testdata("sky.yaml")},
	}
	if runtime == "v1" {
		targets[1] = append(targets[1], "--exclude", "storage.sky.m.example.com")
	} else {
		module.Write("rain.yaml", "{version: 1, crossplane: {facts: "+strconv.Quote(rain("..", "rain-facts.yaml"))+"}}")
		targets = append(targets, []string{rain("package", "crds"), "-o", "rain", "--config=rain.yaml", "--naming", "upjet"})
	}
	for _, target := range targets {
		messages += module.Gen(append(append([]string{"types"}, flags...), target...)...).Stderr
	}
	return messages
}

// Both runtimes are built on Kubernetes 1.35, so nothing but the runtime tells the two runs apart.
func TestAFolderFollowsItsRuntime(t *testing.T) {
	module := moduleWith(t, functionSDK+" v0.6.2")
	generateForFunction(module, "v2", "--crossplane", "v2")
	before := testenv.ReadTree(t, module.Dir)

	require(module, functionSDK+" v0.7.1")
	if messages := generateForFunction(module, "v2"); strings.Contains(messages, " changes from ") || strings.Contains(messages, "@v") {
		t.Errorf("want no field to change and no module to move:\n%s", messages)
	}
	module.CheckFormat(".")
	after := testenv.ReadTree(t, module.Dir)
	for _, folder := range []string{"apis", "sky", "rain"} {
		names := folder + "/crdloom-names.yaml"
		want := strings.ReplaceAll(before[names], crossplane.EarlyV2.TypesPath, crossplane.V2.TypesPath)
		if difference := cmp.Diff(want, after[names]); difference != "" || want == before[names] {
			t.Errorf("%s must differ in the runtime's package, and in no more (-want +got):\n%s", names, difference)
		}
	}
	for name := range after {
		if strings.Contains(before[name], crossplane.TypesModule) || strings.Contains(after[name], crossplane.V2.Module+"/apis/") {
			t.Errorf("%s has the types of the other runtime", name)
		}
	}

	require(module, functionSDK+" v0.6.2")
	generateForFunction(module, "v2")
	if difference := cmp.Diff(before, testenv.ReadTree(t, module.Dir)); difference != "" {
		t.Errorf("back on the earlier runtime (-want +got):\n%s", difference)
	}
}

// One module for each major version moves up through the SDK's releases, with the runtime and the Kubernetes of each.
func TestCorpusWithEachFunctionSDK(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("this compiles five other versions of Kubernetes, so make corpus runs it")
	}
	type release struct{ sdk, runtime, kubernetes string }
	for name, releases := range map[string][]release{
		"v1": {{"v0.3.0", "v1.17.0", "v0.30.0"}, {"v0.4.0", "v1.18.0", "v0.31.0"}},
		"v2": {{"v0.5.0", "v2.0.0", "v0.33.0"}, {"v0.6.2", "v2.2.0", "v0.35.1"}, {"v0.7.1", "v2.3.1", "v0.35.3"}},
	} {
		t.Run(name, func(t *testing.T) {
			module := moduleWith(t, functionSDK+" "+releases[0].sdk)
			module.Write("function/function.go", manualsBlock(t, "crossplane-functions.md", "```go\n"))
			module.Copy(testdata("pipeline"), "user")
			module.Copy(testdata("runtime"+name), "user")
			for i, release := range releases {
				if i > 0 {
					module.Go("get", functionSDK+"@"+release.sdk)
				}
				messages := generateForFunction(module, name, "--crossplane", name)
				for _, advice := range regexp.MustCompile(`(?m)^  go (get .*)$`).FindAllStringSubmatch(messages, -1) {
					module.Go(strings.Fields(advice[1])...)
				}
				module.Go("get", "-t", "./user")
				versions := module.Go("list", "-m", "-f={{.Version}}", functionSDK, crossplane.RuntimeNamed(name).Module, "k8s.io/apimachinery").Stdout
				if want := []string{release.sdk, release.runtime, release.kubernetes}; !cmp.Equal(strings.Fields(versions), want) {
					t.Fatalf("the module has moved from %s to %s after:\n%s", want, strings.Fields(versions), messages)
				}
				generateForFunction(module, name, "--check")
				const fast = "-gcflags=all=-N -l -dwarf=false"
				module.Go("build", fast, "./...")
				if output := module.Go("test", "-v", "-vet=off", "-ldflags=-w", fast, "./user").Stdout; !strings.Contains(output, "--- PASS") {
					t.Errorf("no test ran with the SDK %s:\n%s", release.sdk, output)
				}
			}
		})
	}
}
