//go:build linux

package migrate_test

import (
	"fmt"
	"maps"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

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
