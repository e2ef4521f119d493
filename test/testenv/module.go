package testenv

import (
	"bytes"
	"go/format"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
)

// ModulePath is the import path of every Module.
const ModulePath = "example.com/user"

// Module is a user's Go module in a temporary folder.
type Module struct {
	Dir string
	// Env is added to the environment of every program run in the module.
	Env []string
	tb  testing.TB
}

// NewModule returns an empty module with the requirements of the test module,
// whose packages it can import too. Sharing versions shares the build cache.
func NewModule(tb testing.TB) *Module {
	tb.Helper()
	m := NewModuleFrom(tb, Repo("test"))
	m.Go("mod", "edit",
		"-replace=github.com/crdloom/crdloom="+Repo(), "-replace=github.com/crdloom/crdloom/generated="+Repo("generated"),
		"-require=github.com/crdloom/crdloom/test@v0.0.0", "-replace=github.com/crdloom/crdloom/test="+Repo("test"))
	return m
}

// NewModuleFrom returns an empty module with the go.mod and go.sum of a folder.
func NewModuleFrom(tb testing.TB, dir string) *Module {
	tb.Helper()
	m := &Module{Dir: tb.TempDir(), tb: tb, Env: []string{"GOWORK=off", "CRDLOOM_CACHE=" + tb.TempDir()}}
	goMod := ReadFile(tb, filepath.Join(dir, "go.mod"))
	m.Write("go.mod", strings.Replace(goMod, "module "+modfile.ModulePath([]byte(goMod)), "module "+ModulePath, 1))
	m.Write("go.sum", ReadFile(tb, filepath.Join(dir, "go.sum")))
	return m
}

// ReadFile returns a file's content.
func ReadFile(tb testing.TB, path string) string {
	tb.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(content)
}

// Path returns a path in the module.
func (m *Module) Path(name string) string { return filepath.Join(m.Dir, name) }

// Write writes a file, and the folders above it.
func (m *Module) Write(name, content string) {
	m.tb.Helper()
	WriteTree(m.tb, m.Dir, map[string]string{name: content})
}

// Copy copies a folder, usually one under testdata, into the module.
func (m *Module) Copy(from, name string) {
	m.tb.Helper()
	if err := os.CopyFS(m.Path(name), os.DirFS(from)); err != nil {
		m.tb.Fatal(err)
	}
}

// Gen runs the gen command, which must succeed.
func (m *Module) Gen(args ...string) Result {
	m.tb.Helper()
	return MustRun(m.tb, m.Dir, m.Env, Gen(m.tb), args...)
}

// TryGen runs the gen command.
func (m *Module) TryGen(args ...string) Result {
	m.tb.Helper()
	return Run(m.tb, m.Dir, m.Env, Gen(m.tb), args...)
}

// Go runs the go command, which must succeed.
func (m *Module) Go(args ...string) Result {
	m.tb.Helper()
	return MustRun(m.tb, m.Dir, m.Env, "go", args...)
}

// CheckFormat fails for each Go file below a folder that gofmt would change.
func (m *Module) CheckFormat(name string) {
	m.tb.Helper()
	checked := 0
	err := filepath.WalkDir(m.Path(name), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		checked++
		source := []byte(ReadFile(m.tb, path))
		if formatted, err := format.Source(source); err != nil || !bytes.Equal(formatted, source) {
			m.tb.Errorf("%s is not gofmt-clean (syntax error: %v)", path, err)
		}
		return nil
	})
	if err != nil || checked == 0 {
		m.tb.Fatalf("checked the format of %d files in %s: %v", checked, name, err)
	}
}
