// Package crossplane tests --naming upjet and --crossplane against Crossplane's
// own libraries. The programs that use the output are in testdata.
package crossplane

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

// unoptimised is what roundtrip.Check builds with, so each package compiles once.
const unoptimised = "-gcflags=" + testenv.ModulePath + "/...=-N -l -dwarf=false"

func testdata(parts ...string) string {
	return testenv.Repo(append([]string{"test", "crossplane", "testdata"}, parts...)...)
}

// rain returns a path in the source of a small provider.
func rain(parts ...string) string {
	return testenv.Repo(append([]string{"internal", "migrate", "upjet", "testdata", "rain"}, parts...)...)
}

// generate runs gen types on a set's crds folder, and returns the set with its
// own objects and some random ones for each kind.
func generate(t *testing.T, module *testenv.Module, dir, set string, random int, flags ...string) roundtrip.Set {
	t.Helper()
	crds := filepath.Join(set, "crds")
	module.Gen(append([]string{"types", crds, "-o", dir, "--module", testenv.ModulePath + "/" + dir}, flags...)...)
	api := roundtrip.Load(t, crds)
	if i := slices.Index(flags, "--exclude"); i >= 0 {
		api.Groups = slices.DeleteFunc(api.Groups, func(group *schema.Group) bool { return group.Name == flags[i+1] })
	}
	generated := roundtrip.Set{Dir: dir, API: api, Objects: roundtrip.AwkwardObjects(api, random)}
	if objects := filepath.Join(set, "objects.yaml"); exists(objects) {
		generated.Objects = append(generated.Objects, roundtrip.ReadObjects(t, objects)...)
	}
	return generated
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// manualsConfig returns the worked example, so that the manual is what is tested.
func manualsConfig(t testing.TB) string {
	t.Helper()
	return manualsBlock(t, "crossplane.md", "```yaml\n# crdloom.yaml\n")
}

func manualsBlock(t testing.TB, page, opening string) string {
	t.Helper()
	_, rest, found := strings.Cut(testenv.ReadFile(t, testenv.Repo("docs", page)), opening)
	block, _, closed := strings.Cut(rest, "```")
	if !found || !closed {
		t.Fatalf("docs/%s has no block that starts with %q", page, opening)
	}
	return block
}
