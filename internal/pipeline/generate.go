package pipeline

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/output"
)

// Result is what a run generated, in memory.
type Result struct {
	Targets []output.Target
	// Updates are the changes to files that users keep, such as crdloom.lock.
	Updates []output.Update
	// Advice is about go.mod. It is shown last, where warnings cannot bury it.
	Advice []diag.Diagnostic
	// Lock is held under Options.HoldLock, even if the run has failed.
	Lock *output.Lock
}

// plan is a target whose options have been checked.
type plan struct {
	target
	generator, dir string
	generate       func(context.Context, *Job) []emit.File

	// The files depend on the CRDs, the config and the three fields below alone.
	// settings are the options as JSON.
	settings []byte
	// inputs are those besides the CRDs, such as examples.
	inputs []string
	// inputLists are more such inputs, in lists that are each read apart, as releases are.
	inputLists [][]string
	// localFiles are read if they exist.
	localFiles []string
}

// otherFiles resolves the inputs besides the CRDs.
func (p *plan) otherFiles(ctx context.Context, objects, crds func(context.Context, []string) []source.File) []source.File {
	files := slices.Clone(objects(ctx, p.inputs))
	for _, inputs := range p.inputLists {
		files = append(files, crds(ctx, inputs)...)
	}
	return files
}

// Generate makes the files of one target, which the caller has put together.
func Generate(ctx context.Context, options config.Options, given config.Target, diags *diag.List) Result {
	s := newSession(options, diags)
	return s.generate(ctx, []target{{Target: given, selection: s.selection()}})
}

// Run makes the files of every target in a config.
func Run(ctx context.Context, options config.Options, diags *diag.List) Result {
	options.Config = cmp.Or(options.Config, config.FileName)
	s := newSession(options, diags)
	if diags.HasErrors() {
		return Result{}
	}
	if len(s.config.Targets) == 0 {
		diags.Errorf(s.config.Pos, "the config has no targets; add one, such as \"targets: [{types: {output: api}}]\"")
	}
	s.readsAllInputs, s.runsConfigTargets = len(options.Inputs) == 0, true
	return s.generate(ctx, s.configTargets())
}

// generate checks every target's options before it reads an input, so that a
// mistake in one costs no download.
func (s *session) generate(ctx context.Context, targets []target) (result Result) {
	stopped := func() bool { return s.diags.HasErrors() || ctx.Err() != nil }
	if stopped() {
		return result
	}
	plans := s.plans(targets)
	if s.checkFolders(plans); stopped() {
		return result
	}
	var dirs, remembered []string
	for _, p := range plans {
		dirs = append(dirs, p.dir)
		if p.Types != nil {
			remembered = append(remembered, namesPath(p.Types.Options))
		}
	}
	if s.lock != nil {
		remembered = append(remembered, s.options.Config, s.lockPath())
	}
	result.Lock = holdLock(ctx, s.options, dirs, remembered)
	if stopped() {
		return result
	}
	if s.lock != nil {
		s.readLock() // Another run may have written it while this one waited.
	}
	jobs := s.jobsOf(ctx, targets)
	for _, p := range plans {
		p.otherFiles(ctx, s.resolveObjects, s.resolveOthers)
	}
	if stopped() {
		return result
	}
	// Types come first, since pages spell Go by the names file that those leave.
	result.Targets = make([]output.Target, len(plans))
	for _, typesTurn := range []bool{true, false} {
		for i, p := range plans {
			if (p.Types != nil) == typesTurn {
				var updates []output.Update
				result.Targets[i], updates = jobs[i].target(ctx, p)
				s.addUpdates(updates)
			}
		}
	}
	result.Updates = slices.Concat(s.updates, s.lockUpdate())
	result.Advice = adviseOnModules(plans, result.Targets)
	return result
}

// addUpdates keeps only the last update of each file.
func (s *session) addUpdates(updates []output.Update) {
	for _, update := range updates {
		if i := slices.IndexFunc(s.updates, func(earlier output.Update) bool { return earlier.Path == update.Path }); i >= 0 {
			s.updates[i].Content = update.Content
		} else {
			s.updates = append(s.updates, update)
		}
	}
}

func (s *session) plans(targets []target) []*plan {
	var plans []*plan
	for _, t := range targets {
		for _, planOf := range generators {
			if p := planOf(s, t); p != nil {
				plans = append(plans, p)
			}
		}
	}
	return plans
}

func (s *session) checkFolders(plans []*plan) {
	owners := map[string]*plan{}
	for _, p := range plans {
		place := output.RealPath(p.dir)
		if p.dir == "" {
			s.diags.Errorf(p.pos, "there is no output folder; name one with -o DIR")
		} else if owner, taken := owners[place]; taken {
			s.diags.Errorf(p.pos, "%s is also the output of the target on line %d; give each target a folder of its own", p.dir, owner.pos.Line)
		}
		owners[place] = p
	}
}

// run generates a plan's files. The job that it returns has their diagnostics
// and updates, and no other target's.
func (j *Job) run(ctx context.Context, p *plan) ([]emit.File, *Job) {
	own := j.withOwnDiagnostics()
	files := sortedByPath(p.generate(ctx, own))
	if !own.stopped(ctx) && !own.Diags.HasErrors() {
		own.checkFileNames(files)
	}
	return files, own
}

func sortedByPath(files []emit.File) []emit.File {
	slices.SortFunc(files, func(a, b emit.File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// lockUpdate returns what the lock file must become, if it is not right.
func (s *session) lockUpdate() []output.Update {
	if s.lock == nil {
		return nil
	}
	if !s.readsAllInputs {
		s.lock.KeepUnused()
	}
	if !s.lock.Changed() {
		return nil
	}
	content := s.lock.Encode()
	return []output.Update{{Path: s.lockPath(), Content: content, Old: s.lockAsRead, Last: content == nil}}
}
