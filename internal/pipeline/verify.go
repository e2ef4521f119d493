package pipeline

import (
	"context"
	"slices"

	"github.com/crdloom/crdloom/internal/compare/verify"
	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/output/gomod"
	"github.com/crdloom/crdloom/internal/output/own"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// Verify runs gen verify. Given neither inputs nor a folder, it checks every types target of the config.
func Verify(ctx context.Context, options config.Options, given config.Verify, diags *diag.List) (report Report) {
	p := Open(options, diags)
	if p.stopped(ctx) {
		return report
	}
	flags := typesTarget(given.Types)
	targets := slices.DeleteFunc(p.configTargets(), func(t target) bool { return t.Types == nil })
	if len(targets) == 0 || len(options.Inputs) > 0 || flags.Dir() != "" {
		targets = []target{p.describedTarget(given.Types, p.selection(config.Selection{}))}
	}
	var allOptions []GoOptions
	for _, t := range targets {
		t.Target = t.Overlay(flags)
		allOptions, p.KeepsDocuments = append(allOptions, p.describedOptions(t)), p.KeepsDocuments || t.Types.Options.EmbedCRDs
	}
	for i, in := range p.inputsOf(ctx, targets) {
		t, heading := targets[i], ""
		if len(targets) > 1 {
			heading = t.Dir()
		}
		// A folder that the user did not name says nothing of other CRDs than its own.
		readsFolder := flags.Dir() != "" || p.distance(t, t.selection) == 0
		report.Add(p.verify(ctx, in, allOptions[i], readsFolder, given.Objects, t.selection), heading)
	}
	return report
}

func (p *Project) verify(ctx context.Context, in *inputs, options GoOptions, readsFolder bool, objects []string, selection config.Selection) Report {
	manifests := p.objectFiles(ctx, config.Texts(objects), selection)
	code := p.describe(ctx, in, options)
	if code == nil {
		return Report{}
	}
	if code.CRDs = withoutBuiltIn(code.CRDs, p.diags); p.stopped(ctx) {
		return Report{}
	}
	target := verify.Target{Packages: goapi.AllPackages(code.groups), Files: p.goFiles(ctx, code, p.diags), Options: options.Types, ImportPath: options.Module}
	if readsFolder {
		target.Dir, target.Listed = options.Dir, output.Listed(options.Dir)
		target.Written, _ = own.Omit(target.Files, own.Methods(options.Dir, emit.Paths(target.Files)))
	}
	if options.HasRuntime() {
		target.Modules = gomod.Requirements(options.Types, gomod.ImportsOf(target.Files))
	}
	how := verify.Options{
		Objects: verify.ReadObjects(manifests, code.API, p.diags), CacheDir: p.outputCache(),
		PackageDone: p.counter("verifying", len(goapi.Packages(code.groups))),
	}
	if p.stopped(ctx) {
		return Report{}
	}
	result, err := verify.Run(ctx, target, how, p.diags)
	if err != nil {
		p.diags.Errorf(diag.Position{}, "cannot verify: %v", err)
		return Report{}
	}
	return Report{Content: result.Text(), Failed: result.Differs()}
}

// describe loads and resolves Go that a command does not write. It returns nil after an error.
func (p *Project) describe(ctx context.Context, in *inputs, options GoOptions) *goCode {
	if p.stopped(ctx) {
		return nil
	}
	crds := in.load(p.diags)
	if p.stopped(ctx) {
		return nil
	}
	return p.resolve(crds, in.config, options, p.diags, p.diags)
}
