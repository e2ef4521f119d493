package crossplane

import (
	"fmt"
	"regexp"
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
func generateForFunction(t *testing.T, module *testenv.Module, runtime string, flags ...string) (messages string) {
	targets := [][]string{
		{testdata("xrds"), testdata("crds", "servers.yaml"), "-o", "apis", "--naming", "upjet", "--validation"},
		{testdata("crds"), "-o", "sky", "--config=" + testdata("sky.yaml")},
	}
	if runtime == "v1" {
		targets[1] = append(targets[1], "--exclude", "storage.sky.m.example.com")
	} else {
		module.Write("facts.yaml", testenv.ReadFile(t, rain("..", "rain-facts.yaml"))+"  rain.m.example.com/v1/ProviderConfigUsage: {embeds: TypedProviderConfigUsage}\n")
		module.Write("rain.yaml", "{version: 1, crossplane: {facts: facts.yaml}}")
		targets = append(targets, []string{rain("package", "crds"), testdata("usage"), "-o", "rain", "--config=rain.yaml", "--naming", "upjet"})
	}
	for _, target := range targets {
		messages += module.Gen(append(append([]string{"types"}, flags...), target...)...).Stderr
	}
	return messages
}

// Both runtimes are built on Kubernetes 1.35, so nothing but the runtime tells the two runs apart.
func TestAFolderFollowsItsRuntime(t *testing.T) {
	module := moduleWith(t, functionSDK+" v0.6.2")
	generateForFunction(t, module, "v2", "--crossplane", "v2")
	before := testenv.ReadTree(t, module.Dir)

	require(module, functionSDK+" v0.7.1")
	if messages := generateForFunction(t, module, "v2"); strings.Contains(messages, " changes from ") || strings.Contains(messages, "@v") {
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
	generateForFunction(t, module, "v2")
	if difference := cmp.Diff(before, testenv.ReadTree(t, module.Dir)); difference != "" {
		t.Errorf("back on the earlier runtime (-want +got):\n%s", difference)
	}
}

// bucket has a value for each field of the runtime's namespaced spec.
const bucket = `{apiVersion: storage.sky.m.example.com/v1, kind: Bucket, metadata: {name: logs}, spec: {managementPolicies: [Observe],
  providerConfigRef: {kind: ProviderConfig, name: a}, writeConnectionSecretToRef: {name: b}, forProvider: {logBucketRef: {name: c}}}}`

// One module for each major version moves up through the SDK's releases, with the runtime of each.
func TestCorpusWithEachFunctionSDK(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("this compiles four other versions of Kubernetes, so make corpus runs it")
	}
	type release struct{ sdk, runtime, kubernetes string }
	for name, releases := range map[string][]release{
		"v1": {{"v0.3.0", "v1.17.0", "v0.31.0"}, {"v0.4.0", "v1.18.0", "v0.31.0"}},
		"v2": {{"v0.5.0", "v2.0.0", "v0.33.0"}, {"v0.6.2", "v2.2.0", "v0.35.1"}, {"v0.7.1", "v2.3.1", "v0.35.3"}},
	} {
		t.Run(name, func(t *testing.T) {
			module := moduleWith(t, functionSDK+" "+releases[0].sdk)
			if name == "v1" {
				// That SDK is built on v0.30, but requires a cel-go with which k8s.io/apiserver v0.30 does not compile.
				module.Go("mod", "edit", "-require=k8s.io/apimachinery@v0.31.0")
			}
			module.Write("function/function.go", manualsBlock(t, "crossplane-functions.md", "```go\n"))
			module.Copy(testdata("pipeline"), "user")
			module.Copy(testdata("runtime"+name), "user")
			for i, release := range releases {
				if i > 0 {
					module.Go("get", functionSDK+"@"+release.sdk)
				}
				messages := generateForFunction(t, module, name, "--crossplane", name)
				for _, advice := range regexp.MustCompile(`(?m)^  go (get .*)$`).FindAllStringSubmatch(messages, -1) {
					module.Go(strings.Fields(advice[1])...)
				}
				module.Go("get", "-t", "./user")
				versions := module.Go("list", "-m", "-f={{.Version}}", functionSDK, crossplane.RuntimeNamed(name).Module, "k8s.io/apimachinery").Stdout
				if want := []string{release.sdk, release.runtime, release.kubernetes}; !cmp.Equal(strings.Fields(versions), want) {
					t.Fatalf("the module has moved from %s to %s after:\n%s", want, strings.Fields(versions), messages)
				}
				generateForFunction(t, module, name, "--check")
				if name == "v2" {
					module.Write("bucket.yaml", bucket)
					module.Write("literal/bucket.go", module.Gen("convert", "bucket.yaml", "--crds", testdata("crds"), "--to", "go", "-o", "sky").Stdout)
				}
				const fast = "-gcflags=all=-N -l -dwarf=false"
				module.Go("build", fast, "./...")
				if output := module.Go("test", "-v", "-vet=off", "-ldflags=-w", fast, "./user").Stdout; !strings.Contains(output, "--- PASS") {
					t.Errorf("no test ran with the SDK %s:\n%s", release.sdk, output)
				}
			}
		})
	}
}
