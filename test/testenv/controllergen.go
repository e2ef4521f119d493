package testenv

import (
	"flag"
	"path/filepath"
	"testing"
)

var otherControllerGen = flag.String("controller-gen", "", "run this program, in place of the version that go.mod has")

// ControllerGen builds controller-gen, and returns its path.
func ControllerGen(t *testing.T) string {
	t.Helper()
	if *otherControllerGen != "" {
		return *otherControllerGen
	}
	program := filepath.Join(t.TempDir(), "controller-gen")
	MustRun(t, ".", nil, "go", "build", "-ldflags=-s -w", "-o", program, "sigs.k8s.io/controller-tools/cmd/controller-gen")
	return program
}
