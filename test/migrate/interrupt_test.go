//go:build linux

package migrate_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdloom/crdloom"
	"github.com/crdloom/crdloom/test/testenv"
)

func TestCtrlCLeavesTheModuleAsItWas(t *testing.T) {
	t.Parallel()
	// Many files make the rewriting last long enough to be caught halfway.
	const files = 300
	const source = "package many\n\nimport _ \"example.com/bakery/apis/baking/v1\"\n"
	// On a busy machine a run can finish before the signal reaches it.
	for range 5 {
		m, _ := newController(t)
		for i := range files {
			m.Write(fmt.Sprintf("many/f%03d.go", i), source)
		}
		before := testenv.ReadTree(t, m.Dir)
		isRewriting := func() bool { return testenv.ReadFile(t, m.Path("many/f010.go")) != source }
		result := m.SignalGen(syscall.SIGINT, isRewriting, "migrate", "--from", from, "-o", "api")
		if result.ExitCode == 0 {
			continue
		}
		if after := testenv.ReadTree(t, m.Dir); result.ExitCode != 130 || !maps.Equal(before, after) {
			t.Errorf("exit %d: %s\n%s", result.ExitCode, result.Stderr, cmp.Diff(before, after))
		}
		return
	}
	t.Error("no run was interrupted")
}

// planMigration does all of gen migrate but the writing.
func planMigration(t *testing.T, m *testenv.Module) *crdloom.Migration {
	t.Helper()
	t.Chdir(m.Dir)
	for _, setting := range m.Env {
		key, value, _ := strings.Cut(setting, "=")
		t.Setenv(key, value)
	}
	options := crdloom.MigrateOptions{From: []string{from}, Types: crdloom.TypesOptions{Dir: "api"}}
	migration, err := crdloom.Migrate(t.Context(), crdloom.Options{HoldLock: true}, options)
	if err != nil {
		t.Fatal(err)
	}
	return migration
}

func TestMigrateFinishesAfterAKillAtAnyStep(t *testing.T) {
	m, _ := newController(t)
	migration := planMigration(t, m)
	states := testenv.KillStates(t, m.Dir, func(ctx context.Context) error {
		_, err := migration.Write(ctx)
		return err
	})
	want := testenv.SnapshotOf(m.Dir)
	reruns, lastShape := 0, ""
	for step, state := range states {
		// A rerun takes seconds, so steps that only add to the staged or the generated files count as one.
		shape := maps.Clone(state)
		maps.DeleteFunc(shape, func(name, _ string) bool {
			return strings.Contains(name, ".crdloom-staging") || strings.HasPrefix(name, "api/") && strings.HasSuffix(name, ".go")
		})
		if fmt.Sprint(shape) == lastShape {
			continue
		}
		reruns, lastShape = reruns+1, fmt.Sprint(shape)
		state.Restore(t, m.Dir)
		result := m.TryGen("migrate", "--from", from, "-o", "api")
		if diff := cmp.Diff(want, testenv.SnapshotOf(m.Dir)); diff != "" || result.ExitCode != min(len(migration.Left), 1) {
			t.Fatalf("after a kill at step %d: %+v\n%s", step, result, diff)
		}
	}
	if reruns < 8 {
		t.Errorf("the write had only %d steps", reruns)
	}
}

func TestMigrateKeepsAnEditThatCameAfterItRead(t *testing.T) {
	m, _ := newController(t)
	want := testenv.SnapshotOf(m.Dir)
	migration := planMigration(t, m)
	want["main.go"] += "// An edit.\n"
	m.Write("main.go", want["main.go"])
	if _, err := migration.Write(t.Context()); err == nil || !strings.HasPrefix(err.Error(), "main.go: this file was edited") {
		t.Errorf("got the error %v", err)
	}
	if diff := cmp.Diff(want, testenv.SnapshotOf(m.Dir)); diff != "" {
		t.Error(diff)
	}
}

func TestMigrateWritesThroughLinks(t *testing.T) {
	t.Parallel()
	m, _ := newController(t)
	m.Write("_real/main.go", testenv.ReadFile(t, m.Path("main.go")))
	for _, link := range []string{"main.go", "crdloom.yaml"} {
		_ = os.Remove(m.Path(link))
		if err := os.Symlink("_real/"+link, m.Path(link)); err != nil {
			t.Fatal(err)
		}
	}
	m.Gen("migrate", "--from", from, "-o", "api")
	contains(t, testenv.ReadFile(t, m.Path("_real/main.go")), testenv.ModulePath+"/api/")
	contains(t, testenv.ReadFile(t, m.Path("_real/crdloom.yaml")), "output: api")
}
