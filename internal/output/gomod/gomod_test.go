package gomod

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/view/skew"
)

func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestImportPathComesFromTheNearestGoMod(t *testing.T) {
	top := folderWith(t, map[string]string{"go.mod": "module example.com/a // mine\r\nfuture x\r\n", "inner/go.mod": `module "example.com/b/v2"`, "bad/go.mod": "go 1.24"})
	for dir, want := range map[string]string{".": "example.com/a", "not/yet/": "example.com/a/not/yet", "inner/api": "example.com/b/v2/api"} {
		if m, err := Enclosing(filepath.Join(top, dir)); err != nil || m.ImportPath != want {
			t.Errorf("%s: got %+v, %v; want %s", dir, m, err, want)
		}
	}
	if _, err := Enclosing(filepath.Join(top, "bad")); err == nil || !strings.HasSuffix(err.Error(), "go.mod has no module line") {
		t.Errorf("got %v", err)
	}
}

func TestPackageNameIsThatOfTheUsersOwnFiles(t *testing.T) {
	others := map[string]string{
		"a.go": printer.Header + "\npackage generated", "b_test.go": "package mine_test", "_c.go": "package hidden",
		"d.go": "//go:build ignore\n\npackage main", "e.go": "//go:build tools\n\npackage tools",
	}
	for own, want := range map[string]string{"": "", "// Package mine is mine.\npackage mine": "mine", "//go:build generate\n\npackage apis": "apis"} {
		others["z.go"] = own
		if got := PackageName(folderWith(t, others)); got != want {
			t.Errorf("beside %q: got %q, want %q", own, got, want)
		}
	}
}

func TestGoGet(t *testing.T) {
	const meta, extensions = "k8s.io/apimachinery/pkg/apis/meta/v1", "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	for _, c := range []struct {
		name, requires, imports, want string
		release                       skew.Release
	}{
		{name: "an empty module", imports: meta + " fmt example.com/u/api/v1", want: "k8s.io/apimachinery@v0.37.2"},
		{name: "nothing lacks", requires: "k8s.io/apimachinery v0.35.1", imports: meta},
		{name: "replaced modules", requires: "k8s.io/apimachinery v0.0.0", imports: meta},
		{name: "the user's release", requires: "k8s.io/apimachinery v0.35.1", imports: meta + " " + extensions, want: "k8s.io/apiextensions-apiserver@v0.35.1"},
		{
			name: "too old a release", requires: "k8s.io/apimachinery v0.31.0\nk8s.io/client-go v0.31.0\nsigs.k8s.io/controller-runtime v0.19.0", imports: meta,
			want: "k8s.io/apimachinery@v0.37.2 k8s.io/client-go@v0.37.2 sigs.k8s.io/controller-runtime@v0.25.2",
		},
		{
			name: "controller-runtime follows the release", requires: "k8s.io/apimachinery v0.35.1\nk8s.io/api v0.35.1\nk8s.io/client-go v0.35.1",
			imports: "sigs.k8s.io/controller-runtime/pkg/conversion", want: "k8s.io/apiextensions-apiserver@v0.35.1 sigs.k8s.io/controller-runtime@v0.23.1",
		},
		{
			name: "clients need their own release", requires: "k8s.io/apimachinery v0.35.1\nk8s.io/client-go v0.35.1", imports: meta + " k8s.io/client-go/gentype",
			want: "k8s.io/apimachinery@v0.37.2 k8s.io/client-go@v0.37.2",
		},
		{name: "an older release that the output is for", release: 30, requires: "k8s.io/apimachinery v0.30.1", imports: meta},
		{name: "a release that was asked for", release: 31, imports: meta + " " + extensions, want: "k8s.io/apiextensions-apiserver@v0.31 k8s.io/apimachinery@v0.31"},
		{
			name: "the least release of clients", release: 32, imports: meta + " k8s.io/client-go/gentype",
			requires: "k8s.io/apimachinery v0.30.1\nk8s.io/client-go v0.30.1\nsigs.k8s.io/controller-runtime v0.18.4",
			want:     "k8s.io/apimachinery@v0.32 k8s.io/client-go@v0.32 sigs.k8s.io/controller-runtime@v0.19.0",
		},
		{name: "an override's package", imports: "example.org/money", want: " "},
	} {
		t.Run(c.name, func(t *testing.T) {
			m, err := parse("go.mod", []byte("module example.com/u\nrequire (\n"+c.requires+"\n)\n"), "api")
			if err != nil {
				t.Fatal(err)
			}
			source := printer.Header + "\n// Package v1 has a \"quoted.io/word\".\npackage v1\n\nimport (\n"
			for importPath := range strings.FieldsSeq(c.imports) {
				source += "\tname \"" + importPath + "\"\n\n"
			}
			imports := ImportsOf([]emit.File{{Path: "a.go", Content: []byte(source + ")\n\nconst (\n\tA = \"no.import/here\"\n)\n")}})
			want := ""
			if c.want != "" {
				want = strings.Join(strings.Fields("go get "+c.want+" example.com/u/api/..."), " ")
			}
			if got := m.Advise(Target{ImportPath: m.ImportPath, Imports: imports, Release: c.release}).Command; got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		})
	}
}

func TestKubernetes(t *testing.T) {
	for text, want := range map[string]skew.Release{
		"":                                    0,
		"require k8s.io/apimachinery v0.30.3": 30,
		"require k8s.io/client-go v0.33.0-beta.0":                                                                 33,
		"require k8s.io/apimachinery v0.31.1-0.20240911204932-1b0a1b2c3d4e // indirect":                           31,
		"require k8s.io/client-go v12.0.0+incompatible":                                                           0,
		"require sigs.k8s.io/controller-runtime v0.20.4":                                                          32,
		"require k8s.io/apimachinery v0.0.0\nreplace k8s.io/apimachinery => k8s.io/apimachinery v0.30.2":          30,
		"require k8s.io/apimachinery v0.35.0\nreplace k8s.io/apimachinery => k8s.io/apimachinery v0.32.2":         32,
		"require k8s.io/apimachinery v0.35.0\nreplace k8s.io/apimachinery v0.29.0 => k8s.io/apimachinery v0.32.2": 35,
		"require k8s.io/apimachinery v0.0.0\nreplace k8s.io/apimachinery => ./staging":                            0,
	} {
		if m, err := parse("go.mod", []byte("module example.com/u\n"+text+"\n"), ""); err != nil || m.Kubernetes() != want {
			t.Errorf("%s: got %v, %v; want %v", text, m.Kubernetes(), err, want)
		}
	}
}
