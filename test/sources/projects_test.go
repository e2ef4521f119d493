package sources

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

// folder maps paths to contents.
type folder map[string]string

func (f folder) with(more folder) folder {
	joined := maps.Clone(f)
	maps.Copy(joined, more)
	return joined
}

// named returns the widget's CRD under another kind.
func named(kind string) string {
	return strings.NewReplacer("widgets", strings.ToLower(kind)+"s", "Widget", kind).Replace(widget)
}

// withField returns a CRD with one more field.
func withField(crd, field string) string { return crd + "          " + field + "\n" }

// write replaces the folder "in" of a module.
func (f folder) write(t *testing.T, m *testenv.Module) {
	t.Helper()
	if err := os.RemoveAll(m.Path("in")); err != nil {
		t.Fatal(err)
	}
	for name, content := range f {
		m.Write(filepath.Join("in", name), content)
	}
}

func (f folder) tgz(t *testing.T) string {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	writer := tar.NewWriter(zipper)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if err := writer.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(f[name]))}); err != nil {
			t.Fatal(err)
		}
		if _, err := writer.Write([]byte(f[name])); err != nil {
			t.Fatal(err)
		}
	}
	if writer.Close() != nil || zipper.Close() != nil {
		t.Fatal("cannot finish the archive")
	}
	return packed.String()
}

// everywhere writes a folder to disk, to an archive and to git, and returns the three inputs for a path in it.
func (f folder) everywhere(t *testing.T, m *testenv.Module, path string) []string {
	f.write(t, m)
	m.Write("in.tgz", f.tgz(t))
	for _, args := range [][]string{{"init"}, {"add", "."}, {"commit", "--message=all"}} {
		testenv.MustRun(t, m.Path("in"), []string{"GIT_CONFIG_GLOBAL=" + os.DevNull}, "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	}
	return []string{"in/" + path, "in.tgz//" + path, "git::in//" + path}
}

// reading is a folder, and what gen types makes of it.
type reading struct {
	name  string
	files folder
	// args are "in" unless given.
	args string
	// want are the CRDs whose Go must come out. With none, the run must be refused.
	want []string
	// says is a part of the messages. Unless it has a warning, there must be none.
	says string
}

func checkReadings(t *testing.T, m *testenv.Module, readings []reading) {
	t.Helper()
	for _, r := range readings {
		r.files.write(t, m)
		if err := os.RemoveAll(m.Path("got")); err != nil {
			t.Fatal(err)
		}
		if r.args == "" {
			r.args = "in"
		}
		result := m.TryGen(append(append([]string{"types"}, strings.Fields(r.args)...), "-o", "got", "--module", testenv.ModulePath+"/api")...)
		if !strings.Contains(result.Stderr, r.says) || strings.Contains(result.Stderr, "warning") != strings.Contains(r.says, "warning") || (result.ExitCode == 0) != (r.want != nil) {
			t.Errorf("%s: exit %d:\n%swant %q", r.name, result.ExitCode, result.Stderr, r.says)
			continue
		}
		if r.want == nil {
			if _, err := os.Stat(m.Path("got")); err == nil || result.ExitCode != 2 {
				t.Errorf("%s: exit %d, and output: %v", r.name, result.ExitCode, err)
			}
			continue
		}
		m.Write("want.yaml", strings.Join(r.want, "---\n"))
		checkSame(t, r.name, filesBelow(t, m.Path("got")), generate(t, m, "want.yaml"))
	}
}

func TestARepositorysRoot(t *testing.T) {
	old := withField(widget, "gone: {type: string}")
	copies := folder{"config/w.yaml": widget, "releases/v1.yaml": old, "releases/v2.yaml": withField(old, "more: {type: string}") + "---\n" + named("Gear")}
	const pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n"
	managed := strings.NewReplacer("apiextensions.k8s.io/v1", "apiextensions.crossplane.io/v1alpha1", "CustomResource", "ManagedResource",
		"  scope:", "  state: Inactive\n  connectionDetails: [{name: url}]\n  scope:").Replace(named("Gear"))
	checkReadings(t, testenv.NewModule(t), []reading{
		{name: "unrelated files", files: folder{"w.yaml": widget, "a.yaml": "@a", "b.json": "{", "c.yaml": "kind: Pod\nname: {{ .Values.x }}: 1"},
			want: []string{widget}, says: "names no CRD: in/a.yaml and in/b.json"},
		{name: "a named file", files: folder{"w.yaml": widget, "a.yaml": "@a"}, args: "in in/a.yaml", says: "in/a.yaml:1: invalid YAML"},
		{name: "a broken CRD", files: folder{"w.yaml": widget, "g.yaml": named("Gear") + "@"}, says: "use --exclude-path"},
		{name: "a CRD cut short", files: folder{"w.yaml": widget, "g.yaml": named("Gear")[:95]}, says: "in/g.yaml:1:1: the CustomResourceDefinition has no spec"},
		{name: "copies", files: copies, says: "name one of the places that hold CRDs:\n     1 CRD  gen types in/config -o got --module example.com/user/api\n" +
			"    2 CRDs  gen types in/releases/v2.yaml -o got --module example.com/user/api\n     1 CRD  gen types in/releases/v1.yaml -o"},
		{name: "copies in an archive", files: folder{"a.tgz": copies.tgz(t)}, args: "in/a.tgz", says: "gen types in/a.tgz//config -o"},
		{name: "an excluded path", files: copies, args: "in --exclude-path releases", want: []string{widget}},
		{name: "copies that are not selected", files: copies, args: "in --include Gear", want: []string{named("Gear")}},
		{name: "a blank CRD", files: folder{"w.yaml": widget, "_.yaml": patchHead + `spec: {group: "", names: {kind: "", plural: ""}, versions: null}`}, want: []string{widget}, says: "in/_.yaml:1:1: note: passing over"},
		{name: "Git LFS", files: folder{"w.yaml": widget, "g.yaml": pointer}, says: "in/g.yaml:1: this is a Git LFS pointer"},
		{name: "a ManagedResourceDefinition", files: folder{"g.yaml": managed}, want: []string{named("Gear")}},
		{name: "a misspelled kind", files: folder{"w.yaml": widget, "g.yaml": strings.Replace(named("Gear"), "Definition", "Definitions", 1)},
			says: `in/g.yaml:2:7: the kind is "CustomResourceDefinitions"; it must be CustomResourceDefinition`},
		{name: "no kind", files: folder{"w.yaml": widget, "g.yaml": strings.Replace(named("Gear"), "kind: Custom", "Kind: Custom", 1)}, says: "in/g.yaml:1:1: the document has no kind"},
		{name: "a List without a kind", files: folder{"w.yaml": widget, "g.yaml": "items:\n- " + strings.ReplaceAll(named("Gear"), "\n", "\n  ")}, says: `add "kind: List"`},
		{name: "a comma in a description", files: folder{"w.yaml": withField(widget, "x: {type: string, description: Deep, from the rim}")},
			want: []string{withField(widget, "x: {type: string, description: Deep}")}, says: `warning: x: ignoring "from the rim", which is no keyword of a CRD's schema; if it is a part of the description`},
		{name: "two storage versions", files: folder{"a.yaml": widget, "b.yaml": strings.Replace(widget, "name: v1", "name: v2", 1)},
			want: []string{strings.Replace(widget, "storage: true", "storage: false", 1), strings.Replace(widget, "name: v1", "name: v2", 1)},
			says: "warning: the versions of widgets.example.com are merged into one CRD"},
	})
}

func TestTheCommandForAPlaceInGitWorks(t *testing.T) {
	m := testenv.NewModule(t)
	inputs := folder{"all/new/w.yaml": widget, "all/old/w.yaml": withField(widget, "gone: {type: string}")}.everywhere(t, m, "all?ref=HEAD")
	const place = "git::in//all/new?ref=HEAD"
	if result := m.TryGen("types", inputs[2], "-o", "api"); !strings.Contains(result.Stderr, "gen types '"+place+"' -o api") {
		t.Errorf("got %s", result.Stderr)
	}
	checkSame(t, place, generate(t, m, place), generate(t, m, "in/all/new"))
}
