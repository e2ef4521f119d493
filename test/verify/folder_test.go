package verify

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

const octopusTypes = "3d-print.example.com/v2/octopus_types.go"

func TestASoundFolderPasses(t *testing.T) {
	api := generate(t, "testdata/everything.yaml", "--getters")
	crlf := strings.ReplaceAll(testenv.ReadFile(t, filepath.Join(api.dir, octopusTypes)), "\n", "\r\n")
	testenv.WriteTree(t, api.dir, map[string]string{
		octopusTypes:                      crlf,
		"3d-print.example.com/v2/mine.go": "package v2\n\nimport _ \"example.com/absent\"\n",
	})
	expect(t, api.verify(t, "--getters=false", "--objects", "testdata/octopus.yaml"), 0,
		" checked, 0 differ\nCRD versions: 2 checked, 0 differ", "Objects: 1 checked, 0 changed")
}

func TestAStaleFolderIsAFinding(t *testing.T) {
	inputs := t.TempDir()
	everything := testenv.ReadFile(t, "testdata/everything.yaml")
	testenv.WriteTree(t, inputs, map[string]string{"octopus.yaml": everything, "bucket.yaml": testenv.ReadFile(t, "testdata/managed.yaml")})
	api := generate(t, inputs, "--naming", "path")
	testenv.WriteTree(t, inputs, map[string]string{"octopus.yaml": strings.Replace(everything, "maximum: 8", "maximum: 10", 1), "bucket.yaml": ""})
	expect(t, api.verify(t), 1, "spec.arms: maximum was 10, and became 8", "is stale or edited",
		"bucket_types.go: declares types that are no longer generated")
}

func TestAMissingPackageIsAFinding(t *testing.T) {
	api := generate(t, "testdata/everything.yaml")
	if err := os.RemoveAll(filepath.Join(api.dir, filepath.Dir(octopusTypes))); err != nil {
		t.Fatal(err)
	}
	expect(t, api.verify(t, "--objects", "testdata/octopus.yaml"), 1,
		"octopus_types.go: is missing", "its package is missing", "CRD versions: 2 checked, 1 differ", "the objects are not verified")
}

func TestObjectsGoThroughTheEditedTypes(t *testing.T) {
	api := generate(t, "testdata/everything.yaml", "--keep-unknown=false")
	api.edit(t, octopusTypes, `json:"rooms,`, `json:"halls,`)
	expect(t, api.verify(t, "--objects", "testdata/octopus.yaml"), 1, "Objects: 1 checked, 1 changed")
}

func TestTheConfigsTargetIsVerified(t *testing.T) {
	dir := t.TempDir()
	testenv.WriteTree(t, dir, map[string]string{
		"octopus.yaml": testenv.ReadFile(t, "testdata/everything.yaml"),
		"crdloom.yaml": "version: 1\ninputs: [octopus.yaml]\ntargets:\n  - types: {output: api, module: example.com/api, makeCRDs: true}\n",
	})
	config := "--config=" + filepath.Join(dir, "crdloom.yaml")
	expect(t, gen(t, "verify", config), 0, "api holds no generated files", "CRD versions: 2 checked, 0 differ")
	expect(t, gen(t, "run", config), 0)
	// No schema shows this edit.
	folder{dir: filepath.Join(dir, "api")}.edit(t, octopusTypes, "\n\n", "\n// Mine.\n\n")
	expect(t, gen(t, "verify", config), 1, "octopus_types.go:2: is stale or edited", "CRD versions: 2 checked, 0 differ")
}

func TestAFolderOfOtherFlagsIsAFinding(t *testing.T) {
	expect(t, generate(t, "testdata/everything.yaml").verify(t, "--make-crds"), 1,
		"Not what gen types writes with these options", "controller-tools makes no CRD of Octopus")
}
