package pipeline

import (
	"cmp"
	"context"
	"go/token"
	"slices"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit/convert"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/schema/load"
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
	isGo := given.To != "hcl"
	t.selection = p.generatedSelection(t, selection, isGo)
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
	// The manifests come first, so that a path which only they have draws no warning about the CRDs.
	files := p.unbuiltFiles(ctx, config.Texts(given.Manifests), t.selection)
	in := p.inputsOf(ctx, []target{t})[0]
	if p.stopped(ctx) {
		return Report{}
	}
	// A pattern may be meant for manifests alone, so the batch checks them.
	crds := in.loadAny(diags)
	if p.stopped(ctx) {
		return Report{}
	}
	batch := convert.Read(files, crds.API, convert.Choice{Picks: load.FilterOf(options.Selection()), HasAllBuiltIn: isGo}, diags)
	if p.stopped(ctx) {
		return Report{}
	}
	var content []byte
	switch {
	case !isGo:
		content = batch.HCL(tfapi.NewProvider(provider, crds.API))
	case !batch.NeedsTypes():
		content = batch.Go(nil, pkg)
	default:
		code := p.resolve(crds, in.config, goOptions, diags, diags)
		if code == nil {
			return Report{}
		}
		warnOfGuesses(code, diags)
		content = batch.Go(code.groups, pkg)
	}
	return Report{Content: content, Failed: batch.ReportLeft()}
}

// generatedSelection returns the kinds that were generated, which the names of types depend on. With no
// config, --include and --exclude stand for those of gen types. With one they only pick manifests,
// except that --include adds to the config's list.
func (p *Project) generatedSelection(types target, selection config.Selection, isGo bool) config.Selection {
	ofTarget := types.Destination().Or(p.Config.Selection)
	lists := p.Config.Selection
	// For HCL, any of the config's kinds may be converted, and not only those of the types.
	if len(selection.Inputs) == 0 || isGo && p.distance(types, types.selection) < 2 {
		selection, lists = types.selection, ofTarget
	}
	if p.options.Config == "" {
		return selection
	}
	selection.Include, selection.Exclude = lists.Include, lists.Exclude
	if len(lists.Include) > 0 {
		selection.Include = slices.Concat(lists.Include, config.Texts(p.options.Include))
	}
	return selection
}

// unbuiltFiles finds the files of some manifests, and builds no chart or kustomization. selection is that of the CRDs.
func (p *Project) unbuiltFiles(ctx context.Context, inputs []config.Text, selection config.Selection) []source.File {
	if slices.Equal(config.Values(inputs), []string{"-"}) {
		// One stream may hold both the CRDs and the objects.
		return p.objectFiles(ctx, inputs, selection)
	}
	return p.resolveOnce(ctx, inputs, "unbuilt", func() source.Options {
		options := p.sourceOptions(inputs)
		// The config's excluded paths often keep just these manifests from being read as CRDs.
		options.MarksUnbuilt, options.ExcludePaths, options.UsedExcludePaths = true, p.options.ExcludePaths, p.usedExcludePaths
		return options
	})
}

func warnOfGuesses(code *goCode, diags *diag.List) {
	if code.options.Naming == goapi.ShortNaming && code.names.Path == "" {
		diags.Warnf(diag.Position{}, "short names are chosen afresh, and may differ from those of your types; name their folder with -o DIR, or give --names")
	}
	if code.options.Module == placeholderModule {
		diags.Warnf(diag.Position{}, "the import path of the types is not known, so %s stands for it; name their folder with -o DIR, or give --module", placeholderModule)
	}
}
