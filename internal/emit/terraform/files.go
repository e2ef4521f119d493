package terraform

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/example"
	"github.com/crdloom/crdloom/internal/view/tfapi"
)

// Files returns a whole provider. options.Module and options.Provider must be set.
// count is given the number of steps, and returns what to call as each ends.
func Files(ctx context.Context, api *schema.API, options config.Terraform, speller *naming.Speller, count func(total int) func(), diags *diag.List) []emit.File {
	address, addressErr := tfapi.Address(options.Address, options.Provider)
	if err := cmp.Or(tfapi.CheckProviderName(options.Provider), addressErr); err != nil {
		diags.Errorf(diag.Position{}, "%v", err)
		return nil
	}
	provider := tfapi.NewProvider(options.Provider, api)
	provider.Address, provider.Strict = address, options.Strict
	if len(provider.Kinds) == 0 {
		diags.Errorf(diag.Position{}, "no selected version of any kind is served, so the provider would have no data source; set served: true on one")
		return nil
	}
	if !provider.Strict {
		diags.Warnf(diag.Position{}, "with --strict=false, Terraform silently drops a misspelled key below the top level of a data source: "+
			"selector = { matchLabels = ... } becomes selector: {}, which selects everything. Plans are slower too")
	}
	byFolder := map[string][]*schema.Kind{}
	for _, kind := range provider.Kinds {
		folder := provider.Names(kind).Folder
		byFolder[folder] = append(byFolder[folder], kind)
	}
	step := count(len(byFolder))
	files := parallel.FlatMap(slices.Sorted(maps.Keys(byFolder)), func(folder string) []emit.File {
		defer step()
		if ctx.Err() != nil {
			return nil
		}
		sources := parallel.Map(byFolder[folder], provider.DataSource)
		docs := parallel.FlatMap(sources, func(source *tfapi.DataSource) []emit.File { return docsWithExample(provider, source, diags) })
		return append(Package(sources, options.Module, speller), docs...)
	})
	if ctx.Err() != nil {
		return nil
	}
	return append(files, Provider(provider, options.Module, firstValidExample(provider.Kinds))...)
}

// firstValidExample returns the first valid example of any kind, or the last invalid one if there is none.
func firstValidExample(kinds []*schema.Kind) (object map[string]any) {
	// A server refuses most built-in objects that have only what their schema requires, but not a ConfigMap.
	preferred := slices.DeleteFunc(slices.Clone(kinds), func(kind *schema.Kind) bool { return kind.Native && kind.Name != "ConfigMap" })
	for _, kind := range slices.Concat(preferred, kinds) {
		var faults field.ErrorList
		if object, faults = example.ForReaders(kind); len(faults) == 0 {
			break
		}
	}
	return object
}

func docsWithExample(provider *tfapi.Provider, source *tfapi.DataSource, diags *diag.List) []emit.File {
	object, faults := example.ForReaders(source.Kind)
	if len(faults) > 0 {
		diags.Warnf(source.Kind.Pos, "found no valid example for %s, so a plan refuses it until you mend this: %v", source.Name, faults[0])
	}
	return Docs(provider.Name, source, object)
}
