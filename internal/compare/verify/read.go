package verify

import (
	"maps"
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

// ReadObjects returns the manifests that are of the selected kinds, sorted.
func ReadObjects(files []source.File, api *schema.API, diags *diag.List) []Object {
	var mu sync.Mutex
	var objects []Object
	others := map[string]bool{}
	load.Objects(files, api, diags, func(file string, document *yaml.Node, kind *schema.Kind) {
		name := yamltree.Text(document, "apiVersion") + "/" + yamltree.Text(document, "kind")
		mu.Lock()
		defer mu.Unlock()
		if kind != nil {
			objects = append(objects, Object{File: file, Document: document, Kind: kind})
		} else if name != "/" {
			others[name] = true
		}
	})
	skipped := strings.Join(slices.Sorted(maps.Keys(others)), ", ")
	switch {
	case len(files) == 0 || diags.HasErrors():
	case len(objects) == 0 && skipped == "":
		diags.Errorf(diag.Position{}, "--objects holds no Kubernetes objects")
	case len(objects) == 0:
		diags.Errorf(diag.Position{}, "--objects holds no object of the inputs' kinds, only %s", skipped)
	case skipped != "":
		diags.Notef(diag.Position{}, "skipping the objects of other kinds than the inputs': %s", skipped)
	}
	slices.SortFunc(objects, func(a, b Object) int { return a.Pos().Compare(b.Pos()) })
	return objects
}
