package pipeline

import (
	"context"
	"slices"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/terraform"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/schema"
)

func (p *Project) terraformFiles(ctx context.Context, api *schema.API, plan *plan, diags *diag.List) []emit.File {
	speller := naming.NewSpeller(config.Values(p.Config.Initialisms)...)
	files := terraform.Files(ctx, api, plan.terraform, speller, func(total int) func() { return p.counter("generating", total) }, diags)
	return slices.DeleteFunc(files, func(file emit.File) bool { return slices.Contains(plan.leftOut, file.Path) })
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
