package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/diag"
)

// serveModules makes a file:// proxy the only source of modules, which are keyed by PATH@VERSION.
func serveModules(t *testing.T, modules map[string]tree) {
	proxy := tree{}
	for name, files := range modules {
		path, version, _ := strings.Cut(name, "@")
		zipped := tree{name + "/go.mod": "module " + path + "\n"}
		for inside, content := range files {
			zipped[name+"/"+inside] = content
		}
		stem := path + "/@v/" + version
		proxy[stem+".zip"], proxy[stem+".mod"], proxy[stem+".info"] = zipped.zip(t), zipped[name+"/go.mod"], `{"Version": "`+version+`"}`
		proxy[path+"/@v/main.info"] = proxy[stem+".info"]
		proxy[path+"/@v/list"] += version + "\n"
	}
	t.Setenv("GOPROXY", "file://"+filepath.ToSlash(proxy.writeTo(t, t.TempDir())))
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOFLAGS", "-modcacherw -mod=vendor")
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOTOOLCHAIN", "local")
	t.Setenv("GONOPROXY", "none")
	t.Setenv("GOWORK", "")
}

func TestGoModules(t *testing.T) {
	serveModules(t, map[string]tree{
		"example.com/op@v1.0.0":   {"crds/a.yaml": crd("old"), "base/b.yaml": crd("b"), "over/kustomization.yaml": "resources: [../base/b.yaml]"},
		"example.com/op@v1.1.0":   {"crds/a.yaml": crd("new")},
		"example.com/fork@v0.1.0": {"crds/a.yaml": crd("fork")},
	})
	const requires = "module user\nrequire example.com/op v1.0.0\n"
	for _, test := range []struct{ input, goMod, objects, message string }{
		{"go:example.com/op@v1.1.0//crds", requires, "new", ""},
		{"go:example.com/op@latest", "", "new", ""},
		{"go:example.com/op//crds/a.yaml", requires, "old", ""},
		{"go:example.com/op//over", requires, "b", ""},
		{"go:example.com/op//crds", requires + "replace example.com/op => example.com/fork v0.1.0", "fork", ""},
		{"go:example.com/op//crds", requires + "replace example.com/op => ./copy", "local", ""},
		{"go:example.com/op//crd", requires, "", `did you mean "crds"?`},
		{"go:example.com/op/crds", requires, "", "write go:example.com/op//crds"},
		{"go:example.com/other", requires, "", "run `go get example.com/other`"},
		{"go:example.com/op@v1.9.0", "", "", "go mod download: example.com/op@v1.9.0"},
		{"go:-x@v1", "", "", "this does not name a Go module"},
	} {
		dir := tree{"go.mod": test.goMod, "copy/crds/a.yaml": crd("local"), "sub/x": ""}.writeTo(t, t.TempDir())
		load(t, Options{BaseDir: filepath.Join(dir, "sub")}, test.input).want(t, test.objects, test.message)
		if _, err := os.Stat(filepath.Join(dir, "go.sum")); err == nil {
			t.Errorf("%s wrote go.sum", test.input)
		}
	}
	wrongSum := tree{"go.mod": requires, "go.sum": "example.com/op v1.0.0 h1:" + strings.Repeat("A", 43) + "=\n"}
	load(t, Options{BaseDir: wrongSum.writeTo(t, t.TempDir())}, "go:example.com/op").want(t, "", "checksum mismatch")
}

func TestAModuleThatAsksForANewerGo(t *testing.T) {
	const requires = "module user\ngo 1.99\ntoolchain go1.99.1\nrequire example.com/late v1.0.0\n"
	plain, workspace := tree{"go.mod": requires}, tree{"go.mod": requires, "go.work": "go 1.99\nuse .\n"}
	for _, toolchain := range []string{"local", "auto"} {
		serveModules(t, map[string]tree{"example.com/late@v1.0.0": {"a.yaml": crd("late"), "go.mod": "module example.com/late\ngo 1.99\nfuture directive\n"}})
		// The proxy has no tool chain, so a switch would fail.
		t.Setenv("GOTOOLCHAIN", toolchain)
		for _, version := range []string{"@latest", "@main", "@v1.0.0", ""} {
			load(t, Options{BaseDir: plain.writeTo(t, t.TempDir())}, "go:example.com/late"+version).want(t, "late", "")
		}
		load(t, Options{BaseDir: workspace.writeTo(t, t.TempDir())}, "go:example.com/late").want(t, "late", "taking example.com/late@v1.0.0")
	}
}

func TestABumpInGoModMovesThePin(t *testing.T) {
	serveModules(t, map[string]tree{"example.com/op@v1.0.0": {"a.yaml": crd("old")}, "example.com/op@v1.1.0": {"a.yaml": crd("new")}})
	const input = "go:example.com/op"
	p := newProject(t)
	t.Chdir(tree{"go.mod": "module user\nrequire example.com/op v1.0.0\n"}.writeTo(t, t.TempDir()))
	p.run(false, input).want(t, "old", "")

	tree{"go.mod": "module user\nrequire example.com/op v1.1.0\n"}.writeTo(t, ".")
	p.emptyCache()
	older, newer := p.diff(input)
	older.want(t, "old", "")
	newer.want(t, "new", "")
	if p.run(false, input).want(t, "new", ""); !strings.Contains(p.lockText(), `revision: "v1.1.0"`) {
		t.Errorf("the lock is\n%s", p.lockText())
	}

	t.Setenv("PATH", "")
	p.run(false, input).want(t, "new", "")
	diags := new(diag.List)
	readFiles(Resolve(t.Context(), []string{input}, Options{}, diags), diags).want(t, "", "this input needs the go command")
}
