package gomod

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
)

// longNames spells out the modules in a case.
var longNames = strings.NewReplacer(
	"SDK", functionSDK, "RUNTIME1", crossplane.V1.Module, "RUNTIME2", crossplane.V2.Module, "TYPES", crossplane.TypesModule,
	"MACHINERY", apimachinery, "CONTROLLER", controllerRuntime, "; ", "\n",
)

// completedIn returns options as a run completes them in a module, and what it says.
func completedIn(t *testing.T, goMod string, options config.Types) (config.Types, []diag.Diagnostic) {
	t.Helper()
	options.Dir = filepath.Join(folderWith(t, map[string]string{"go.mod": "module example.com/u\n" + longNames.Replace(goMod)}), "api")
	var diags diag.List
	options.Kubernetes = KubernetesRelease(diag.Position{}, options, &diags)
	return WithRuntimeVersion(options), diags.Sorted()
}

func TestTheRuntimeComesFromGoMod(t *testing.T) {
	for _, c := range []struct {
		goMod      string
		runtime    *crossplane.Runtime
		kubernetes string
	}{
		{"", crossplane.V1, "1.32"},
		{"require RUNTIME1 v1.17.0", crossplane.EarlyV1, "1.30"},
		{"require SDK v0.4.0; require MACHINERY v0.31.0", crossplane.V1, "1.31"},
		{"require RUNTIME1 v1.20.11; require MACHINERY v0.32.3", crossplane.V1, "1.32"},

		{"", crossplane.V2, "1.37"},
		{"require MACHINERY v0.36.1", crossplane.V2, "1.36"},
		{"require RUNTIME1 v1.17.0", crossplane.V2, "1.37"},
		{"require RUNTIME2 v2.0.0 // indirect", crossplane.EarlyV2, "1.33"},
		{"require RUNTIME2 v2.2.4; require MACHINERY v0.36.0", crossplane.EarlyV2, "1.36"},
		{"require RUNTIME2 v2.2.0; require TYPES v2.3.1", crossplane.EarlyV2, "1.35"},
		{"require RUNTIME2 v2.3.1 // indirect", crossplane.V2, "1.35"},
		{"require RUNTIME2 v2.10.0", crossplane.V2, "1.37"},

		{"require SDK v0.5.0", crossplane.EarlyV2, "1.33"},
		{"require SDK v0.7.1", crossplane.V2, "1.35"},
		{"require SDK v0.7.1; require RUNTIME2 v2.2.0", crossplane.V2, "1.35"},
		{"require SDK v0.6.2; require RUNTIME2 v2.5.0", crossplane.V2, "1.37"},

		{"require SDK v0.7.1; replace SDK => SDK v0.6.2", crossplane.EarlyV2, "1.35"},
		{"require SDK v0.7.1; replace RUNTIME2 => RUNTIME2 v2.1.0", crossplane.EarlyV2, "1.34"},
		{"require RUNTIME2 v2.5.0; replace RUNTIME2 v2.5.0 => RUNTIME2 v2.3.1; replace RUNTIME2 => RUNTIME2 v2.0.0", crossplane.V2, "1.35"},
		{"require RUNTIME2 v2.5.0; replace RUNTIME2 v2.4.0 => RUNTIME2 v2.0.0", crossplane.V2, "1.37"},
		{"require RUNTIME2 v2.5.0; replace RUNTIME2 => example.org/fork/v2 v2.2.1", crossplane.EarlyV2, "1.35"},
		{"require RUNTIME2 v2.0.0; require TYPES v2.3.1; replace RUNTIME2 => ../runtime", crossplane.V2, "1.35"},
		{"replace RUNTIME2 => RUNTIME2 v2.0.0", crossplane.V2, "1.37"},

		// The types moved between these two commits.
		{"require RUNTIME2 v2.3.0-rc.0.0.20260301000000-0123456789ab", crossplane.EarlyV2, "1.35"},
		{"require RUNTIME2 v2.3.0-rc.0.0.20260501000000-0123456789ab; require TYPES v2.0.0-20260424160951-8f231230ebb6", crossplane.V2, "1.35"},
	} {
		options, said := completedIn(t, c.goMod, config.Types{Crossplane: c.runtime.Name})
		if got := crossplane.RuntimeOf(options); got != c.runtime || options.Kubernetes != c.kubernetes || len(said) > 0 {
			t.Errorf("%s: got %s on %s and %v, want the types of %s on %s",
				c.goMod, config.RuntimeVersion(options), options.Kubernetes, said, c.runtime.TypesPath, c.kubernetes)
		}
	}
}

func TestTheLeastKubernetesOfARuntime(t *testing.T) {
	for _, c := range []struct {
		goMod   string
		options config.Types
		want    string
	}{
		{"require SDK v0.7.1", config.Types{Crossplane: "v2", Kubernetes: "1.34"}, "--crossplane v2 needs 1.35 or later, since crossplane-runtime v2.3 is built on"},
		{"require MACHINERY v0.34.0", config.Types{Crossplane: "v2"}, "is on Kubernetes 1.34, but --crossplane v2 needs 1.35 or later"},
		{"require SDK v0.4.0; require MACHINERY v0.31.0", config.Types{Crossplane: "v1", Clients: true}, "--clients needs 1.32 or later"},
	} {
		if _, said := completedIn(t, c.goMod, c.options); len(said) != 1 || !strings.Contains(said[0].Message, c.want) {
			t.Errorf("%s: got %v, want %q", c.goMod, said, c.want)
		}
	}
}

func TestGoGetForARuntime(t *testing.T) {
	const (
		onV35 = "require MACHINERY v0.35.3; require CONTROLLER v0.23.1; "
		// Each %[1]s is a version.
		kubernetesAt = "k8s.io/api@%[1]s k8s.io/apiextensions-apiserver@%[1]s MACHINERY@%[1]s k8s.io/client-go@%[1]s"
	)
	for _, c := range []struct{ name, runtime, goMod, want string }{
		{"an empty module", "v2", "", "RUNTIME2@v2.5.0 TYPES@v2.5.0 " + fmt.Sprintf(kubernetesAt, "v0.37.2") + " CONTROLLER@v0.25.2 PACKAGES"},
		{"an empty module", "v1", "", "RUNTIME1@v1.20.0 " + fmt.Sprintf(kubernetesAt, "v0.32.3") + " CONTROLLER@v0.19.0 PACKAGES"},
		{"a runtime for the module's Kubernetes", "v2", "require MACHINERY v0.35.0", "RUNTIME2@v2.4.3 TYPES@v2.4.3 PACKAGES"},
		{"the SDK alone", "v2", "require SDK v0.7.1", "PACKAGES"},
		{"what the runtime brings", "v2", "require RUNTIME2 v2.3.1; require MACHINERY v0.35.1", "PACKAGES"},
		{"nothing lacks", "v2", onV35 + "require RUNTIME2 v2.3.1; require TYPES v2.0.0-20260424160951-8f231230ebb6", ""},
		{"nothing lacks", "v1", "require RUNTIME1 v1.18.0; require MACHINERY v0.31.0; require CONTROLLER v0.19.0", ""},
		{
			"a later Kubernetes than the runtime's", "v2", "require RUNTIME2 v2.2.0; require MACHINERY v0.36.1; require k8s.io/api v0.36.1",
			"k8s.io/apiextensions-apiserver@v0.36.1 k8s.io/client-go@v0.36.1 CONTROLLER@v0.24.0 PACKAGES",
		},
		{"too old a runtime", "v1", "require RUNTIME1 v1.16.0; require MACHINERY v0.31.0; require CONTROLLER v0.19.0", "RUNTIME1@v1.20.0 PACKAGES"},
	} {
		options, _ := completedIn(t, c.goMod, config.Types{Crossplane: c.runtime})
		runtime := crossplane.RuntimeOf(options)
		imports := []string{runtime.TypesPath, runtime.Module + "/pkg/resource", apimachinery + "/pkg/runtime", controllerRuntime + "/pkg/scheme"}
		got := ""
		for _, note := range AdviseOn([]Folder{{Dir: options.Dir, Imports: imports, Types: &options}}) {
			_, got, _ = strings.Cut(note.Message, "go get ")
		}
		if want := strings.Replace(longNames.Replace(c.want), "PACKAGES", "example.com/u/api/...", 1); got != want {
			t.Errorf("%s, %s:\ngot  %s\nwant %s", c.name, c.runtime, got, want)
		}
	}
}
