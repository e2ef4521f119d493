package verify

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

func TestInexpressiblePartsAreListedApart(t *testing.T) {
	result := gen(t, "verify", "testdata/gaps.yaml", "--naming", "path")
	want := testenv.ReadFile(t, "testdata/gaps.txt")
	if result.ExitCode != 0 || result.Stdout != want {
		t.Errorf("exit %d, with:\n%s%s\nwant exit 0, with:\n%s", result.ExitCode, result.Stdout, result.Stderr, want)
	}
}

func TestChangedObjectsAreNamed(t *testing.T) {
	result := gen(t, "verify", testenv.Repo("crds"), "--naming", "path", "--objects", "testdata/objects.yaml", "--keep-unknown=false")
	expect(t, result, 1,
		`spec.maxSize: was "0.5"`,
		"objects.yaml:20:17: spec.deadLetter.maxAtempts: was 3, and is lost; the schema has no such field",
		`objects.yaml:20:5: spec.deadLetter.queueName: appeared as ""`,
		`Queue "mistyped"`, "objects.yaml:22:1: the generated type cannot hold it", "spec.partitions of type int32",
		"skipping the objects of other kinds than the inputs': v1/ConfigMap",
		" checked, 0 differ,", "Objects: 3 checked, 3 changed")
}

func TestWhatNoFieldShowsIsNamed(t *testing.T) {
	expect(t, gen(t, "verify", testenv.Repo("crds"), "--objects", "testdata/objects.yaml"), 0, "Objects: 3 checked, 0 changed",
		`Queue "misspelt" is written back whole, but no Go field shows spec.deadLetter.maxAtempts`, "no Go field shows spec.partitions")
}

func TestObjectsOfNoInputKindAreAnError(t *testing.T) {
	expect(t, gen(t, "verify", "testdata/gaps.yaml", "--objects", "testdata/objects.yaml"), 2,
		"--objects holds no object of the inputs' kinds, only messaging.example.com/v1/Queue, v1/ConfigMap")
}

func TestOverriddenTypes(t *testing.T) {
	config := filepath.Join(t.TempDir(), "crdloom.yaml")
	if err := os.WriteFile(config, []byte(`version: 1
overrides:
  - {kind: Octopus, path: spec.born, type: string}
  - {kind: Octopus, path: spec.size, type: string}
  - {kind: Octopus, path: spec.weight, type: json.Number}
  - {kind: Octopus, path: spec.port, type: uint16}
  - {kind: Octopus, path: "spec.rooms[]", type: example.com/house.Room}
`), 0o644); err != nil {
		t.Fatal(err)
	}
	result := gen(t, "verify", "testdata/everything.yaml", "--naming", "path", "--config", config, "--objects", "testdata/octopus.yaml")
	expect(t, result, 0, "spec.rooms: house.Room is not verified; any JSON value", "spec.rooms[]: the schema: house.Room is not verified", "Objects: 1 checked, 0 changed")
	if findings := strings.Count(result.Stdout, "everything.yaml:"); findings != 1 {
		t.Errorf("markers can still say the scalars' schemas, so want 1 finding:\n%s", result.Stdout)
	}
}

func TestKeepUnknownIsHonoured(t *testing.T) {
	objects := t.TempDir()
	testenv.WriteTree(t, objects, map[string]string{"newer.yaml": testenv.ReadFile(t, "testdata/octopus.yaml") + "  hearts: 3\n"})
	args := []string{"verify", "testdata/everything.yaml", "--objects", objects}
	expect(t, gen(t, append(args, "--keep-unknown=false")...), 1, "spec.hearts: was 3, and is lost")
	expect(t, gen(t, append(args, "--keep-unknown", "--kubernetes", "1.30")...), 0, "2 checked, 0 differ", "Objects: 1 checked, 0 changed")
}

func TestWithoutMarkers(t *testing.T) {
	const notChecked = "CRD versions: not checked, since --markers=false leaves out"
	args := []string{"testdata/everything.yaml", "--markers=false"}
	expect(t, gen(t, append([]string{"verify"}, args...)...), 2, "--markers=false leaves out", "with -o DIR, or your manifests with --objects")
	api := generate(t, args...)
	expect(t, api.verify(t, "--objects", "testdata/octopus.yaml"), 0, notChecked, " checked, 0 differ\n", "Objects: 1 checked, 0 changed")
	api.edit(t, octopusTypes, `json:"born,`, `json:"died,`)
	expect(t, api.verify(t), 1, notChecked, "is stale or edited")
}

func TestCrossplaneRuntimes(t *testing.T) {
	for _, runtime := range []string{"v1", "v2"} {
		t.Run(runtime, func(t *testing.T) {
			api := generate(t, "testdata/managed.yaml", "--naming", "upjet", "--crossplane", runtime)
			expect(t, api.verify(t), 0, "spec.providerConfigRef.name: maxLength: it is inside Crossplane's ", "CRD versions: 1 checked, 0 differ")
			// v1 is on another Kubernetes, which takes minutes to compile. The corpus tests do that.
			if runtime == "v2" {
				expect(t, api.verify(t, "--objects", "testdata/bucket.yaml"), 0, "Objects: 1 checked, 0 changed")
			}
			api.edit(t, "sky.example.com/v1/bucket_types.go", "MinLength=2", "MinLength=3")
			expect(t, api.verify(t), 1, "spec.forProvider.region: minLength was 2, and became 3")
		})
	}
}
