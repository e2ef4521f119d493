// Package release holds two promises: a program that was written against the
// release keeps working, and the files that the release wrote still open.
//
// testdata/api lists the commands and flags, the library's API, and that of generated code under
// each flag. It describes them as a caller sees them, so a type may move behind an alias. An old
// line may vanish only with an upgrade step in CHANGELOG.md.
//
// testdata/project is a config with every key, and written.txtar has the lock and the output folders
// that the release made of it. upgrade_test.go builds the released commit, and checks that a rerun
// keeps every declaration. It skips in a checkout without history.
//
// To record a new release, run make build in a checkout of it, and then
// go -C test test ./release -record CHECKOUT.
package release

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/crdloom/crdloom/test/testenv"
)

var record = flag.String("record", "", "rewrite testdata/api from this checkout of a release, in which make build has run")

// subject returns the source and the program that are measured.
func subject(t *testing.T) (checkout, gen string) {
	if *record != "" {
		return *record, filepath.Join(*record, "bin", "gen")
	}
	return testenv.Repo(), testenv.Gen(t)
}

func testdata(name string) string { return testenv.Repo("test", "release", "testdata", name) }

// checkOnlyGrows fails for each recorded line that is not among today's.
func checkOnlyGrows(t *testing.T, name string, today []string) {
	t.Helper()
	if *record != "" {
		testenv.WriteTree(t, testdata("api"), map[string]string{name + ".txt": strings.Join(today, "\n") + "\n"})
	}
	for _, line := range strings.Split(strings.TrimSpace(testenv.ReadFile(t, testdata("api/"+name+".txt"))), "\n") {
		if !slices.Contains(today, line) {
			identifier, _, _ := strings.Cut(line, " ")
			now := slices.DeleteFunc(slices.Clone(today), func(other string) bool { return !strings.HasPrefix(other, identifier+" ") })
			t.Errorf("the release has\n\t%s\nand today there is\n\t%s", line, strings.Join(now[:min(len(now), 5)], "\n\t"))
		}
	}
}

func load(t *testing.T, dir string, patterns ...string) []*types.Package {
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedTypes}, patterns...)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("loading %v: %v", patterns, err)
	}
	var typed []*types.Package
	for _, pkg := range loaded {
		typed = append(typed, pkg.Types)
	}
	return typed
}

func TestTheLibraryOnlyGrows(t *testing.T) {
	checkout, _ := subject(t)
	checkOnlyGrows(t, "library", surfaceOf("github.com/crdloom/crdloom", load(t, checkout, ".")...))
}

func TestCommandsAndFlagsOnlyGrow(t *testing.T) {
	_, gen := subject(t)
	var lines []string
	for _, flag := range testenv.Flags(t, gen) {
		name := flag.Command + ":" + flag.Name
		lines = append(lines, name+map[bool]string{false: " switch", true: " takes a value"}[flag.TakesValue])
		if flag.Short != "" {
			lines = append(lines, name+" is also "+flag.Short)
		}
		for _, choice := range flag.Choices {
			lines = append(lines, name+" takes "+choice)
		}
	}
	checkOnlyGrows(t, "flags", lines)
}

func TestGeneratedCodeOnlyGrows(t *testing.T) {
	_, gen := subject(t)
	for name, arguments := range map[string]string{
		"plain":         "crds managed-v2",
		"no-markers":    "crds --markers=false",
		"short":         "crds managed-v2 --naming short --reuse-k8s --getters --keep-unknown --embed-crds",
		"conversion":    "crds --conversion",
		"clients":       "crds --clients",
		"reuse-k8s":     "crds/parts.yaml --reuse-k8s",
		"validation":    "crds/gadgets.yaml --validation",
		"share-types":   "crds/parts.yaml --share-types",
		"upjet":         "managed-v1 managed-v2 --naming upjet",
		"crossplane-v1": "managed-v1 crds/parts.yaml --config facts.yaml --naming upjet --crossplane v1",
		"crossplane-v2": "managed-v1 managed-v2 --config facts.yaml --naming upjet --crossplane v2",
		"path-v2":       "managed-v2 --config facts.yaml --crossplane v2",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			module := testenv.NewModule(t)
			if name == "crossplane-v1" {
				module = testenv.NewModuleFrom(t, testenv.Repo("test", "crossplanev1"))
			}
			testenv.MustRun(t, testdata(""), module.Env, gen, append([]string{"types", "-o", module.Path("api"), "--naming", "path"}, strings.Fields(arguments)...)...)
			checkOnlyGrows(t, name, surfaceOf(testenv.ModulePath+"/api", load(t, module.Dir, "./api/...")...))
		})
	}
}

func TestTheListingNoticesBreaks(t *testing.T) {
	list := func(source string) []string {
		positions := token.NewFileSet()
		file, err := parser.ParseFile(positions, "p.go", "package p\n"+source, 0)
		if err != nil {
			t.Fatal(err)
		}
		pkg, err := new(types.Config).Check("p", positions, []*ast.File{file}, nil)
		if err != nil {
			t.Fatal(err)
		}
		return surfaceOf("p", pkg)
	}
	for _, change := range []struct {
		before, after string
		breaks        bool
	}{
		{"type T struct{ A int }", "type T struct{ A, B int }", false},
		{"func F(a int) {}", "type I = int; func F(b I) {}", false},
		{"type T struct{ A int }", "type T struct{ A *int }", true},
		{"type T struct{ A int }", "type T struct{ A int; B []int }", true},
		{"type T struct{ A int }", "type T struct{ U }; type U struct{ A int }", true},
		{"type T int; func (T) M() {}", "type T int; func (*T) M() {}", true},
		{"type T interface{ A() }", "type T interface{ A(); B() }", true},
		{"func F([]int) {}", "func F(...int) {}", true},
		{`const C = "a"`, `const C = "b"`, true},
		{"var V hooks; type hooks struct{ A int }", "var V hooks; type hooks struct{ B int }", true},
	} {
		after := list(change.after)
		if breaks := slices.ContainsFunc(list(change.before), func(line string) bool { return !slices.Contains(after, line) }); breaks != change.breaks {
			t.Errorf("from %s to %s: breaks is %t", change.before, change.after, breaks)
		}
	}
}
