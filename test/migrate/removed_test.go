package migrate_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

func TestAFieldThatOnlyTheGoStillHasIsNamedOnce(t *testing.T) {
	t.Parallel()
	m, _ := newFarmer(t)
	m.Write("cow.go", "package user\n\nimport cow \"example.com/farm/apis/cow/v1\"\n\nvar _ cow.Cow\n")
	m.Gen("migrate", "--from", farmAPIs, "-o", "api")
	copies, _ := filepath.Glob(m.Path("crds/*/cows.yaml"))
	if len(copies) != 1 {
		t.Fatalf("the copies of the CRD are %q", copies)
	}
	edit := func(old, replacement string) {
		m.Write("crds/farm/cows.yaml", strings.Replace(testenv.ReadFile(t, copies[0]), old, replacement, 1))
	}

	// The first is in an embedded struct, and the second has a field of its own.
	edit("barn: {type: string}", "")
	edit("size: {type: object, properties: {kilograms: {type: integer}}}", "")
	said := m.Gen("run").Stderr
	contains(t, said, "they stay in the Go, but a server drops what a program sets there",
		"spec.forProvider.barn of farm.example.com/v1 Cow (Home.Barn)", "spec.forProvider.size of farm.example.com/v1 Cow (CowParameters.Size)")
	if strings.Count(said, "the field ") != 2 {
		t.Errorf("other fields are named too:\n%s", said)
	}

	edit("barnRef:", "age: {type: integer}\n                  barnRef:")
	if again := m.Gen("run"); strings.Contains(again.Stderr, "no longer") || !strings.Contains(again.Stdout, "changed") {
		t.Errorf("after another change, the run says:\n%s%s", again.Stdout, again.Stderr)
	}
}
