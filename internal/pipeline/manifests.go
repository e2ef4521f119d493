package pipeline

import (
	"context"
	"slices"
	"sync"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/schema"
)

// manifestFiles finds the objects that some inputs would install, with charts and kustomizations
// built. selection is that of the CRDs, whose excluded paths and Helm values apply here too.
// A cluster stands for its stored objects of some kinds. kinds is called only for that, and for a chart.
func (p *Project) manifestFiles(ctx context.Context, inputs []config.Text, selection config.Selection, kinds func() []*schema.Kind) []source.File {
	isCluster := func(input config.Text) bool { return source.IsCluster(input.Value) }
	var files []source.File
	if others := slices.DeleteFunc(slices.Clone(inputs), isCluster); slices.Equal(config.Values(others), []string{"-"}) {
		// One stream may hold both the CRDs and the objects.
		files = p.objectFiles(ctx, others, selection)
	} else {
		selection.Inputs = others
		files = p.resolveOnce(ctx, others, "manifests "+readingKey(selection), func() source.Options {
			options := p.crdOptions(selection)
			// What is built may have Secrets, which do not belong in the cache.
			options.AllObjects, options.RenderAnew = true, true
			options.APIVersions = sync.OnceValue(func() (names []string) {
				for _, kind := range kinds() {
					names = append(names, kind.APIVersion(), kind.String())
				}
				return names
			})
			return options
		})
	}
	for _, input := range slices.Compact(slices.Sorted(slices.Values(config.Values(inputs)))) {
		if source.IsCluster(input) && !p.stopped(ctx) {
			files = slices.Concat(files, source.StoredObjects(ctx, input, resourcesOf(kinds()), p.diags))
		}
	}
	return files
}

// resourcesOf puts the first storage version of each kind before its others, since that shows an object as it is stored.
func resourcesOf(kinds []*schema.Kind) []source.Resource {
	var storage, others []source.Resource
	for _, kind := range kinds {
		resource := source.Resource{Group: kind.Group, Version: kind.Version, Plural: kind.Plural, Kind: kind.Name}
		if kind.Storage {
			storage = append(storage, resource)
		} else {
			others = append(others, resource)
		}
	}
	return append(storage, others...)
}
