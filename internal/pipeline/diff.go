package pipeline

import (
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/compare/diff"
	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// Diff says what the change from one job's inputs to another's means, in the
// format "text", "markdown" or "json", and whether it breaks anything. Each job
// has its own Diags.
func Diff(older, newer *Job, options config.Types, format string) (report []byte, breaking bool) {
	if format != "" && !slices.Contains(diff.Formats, format) {
		newer.Diags.Errorf(diag.Position{}, "the format %q is not known; use %s", format, strings.Join(diff.Formats, ", "))
	}
	failed := func() bool { return older.Diags.HasErrors() || newer.Diags.HasErrors() }
	if failed() {
		return nil, false
	}
	jobs := []*Job{older, newer}
	apis := parallel.Map(jobs, (*Job).loadForDiff)
	if !failed() {
		newer.Filter.Check(slices.Concat(apis[0].Known, apis[1].Known), newer.Diags)
	}
	if failed() {
		return nil, false
	}
	configs := []diffConfig{older.configureDiff(apis[0], options), newer.configureDiff(apis[1], options)}
	for i, job := range jobs {
		job.Diags.Add(configs[i].faultsAlsoOf(configs[1-i])...)
	}
	if failed() {
		return nil, false
	}
	sideOf := func(i int) diff.Side { return jobs[i].diffSide(apis[i], configs[i].built, options) }
	var sides []diff.Side
	if options.HasShortNames() {
		// The newer side goes by the names that the older one has chosen.
		if sides = append(sides, sideOf(0)); older.names != nil {
			newer.Updates = append(newer.Updates, *older.names)
		}
		sides = append(sides, sideOf(1))
	} else {
		sides = parallel.Map([]int{0, 1}, sideOf)
	}
	if failed() {
		return nil, false
	}
	configs[1].warn(newer.Diags)
	result := diff.Compare(sides[0], sides[1], diff.Options{Conversion: options.Converts(), ShareTypes: options.SharesTypes()})
	return result.Render(format), result.Breaking
}

// loadForDiff does not mind a filter that matches nothing, since it may name a
// kind that only the other side has.
func (j *Job) loadForDiff() *schema.API {
	reader := &Job{Files: j.Files, Filter: j.Filter, Config: j.Config, Progress: j.Progress, Diags: new(diag.List)}
	api := reader.API()
	j.load.Do(func() { j.api = api })
	var ofFilter diag.List
	j.Filter.Check(api.Known, &ofFilter)
	excused := ofFilter.Sorted()
	j.Diags.Add(slices.DeleteFunc(reader.Diags.Sorted(), func(d diag.Diagnostic) bool { return slices.Contains(excused, d) })...)
	return api
}

// diffConfig is the config as it applies to one side. It need fit only one of
// the two, since it was written before the bump or after it.
type diffConfig struct {
	built  goapi.Options
	faults *diag.List
}

func (j *Job) configureDiff(api *schema.API, options config.Types) diffConfig {
	side := &Job{Filter: j.Filter, Config: j.Config, Diags: new(diag.List)}
	return diffConfig{side.buildOptions(api, options), side.Diags}
}

// faultsAlsoOf returns the faults of the entries that fit neither side.
func (c diffConfig) faultsAlsoOf(other diffConfig) []diag.Diagnostic {
	others := other.faults.Sorted()
	return slices.DeleteFunc(c.faults.Sorted(), func(fault diag.Diagnostic) bool {
		return !slices.ContainsFunc(others, func(d diag.Diagnostic) bool { return d.Position == fault.Position })
	})
}

func (c diffConfig) warn(diags *diag.List) {
	for _, fault := range c.faults.Sorted() {
		if fault.Severity == diag.Error {
			diags.Warnf(fault.Position, "after this bump, %s", fault.Message)
		}
	}
}

func (j *Job) diffSide(api *schema.API, built goapi.Options, options config.Types) diff.Side {
	// Markers change no identifier, unless they keep two types from being shared.
	options.Markers = new(options.WritesMarkers() && options.ShareTypes)
	side := diff.Side{
		API:       api,
		Groups:    j.buildGroups(api, built, options),
		FlagFiles: func(pkg *goapi.Package) []emit.File { return crossplaneFiles(&goRun{Job: j, options: options}, pkg) },
	}
	if options.Clients {
		side.ClientMethods = j.clientNames(side.Groups, options)
	}
	return side
}
