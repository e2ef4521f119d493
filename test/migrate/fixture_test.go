package migrate_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/crdloom/crdloom/test/testenv"
)

const (
	from  = "example.com/bakery/apis/..."
	crd   = "bakery/config/crd/bases/cakes.yaml"
	names = "crdloom-names.yaml"
)

func filesOf(t *testing.T, archive string) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, file := range txtar.Parse([]byte(testenv.ReadFile(t, "testdata/"+archive))).Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

// newController returns a module that imports the authors', and the folder of their two modules.
func newController(t *testing.T) (m *testenv.Module, authors string) {
	t.Helper()
	m, authors = testenv.NewModule(t), t.TempDir()
	testenv.WriteTree(t, authors, filesOf(t, "authors.txtar"))
	testenv.WriteTree(t, m.Dir, filesOf(t, "controller.txtar"))
	for _, name := range []string{"bakery", "common"} {
		m.Go("mod", "edit", "-require=example.com/"+name+"@v0.0.0", "-replace=example.com/"+name+"="+authors+"/"+name)
	}
	return m, authors
}

func dropAuthors(m *testenv.Module) {
	for _, name := range []string{"bakery", "common"} {
		m.Go("mod", "edit", "-droprequire=example.com/"+name, "-dropreplace=example.com/"+name)
	}
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// writesNothing runs gen, and returns what it printed.
func writesNothing(t *testing.T, m *testenv.Module, exitCode int, args ...string) string {
	t.Helper()
	before := testenv.ReadTree(t, m.Dir)
	result := m.TryGen(args...)
	if result.ExitCode != exitCode {
		t.Errorf("gen %v exits %d, not %d:\n%s%s", args, result.ExitCode, exitCode, result.Stdout, result.Stderr)
	}
	if after := testenv.ReadTree(t, m.Dir); !maps.Equal(before, after) {
		t.Errorf("gen %v has changed the module, which now has %v:\n%s", args, slices.Sorted(maps.Keys(after)), cmp.Diff(before, after))
	}
	return result.Stdout + result.Stderr
}
