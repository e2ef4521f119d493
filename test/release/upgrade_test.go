package release

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

const releasedCommit = "cde3b09d3ad504a529499db21a57c0b3bde77dbb"

// releasedGen builds the released commit, once for each checkout.
func releasedGen(t *testing.T) string {
	gen := testenv.Repo("bin", "gen-"+releasedCommit[:7])
	if _, err := os.Stat(gen); err == nil {
		return gen
	}
	git, source := testenv.Tool(t, "git"), t.TempDir()
	archive := filepath.Join(source, "release.tar")
	if result := testenv.Run(t, testenv.Repo(), nil, git, "archive", "--output", archive, releasedCommit); result.ExitCode != 0 {
		t.Skipf("this checkout has no history to build the release from: %s", result.Stderr)
	}
	testenv.MustRun(t, source, nil, testenv.Tool(t, "tar"), "-xf", archive)
	testenv.MustRun(t, source, nil, "go", "build", "-buildvcs=false", "-ldflags=-w", "-o", gen, "./cmd/gen")
	return gen
}

// additions are what today's structs have besides the release's: a kind's memory, and the tags that the codec reads.
var additions = regexp.MustCompile(`(?m)\n(\t//.*\n)*\tUnknown_Fields .*\n| crdloom:"(\\.|[^"\\])*"`)

// declarationsIn lists the exported types, constants and function signatures in each package below a folder, without their comments.
func declarationsIn(t *testing.T, dir string) map[string]bool {
	declarations := map[string]bool{}
	for name, content := range testenv.ReadTree(t, dir) {
		if path.Ext(name) != ".go" || strings.HasPrefix(name, "internal/") {
			continue
		}
		// The first is an alias of the second.
		content = strings.ReplaceAll(content, "typemeta.TypeMeta", "metav1.TypeMeta")
		file, err := parser.ParseFile(token.NewFileSet(), name, additions.ReplaceAllString(content, ""), parser.SkipObjectResolution)
		check(t, err)
		ast.FileExports(file)
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				node.Body = nil
			case *ast.TypeSpec, *ast.ValueSpec:
			default:
				return true
			}
			var text bytes.Buffer
			check(t, printer.Fprint(&text, token.NewFileSet(), node))
			declarations[path.Dir(name)+": "+text.String()] = true
			return false
		})
	}
	return declarations
}

// checkUpgrade generates with the release, and then with today's gen: by the same command, without
// the flags that a folder remembers, and without those after losing the folder's list and moving its names.
func checkUpgrade(t *testing.T, released string, inputs []string, remembered string) {
	for _, again := range []string{remembered, "", "--names " + filepath.Join(t.TempDir(), "names.yaml")} {
		dir := t.TempDir()
		run := func(gen, flags string) {
			testenv.MustRun(t, testdata(""), nil, gen, slices.Concat([]string{"types", "-o", dir, "--module", "example.com/api", "--no-cache"}, inputs, strings.Fields(flags))...)
		}
		run(released, remembered)
		if strings.HasPrefix(again, "--names") {
			check(t, os.Remove(filepath.Join(dir, ".crdloom-files")))
		}
		before := declarationsIn(t, dir)
		run(testenv.Gen(t), again)
		after := declarationsIn(t, dir)
		lost := slices.DeleteFunc(slices.Sorted(maps.Keys(before)), func(declaration string) bool { return after[declaration] })
		if len(before) == 0 || len(lost) > 0 {
			t.Fatalf("with the flags %q, %d of %d declarations are gone or changed:\n%s", again, len(lost), len(before), strings.Join(lost[:min(len(lost), 3)], "\n"))
		}
		run(testenv.Gen(t), "--check")
	}
}

var rememberedFlags = []string{"", "--reuse-k8s", "--share-types", "--share-types --reuse-k8s", "--naming short", "--naming short --reuse-k8s"}

func TestARerunKeepsWhatTheReleaseDeclared(t *testing.T) {
	released := releasedGen(t)
	for _, flags := range rememberedFlags {
		t.Run("plain "+flags, func(t *testing.T) {
			checkUpgrade(t, released, strings.Fields("crds crds-secret.yaml managed-v2 --getters --validation --conversion --embed-crds"), flags)
		})
	}
	for _, naming := range []string{"path", "short", "upjet"} {
		for _, runtime := range []string{"none", "v1", "v2"} {
			t.Run(naming+" "+runtime, func(t *testing.T) {
				checkUpgrade(t, released, strings.Fields("managed-v1 --config facts.yaml"), "--naming "+naming+" --crossplane "+runtime)
			})
		}
	}
}

func TestCorpusRerunsKeepWhatTheReleaseDeclared(t *testing.T) {
	sets := map[string][]string{"cases": rememberedFlags, "reference/gke": {"", "--naming upjet", "--naming upjet --crossplane v1"}}
	if testenv.FullCorpus() {
		sets["corpus/catalog"], sets["corpus/gcp"] = rememberedFlags, []string{"", "--naming short", "--naming upjet --crossplane v2"}
	}
	released := releasedGen(t)
	for set, flagSets := range sets {
		for _, flags := range flagSets {
			t.Run(set+" "+flags, func(t *testing.T) { checkUpgrade(t, released, []string{testenv.Shared(t, set, "crds")}, flags) })
		}
	}
}
