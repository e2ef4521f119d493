package rewrite_test

import (
	"path/filepath"
	"testing"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/migrate/rewrite"
)

func TestTwoPackagesMoveToOne(t *testing.T) {
	t.Setenv("GOWORK", "off")
	module, err := gosource.ReadModule(t.Context(), t.TempDir(), "u")
	if err != nil {
		t.Fatal(err)
	}
	parse := func(name, source string) []*gosource.File {
		return []*gosource.File{module.Parse(filepath.Join(module.Dir, name), []byte(source))}
	}
	for imports, want := range map[string]string{
		`"x/a"; "x/api"`:   `a "u/api"; "u/api"`,
		`. "x/a"; . "x/b"`: `. "u/api"; _ "u/api"`,
		`_ "x/a"; . "x/b"`: `_ "u/api"; . "u/api"`,
	} {
		plan := &rewrite.Plan{
			Module: module, Moves: map[string]string{"x/a": "u/api", "x/b": "u/api", "x/api": "u/api"},
			Files: parse("u.go", "package u; import ("+imports+")"), Generated: parse("api/doc.go", "package api"),
		}
		if got := string(plan.Apply(t.Context(), new(diag.List))[0].Content); got != "package u; import ("+want+")" {
			t.Errorf("%s became %s", imports, got)
		}
	}
}
