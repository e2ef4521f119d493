package crdloom

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/gomod"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/pipeline"
)

// generator makes a target's files of its job.
type generator func(*pipeline.Job) []emit.File

// generate checks every target's options before it reads an input, so that a
// mistake in one costs no download.
func generate(ctx context.Context, options Options, list func(*session) []target) (_ *Result, err error) {
	defer recoverFault(&err)
	s := newSession(options)
	var targets []target
	var generators []generator
	var jobs []*pipeline.Job
	result := new(Result)
	steps := []func(){
		func() {
			targets = list(s)
			s.checkFolders(targets)
			for _, t := range targets {
				generators = append(generators, s.generator(ctx, t))
			}
		},
		func() {
			jobs = s.jobsOf(ctx, targets)
			for _, t := range targets {
				s.resolve(ctx, t.examples)
			}
		},
		func() {
			for i, t := range targets {
				name, dir := t.place()
				result.add(output.Target{Generator: name, Dir: dir, Files: generators[i](jobs[i])})
			}
		},
	}
	for _, step := range steps {
		if !s.diags.HasErrors() && ctx.Err() == nil {
			step()
		}
	}
	if result.Diagnostics, err = conclude(ctx, s.diags); err != nil {
		return nil, err
	}
	// These notes come last, where a long list of warnings cannot bury them.
	result.Diagnostics = append(result.Diagnostics, missingModules(targets, result.targets)...)
	result.lock = s.lockChange()
	return result, nil
}

func (s *session) checkFolders(targets []target) {
	owners := map[string]target{}
	for _, t := range targets {
		_, dir := t.place()
		place := output.RealPath(dir)
		if dir == "" {
			s.diags.Errorf(t.pos, "there is no output folder; name one with -o DIR")
		} else if owner, taken := owners[place]; taken {
			s.diags.Errorf(t.pos, "%s is also the output of the target on line %d; give each target a folder of its own", dir, owner.pos.Line)
		}
		owners[place] = t
	}
}

func (s *session) generator(ctx context.Context, t target) generator {
	switch {
	case t.types != nil:
		options := s.typesOptions(t.pos, *t.types, "")
		return func(job *pipeline.Job) []emit.File { return job.Types(ctx, options) }
	case t.terraform != nil:
		options := pipeline.TerraformOptions{
			Dir:        t.terraform.Dir,
			ImportPath: s.importPath(t.pos, t.terraform.Dir, t.terraform.Module, ""),
			Provider:   cmp.Or(t.terraform.Provider, defaultProvider),
		}
		return func(job *pipeline.Job) []emit.File { return job.Terraform(ctx, options) }
	default:
		_, provider := s.companions(t.selection)
		options := pipeline.DocsOptions{
			Dir:      t.docs.Dir,
			Format:   s.choice("format", t.docs.Format, "html", "markdown"),
			Types:    s.unwrittenTypes(t.docs.Types, t.selection),
			Provider: cmp.Or(t.docs.Provider, provider, defaultProvider),
		}
		return func(job *pipeline.Job) []emit.File {
			options.Examples = s.resolve(ctx, t.examples)
			return job.Docs(ctx, options)
		}
	}
}

// missingModules gives one go get line for each go.mod that needs one, and warns
// of a k8s.io/api that may be too old.
func missingModules(targets []target, generated []output.Target) []Diagnostic {
	needs, modules := map[string]*gomod.Needs{}, map[string]*gomod.Module{}
	var notes []Diagnostic
	for i, t := range targets {
		// With --module, a go.mod that cannot be read is no fault.
		module, _ := gomod.Enclosing(generated[i].Dir)
		if t.docs != nil || module == nil {
			continue
		}
		if needs[module.File] == nil {
			needs[module.File], modules[module.File] = new(gomod.Needs), module
		}
		crossplane := ""
		if t.types != nil {
			crossplane = t.types.Crossplane
		}
		if has, matched := module.OlderAPI(); has != "" && t.types != nil && t.types.ReuseK8s {
			message := "--reuse-k8s matches the types of k8s.io/api " + matched + "; those of " + has + " drop the fields that a newer CRD has"
			notes = append(notes, Diagnostic{Severity: SeverityWarning, File: module.File, Message: message})
		}
		needs[module.File].Add(generated[i].Files, module.ImportPath, crossplane)
	}
	for _, file := range slices.Sorted(maps.Keys(modules)) {
		if command := needs[file].GoGet(modules[file]); command != "" {
			message := file + " lacks modules that the output needs; in its folder, run:\n  " + command
			notes = append(notes, Diagnostic{Severity: SeverityNote, Message: message})
		}
	}
	return notes
}

// lockChange returns what the lock file must become, or nil if it is right.
func (s *session) lockChange() *lockChange {
	if s.lock == nil {
		return nil
	}
	if !s.readsAllInputs {
		s.lock.KeepUnused()
	}
	if !s.lock.Changed() {
		return nil
	}
	return &lockChange{path: s.lockPath(), content: s.lock.Encode()}
}
