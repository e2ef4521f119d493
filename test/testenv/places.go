// Package testenv gives tests the real parts that users meet: the gen command,
// a Go module to generate into, other programs, and a Kubernetes API server.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Repo returns a path in the repository.
func Repo(parts ...string) string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(thisFile), "..", ".."}, parts...)...)
}

// Shared returns a path among the public CRDs, which are kept beside the
// repository or at $CRDLOOM_SHARED. It skips the test where they are absent.
func Shared(tb testing.TB, parts ...string) string {
	tb.Helper()
	root := os.Getenv("CRDLOOM_SHARED")
	if root == "" {
		root = Repo("..", "shared")
	}
	path := filepath.Join(append([]string{root}, parts...)...)
	if _, err := os.Stat(path); err != nil {
		tb.Skipf("this test needs the public CRDs: %v", err)
	}
	return path
}

// FullCorpus reports whether tests should take all public CRDs, as under make
// corpus, instead of a fixed sample.
func FullCorpus() bool { return os.Getenv("CRDLOOM_CORPUS") != "" }

// Tool returns the path of a program that scripts/tools.sh installs, or that is
// on PATH. Without it the test skips, or fails in CI.
func Tool(tb testing.TB, name string) string {
	tb.Helper()
	for _, candidate := range []string{filepath.Join(toolsPrefix(), "bin", name), name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	if os.Getenv("CRDLOOM_REQUIRE_TOOLS") != "" {
		tb.Fatalf("%s is not installed", name)
	}
	tb.Skipf("this test needs %s; put it on PATH, or run scripts/tools.sh", name)
	return ""
}

func toolsPrefix() string {
	if prefix := os.Getenv("CRDLOOM_TOOLS"); prefix != "" {
		return prefix
	}
	cache := os.Getenv("XDG_CACHE_HOME")
	if cache == "" {
		cache = filepath.Join(os.Getenv("HOME"), ".cache")
	}
	return filepath.Join(cache, "crdloom-tools")
}
