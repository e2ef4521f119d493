package migrate_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

const vaultLibrary = `package lib

import (
	v1 "example.com/vault/api/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

func Get() *v1.Safe          { return nil }
func Object() runtime.Object { return &v1.Door{} }
func Name() string           { return "" }
`

var neighbourFiles = map[string]string{
	"both/both.go": `package both

import (
	"fmt"

	"example.com/user/lib"
	v1 "example.com/vault/api/v1" // warns: this file is in another module
)

func Use(own v1.Safe) {
	var _ *v1.Safe = lib.Get()  // left: this no longer compiles
	_ = lib.Object().(*v1.Door) // left: now has the generated kinds
	safe := lib.Get()           // left: now has the generated kinds
	safe.IsLocked()             // left: IsLocked
	fmt.Println(safe.Spec)      // left: Level.String
	fmt.Println(own.Spec, own.IsLocked(), lib.Name())
}
`,
	"alone/alone.go": "package alone\n\nimport v1 \"example.com/vault/api/v1\" // warns: this file is in another module\n\nvar _ v1.Safe\n",
}

// writeNeighbour returns the module's files by their paths from m.
func writeNeighbour(t *testing.T, m *testenv.Module, dir, goMod string) map[string]string {
	t.Helper()
	testenv.WriteTree(t, dir, neighbourFiles)
	testenv.WriteTree(t, dir, map[string]string{"go.mod": goMod, "go.sum": testenv.ReadFile(t, m.Path("go.sum"))})
	files := map[string]string{}
	for name, content := range neighbourFiles {
		shown, _ := filepath.Rel(m.Dir, filepath.Join(dir, name))
		files[shown] = content
	}
	return files
}

// joinWorkspace returns the folder of a go.work that uses m and some others.
func joinWorkspace(t *testing.T, m *testenv.Module, others ...string) string {
	t.Helper()
	dir := t.TempDir()
	m.Env = append(m.Env, "GOWORK="+filepath.Join(dir, "go.work"))
	m.Go(append([]string{"work", "init", m.Dir}, others...)...)
	return dir
}

func TestASiblingInAWorkspaceIsChecked(t *testing.T) {
	t.Parallel()
	m, _ := newVaultUser(t, map[string]string{"lib/lib.go": vaultLibrary})
	sibling := t.TempDir()
	files := writeNeighbour(t, m, sibling, "module example.com/sibling\n\ngo 1.24\n")
	joinWorkspace(t, m, sibling)
	// The go command refuses the flag in a workspace, and would ignore this folder.
	m.Env = append(m.Env, "GOFLAGS=-mod=mod")
	m.Write("vendor/modules.txt", "# example.com/stale v1.0.0\n## explicit\n")
	result := exits(t, m.TryGen(append(migrateVault, "--check")...), 1)
	listsMarked(t, result.Stdout, "left", files)
	listsMarked(t, result.Stderr, "warns", files)
	if strings.Contains(result.Stdout, "no longer needed") {
		t.Errorf("the sibling needs the authors' module:\n%s", result.Stdout)
	}

	m.Env = append(m.Env, "GOWORK=off")
	goMod := testenv.ReadFile(t, m.Path("go.mod"))
	contains(t, m.Gen(migrateVault...).Stdout, "1 module no longer needed", "go mod vendor")
	if testenv.ReadFile(t, m.Path("go.mod")) != goMod {
		t.Error("go.mod has changed")
	}
}

func TestANestedModuleIsCheckedIfItBuildsOnThisFolder(t *testing.T) {
	t.Parallel()
	m, _ := newVaultUser(t, map[string]string{"lib/lib.go": vaultLibrary})
	goMod := strings.Replace(testenv.ReadFile(t, m.Path("go.mod")), "module example.com/user", "module example.com/user/nested", 1)
	files := writeNeighbour(t, m, m.Path("nested"), goMod+"\nrequire example.com/user v0.0.0\n\nreplace example.com/user => ../\n")
	result := exits(t, m.TryGen(append(migrateVault, "--check")...), 1)
	listsMarked(t, result.Stdout, "left", files)
	listsMarked(t, result.Stderr, "warns", files)

	m.Write("nested/go.mod", goMod+"\nrequire example.com/user v1.0.0\n")
	listsMarked(t, m.Gen(migrateVault...).Stderr, "warns", files)
}

func TestAWorkspaceIsVendoredByItsOwnCommand(t *testing.T) {
	t.Parallel()
	m, _ := newVaultUser(t, map[string]string{"lib/lib.go": vaultLibrary})
	m.Go("mod", "tidy")
	workspace := joinWorkspace(t, m)
	testenv.MustRun(t, workspace, m.Env, "go", "work", "vendor")
	contains(t, m.Gen(migrateVault...).Stdout, "next: go mod tidy && go work vendor &&")
}
