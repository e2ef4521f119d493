// Package testenv gives tests the real parts that users meet: the gen command,
// a Go module to generate into, other programs, and a Kubernetes API server.
package testenv

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

// Repo returns a path in the repository.
func Repo(parts ...string) string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(thisFile), "..", ".."}, parts...)...)
}

// Shared returns a path among the public CRDs, which are kept at $CRDLOOM_SHARED
// or else beside the repository. A missing path fails the test in the first
// case, and skips it in the second.
//
// The caller must be a benchmark, or have Shared or Corpus in its top-level
// name. That is how make test leaves it out.
func Shared(tb testing.TB, parts ...string) string {
	tb.Helper()
	if name, _, _ := strings.Cut(tb.Name(), "/"); !mayReadShared.MatchString(name) {
		tb.Fatalf("%s reads the public CRDs, so its name must contain Shared or Corpus", name)
	}
	given := os.Getenv("CRDLOOM_SHARED")
	path := filepath.Join(append([]string{cmp.Or(given, Repo("..", "shared"))}, parts...)...)
	if _, err := os.Stat(path); err != nil && given != "" {
		tb.Fatalf("this test needs the public CRDs: %v", err)
	} else if err != nil {
		tb.Skipf("this test needs the public CRDs: %v", err)
	}
	return path
}

var mayReadShared = regexp.MustCompile(`Shared|Corpus|^Benchmark`)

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

// Seed is what random tests start from. Change it to look for new faults: CRDLOOM_SEED=7 go test ./types.
func Seed() uint64 {
	chosen, _ := strconv.ParseUint(os.Getenv("CRDLOOM_SEED"), 10, 64)
	return chosen
}
