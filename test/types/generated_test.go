package types

import (
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

// The folder generated/ is the golden file of every emitter that writes Go.
func TestGeneratedIsUpToDate(t *testing.T) {
	cache := []string{"CRDLOOM_CACHE=" + t.TempDir()}
	if result := testenv.Run(t, testenv.Repo("generated"), cache, testenv.Gen(t), "run", "--check"); result.ExitCode != 0 {
		t.Errorf("run make generate:\n%s%s", result.Stdout, result.Stderr)
	}
}
