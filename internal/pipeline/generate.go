// Package pipeline joins the stages: load, resolve, emit. Options and a config go in.
// The files of each target come out, in memory, for package output to write.
package pipeline

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/compare/removed"
	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/jsonschema"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/output/gomod"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema/load"
)

// Result is what a run generated, in memory.
type Result struct {
	Targets []output.Target
	// Updates are the changes to files that users keep, such as crdloom.lock.
	Updates []output.Update
	// Advice says what to do next. It is shown last, where warnings cannot bury it.
	Advice []diag.Diagnostic
	// OnceWritten is what to say if the files are written, and not only checked.
	OnceWritten []diag.Diagnostic
	// Lock is held under Options.HoldLock, even if the run has failed.
	Lock *output.Lock
}

// Generate makes the files of one target. Its options overlay those of the config's target for the same folder.
func Generate(ctx context.Context, options config.Options, flags config.Target, diags *diag.List) Result {
	return generateUnderLock(ctx, options, diags, func(p *Project) []target { return []target{p.targetFor(flags)} })
}

// Run makes the files of every target in a config.
func Run(ctx context.Context, options config.Options, diags *diag.List) Result {
	options.Config = cmp.Or(options.Config, config.FileName)
	return generateUnderLock(ctx, options, diags, func(p *Project) []target {
		if len(p.Config.Targets) == 0 {
			p.diags.Errorf(p.Config.Pos, "the config has no targets; add one, such as \"targets: [{types: {output: api}}]\"")
		}
		p.readsAllInputs = len(options.Inputs) == 0
		return p.configTargets()
	})
}

// GenerateFrom makes one of the config's targets from files that are parsed already.
func (p *Project) GenerateFrom(ctx context.Context, index int, files []load.File) Result {
	t := p.configTargets()[index]
	plans := p.plans([]target{t})
	if p.diags.HasErrors() {
		return Result{}
	}
	plans[0].inputs = p.parsedInputs(t, files)
	return p.generate(ctx, plans)
}

// parsedInputs takes the config's entries about kinds that the files lack to be other targets'.
func (p *Project) parsedInputs(t target, files []load.File) *inputs {
	in := p.inputsFrom(nil, func() []load.File { return files }, t.selection)
	known := in.known()
	in.config = p.Config.Without(func(pattern string) bool { return !matchesAny(pattern, known) })
	return in
}

// generateTargets checks every target's options before it reads an input, so that a
// mistake in one costs no download.
func (p *Project) generateTargets(ctx context.Context, targets []target) Result {
	plans := p.plans(targets)
	if p.stopped(ctx) {
		return Result{}
	}
	for i, in := range p.inputsOf(ctx, targets) {
		plans[i].inputs, plans[i].otherInputs = in, p.otherInputs(ctx, targets[i])
	}
	if p.stopped(ctx) {
		return Result{}
	}
	return p.generate(ctx, plans)
}

func (p *Project) generate(ctx context.Context, plans []*plan) Result {
	targets, folders := make([]output.Target, len(plans)), make([]gomod.Folder, len(plans))
	// Types come first, since pages spell Go by the names file that those leave.
	for _, isTypesTurn := range []bool{true, false} {
		for i, plan := range plans {
			if (plan.Types != nil) == isTypesTurn {
				targets[i] = p.cachedOrMade(ctx, plan)
				folders[i] = gomod.Folder{Dir: plan.Dir(), Imports: targets[i].Imports, Types: plan.writtenTypes()}
			}
		}
	}
	return Result{
		Targets:     targets,
		Updates:     slices.Concat(p.Edits.Updates(), p.lockUpdate()),
		Advice:      gomod.AdviseOn(folders),
		OnceWritten: p.onceWritten,
	}
}

// make is the route of every target: load the CRDs, resolve their Go names, emit the files.
// changes gets what is said of new names and of removals, which the next run does not repeat.
func (p *Project) make(ctx context.Context, plan *plan, diags, changes *diag.List) (files []emit.File) {
	crds := plan.inputs.load(diags)
	if plan.Types != nil {
		crds = withoutBuiltIn(crds, diags)
	}
	if diags.HasErrors() {
		return nil
	}
	if plan.Terraform != nil {
		files = p.terraformFiles(ctx, crds.API, plan, diags)
	} else if plan.JSONSchema != nil {
		files = jsonschema.Files(crds.API, diags)
	} else if code := p.resolve(crds, plan.inputs.config, plan.goOptions, diags, changes); code == nil {
		return nil
	} else if plan.Docs != nil {
		files = p.docsFiles(ctx, code, plan, diags)
	} else {
		// Writing out a large names file takes one core for as long as emitting takes all.
		parallel.Each([]func(){func() { p.KeepNames(code.names) }, func() { files = p.goFiles(ctx, code, diags) }}, func(step func()) { step() })
		if files != nil {
			removed.Run{Dir: plan.Dir(), ImportPath: code.options.Module, Listed: output.Listed(plan.Dir()), Files: files, Groups: code.groups}.Report(changes)
		}
	}
	if ctx.Err() != nil || diags.HasErrors() {
		return nil
	}
	slices.SortFunc(files, func(a, b emit.File) int { return strings.Compare(a.Path, b.Path) })
	emit.CheckPaths(files, crds.API, diags)
	return files
}
