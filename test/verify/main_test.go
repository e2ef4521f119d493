// Package verify tests markers and gen verify against the real controller-tools.
package verify

import (
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

// cacheDir lets all tests share one build of the controller-tools driver.
var cacheDir string

func TestMain(m *testing.M) {
	var err error
	if cacheDir, err = os.MkdirTemp("", "verify-cache-"); err != nil {
		log.Fatal(err)
	}
	m.Run()
	if err := os.RemoveAll(cacheDir); err != nil {
		log.Print(err)
	}
}

func gen(tb testing.TB, args ...string) testenv.Result {
	tb.Helper()
	return testenv.Run(tb, ".", []string{"CRDLOOM_CACHE=" + cacheDir}, testenv.Gen(tb), args...)
}

func expect(tb testing.TB, result testenv.Result, exitCode int, lines ...string) {
	tb.Helper()
	output := result.Stdout + result.Stderr
	if result.ExitCode != exitCode {
		tb.Errorf("exit %d, want %d:\n%s", result.ExitCode, exitCode, output)
	}
	for _, line := range lines {
		if !strings.Contains(output, line) {
			tb.Errorf("the output lacks %q:\n%s", line, output)
		}
	}
}

// folder is the output of gen types, outside any Go module.
type folder struct {
	dir string
	// args are those that made it.
	args []string
}

func generate(t *testing.T, args ...string) folder {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "api")
	args = append(args, "-o", dir, "--module", "example.com/shop/api/v1")
	expect(t, gen(t, append([]string{"types"}, args...)...), 0)
	return folder{dir, args}
}

func (f folder) verify(t *testing.T, more ...string) testenv.Result {
	t.Helper()
	return gen(t, slices.Concat([]string{"verify"}, f.args, more)...)
}

// edit replaces the first occurrence of some text in a file.
func (f folder) edit(t *testing.T, name, old, replacement string) {
	t.Helper()
	content := testenv.ReadFile(t, filepath.Join(f.dir, name))
	if !strings.Contains(content, old) {
		t.Fatalf("%s has no %q", name, old)
	}
	testenv.WriteTree(t, f.dir, map[string]string{name: strings.Replace(content, old, replacement, 1)})
}
