package convert

import (
	"cmp"
	"slices"
	"strings"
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
	var kinds, apiVersions []string
	for _, known := range api.Known {
		kinds = append(kinds, known.Name)
		if known.Name == name {
			apiVersions = append(apiVersions, known.APIVersion())
		}
	}
	switch {
	case apiVersion == "" || name == "":
		diags.Errorf(yamltree.Position(file, document), "this is no Kubernetes object: it needs an apiVersion and a kind")
	case slices.Contains(apiVersions, apiVersion):
		diags.Errorf(at("kind"), "%s of %s is among the CRDs, but include or exclude leaves it out", name, apiVersion)
	case len(apiVersions) > 0:
		diags.Errorf(at("apiVersion"), "the CRDs have no %s of %q, only of %s", name, apiVersion, strings.Join(apiVersions, ", "))
	default:
		hint := cmp.Or(diag.Suggest(name, kinds), "; only custom resources can be converted, and each needs its CRD")
		diags.Errorf(at("kind"), "the CRDs have no kind %q%s", name, hint)
	}
}
