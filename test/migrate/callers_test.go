package migrate_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

var migrateVault = []string{"migrate", "--from", "example.com/vault/api/...", "-o", "api"}

// newVaultUser returns a module that has some files, and the folder of the modules in vault.txtar.
func newVaultUser(t *testing.T, files map[string]string) (m *testenv.Module, authors string) {
	t.Helper()
	m, authors = testenv.NewModule(t), t.TempDir()
	testenv.WriteTree(t, authors, filesOf(t, "vault.txtar"))
	testenv.WriteTree(t, m.Dir, files)
	for _, name := range []string{"vault", "guard"} {
		m.Go("mod", "edit", "-require=example.com/"+name+"@v0.0.0", "-replace=example.com/"+name+"="+filepath.Join(authors, name))
	}
	return m, authors
}

// listsMarked checks that output speaks of the lines that have a mark, in the words that follow it, and of no other line.
func listsMarked(t *testing.T, output, mark string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		for i, line := range strings.Split(content, "\n") {
			place := regexp.MustCompile(fmt.Sprintf(`(?m)^%s:%d:.*`, regexp.QuoteMeta(filepath.FromSlash(name)), i+1))
			got := strings.Join(place.FindAllString(output, -1), "\n")
			_, wanted, isMarked := strings.Cut(line, " "+mark+": ")
			wanted, _, _ = strings.Cut(wanted, " // ")
			for want := range strings.SplitSeq(wanted, " | ") {
				if !strings.Contains(got, want) || !isMarked && got != "" {
					t.Errorf("%s:%d: got %q, want %q", name, i+1, got, want)
				}
			}
		}
	}
}

func exits(t *testing.T, result testenv.Result, code int) testenv.Result {
	t.Helper()
	if result.ExitCode != code {
		t.Fatalf("exit %d, not %d:\n%s%s", result.ExitCode, code, result.Stdout, result.Stderr)
	}
	return result
}

func TestLinesThatChangeInSilenceAreListed(t *testing.T) {
	t.Parallel()
	files := filesOf(t, "callers.txtar")
	m, _ := newVaultUser(t, files)
	result := exits(t, m.TryGen(migrateVault...), 1)
	listsMarked(t, result.Stdout, "left", files)
	listsMarked(t, result.Stderr, "warns", files)
	if strings.Contains(result.Stdout, "secret") {
		t.Errorf("no method masks a value:\n%s", result.Stdout)
	}
	const moved = "example.com/user/api/vault/v1"
	contains(t, testenv.ReadFile(t, m.Path("directives/directives.go")), "-imports=v1="+moved+" -source", "generate "+moved+".Safe\n", "conversion-gen="+moved+"\n")

	// A repeated run cannot see the methods that the user's structs had from the types that they embed.
	delete(files, "asserts/asserts.go")
	again := exits(t, m.TryGen(migrateVault...), 1)
	listsMarked(t, again.Stdout, "left", files)
	contains(t, again.Stdout, "the type Safe no longer matches", "the type Size no longer matches")
	listsMarked(t, again.Stderr, "warns", files)
}

func TestAMaskIsLeftUntilItIsWritten(t *testing.T) {
	t.Parallel()
	m, authors := newVaultUser(t, map[string]string{"use.go": "package use\n\nimport v1 \"example.com/vault/api/v1\"\n\nvar Safe v1.Safe\n"})
	const types = "vault/api/v1/types.go"
	const masks = `package v1

func (c Code) String() string     { return string(c[:1]) }
func (l *Login) MarshalLog() any  { return l.User }
func (hint) String() string       { return "" }
`
	testenv.WriteTree(t, authors, map[string]string{
		types: strings.Replace(testenv.ReadFile(t, filepath.Join(authors, types)), "type SafeSpec struct {",
			"type SafeSpec struct {\nCodes []Code `json:\"codes\"`\nLogin *Login `json:\"login\"`\nHint hint `json:\"hint\"`\nRef Ref `json:\"ref\"`", 1),
		"vault/api/v1/masks.go": masks,
		"vault/api/v1/more.go": `package v1

type (
	Code   string
	hint   string
	Unused string
	Login  struct{ User, Password string }
	Ref    struct{ Kind, Name, Key string }
)

func (Unused) String() string { return "***" }
func (r Ref) String() string  { return r.Kind + "/" + r.Name }
`,
	})
	contains(t, exits(t, m.TryGen(migrateVault...), 1).Stdout, "3 uses left", "masks.go:3:15: Code.String may keep a secret", "masks.go:4:17: Login.MarshalLog", "masks.go:5:13: hint.String")
	m.Write("api/vault/v1/masks.go", strings.ReplaceAll(masks, "hint", "Hint"))
	writesNothing(t, m, 0, migrateVault...)
}

func TestEveryFormOfImportMoves(t *testing.T) {
	t.Parallel()
	files := filesOf(t, "imports.txtar")
	files["crlf.go"], files["bom.go"] = strings.ReplaceAll(files["crlf.go"], "\n", "\r\n"), "\uFEFF"+files["bom.go"]
	m, _ := newVaultUser(t, files)
	before := m.Go("run", "-ldflags=-w", ".").Stdout
	contains(t, m.Gen(migrateVault...).Stdout, "1 module no longer needed")
	if after := m.Go("run", "-ldflags=-w", ".").Stdout; after != before {
		t.Errorf("the program printed:\n%s\nand now prints:\n%s", before, after)
	}
	migrated := testenv.ReadTree(t, m.Dir)
	contains(t, migrated["crlf.go"], "\t\"example.com/user/api/vault/v1\"\r\n\t\"example.com/user/words\"\r\n")
	moved := strings.NewReplacer("vault/api/v1", "user/api/vault/v1", "GroupVersion", "GroupVersionName")
	for _, name := range []string{"bom.go", "native/cgo.go", "native/name_linux.go", "native/name_windows.go"} {
		if migrated[name] != moved.Replace(files[name]) {
			t.Errorf("%s is now:\n%s", name, migrated[name])
		}
	}
}

func TestAnOutputThatAFileMayNotImportIsListed(t *testing.T) {
	t.Parallel()
	const source = "package use\n\nimport v1 \"example.com/vault/api/v1\"%s\n\nvar Safe v1.Safe\n"
	files := map[string]string{"use.go": fmt.Sprintf(source, " // left: only packages below example.com/user/pkg"), "pkg/use.go": fmt.Sprintf(source, "")}
	m, _ := newVaultUser(t, files)
	listsMarked(t, exits(t, m.TryGen("migrate", "--from", "example.com/vault/api/...", "-o", "pkg/internal/api"), 1).Stdout, "left", files)
}
