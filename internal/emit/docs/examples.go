package docs

import (
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/load"
)

// ReadExamples reads the user's examples, and keeps those of the selected kinds.
func ReadExamples(files []source.File, api *schema.API, diags *diag.List) map[*schema.Kind][]Manifest {
	var mu sync.Mutex
	byKind := map[*schema.Kind][]Manifest{}
	load.Objects(files, api, diags, func(file string, document *yaml.Node, kind *schema.Kind) {
		at, apiVersion, name := yamltree.Position(file, document), yamltree.Text(document, "apiVersion"), yamltree.Text(document, "kind")
		if kind == nil {
			explainUnusedExample(at, apiVersion, name, api, diags)
			return
		}
		if kind.IsSecret() {
			diags.Notef(at, "the example is not used, since a page would show the Secret's data")
			return
		}
		if _, err := yamltree.JSON(document); err != nil {
			diags.Warnf(at, "the example is not used: it has no JSON form: %v", err)
			return
		}
		object, _ := yamltree.Value(document).(map[string]any)
		mu.Lock()
		defer mu.Unlock()
		byKind[kind] = append(byKind[kind], Manifest{Pos: at, Object: object})
	})
	if len(files) > 0 && len(byKind) == 0 && !diags.HasErrors() {
		diags.Warnf(diag.Position{}, "none of the examples is of a kind that has a page, so all examples are made up")
	}
	return byKind
}

// explainUnusedExample warns of what looks like a slip. Objects of other groups,
// such as the Secret beside a manifest, are to be expected.
func explainUnusedExample(at diag.Position, apiVersion, name string, api *schema.API, diags *diag.List) {
	if _, slip := api.Misnamed(apiVersion, name); slip != "" {
		diags.Warnf(at, "the example is not used: %s", slip)
	} else {
		diags.Detailf(at, "the example is not used: kind %q of %q has no page", name, apiVersion)
	}
}
