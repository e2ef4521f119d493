package verify

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdloom/crdloom/test/testenv"
)

// project is a kubebuilder project whose own kinds hold generated types.
type project struct {
	*testenv.Module
	controllerGen string
}

func newProject(t *testing.T, controllerGen string, flags ...string) project {
	module := testenv.NewModule(t)
	module.Copy(filepath.Join("testdata", "kubebuilder"), ".")
	module.Gen(append([]string{"types", "crds", "-o", "theirs", "--naming", "path"}, flags...)...)
	return project{module, controllerGen}
}

// makeManifests runs the generators of kubebuilder's Makefile, and returns the files that they add.
func (p project) makeManifests(t *testing.T, crd string) map[string]string {
	t.Helper()
	args := []string{"rbac:roleName=manager", crd, "webhook", "object:headerFile=hack/boilerplate.go.txt", "paths=./...", "output:crd:artifacts:config=bases"}
	// Versions before v0.18 lack this generator.
	if help := testenv.Run(t, p.Dir, p.Env, p.controllerGen, "--help"); strings.Contains(help.Stdout+help.Stderr, "+applyconfiguration") {
		args = append(args, "applyconfiguration")
	}
	before := testenv.ReadTree(t, p.Dir)
	if result := testenv.MustRun(t, p.Dir, p.Env, p.controllerGen, args...); result.Stdout+result.Stderr != "" {
		t.Errorf("controller-gen said:\n%s%s", result.Stdout, result.Stderr)
	}
	added := testenv.ReadTree(t, p.Dir)
	maps.DeleteFunc(added, func(name, content string) bool { return before[name] == content })
	return added
}

func TestControllerGenInAKubebuilderProject(t *testing.T) {
	const orders, gauges = "bases/shop.example.com_orders.yaml", "bases/shop.example.com_gauges.yaml"
	program := testenv.ControllerGen(t)
	exposed := newProject(t, program, "--make-crds").makeManifests(t, "crd:allowDangerousTypes=true")
	if exposed["bases/shop.example.com_queues.yaml"] == "" {
		t.Errorf("--make-crds gives no CRD of Queue, only %v", slices.Sorted(maps.Keys(exposed)))
	}
	for _, constraint := range []string{"- lifo", "default: 3", "pattern: ^[a-z]+$", "rule: self.attempts < 10", "rule: has(self.spec)"} {
		if !strings.Contains(exposed[orders], constraint) {
			t.Errorf("the project's CRD lacks %q", constraint)
		}
	}

	for name, flags := range map[string][]string{
		"no flag":    nil,
		"no markers": {"--markers=false"},
		"more files": {"--getters", "--validation", "--conversion", "--keep-unknown", "--embed-crds"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, program, flags...)
			added := p.makeManifests(t, "crd")
			want := []string{"api/v2/zz_generated.deepcopy.go", gauges, orders, "config/rbac/role.yaml"}
			if diff := cmp.Diff(want, slices.Sorted(maps.Keys(added))); diff != "" {
				t.Errorf("controller-gen wrote other files than the project's own (-want +got):\n%s", diff)
			}
			if strings.Contains(added[gauges], "name: v1") {
				t.Errorf("the generated Gauge became a version of the project's:\n%s", added[gauges])
			}
			if flags == nil {
				if diff := cmp.Diff(exposed[orders], added[orders]); diff != "" {
					t.Errorf("the project's CRD is not that of --make-crds (-want +got):\n%s", diff)
				}
				p.Go("build", "./...")
			}
		})
	}
}
