package pipeline

import (
	"cmp"
	"context"
	"go/token"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit/convert"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/tfapi"
)

// Convert runs gen convert.
func Convert(ctx context.Context, options config.Options, given config.Convert, diags *diag.List) Report {
	p := Open(options, diags)
	if p.stopped(ctx) {
		return Report{}
	}
	given = config.WithDefaults(given, diags)
	selection := p.selection(config.Selection{})
	t := p.describedTarget(given.Types, selection)
	// Any of the config's kinds may be converted, and not only those of one target.
	if len(selection.Inputs) > 0 {
		t.selection = selection
	}
	goOptions := p.describedOptions(t).withoutMarkers()
	provider, pkg := p.providerName(given.Provider, selection), cmp.Or(given.Package, "manifests")
	if err := tfapi.CheckProviderName(provider); err != nil {
		diags.Errorf(diag.Position{}, "%v", err)
	}
	if !token.IsIdentifier(pkg) || pkg == "_" {
		diags.Errorf(diag.Position{}, "--package is %q; it must be a Go identifier, such as manifests", pkg)
	}
	if len(given.Manifests) == 0 {
		diags.Errorf(diag.Position{}, "there is no manifest to convert")
	}
	if p.stopped(ctx) {
		return Report{}
	}
	in, files := p.inputsOf(ctx, []target{t})[0], p.objectFiles(ctx, config.Texts(given.Manifests), t.selection)
	if p.stopped(ctx) {
		return Report{}
	}
	crds := in.load(diags)
	if p.stopped(ctx) {
		return Report{}
	}
	manifests := convert.ReadAll(files, crds.API, diags)
	if p.stopped(ctx) {
		return Report{}
	}
	if given.To == "hcl" {
		return Report{Content: convert.HCL(manifests, tfapi.NewProvider(provider, crds.API), diags)}
	}
	code := p.resolve(crds, in.config, goOptions, diags, diags)
	if code == nil {
		return Report{}
	}
	if goOptions.Naming == goapi.ShortNaming && code.names.Path == "" {
		diags.Warnf(diag.Position{}, "short names are chosen afresh, and may differ from those of your types; name their folder with -o DIR, or give --names")
	}
	if goOptions.Module == placeholderModule {
		diags.Warnf(diag.Position{}, "the import path of the types is not known, so %s stands for it; name their folder with -o DIR, or give --module", goOptions.Module)
	}
	return Report{Content: convert.Go(manifests, code.groups, pkg, diags)}
}
