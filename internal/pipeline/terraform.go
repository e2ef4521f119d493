package pipeline

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/terraform"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/example"
	"github.com/crdloom/crdloom/internal/view/tfapi"
)

func planTerraform(s *session, t target, options config.Terraform) *plan {
	options.Module = s.importPath(t.pos, options.Dir, options.Module, "")
	options.Provider = cmp.Or(options.Provider, config.DefaultProvider)
	leftOut := releaseFilesOfTheUser(options.Dir)
	return &plan{
		dir: options.Dir, settings: append(asJSON(options), asJSON(leftOut)...),
		generate: func(ctx context.Context, job *Job) []emit.File {
			return slices.DeleteFunc(job.Terraform(ctx, options), func(file emit.File) bool { return slices.Contains(leftOut, file.Path) })
		},
	}
}

// releaseFilesOfTheUser returns the files for publishing that the user has their own of.
func releaseFilesOfTheUser(dir string) (paths []string) {
	if output.IsForeign(dir, terraform.RegistryManifest) {
		paths = append(paths, terraform.RegistryManifest)
	}
	if output.IsForeign(dir, terraform.ReleaseConfig) || output.IsForeign(dir, ".goreleaser.yml") {
		paths = append(paths, terraform.ReleaseConfig)
	}
	return paths
}

// Terraform returns the files of gen terraform. options.Module and options.Provider must be set.
func (j *Job) Terraform(ctx context.Context, options config.Terraform) []emit.File {
	address, addressErr := tfapi.Address(options.Address, options.Provider)
	if err := cmp.Or(tfapi.CheckProviderName(options.Provider), addressErr); err != nil {
		j.Diags.Errorf(diag.Position{}, "%v", err)
		return nil
	}
	api := j.API()
	if j.Diags.HasErrors() {
		return nil
	}
	provider := tfapi.NewProvider(options.Provider, api)
	provider.Address, provider.Strict = address, options.Strict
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
		return append(terraform.Package(sources, options.Module, speller), docs...)
	})
	if j.stopped(ctx) {
		return nil
	}
	return append(files, terraform.Provider(provider, options.Module, firstValidExample(provider.Kinds))...)
}

// firstValidExample settles for an invalid one if no kind has a valid one.
func firstValidExample(kinds []*schema.Kind) (object map[string]any) {
	for _, kind := range kinds {
		var faults field.ErrorList
		if object, faults = example.Make(kind); len(faults) == 0 {
			break
		}
	}
	return object
}

func (j *Job) terraformDocs(provider *tfapi.Provider, source *tfapi.DataSource) []emit.File {
	object, faults := example.Make(source.Kind)
	if len(faults) > 0 {
		j.Diags.Warnf(source.Kind.Pos, "found no valid example for %s, so a plan refuses it until you mend this: %v", source.Name, faults[0])
	}
	return terraform.Docs(provider.Name, source, object)
}
