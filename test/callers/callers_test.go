// Package callers_test holds the lines that gen diff lists of a user's Go to what the compiler says.
package callers_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/crdloom/crdloom/test/testenv"
)

// crd has a version for each pair of a name and the properties of its spec. The first is stored.
func crd(versions ...string) string {
	var entries []string
	for pair := range slices.Chunk(versions, 2) {
		entries = append(entries, fmt.Sprintf(
			"{name: %s, served: true, storage: %t, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%s}}}}}}",
			pair[0], len(entries) == 0, pair[1]))
	}
	return "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},\n" +
		" spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [" + strings.Join(entries, ", ") + "]}}\n"
}

const (
	size  = "size: {type: integer}"
	color = "color: {type: string}"
)

// newModule has the output of old.yaml in api, and the files of an archive in testdata.
func newModule(t *testing.T, archive, older, newer string, flags ...string) *testenv.Module {
	m := testenv.NewModule(t)
	m.Write("old.yaml", older)
	m.Write("new.yaml", newer)
	files, err := txtar.ParseFile(filepath.Join("testdata", archive+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files.Files {
		m.Write(file.Name, string(file.Data))
	}
	m.Gen(append([]string{"types", "old.yaml", "-o", "api"}, flags...)...)
	return m
}

var place = regexp.MustCompile(`[\w./]+\.go:\d+`)

// linesIn returns each file:line that a text names, once.
func linesIn(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(place.FindAllString(text, -1))))
}

// markedLines returns the lines that end in "// breaks".
func markedLines(tree map[string]string) (lines []string) {
	for name, content := range tree {
		for i, line := range strings.Split(content, "\n") {
			if strings.HasSuffix(line, "// breaks") {
				lines = append(lines, fmt.Sprintf("%s:%d", name, i+1))
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func wantMarkedLines(t *testing.T, m *testenv.Module, args ...string) testenv.Result {
	t.Helper()
	tree := testenv.ReadTree(t, m.Dir)
	result := m.TryGen(append([]string{"diff", "old.yaml", "new.yaml"}, args...)...)
	if difference := cmp.Diff(markedLines(tree), linesIn(result.Stdout)); difference != "" || result.ExitCode != 1 || strings.Contains(result.Stderr, "warning") {
		t.Errorf("gen diff %v: exit %d, lines (-want +got):\n%s\n%s%s", args, result.ExitCode, difference, result.Stdout, result.Stderr)
	}
	if !maps.Equal(tree, testenv.ReadTree(t, m.Dir)) {
		t.Errorf("gen diff %v changed the module", args)
	}
	return result
}

func TestEveryWayToReachTheTypes(t *testing.T) {
	t.Parallel()
	m := newModule(t, "reach", crd("v1", size+", "+color, "v1alpha1", size), crd("v1", size+", label: {type: string}"), "--getters", "--validation")
	// The folder's files tell that it has getters.
	result := wantMarkedLines(t, m, "-o", "api")
	if want := "w.Spec.Color undefined"; !strings.Contains(result.Stdout, want) {
		t.Errorf("the report lacks %q:\n%s", want, result.Stdout)
	}
	if result := wantMarkedLines(t, m); !strings.Contains(result.Stderr, "taking api for the folder") {
		t.Errorf("with no -o, gen diff does not name the folder:\n%s", result.Stderr)
	}
	m.Gen("types", "old.yaml", "-o", "second")
	if result := m.TryGen("diff", "old.yaml", "new.yaml"); !strings.Contains(result.Stderr, "api and second; name one with -o") || linesIn(result.Stdout) != nil {
		t.Errorf("with two folders, gen diff says:\n%s%s", result.Stdout, result.Stderr)
	}
}

func TestBreaksThatRemoveNoName(t *testing.T) {
	t.Parallel()
	const backend, withList = "backend: {type: object, properties: {" + size + "}}", "backend: {type: object, properties: {" + size + ", tags: {type: array, items: {type: string}}}}"
	m := newModule(t, "additions", crd("v1", backend, "v1beta1", backend), crd("v1", withList, "v1beta1", backend), "--keep-unknown=false")
	result := wantMarkedLines(t, m, "-o", "api", "--keep-unknown=false")
	m.Go("build", "./use")
	m.Gen("types", "new.yaml", "-o", "api", "--keep-unknown=false")
	compiler := testenv.Run(t, m.Dir, m.Env, "go", "build", "./use")
	if difference := cmp.Diff(linesIn(compiler.Stderr), linesIn(result.Stdout)); difference != "" {
		t.Errorf("lines (-compiler +gen diff):\n%s\n%s", difference, compiler.Stderr)
	}
}

func TestClients(t *testing.T) {
	t.Parallel()
	m := newModule(t, "clients", crd("v1", size+", "+color), crd("v1", size), "--clients")
	wantMarkedLines(t, m, "-o", "api")
}

func TestAModuleThatCannotBeLoaded(t *testing.T) {
	t.Parallel()
	const warning = "warning: cannot tell in full which lines of your Go would stop compiling"
	m := newModule(t, "additions", crd("v1", size), crd("v1", size+", "+color))
	m.Write("reworded.yaml", crd("v1", "size: {type: integer, description: Other words.}"))
	env := m.Env
	for cause, broken := range map[string][]string{"go env": {"PATH=" + t.TempDir()}, "cannot find the package k8s.io/": {"GOMODCACHE=" + t.TempDir(), "GOPROXY=off", "GOTOOLCHAIN=local"}} {
		m.Env = slices.Concat(env, broken)
		if said := m.Gen("diff", "old.yaml", "new.yaml", "-o", "api").Stderr; strings.Count(said, warning) != 1 || !strings.Contains(said, cause) {
			t.Errorf("with %v, want one warning of %q, got:\n%s", broken, cause, said)
		}
		// Neither of these has anything to check, so neither needs the go command.
		for _, args := range [][]string{{"reworded.yaml", "-o", "api"}, {"new.yaml", "-o", "unused"}} {
			if said := m.Gen(append([]string{"diff", "old.yaml"}, args...)...).Stderr; strings.Contains(said, warning) {
				t.Errorf("with %v and %v:\n%s", broken, args, said)
			}
		}
	}
}
