package pipeline

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
)

// Report is what a command that writes no folder prints.
type Report struct {
	Content []byte
	// Failed says that the command exits 1.
	Failed bool
}

// RunVerify runs gen verify.
func RunVerify(ctx context.Context, options config.Options, verify config.Verify, diags *diag.List) (r Report) {
	s := newSession(options, diags)
	if diags.HasErrors() {
		return r
	}
	selection := s.selection()
	types := s.describedTypes(verify.Types, selection)
	job := s.jobsOf(ctx, []target{{selection: selection}})[0]
	if objects := s.resolveObjects(ctx, verify.Objects); !diags.HasErrors() {
		r.Content, r.Failed = job.Verify(ctx, types, objects)
	}
	return r
}

// RunDiff runs gen diff.
func RunDiff(ctx context.Context, options config.Options, diff config.Diff, diags *diag.List) (r Report) {
	againstLock := len(diff.Old) == 0 && len(options.Inputs) == 0
	if againstLock {
		options.Config = cmp.Or(options.Config, config.FileName)
	}
	// A diff is how users look at changed content before they accept it. It repairs no lock.
	options.Update = false
	s := newSession(options, diags)
	s.options.Update = true
	if diags.HasErrors() {
		return r
	}
	if diff = withDefaults(s, diff); againstLock {
		s.diffAgainstLock(ctx, &r, diff.Types, diff.Format)
		return r
	}
	if len(diff.Old) == 0 {
		diags.Errorf(diag.Position{}, "there is no old input to compare with")
	}
	selection := s.selection()
	types := s.describedTypes(diff.Types, selection)
	older := s.newJob(s.resolveOthers(ctx, diff.Old), selection)
	s.diff(&r, older, s.jobsOf(ctx, []target{{selection: selection}})[0], types, diff.Format)
	return r
}

// diff adds one comparison to a report. Of the old inputs' diagnostics only the
// errors matter, since those inputs are on their way out.
func (s *session) diff(r *Report, older, newer *Job, types config.Types, format string) {
	if s.diags.HasErrors() {
		return
	}
	older.Diags = new(diag.List)
	content, breaking := Diff(older, newer, types, format)
	r.Content, r.Failed = append(r.Content, content...), r.Failed || breaking
	s.diags.Add(slices.DeleteFunc(older.Diags.Sorted(), func(d diag.Diagnostic) bool { return d.Severity != diag.Error })...)
}

func (s *session) diffAgainstLock(ctx context.Context, r *Report, given *config.Types, format string) {
	if s.lock.IsEmpty() {
		s.diags.Errorf(diag.Position{}, "%s pins no remote input, so there is nothing to compare with; run gen run first, or name both sides: gen diff OLD NEW", s.lockPath())
		return
	}
	all := s.configTargets()
	if len(all) == 0 {
		all = []target{{Target: config.Target{Types: new(config.Command[config.Types])}, pos: s.config.Pos, selection: s.selection()}}
	}
	// The lock knows which entries the config has dropped only once it has seen all the others.
	jobs := s.jobsOf(ctx, all)
	s.runsConfigTargets = true
	for _, p := range s.plans(slices.DeleteFunc(slices.Clone(all), func(t target) bool { return t.Docs == nil })) {
		p.otherFiles(ctx, s.resolveObjects, s.resolveOthers)
	}
	compared := distinctTargets(all, jobs)
	for _, i := range compared {
		t, types := all[i], given
		if t.Types != nil {
			types = new(config.TypesFor(given, t.Types.Options))
		}
		if s.diags.HasErrors() {
			return
		}
		older := s.newJob(s.resolveLocked(ctx, t.selection), t.selection)
		older.Config = jobs[i].Config
		older.Filter.Exclude = append(older.Filter.Exclude, othersGroups(jobs[i], jobs)...)
		if len(compared) > 1 {
			r.Content = appendHeading(r.Content, s.config.Path(t.Destination().Output.Value), format)
		}
		s.diff(r, older, jobs[i], s.describedTypes(types, t.selection), format)
	}
}

// distinctTargets picks the types targets, and one of the others for each job that has none.
func distinctTargets(targets []target, jobs []*Job) []int {
	var picked []int
	covered := map[*Job]bool{}
	for i, t := range targets {
		covered[jobs[i]] = covered[jobs[i]] || t.Types != nil
	}
	for i, t := range targets {
		if t.Types != nil || !covered[jobs[i]] {
			picked, covered[jobs[i]] = append(picked, i), true
		}
	}
	return picked
}

// othersGroups lists the groups that only other jobs have. The lock does not
// say which target a dropped entry was for, so its groups must tell.
func othersGroups(own *Job, jobs []*Job) []string {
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
