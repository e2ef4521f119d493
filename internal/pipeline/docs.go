package pipeline

import (
	"cmp"
	"context"
	"slices"

	"github.com/crdloom/crdloom/internal/compare/diff"
	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/docs"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/view"
	"github.com/crdloom/crdloom/internal/view/tfapi"
)

// otherInputs finds the files that a target reads besides its CRDs.
func (p *Project) otherInputs(ctx context.Context, t target) []source.File {
	if t.Docs == nil {
		return nil
	}
	files := slices.Clone(p.objectFiles(ctx, t.examples, t.selection))
	for _, release := range t.Docs.Options.History {
		files = append(files, p.crdFiles(ctx, selectionOf(release, t))...)
	}
	return files
}

func selectionOf(release config.Release, t target) config.Selection {
	return withInputs(t.selection, textsAt(release.Pos, release.Inputs))
}

func (p *Project) docsFiles(ctx context.Context, code *goCode, plan *plan, diags *diag.List) []emit.File {
	site := docs.Site{
		API:        code.API,
		Groups:     code.groups,
		Provider:   tfapi.NewProvider(plan.docs.Provider, code.API),
		References: docs.ReferenceFinder(code.config, code.API, diags),
		Manifests:  docs.ReadExamples(p.objectFiles(ctx, plan.examples, plan.selection), code.API, diags),
		Releases:   p.releases(ctx, plan, diags),
		Markdown:   plan.docs.Format == "markdown",
		Diags:      diags,
		PageDone:   p.counter("generating", len(slices.Collect(code.Kinds()))),
	}
	if diags.HasErrors() {
		return nil
	}
	return site.Files(ctx)
}

// releases compares each release with the one before, as gen diff does. The last
// is the plan's own. There are none without a history.
func (p *Project) releases(ctx context.Context, plan *plan, diags *diag.List) (releases []docs.Release) {
	if len(plan.docs.History) == 0 {
		return nil
	}
	options, file, names := plan.goOptions.Types, plan.inputs.config, p.ReadNames(plan.goOptions, diags).File
	var previous diff.Side
	for _, entry := range append(slices.Clone(plan.docs.History), config.Release{Label: cmp.Or(plan.docs.Release, config.DefaultRelease)}) {
		in := plan.inputs
		if len(entry.Inputs) > 0 {
			in = p.selectInputs(ctx, selectionOf(entry, plan.target))
		}
		// Only errors are reported: an old release cannot be mended, and the config was not written for it.
		var said, misfits diag.List
		var side diff.Side
		if previous.API != nil {
			names = forNextRelease(names, options, &said)
		}
		if api := in.loadAny(&said).API; !said.HasErrors() {
			side = sideOf(view.NewPlan(api, file, options, &misfits), api, file, options, names, &said)
		}
		for _, d := range said.Errors() {
			diags.Errorf(cmp.Or(d.Position, entry.Pos), "in the release %s: %s", entry.Label, d.Message)
		}
		if diags.HasErrors() || ctx.Err() != nil {
			return nil
		}
		release := docs.Release{Label: entry.Label, API: side.API}
		if previous.API != nil {
			release.Changes, release.GoChanges = diff.Compare(previous, side, diff.Options{Conversion: options.Converts()}).Changes()
		}
		releases, previous = append(releases, release), side
	}
	return releases
}
