package toolchain_test

import (
	"debug/buildinfo"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"

	"github.com/crdloom/crdloom/internal/memfile"
	"github.com/crdloom/crdloom/internal/toolchain"
	"github.com/crdloom/crdloom/templates"
)

func requirements(t *testing.T, goMod []byte) map[string]string {
	t.Helper()
	file, err := modfile.Parse("go.mod", goMod, nil)
	if err != nil {
		t.Fatal(err)
	}
	versions := map[string]string{}
	for _, require := range file.Require {
		versions[require.Mod.Path] = require.Mod.Version
	}
	return versions
}

func TestPinsAreThoseOfTheTestModule(t *testing.T) {
	goMod, err := os.ReadFile("../../test/go.mod")
	if err != nil {
		t.Fatal(err)
	}
	tested, pinned := requirements(t, goMod), requirements(t, templates.ToolchainGoMod)
	for module, version := range pinned {
		if want, found := tested[module]; found && version != want {
			t.Errorf("%s is pinned at %s and tested at %s; run templates/toolchain/pin.sh", module, version, want)
		}
	}
	for _, generator := range []string{"k8s.io/code-generator", "sigs.k8s.io/controller-tools"} {
		if pinned[generator] == "" || tested[generator] == "" {
			t.Errorf("%s is pinned at %q and tested at %q", generator, pinned[generator], tested[generator])
		}
	}
}

func newModule(t *testing.T, cacheDir string) *toolchain.Module {
	t.Helper()
	module, err := toolchain.New(cacheDir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := module.Close(); err != nil {
			t.Error(err)
		}
	})
	return module
}

func mainFile(source string) memfile.File {
	return memfile.File{Path: "main.go", Content: []byte("package main\n" + source)}
}

func TestDriverIgnoresTheUsersSettingsAndIsCached(t *testing.T) {
	t.Setenv("GOFLAGS", "-mod=vendor -modfile=other.mod")
	t.Setenv("GOWORK", filepath.Join(t.TempDir(), "go.work"))
	t.Setenv("GOOS", "plan9")
	cacheDir := t.TempDir()
	for run, word := range []string{"one", "one", "one", "two"} {
		if run == 2 {
			records, _ := filepath.Glob(filepath.Join(cacheDir, "*", "*"))
			if len(records) != 1 || os.Truncate(records[0], 1000) != nil {
				t.Fatalf("cannot damage the cache, which has %v", records)
			}
		}
		module := newModule(t, cacheDir)
		program, err := module.Driver(t.Context(), "say", mainFile(`import "os"; func main() { os.Stdout.WriteString("`+word+`") }`))
		if err != nil {
			t.Fatal(err)
		}
		if isCached := strings.Contains(filepath.Base(program), "cached"); isCached != (run == 1) {
			t.Errorf("run %d used %s", run, program)
		}
		if said, err := module.Run(t.Context(), nil, program); err != nil || string(said) != word {
			t.Errorf("run %d said %q, %v; want %q", run, said, err, word)
		}
	}
}

func TestDriverIsCompiledWithTheUsersCompilerFlags(t *testing.T) {
	t.Setenv("GOFLAGS", "-mod=vendor -gcflags=-N")
	program, err := newModule(t, "").Driver(t.Context(), "idle", mainFile(`func main() {}`))
	if err != nil {
		t.Fatal(err)
	}
	built, err := buildinfo.ReadFile(program)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Contains(built.Settings, debug.BuildSetting{Key: "-gcflags", Value: "-N"}) {
		t.Errorf("built with %v", built.Settings)
	}
}

func TestWithoutGo(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := toolchain.New(""); err == nil || !strings.Contains(err.Error(), "the go command is not on PATH") {
		t.Errorf("got %v", err)
	}
}

func TestOffline(t *testing.T) {
	t.Setenv("GOPROXY", "off")
	t.Setenv("GOMODCACHE", t.TempDir())
	_, err := newModule(t, "").Driver(t.Context(), "needy", mainFile(`import _ "k8s.io/gengo/v2"; func main() {}`))
	if err == nil || !strings.Contains(err.Error(), "check the network and GOPROXY") {
		t.Errorf("got %v", err)
	}
}
