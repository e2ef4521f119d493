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
	// Dir is the target's folder, and ImportPath its import path.
	Dir        string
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
	return j.files(ctx, target{
		dir: options.Dir, settings: options,
		generate: func(ctx context.Context, job *Job, withCommon bool) targetOutput {
			return job.generateTerraform(ctx, options, withCommon)
		},
		needsAllGroups: func(kinds []outline, withCommon bool) bool { return withCommon || groupsShareAPackage(kinds) },
	})
}

// groupsShareAPackage finds groups such as a-b.io and a.b.io, which are one in snake case.
func groupsShareAPackage(kinds []outline) bool {
	groups := map[string]string{}
	for _, kind := range kinds {
		snake := tfapi.Snake(kind.Group)
		if other, taken := groups[snake]; taken && other != kind.Group {
			return true
		}
		groups[snake] = kind.Group
	}
	return false
}

func (j *Job) generateTerraform(ctx context.Context, options TerraformOptions, withCommon bool) (output targetOutput) {
	api := j.API()
	if j.Diags.HasErrors() {
		return output
	}
	provider := tfapi.NewProvider(options.Provider, api)
	if len(provider.Kinds) == 0 {
		j.Diags.Errorf(diag.Position{}, "no selected version of any kind is served, so the provider would have no data source; set served: true on one")
		return output
	}
	byFolder := map[string][]*schema.Kind{}
	for _, kind := range provider.Kinds {
		folder := provider.Names(kind).Folder
		byFolder[folder] = append(byFolder[folder], kind)
	}
	speller := naming.NewSpeller(config.Values(j.Config.Initialisms)...)
	step := j.counter("generating", len(byFolder))
	output.groups = parallel.Map(slices.Sorted(maps.Keys(byFolder)), func(folder string) groupOutput {
		defer step()
		if ctx.Err() != nil {
			return groupOutput{}
		}
		sources := parallel.Map(byFolder[folder], provider.DataSource)
		docs := parallel.FlatMap(sources, func(source *tfapi.DataSource) []emit.File { return j.terraformDocs(provider, source) })
		return groupOutput{name: sources[0].Kind.Group, files: append(terraform.Package(sources, options.ImportPath, speller), docs...)}
	})
	if !j.stopped(ctx) && withCommon {
		output.common = terraform.Provider(provider, options.ImportPath)
	}
	return output
}

func (j *Job) terraformDocs(provider *tfapi.Provider, source *tfapi.DataSource) []emit.File {
	object, faults := example.Make(source.Kind)
	if len(faults) > 0 {
		j.Diags.Warnf(source.Kind.Pos, "found no valid example for %s, so a plan refuses it until you mend this: %v", source.Name, faults[0])
	}
	return terraform.Docs(provider.Name, source, object)
}
