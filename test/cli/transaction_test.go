//go:build linux

package cli

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdloom/crdloom"
	"github.com/crdloom/crdloom/test/testenv"
)

// newProject makes the current folder a module whose config has a remote input, so that gen run writes a lock.
func newProject(t *testing.T) *testenv.Module {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, crd("remote.example.com", "Gadget", "size"))
	}))
	t.Cleanup(server.Close)
	m := testenv.NewModuleFrom(t, testenv.Repo("test"))
	m.Write("widget.yaml", crd("example.com", "Widget", "size"))
	m.Write("crdloom.yaml", fmt.Sprintf(`version: 1
inputs: [widget.yaml, %s/gadget.yaml]
targets:
  - types: {output: api, naming: short, names: names.yaml}
`, server.URL))
	t.Chdir(m.Dir)
	t.Setenv("CRDLOOM_CACHE", t.TempDir())
	return m
}

func wantSnapshot(t *testing.T, m *testenv.Module, want testenv.Snapshot, when string) {
	t.Helper()
	if diff := cmp.Diff(want, testenv.SnapshotOf(m.Dir)); diff != "" {
		t.Fatalf("%s:\n%s", when, diff)
	}
}

func TestTheSameCommandFinishesAfterAKillAtAnyStep(t *testing.T) {
	for command, generate := range map[string]func(context.Context) (*crdloom.Result, error){
		"run": func(ctx context.Context) (*crdloom.Result, error) { return crdloom.Run(ctx, crdloom.Options{}) },
		"types widget.yaml -o api --naming short": func(ctx context.Context) (*crdloom.Result, error) {
			return crdloom.Types(ctx, crdloom.Options{Inputs: []string{"widget.yaml"}}, crdloom.TypesOptions{Dir: "api", Naming: "short"})
		},
	} {
		t.Run(strings.Fields(command)[0], func(t *testing.T) {
			m := newProject(t)
			// The first run creates everything, and the second replaces a group.
			for _, group := range []string{"example.com", "other.example.com"} {
				m.Write("widget.yaml", crd(group, "Widget", "size"))
				result, err := generate(t.Context())
				check(t, err)
				states := testenv.KillStates(t, m.Dir, func(ctx context.Context) error {
					_, err := result.Write(ctx)
					return err
				})
				if len(states) < 8 {
					t.Fatalf("the write had only %d steps", len(states))
				}
				want := testenv.SnapshotOf(m.Dir)
				for step, state := range states {
					state.Restore(t, m.Dir)
					m.Gen(strings.Fields(command)...)
					wantSnapshot(t, m, want, fmt.Sprintf("after a kill at step %d for %s", step, group))
				}
			}
		})
	}
}

func TestRunsStartedTogetherLoseNoNames(t *testing.T) {
	for name, folders := range map[string]int{"own folders": 6, "one folder": 1} {
		t.Run(name, func(t *testing.T) {
			m, gen := testenv.NewModuleFrom(t, testenv.Repo("test")), testenv.Gen(t)
			var runs sync.WaitGroup
			var groups []string
			for i := range 6 {
				group := fmt.Sprintf("g%d.example.com", i)
				groups = append(groups, group)
				m.Write(group+".yaml", crd(group, "Widget", "size"))
				env := []string{"HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir(), "CRDLOOM_CACHE=" + t.TempDir()}
				runs.Go(func() {
					result := testenv.Run(t, m.Dir, env, gen, "types", group+".yaml", "-o", fmt.Sprintf("apis/api%d", i%folders),
						"--naming", "short", "--names", "shared/names.yaml")
					if result.ExitCode != 0 {
						t.Errorf("%s: %+v", group, result)
					}
				})
			}
			runs.Wait()
			names := testenv.ReadFile(t, m.Path("shared/names.yaml"))
			for _, group := range groups {
				if !strings.Contains(names, group) {
					t.Errorf("the names of %s are lost", group)
				}
			}
		})
	}
}

func TestARunThatWritesNothingLeavesNoFolder(t *testing.T) {
	m := newProject(t)
	m.Write("broken.yaml", "kind: CustomResourceDefinition\n  x: [")
	before := testenv.SnapshotOf(m.Dir)
	for input, exitCode := range map[string]int{"broken.yaml": 2, "widget.yaml --check": 1} {
		result := m.TryGen(strings.Fields("types -o a/b/api --naming short --names a/c/names.yaml " + input)...)
		if result.ExitCode != exitCode {
			t.Errorf("%s: %+v", input, result)
		}
		wantSnapshot(t, m, before, input)
	}
}

func TestCheckWorksOnAReadOnlyTree(t *testing.T) {
	m := newProject(t)
	if err := exec.Command("unshare", "-Urm", "mount", "--bind", "-r", m.Dir, m.Dir).Run(); err != nil {
		t.Skipf("this test mounts a folder read-only in a user namespace: %v", err)
	}
	m.Gen("run")
	const script = `mount --bind -r "$1" "$1" && cd "$1" && ! touch probe || exit 9
		for args in "run --check" "run" "types widget.yaml -o new/api --check" "types widget.yaml -o new/api"; do
			"$2" $args >&2; echo $?
		done`
	result := testenv.MustRun(t, m.Dir, m.Env, "unshare", "-Urm", "sh", "-c", script, "sh", m.Dir, testenv.Gen(t))
	if result.Stdout != "0\n0\n1\n2\n" || !strings.Contains(result.Stderr, "new/api: read-only file system") {
		t.Errorf("%+v", result)
	}
}

func TestLinksAndModesAreKept(t *testing.T) {
	m := newProject(t)
	links := []string{"names.yaml", "crdloom.lock"}
	for _, link := range links {
		check(t, os.Symlink("shared/"+link, link))
	}
	m.Gen("run")
	modes := map[string]fs.FileMode{"shared/names.yaml": 0o666, "api/example.com/v1/widget_types.go": 0o400}
	for name, mode := range modes {
		check(t, os.Chmod(name, mode))
	}
	m.Write("widget.yaml", strings.Replace(crd("example.com", "Widget", "size"), "size: {type: string}", "handle: {type: object, properties: {a: {type: string}}}", 1))
	m.Gen("run")
	for _, link := range links {
		if target, err := os.Readlink(link); err != nil || testenv.ReadFile(t, target) == "" {
			t.Errorf("%s is no link to a file: %v", link, err)
		}
	}
	for name, mode := range modes {
		if info, _ := os.Stat(name); info.Mode() != mode || !strings.Contains(testenv.ReadFile(t, name), "Handle") {
			t.Errorf("%s has the mode %v, or its old content", name, info.Mode())
		}
	}
}

func TestAFileThatChangedAfterItWasReadIsNotOverwritten(t *testing.T) {
	m := newProject(t)
	m.Write("names.yaml", "version: 1\n")
	start := testenv.SnapshotOf(m.Dir)
	for message, change := range map[string]func(){
		"names.yaml: this file was edited since":                  func() { m.Write("names.yaml", "version: 1 # mine\n") },
		"names.yaml: this file was deleted since":                 func() { check(t, os.Remove("names.yaml")) },
		"crdloom.lock: file already exists: it was created since": func() { m.Write("crdloom.lock", "") },
	} {
		start.Restore(t, m.Dir)
		change()
		want := testenv.SnapshotOf(m.Dir)
		start.Restore(t, m.Dir)
		result, err := crdloom.Run(t.Context(), crdloom.Options{HoldLock: true})
		check(t, err)
		change()
		if _, err := result.Write(t.Context()); err == nil || !strings.HasPrefix(err.Error(), message) {
			t.Errorf("got the error %v, want %q", err, message)
		}
		wantSnapshot(t, m, want, message)
	}
}
