package pipeline

import (
	"context"
	"maps"
	"slices"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/terraform"
	"github.com/crdloom/crdloom/internal/example"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/tfapi"
)

// TerraformOptions are the settings of gen terraform.
type TerraformOptions struct {
	// ImportPath is that of the target's folder.
	ImportPath string
	// Provider starts the name of every data source.
	Provider string
}

// Terraform returns the files of gen terraform.
func (j *Job) Terraform(ctx context.Context, options TerraformOptions) []emit.File {
	if err := tfapi.CheckProviderName(options.Provider); err != nil {
		j.Diags.Errorf(diag.Position{}, "%v", err)
		return nil
	}
	api := j.API()
	if j.Diags.HasErrors() {
		return nil
	}
	provider := tfapi.NewProvider(options.Provider, api)
	if len(provider.Kinds) == 0 {
		j.Diags.Errorf(diag.Position{}, "no selected version of any kind is served, so the provider would have no data source; set served: true on one")
		return nil
	}
	byFolder := map[string][]*schema.Kind{}
	for _, kind := range provider.Kinds {
		folder := provider.Names(kind).Folder
		byFolder[folder] = append(byFolder[folder], kind)
	}
	speller := naming.NewSpeller(config.Values(j.Config.Initialisms)...)
	step := j.counter("generating", len(byFolder))
	files := parallel.FlatMap(slices.Sorted(maps.Keys(byFolder)), func(folder string) []emit.File {
		defer step()
		if ctx.Err() != nil {
			return nil
		}
		sources := parallel.Map(byFolder[folder], provider.DataSource)
		docs := parallel.FlatMap(sources, func(source *tfapi.DataSource) []emit.File { return j.terraformDocs(provider, source) })
		return append(terraform.Package(sources, options.ImportPath, speller), docs...)
	})
	if err := ctx.Err(); err != nil {
		j.Diags.Errorf(diag.Position{}, "stopped: %v", err)
	}
	return append(files, terraform.Provider(provider, options.ImportPath)...)
}

func (j *Job) terraformDocs(provider *tfapi.Provider, source *tfapi.DataSource) []emit.File {
	object, faults := example.Make(source.Kind)
	if len(faults) > 0 {
		j.Diags.Warnf(source.Kind.Pos, "found no valid example for %s, so a plan refuses it until you mend this: %v", source.Name, faults[0])
	}
	return terraform.Docs(provider.Name, source, object)
}
