package helm

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/cache"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/engine"
	"github.com/crdloom/crdloom/internal/input/manifest"
)

// renderer renders those templates of a release that may make CRDs, each alone,
// so that what the others need does not matter.
type renderer struct {
	*release
	library *library
	given   Values
	session engine.Session[[]chartData, renderRequest, renderResponse]
	// changeValues are the templates that set values for the others, as some charts do for profiles.
	changeValues []*template
	// hasSwitched says that some CRD has needed other values.
	hasSwitched bool
	// renderedFiles has the IDs of the templates that lie outside templates/.
	renderedFiles map[string]bool
}

// job is one template to render.
type job struct {
	*template
	reach
	// fault is the first reason for which Helm has refused it, and isBroken says
	// that this was with the values as they are.
	fault    *diag.Diagnostic
	isBroken bool
	outputs  []output
}

// output is what a template gives with some values changed.
type output struct {
	text     []byte
	settings []setting
}

func newRenderer(r *release, all *library, given Values, runner *engine.Runner) *renderer {
	made := &renderer{release: r, library: all, given: given, renderedFiles: map[string]bool{}}
	made.session.Runner, made.session.Program = runner, program
	return made
}

func (r *renderer) renderAll(ctx context.Context) []manifest.File {
	jobs := r.findJobs()
	if len(jobs) == 0 {
		return nil
	}
	if r.prepare(jobs); r.session.Runner == nil {
		return nil
	}
	defer r.session.Close()
	var files []manifest.File
	var outputs []output
	for _, j := range jobs {
		if err := r.renderJob(ctx, j); err != nil {
			isNeeded := slices.ContainsFunc(jobs, func(j *job) bool { return j.hasTemplated })
			r.report(diag.Diagnostic{Position: j.start(), Message: "the template cannot be rendered: " + err.Error()}, isNeeded)
			return nil
		}
		for _, made := range j.outputs {
			files, outputs = append(files, r.fileOf(j, made)), append(outputs, made)
		}
	}
	plurals := r.noteSwitches(outputs)
	for _, j := range jobs {
		r.reportMissing(j, plurals)
	}
	return files
}

// noteSwitches names the changes of values that have added a CRD, and returns the plurals of all CRDs.
func (r *renderer) noteSwitches(outputs []output) (plurals []string) {
	var changes []string
	slices.SortStableFunc(outputs, func(a, b output) int { return len(a.settings) - len(b.settings) })
	for _, made := range outputs {
		own := pluralsIn(made.text)
		if slices.ContainsFunc(own, func(plural string) bool { return !slices.Contains(plurals, plural) }) {
			for _, s := range made.settings {
				changes = append(changes, s.String())
			}
		}
		plurals = append(plurals, own...)
	}
	if slices.Sort(changes); len(changes) > 0 {
		r.hasSwitched = true
		r.diags.Notef(diag.Position{File: r.name}, "switching on CRDs that the chart leaves out by default, with %s", strings.Join(slices.Compact(changes), ", "))
	}
	return plurals
}

func (r *renderer) findJobs() []*job {
	var jobs []*job
	for _, t := range r.library.templates {
		if t.isPartial() || !bytes.Contains(t.text, []byte("{{")) {
			continue
		}
		found := r.library.reachOf(t)
		if !found.hasDefinition {
			continue
		}
		jobs = append(jobs, &job{template: t, reach: found})
		for _, name := range found.files {
			text, _ := t.chart.read(name)
			r.renderedFiles[t.chart.file(name).ID] = isTemplated(text)
		}
	}
	return jobs
}

// renderJob renders a template with the values as they are, and then with each
// change of values that brings out another of its CRDs.
func (r *renderer) renderJob(ctx context.Context, j *job) error {
	// A plural may be there twice, for kinds of two groups.
	wanted := j.plurals()
	var have []string
	var kept []setting
	for _, change := range append([][]setting{nil}, combinations(r.library.switchesOf(j.template, j.reach))...) {
		settings := slices.Concat(kept, change)
		text, err := r.render(ctx, j, settings)
		// Other values must not hide that the chart is broken as it stands.
		if j.isBroken = change == nil && j.fault != nil; j.isBroken || err != nil {
			return err
		}
		plurals, before := pluralsIn(text), len(have)
		for _, plural := range plurals {
			if count(have, plural) < count(plurals, plural) {
				have = append(have, plural)
			}
		}
		if hasDefinition(text) && (len(have) > before || len(j.outputs) == 0) {
			kept, j.outputs = settings, append(j.outputs, output{text, settings})
		} else {
			have = have[:before]
		}
		if len(j.outputs) > 0 && !slices.ContainsFunc(wanted, func(plural string) bool { return count(have, plural) < count(wanted, plural) }) {
			break
		}
	}
	return nil
}

func (j *job) plurals() []string { return pluralsIn(bytes.Join(j.texts, []byte("\n"))) }

func count(words []string, word string) int {
	return len(slices.DeleteFunc(slices.Clone(words), func(other string) bool { return other != word }))
}

func (r *renderer) fileOf(j *job, made output) manifest.File {
	source := j.chart.file(j.path)
	file := manifest.File{Name: source.Name, ID: fmt.Sprintf("%s#%x", source.ID, cache.Sum(made.text)), Read: func() ([]byte, error) { return made.text, nil }}
	return r.installed(traced(file, made.text, j.origins(r.library)), j.chart.rank+len(made.settings))
}

// report only warns where the CRDs are also in plain files, which are read in any case.
func (r *renderer) report(fault diag.Diagnostic, isNeeded bool) {
	if !isNeeded {
		fault.Severity, fault.Message = diag.Warning, fault.Message+"; reading the chart's plain files instead"
	}
	r.diags.Add(fault)
}

// reportMissing names the CRDs that are in a template, and that no template has given.
func (r *renderer) reportMissing(j *job, plurals []string) {
	if j.isBroken {
		r.report(*j.fault, j.hasTemplated)
		return
	}
	wanted := j.plurals()
	missing := slices.DeleteFunc(slices.Clone(wanted), func(plural string) bool { return slices.Contains(plurals, plural) })
	if !j.hasTemplated || len(missing) == 0 && (len(j.outputs) > 0 || len(wanted) > 0) {
		return
	}
	slices.Sort(missing)
	names := cmp.Or(strings.Join(slices.Compact(missing), ", "), "in this template")
	switch {
	case r.library.isSetByUser(j):
		r.diags.Notef(j.start(), "the values that were given leave out the CRD %s", names)
	case j.fault != nil:
		r.diags.Add(*j.fault)
	default:
		r.diags.Warnf(j.start(), "found no value that switches on the CRD %s, so it is missing; give the chart's values with --helm-set or --helm-values", names)
	}
}

func (j *job) start() diag.Position { return diag.Position{File: j.chart.file(j.path).Name} }
