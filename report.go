package crdloom

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/pipeline"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/source"
)

// Report is the answer of Diff or Verify.
type Report struct {
	// Content is what the command prints.
	Content []byte
	// Failed says that Diff found a breaking change, or Verify a difference.
	Failed      bool
	Diagnostics []Diagnostic
}

// DiffOptions are the flags of gen diff.
type DiffOptions struct {
	// Old are the inputs before the change; those of Options are the ones after.
	// With neither, Diff compares what crdloom.lock pins with what the config's
	// inputs hold now, for each target whose inputs or Go settings are its own.
	Old []string
	// Format is "text", the default, "markdown" or "json".
	Format string
	// Types says how the Go is generated. The default comes from the config's
	// types target, if it has one.
	Types *TypesOptions
}

// VerifyOptions are the flags of gen verify.
type VerifyOptions struct {
	// Objects are inputs that hold manifests, to round-trip through the generated types.
	Objects []string
	// Types is as in DiffOptions.
	Types *TypesOptions
}

// Verify generates Go, turns it back into CRDs, and reports each difference.
func Verify(ctx context.Context, options Options, verify VerifyOptions) (*Report, error) {
	return report(ctx, options, func(s *session, r *Report) {
		selection := s.selection()
		verifyOptions := pipeline.VerifyOptions{Types: s.unwrittenTypes(verify.Types, selection)}
		job := s.jobsOf(ctx, []target{{selection: selection}})[0]
		if verifyOptions.Objects = s.resolve(ctx, texts(verify.Objects)); !s.diags.HasErrors() {
			r.Content, r.Failed = job.Verify(ctx, verifyOptions)
		}
	})
}

// Diff says what a change of schemas means for Go callers and for stored objects.
func Diff(ctx context.Context, options Options, diff DiffOptions) (*Report, error) {
	againstLock := len(diff.Old) == 0 && len(options.Inputs) == 0
	if againstLock && options.Config == "" {
		options.Config = config.FileName
	}
	// A diff is how users look at changed content before they accept it.
	options.Update = true
	return report(ctx, options, func(s *session, r *Report) {
		format := s.choice("format", diff.Format, "text", "markdown", "json")
		if againstLock {
			s.diffAgainstLock(ctx, r, diff.Types, format)
			return
		}
		if len(diff.Old) == 0 {
			s.diags.Errorf(diag.Position{}, "there is no old input to compare with")
		}
		selection := s.selection()
		types := s.unwrittenTypes(diff.Types, selection)
		older := s.newJob(s.resolve(ctx, texts(diff.Old)), selection)
		s.diff(r, older, s.jobsOf(ctx, []target{{selection: selection}})[0], types, format)
	})
}

func report(ctx context.Context, options Options, work func(*session, *Report)) (_ *Report, err error) {
	defer recoverFault(&err)
	s, r := newSession(options), new(Report)
	if !s.diags.HasErrors() {
		work(s, r)
	}
	if r.Diagnostics, err = conclude(ctx, s.diags); err != nil {
		return nil, err
	}
	return r, nil
}

// diff adds one comparison to a report. Of the old inputs' diagnostics only the
// errors matter, since those inputs are on their way out.
func (s *session) diff(r *Report, older, newer *pipeline.Job, types pipeline.TypesOptions, format string) {
	if s.diags.HasErrors() {
		return
	}
	older.Diags = new(diag.List)
	content, breaking := pipeline.Diff(older, newer, types, format)
	r.Content, r.Failed = append(r.Content, content...), r.Failed || breaking
	s.diags.Add(slices.DeleteFunc(older.Diags.Sorted(), func(d diag.Diagnostic) bool { return d.Severity != diag.Error })...)
}

func (s *session) diffAgainstLock(ctx context.Context, r *Report, given *TypesOptions, format string) {
	if s.lock.IsEmpty() {
		s.diags.Errorf(diag.Position{}, "%s pins no remote input, so there is nothing to compare with; run gen run first, or name both sides: gen diff OLD NEW", s.lockPath())
		return
	}
	all := s.configTargets()
	if len(all) == 0 {
		all = []target{{pos: s.config.Pos, selection: s.selection(), types: new(TypesOptions)}}
	}
	// The lock knows which entries the config has dropped only once it has seen all the others.
	jobs := s.jobsOf(ctx, all)
	for _, t := range all {
		s.resolve(ctx, t.examples)
	}
	compared := distinctTargets(all, jobs)
	for _, i := range compared {
		t, types := all[i], all[i].types
		if given != nil {
			types = given
		}
		if s.diags.HasErrors() {
			return
		}
		inputs := t.selection.Inputs
		older := s.newJob(source.ResolveLocked(ctx, config.Values(inputs), s.sourceOptions(inputs), s.diags), t.selection)
		older.Config = jobs[i].Config
		older.Filter.Exclude = append(older.Filter.Exclude, othersGroups(jobs[i], jobs)...)
		if _, dir := t.place(); len(compared) > 1 {
			r.Content = appendHeading(r.Content, dir, format)
		}
		s.diff(r, older, jobs[i], s.unwrittenTypes(types, t.selection), format)
	}
}

// distinctTargets picks the types targets, and one of the others for each job that has none.
func distinctTargets(targets []target, jobs []*pipeline.Job) []int {
	var picked []int
	covered := map[*pipeline.Job]bool{}
	for i, t := range targets {
		covered[jobs[i]] = covered[jobs[i]] || t.types != nil
	}
	for i, t := range targets {
		if t.types != nil || !covered[jobs[i]] {
			picked, covered[jobs[i]] = append(picked, i), true
		}
	}
	return picked
}

// othersGroups lists the groups that only other jobs have. The lock does not
// say which target a dropped entry was for, so its groups must tell.
func othersGroups(own *pipeline.Job, jobs []*pipeline.Job) []string {
	var groups []string
	for _, job := range jobs {
		if job == own {
			continue
		}
		for _, kind := range job.API().Known {
			if !slices.Contains(groups, kind.Group) && !slices.ContainsFunc(own.API().Known, func(k schema.Names) bool { return k.Group == kind.Group }) {
				groups = append(groups, kind.Group)
			}
		}
	}
	return groups
}

// appendHeading gives JSON none: its reports follow each other as a stream.
func appendHeading(content []byte, dir, format string) []byte {
	if format == "json" {
		return content
	}
	return bytes.TrimLeft(fmt.Appendf(content, "\n# %s\n\n", dir), "\n")
}
