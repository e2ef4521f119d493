package source

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/diag"
)

func TestPathsAndGlobs(t *testing.T) {
	dir := tree{
		"crds/a.yaml": crd("a"), "crds/deep/er/b.YML": crd("b"), "crds/c.json": `{"kind": "K", "metadata": {"name": "c"}}`,
		"crds/README.md": "a: b: c", "crds/.git/x.yaml": crd("hidden"), "crds/._a.yaml": "\x00", "crds/d.txt": crd("d"),
		"crds/again.yaml": "-> a.yaml", "crds/loop": "-> ..//crds", "crds/out": "-> ../other", "other/e.yaml": crd("e"),
		"link": "-> crds", ".hidden/f.yaml": crd("f"), "odd[1]/g.yaml": crd("g"), "broken/h.yaml": "-> gone.yaml",
	}.writeTo(t, filepath.Join(t.TempDir(), "base[*]"))
	for inputs, want := range map[string]outcome{
		"crds":                            {"a b c e", ""},
		"link crds/ ./crds/a.yaml":        {"a b c e", ""},
		"crds/*":                          {"a b c e", ""},
		"crds/**":                         {"a b c e", ""},
		"crds/**/*.[yY]*":                 {"a b", ""},
		"**/a.yaml crds/*.txt":            {"a d", ""},
		"crds/d.txt .hidden odd[1]":       {"d f g", ""},
		filepath.Join(dir, "other"):       {"e", ""},
		"other/../{crds,other}/[ae].yaml": {"a e", ""},
		"l*/deep/*/b.YML":                 {"b", ""},
		"crds/*.nothing":                  {"", "crds/*.nothing: the pattern matches no"},
		"crds/[":                          {"", "crds/[: syntax error in pattern"},
		"crds/a.yml":                      {"", `crds/a.yml: no such file or directory; did you mean "a.yaml"?`},
		"broken":                          {"", "h.yaml: the link cannot be followed"},
		"registry.example.com/org/p:v1":   {"", "put oci:// before it"},
		"ftp://user:pass@127.0.0.1/crds":  {"", "ftp://127.0.0.1/crds: inputs cannot start with ftp://"},
		"-":                               {"", "there is no standard input"},
	} {
		load(t, Options{BaseDir: dir}, strings.Fields(inputs)...).want(t, want.objects, want.messages)
	}
	load(t, Options{Stdin: strings.NewReader(crd("a"))}, "-", "-").want(t, "a", "")
}

func chart(t *testing.T) tree {
	return tree{
		"app/Chart.yaml": "name: app", "app/values.yaml": "on: 1", "app/crds/a.yaml": crd("a"), "app/crds/more": "-> ../../.shared",
		".shared/b.yaml": crd("b"), "app/templates/plain.yaml": crd("c"), "app/templates/_helpers.tpl": "{{ define }}",
		"app/templates/rbac/role.yaml": "{{- if .Values.rbac }}\nkind: Role\n{{- end }}", "__MACOSX/app/._a.yaml": "\x00",
		"app/charts/db-1.0.tgz": tree{"db/Chart.yaml": "name: db", "db/crds/d.yaml": crd("d"), "db/templates/x.yaml": "{{ x }}: {"}.tgz(t),
	}
}

func TestAChartIsTheSameInEveryWrapping(t *testing.T) {
	files := chart(t)
	options := Options{BaseDir: tree{"c.tgz": files.tgz(t), "c.tar": files.tar(t), "c.ZIP": files.zip(t), "nameless": files.tgz(t)}.writeTo(t, t.TempDir())}
	files.writeTo(t, filepath.Join(options.BaseDir, "folder"))
	load(t, options, "folder/app").want(t, "a c d", "app/crds/more: the link leads out of the git repository, or out of the input if there is none")
	load(t, options, "folder").want(t, "a b c d", "")
	must(t, os.Mkdir(filepath.Join(options.BaseDir, "folder", ".git"), 0o755))
	for _, input := range []string{"folder", "folder/app", "c.tgz", "c.tar", "c.ZIP", "nameless"} {
		load(t, options, input).want(t, "a b c d", "")
	}
	loadBytes(t, files.zip(t)).want(t, "a b c d", "")
	load(t, options, "c.tgz//app/crds/", "c.tgz//app/crds/a.yaml").want(t, "a b", "")
	load(t, options, "c.ZIP//app/charts/db-1.0.tgz").want(t, "d", "")
	load(t, options, "c.tgz//app/crd").want(t, "", `at the path "app/crd"; did you mean "app/crds"?`)
	loadBytes(t, gzipped(t, crd("a"))).want(t, "a", "")
	loadBytes(t, tree{`crds\a.yaml`: crd("a"), `.git\b.yaml`: crd("b")}.zip(t)).want(t, "a", "")
}

func TestEntriesCannotReachTheDisk(t *testing.T) {
	dir := tree{"outside.yaml": crd("outside")}.writeTo(t, t.TempDir())
	files := tree{"../../up.yaml": crd("a"), "/root.yaml": crd("b"), "l1.yaml": "-> ../outside.yaml", "l2.yaml": "-> " + filepath.Join(dir, "outside.yaml"), "l3": "-> l4", "l4": "-> l3"}
	base := tree{"a.tgz": files.tgz(t), "a.zip": files.zip(t)}.writeTo(t, filepath.Join(dir, "in"))
	for _, input := range []string{"a.tgz", "a.zip"} {
		load(t, Options{BaseDir: base}, input).want(t, "a b", "l1.yaml: warning: passing over a link to ../outside.yaml, which is not in the input")
	}
	if left, err := filepath.Glob(filepath.Join(dir, "..", "*.yaml")); err != nil || len(left) > 0 {
		t.Errorf("unpacked %v, %v", left, err)
	}
}

func TestDamagedArchives(t *testing.T) {
	files := tree{"a.yaml": crd("a")}
	packed := files.tgz(t)
	for _, content := range []string{
		packed[:len(packed)/2], packed[:len(packed)-8] + "\x00\x00\x00\x00\x00\x00\x00\x00", files.tar(t)[:530],
		files.zip(t)[:100], strings.Replace(files.zip(t), "name: a", "name: b", 1),
	} {
		loadBytes(t, content).want(t, "", "the archive is damaged or incomplete")
	}
}

type endless struct{}

func (endless) Read(buffer []byte) (int, error) { return len(buffer), nil }

func TestSizeLimits(t *testing.T) {
	const expands, tooLarge = "the archive expands past the limit, which is 64 MiB for its size", "larger than the limit of 400 MiB"
	var declared bytes.Buffer
	must(t, tar.NewWriter(&declared).WriteHeader(&tar.Header{Name: "a.bin", Size: 8 << 30}))
	loadBytes(t, gzipped(t, declared.String())).want(t, "", expands)

	// gzip members may be joined, which makes a bomb cheap to build.
	megabyte := gzipped(t, strings.Repeat(" ", 1<<20))
	loadBytes(t, strings.Repeat(megabyte, 100)).want(t, "", expands)
	loadBytes(t, tree{"a.yaml": crd("a")}.tgz(t)+strings.Repeat(megabyte, 100)).want(t, "", expands)

	declared.Reset()
	writer := zip.NewWriter(&declared)
	for _, name := range []string{"a.yaml", "b.yaml"} {
		_, err := writer.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: 40 << 20})
		must(t, err)
	}
	must(t, writer.Close())
	loadBytes(t, declared.String()).want(t, "", expands)

	empty := tree{"a.bin": ""}.tar(t)[:tarBlockSize]
	loadBytes(t, strings.Repeat(empty, maxArchiveEntries+1)).want(t, "", "more than the limit of 200000 entries")

	nested := tree{"crds/a.yaml": crd("a")}.tgz(t)
	for range maxArchiveNesting {
		nested = tree{"Chart.yaml": "", "charts/c.tgz": nested}.tgz(t)
	}
	loadBytes(t, nested).want(t, "", "archives nest deeper than the limit of 4")

	load(t, Options{Stdin: endless{}}, "-").want(t, "", tooLarge)
	sparse := filepath.Join(tree{"a.yaml": ""}.writeTo(t, t.TempDir()), "a.yaml")
	must(t, os.Truncate(sparse, maxFileSize+1))
	load(t, Options{}, sparse).want(t, "", tooLarge)
}

func TestATarThatIsCutBetweenEntries(t *testing.T) {
	whole := tree{"a.yaml": crd("a"), "b.yaml": crd("b")}.tar(t)
	for _, end := range []int{2 * tarBlockSize, 2*tarBlockSize - 100, 4 * tarBlockSize} {
		loadBytes(t, whole[:end]).want(t, "", "the archive is damaged or incomplete")
		loadBytes(t, gzipped(t, whole[:end])).want(t, "", "the archive is damaged or incomplete")
	}
}

func TestExcludedPaths(t *testing.T) {
	files := tree{"test/crds/a.yaml": crd("a"), "test/crds/old/b.yaml": crd("b"), "test/deep/old/c.json": crd("c"), "test/deep/d.yaml": crd("d")}
	dir := files.writeTo(t, t.TempDir())
	tree{"a.tgz": files.tgz(t), "broken/gone.yaml": "-> nowhere", "broken/e.yaml": crd("e")}.writeTo(t, dir)
	for _, test := range []struct{ input, pattern, objects, message string }{
		{"test", "old", "a d", ""},
		{"test", "deep/old/", "a b d", ""},
		{"test", "./test/crds", "c d", ""},
		{"test", "*.json", "a b d", ""},
		{"test/**/*.yaml", "old", "a d", ""},
		{"a.tgz", "old", "a d", ""},
		{"a.tgz//test/deep", "d.yaml", "c", ""},
		{"broken", "gone.yaml", "e", ""},
		{"test/crds", "odl", "a b", `warning: the excluded path "odl" matches no file`},
		{"test/crds", "[", "a b", "is not a valid glob"},
	} {
		load(t, Options{BaseDir: dir, ExcludePaths: []string{test.pattern}}, test.input).want(t, test.objects, test.message)
	}
}

func TestAKustomizationIsBuiltOnceAndWithoutOtherPrograms(t *testing.T) {
	t.Setenv("PATH", "")
	options := Options{CacheDir: t.TempDir(), BaseDir: tree{
		"a.yaml":             crd("a"),
		"kustomization.yaml": "resources: [a.yaml]\npatches: [{target: {name: a}, patch: '- {op: replace, path: /metadata/name, value: b}'}]",
	}.writeTo(t, t.TempDir())}
	load(t, options, ".").want(t, "b", "")

	// No process can start once the context is cancelled.
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	diags := new(diag.List)
	readFiles(Resolve(cancelled, []string{"."}, options, diags), diags).want(t, "b", "")

	options.PlainObjects = true
	load(t, options, ".").want(t, "a", "")
}

func TestAKustomizationTakesFilesThatWereJoinedWithCat(t *testing.T) {
	dir := tree{
		"all.yaml":           "\ufeff" + crd("a") + "\ufeff---\n" + crd("b"),
		"kustomization.yaml": "resources: [all.yaml]\npatches: [{target: {name: b}, patch: '- {op: replace, path: /metadata/name, value: c}'}]",
	}.writeTo(t, t.TempDir())
	load(t, Options{BaseDir: dir}, ".").want(t, "a c", "")
}

func TestHelmignore(t *testing.T) {
	for rules, want := range map[string]string{
		"# a.yaml\n\n": "a b c", "a.yaml": "b", "/a.yaml": "a b c", "crds/a.yaml\r\n": "b c", "old/": "a", "a.yaml/": "a b c", "crds/*/b.*": "a c", "!*.yaml": "",
	} {
		files := tree{"Chart.yaml": "name: op", ".helmignore": rules, "crds/a.yaml": crd("a"), "crds/old/b.yaml": crd("b"), "crds/old/a.yaml": crd("c")}
		if got := loadBytes(t, files.tgz(t)); got.objects != want || strings.Contains(got.messages, ".helmignore leaves out") != (want != "a b c") {
			t.Errorf("%q: got %+v, want %s", rules, got, want)
		}
	}
}

func TestOnlyTheFolderCRDsOfAChartIsReadWhereHelmCannotBeBuilt(t *testing.T) {
	t.Setenv("PATH", "")
	options := Options{BaseDir: chart(t).writeTo(t, t.TempDir()), CacheDir: t.TempDir()}
	if got := load(t, options, ".").messages; !strings.Contains(got, "app: the helm engine is built on first need, and that failed: the go command is not on PATH") {
		t.Errorf("got %s", got)
	}
	load(t, options, "app/crds").want(t, "a b", "")
}
