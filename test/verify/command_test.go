package verify

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

func expect(t *testing.T, result testenv.Result, exitCode int, lines ...string) {
	t.Helper()
	output := result.Stdout + result.Stderr
	if result.ExitCode != exitCode {
		t.Errorf("exit %d, want %d:\n%s", result.ExitCode, exitCode, output)
	}
	for _, line := range lines {
		if !strings.Contains(output, line) {
			t.Errorf("the output lacks %q:\n%s", line, output)
		}
	}
}

func TestInexpressiblePartsAreListedApart(t *testing.T) {
	result := gen(t, "verify", "testdata/gaps.yaml")
	want := testenv.ReadFile(t, "testdata/gaps.txt")
	if result.ExitCode != 0 || result.Stdout != want {
		t.Errorf("exit %d, with:\n%s%s\nwant exit 0, with:\n%s", result.ExitCode, result.Stdout, result.Stderr, want)
	}
}

func TestChangedObjectsAreNamed(t *testing.T) {
	result := gen(t, "verify", testenv.Repo("crds"), "--objects", "testdata/objects.yaml")
	expect(t, result, 1,
		"objects.yaml:20:17: spec.deadLetter.maxAtempts: was 3, and is lost; the schema has no such field",
		`objects.yaml:20:5: spec.deadLetter.queueName: appeared as ""`,
		`Queue "mistyped"`, "objects.yaml:22:1: the generated type cannot hold it", "spec.partitions of type int32",
		"skipping the objects of other kinds than the inputs': v1/ConfigMap",
		" checked, 0 differ,", "Objects: 3 checked, 2 changed")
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
	result := gen(t, "verify", "testdata/everything.yaml", "--config", config)
	expect(t, result, 0, "spec.rooms: house.Room is not verified", "spec.rooms[]: the schema: the Go type has another schema")
	if findings := strings.Count(result.Stdout, "everything.yaml:"); findings != 1 {
		t.Errorf("markers can still say the scalars' schemas, so want 1 finding:\n%s", result.Stdout)
	}
}
