package pipeline

import (
	"context"
	"slices"
	"sync"

	"github.com/crdloom/crdloom/internal/compare/validate"
	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
)

// Validate runs gen validate.
func Validate(ctx context.Context, options config.Options, given config.Validate, diags *diag.List) Report {
	p := Open(options, diags)
	if p.stopped(ctx) {
		return Report{}
	}
	manifests := config.Texts(given.Manifests)
	if len(manifests) == 0 {
		manifests = textsAt(p.Config.Pos, p.Config.Validate.Manifests)
	}
	if len(manifests) == 0 {
		diags.Errorf(diag.Position{}, "there is no manifest to validate; name one, or list them under validate.manifests in the config")
	}
	given = config.WithDefaults(config.Overlay(p.Config.Validate, given), diags)
	if p.stopped(ctx) {
		return Report{}
	}
	// Any of the config's kinds may occur, and not only those of one target.
	t := target{selection: p.selection(config.Selection{})}
	if len(t.selection.Inputs) == 0 {
		t = p.describedTarget(nil, t.selection)
	}
	api := sync.OnceValue(func() *schema.API {
		in := p.inputsOf(ctx, []target{t})[0]
		if p.stopped(ctx) {
			return new(schema.API)
		}
		return in.load(diags).API
	})
	files := p.manifestFiles(ctx, manifests, t.selection, func() []*schema.Kind { return slices.Collect(api().Kinds()) })
	crds := api()
	if p.stopped(ctx) {
		return Report{}
	}
	report := validate.Run(files, crds, given.RequireSchemas, diags)
	content, err := report.Render(given.Format)
	if err != nil {
		diags.Errorf(diag.Position{}, "cannot write the report: %v", err)
	}
	return Report{Content: content, Failed: report.Failed()}
}
