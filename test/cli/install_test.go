package cli

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/crdloom/crdloom/test/testenv"
)

// release is what these tests publish. They use the machine's module cache,
// since dependencies in any other would be compiled anew.
var release = module.Version{Path: "github.com/crdloom/crdloom", Version: "v0.0.1-install.test"}

const program = `package main

import (
	"fmt"

	widgets "example.com/user/api/example.com/v1"
)

func main() { fmt.Println(widgets.GroupVersion, *widgets.WidgetSpec{Size: new("large")}.Size) }
`

func TestInstallFromAModuleZip(t *testing.T) {
	proxy := t.TempDir()
	versions := filepath.Join(proxy, release.Path, "@v")
	check(t, os.MkdirAll(versions, 0o755))
	for name, content := range map[string]string{
		"list":                    release.Version + "\n",
		release.Version + ".info": `{"Version": "` + release.Version + `"}`,
		release.Version + ".mod":  testenv.ReadFile(t, testenv.Repo("go.mod")),
		release.Version + ".zip":  moduleZip(t),
	} {
		check(t, os.WriteFile(filepath.Join(versions, name), []byte(content), 0o644))
	}

	m := emptyModule(t, "go tool -modfile=tools/go.mod gen run", "file://"+proxy+",")
	m.Write("tools/go.mod", "module example.com/user/tools\n")
	m.Go("-C", "tools", "get", "-tool", release.Path+"/cmd/gen@"+release.Version)
	generateAndBuild(t, m)
}

func TestInstallFromGit(t *testing.T) {
	archive, repository, bin := filepath.Join(t.TempDir(), "module.zip"), t.TempDir(), t.TempDir()
	check(t, os.WriteFile(archive, []byte(moduleZip(t)), 0o644))
	check(t, zip.Unzip(repository, release, archive))
	for _, command := range []string{"init -q", "add .", "commit -qm release", "tag " + release.Version} {
		identity := []string{"-c", "user.name=test", "-c", "user.email=test@example.com"}
		testenv.MustRun(t, repository, []string{"GIT_CONFIG_GLOBAL=" + os.DevNull}, "git", append(identity, strings.Fields(command)...)...)
	}

	m := emptyModule(t, "gen run", "")
	m.Env = append(m.Env, "GOBIN="+bin, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	fromGit := append(slices.Clone(m.Env), "GOPRIVATE="+release.Path, "GOPROXY=file://"+downloads(t), "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+repository+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+release.Path)
	testenv.MustRun(t, m.Dir, fromGit, "go", "install", release.Path+"/cmd/gen@"+release.Version)
	if version := testenv.MustRun(t, m.Dir, nil, filepath.Join(bin, "gen"), "version").Stdout; !strings.Contains(version, release.Version) {
		t.Errorf("gen version says %s", version)
	}
	generateAndBuild(t, m)
}

// emptyModule has a CRD, a config and a go:generate line, and requires nothing.
func emptyModule(t *testing.T, generateLine, firstProxies string) *testenv.Module {
	forgetRelease(t)
	t.Cleanup(func() { forgetRelease(t) })
	m := testenv.NewModuleFrom(t, testenv.Repo("test"))
	// The go command's index assumes that a version's files never change, and these do.
	m.Env = append(m.Env, "GODEBUG=goindex=0", "GOSUMDB=off", "GOPROXY="+firstProxies+"file://"+downloads(t)+","+goEnv(t, "GOPROXY"))
	m.Write("go.mod", "module example.com/user\n\ngo 1.26\n")
	m.Write("go.sum", "")
	m.Write("crds/widget.yaml", crd("example.com", "Widget", "size"))
	m.Write("crdloom.yaml", "version: 1\ninputs: [crds]\ntargets: [{types: {output: api}}]\n")
	m.Write("generate.go", "package main\n\n//go:generate "+generateLine+"\n")
	return m
}

func generateAndBuild(t *testing.T, m *testenv.Module) {
	note := m.Go("generate", "./...").Stderr
	goGet := regexp.MustCompile(`(?m)^  go (get .*)$`).FindStringSubmatch(note)
	if goGet == nil {
		t.Fatalf("no go get line in %q", note)
	}
	m.Go(strings.Fields(goGet[1])...)
	m.Write("main.go", program)
	// This fails if that line left out any module or sum.
	m.Go("list", "-deps", "./...")
	goMod := testenv.ReadFile(t, m.Path("go.mod"))
	for _, ours := range []string{"crdloom", "jennifer", "cobra", "client-go", "containerregistry"} {
		if strings.Contains(goMod, ours) {
			t.Errorf("the user's go.mod has %s:\n%s", ours, goMod)
		}
	}
	useCompiledVersions(t, m)
	m.Go("build", "-o", "program", ".")
	m.Go("build", "./...")
	if got := testenv.MustRun(t, m.Dir, nil, m.Path("program")).Stdout; got != "example.com/v1 large\n" {
		t.Errorf("the program printed %q", got)
	}
}

// useCompiledVersions moves the indirect requirements to the versions that the build cache has.
func useCompiledVersions(t *testing.T, m *testenv.Module) {
	ours, err := modfile.Parse("go.mod", []byte(testenv.ReadFile(t, testenv.Repo("go.mod"))), nil)
	check(t, err)
	users, get := testenv.ReadFile(t, m.Path("go.mod")), []string{"get", "./..."}
	for _, require := range ours.Require {
		if strings.Contains(users, "\t"+require.Mod.Path+" ") {
			get = append(get, require.Mod.String())
		}
	}
	m.Go(get...)
}

// moduleZip packs the checkout as the go command would, without what was built in it.
func moduleZip(t *testing.T) string {
	checked, _ := zip.CheckDir(testenv.Repo())
	if len(checked.Invalid) > 0 {
		t.Fatal(checked.Invalid)
	}
	var files []zip.File
	for _, path := range checked.Valid {
		name, err := filepath.Rel(testenv.Repo(), path)
		check(t, err)
		if name = filepath.ToSlash(name); name != ".git" && !strings.HasPrefix(name, "bin/") {
			files = append(files, checkoutFile(name))
		}
	}
	var archive bytes.Buffer
	check(t, zip.Create(&archive, release, files))
	return archive.String()
}

type checkoutFile string

func (f checkoutFile) Path() string                 { return string(f) }
func (f checkoutFile) Lstat() (fs.FileInfo, error)  { return os.Lstat(testenv.Repo(string(f))) }
func (f checkoutFile) Open() (io.ReadCloser, error) { return os.Open(testenv.Repo(string(f))) }

// forgetRelease takes out of the module cache what these tests put there.
func forgetRelease(t *testing.T) {
	cache := goEnv(t, "GOMODCACHE")
	paths, _ := filepath.Glob(filepath.Join(downloads(t), release.Path, "@v", release.Version+".*"))
	paths = append(paths, filepath.Join(downloads(t), release.Path, "@v", "list"), filepath.Join(cache, release.String()))
	clones, _ := filepath.Glob(filepath.Join(cache, "cache", "vcs", "*.info"))
	for _, info := range clones {
		if strings.HasSuffix(testenv.ReadFile(t, info), "https://"+release.Path) {
			paths = append(paths, info, strings.TrimSuffix(info, ".info"))
		}
	}
	for _, path := range paths {
		// The go command makes a module's folders read-only.
		_ = filepath.WalkDir(path, func(name string, _ fs.DirEntry, _ error) error { return os.Chmod(name, 0o755) })
		check(t, os.RemoveAll(path))
	}
}

func downloads(t *testing.T) string {
	return filepath.Join(goEnv(t, "GOMODCACHE"), "cache", "download")
}

// goEnv does not use the test's context, which has ended by the time of a cleanup.
func goEnv(t *testing.T, name string) string {
	value, err := exec.Command("go", "env", name).Output()
	check(t, err)
	return strings.TrimSpace(string(value))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
