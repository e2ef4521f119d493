package convert

import (
	"cmp"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/load"
)

// ReadAll checks each object of some files against its kind, and returns them in the order written.
func ReadAll(files []source.File, api *schema.API, diags *diag.List) []*Manifest {
	var mu sync.Mutex
	var manifests []*Manifest
	load.Objects(files, api, diags, func(file string, document *yaml.Node, kind *schema.Kind) {
		if kind == nil {
			refuseKind(file, document, api, diags)
			return
		}
		manifest := Read(file, document, kind, diags)
		mu.Lock()
		defer mu.Unlock()
		manifests = append(manifests, manifest)
	})
	if len(manifests) == 0 && !diags.HasErrors() {
		diags.Errorf(diag.Position{}, "there is nothing to convert: %s", load.DescribeFinds(files, nil))
	}
	order := map[string]int{}
	for i, file := range files {
		order[file.Name] = i
	}
	slices.SortFunc(manifests, func(a, b *Manifest) int {
		return cmp.Or(cmp.Compare(order[a.Pos.File], order[b.Pos.File]), a.Pos.Compare(b.Pos))
	})
	return manifests
}

// refuseKind says why an object is of no kind that can be converted.
func refuseKind(file string, document *yaml.Node, api *schema.API, diags *diag.List) {
	apiVersion, name := yamltree.Text(document, "apiVersion"), yamltree.Text(document, "kind")
	at := func(key string) diag.Position {
		return yamltree.Position(file, cmp.Or(yamltree.Get(document, key), document))
	}
	switch key, slip := api.Misnamed(apiVersion, name); {
	case apiVersion == "" || name == "":
		diags.Errorf(yamltree.Position(file, document), "%s", load.NoObject)
	case slip != "":
		diags.Errorf(at(key), "%s", slip)
	case api.Defines(apiVersion, name):
		diags.Errorf(at("kind"), "%s of %s is among the CRDs, but include or exclude leaves it out", name, apiVersion)
	default:
		diags.Errorf(at("kind"), "the CRDs have no kind %q of %q; only custom resources can be converted, and each needs its CRD", name, apiVersion)
	}
}
