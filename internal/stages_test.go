package internal_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// stages are in the order in which data flows. Any other folder is a leaf, which all may import.
var stages = []string{"input", "config", "schema", "view", "emit", "compare", "output", "gosource", "pipeline", "migrate"}

// sharedByEmitters are the packages below emit that write no output of their own.
var sharedByEmitters = []string{"printer", "literal"}

func TestPackagesImportOnlyEarlierStages(t *testing.T) {
	checked := 0
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "testdata") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		from := strings.Split(filepath.ToSlash(filepath.Dir(path)), "/")
		for _, spec := range file.Imports {
			imported, isOurs := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "github.com/crdloom/crdloom/internal/")
			if !isOurs {
				continue
			}
			checked++
			switch to := strings.Split(imported, "/"); {
			case slices.Index(stages, to[0]) > slices.Index(stages, from[0]):
				t.Errorf("%s imports %s, which is a later stage", path, imported)
			case from[0] == "emit" && to[0] == "emit" && len(to) > 1 && to[1] != from[1] && !slices.Contains(sharedByEmitters, to[1]):
				t.Errorf("%s imports %s, which is another emitter", path, imported)
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}
