package pipeline

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/crdloom/crdloom/internal/compare/diff"
	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/clients"
	"github.com/crdloom/crdloom/internal/emit/validation"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/namesfile"
)

// Report is what a command that writes no folder prints.
type Report struct {
	Content []byte
	// Failed says that the command exits 1.
	Failed bool
}

// Add appends the report on one of several folders, or on the only one.
func (r *Report) Add(part Report, heading string) {
	if heading != "" {
		r.Content = bytes.TrimLeft(fmt.Appendf(r.Content, "\n# %s\n\n", heading), "\n")
	}
	r.Content, r.Failed = append(r.Content, part.Content...), r.Failed || part.Failed
}

// Diff runs gen diff.
func Diff(ctx context.Context, options config.Options, given config.Diff, diags *diag.List) Report {
	isAgainstBaseline := len(given.Old) == 0 && len(options.Inputs) == 0
	switch {
	case isAgainstBaseline:
		options.Config = cmp.Or(options.Config, config.FileName)
	case given.Revision != "":
		diags.Errorf(diag.Position{}, "--revision takes the old inputs from git; leave out either it, or OLD and NEW")
	case len(given.Old) == 0:
		diags.Errorf(diag.Position{}, "there is no old input to compare with")
	}
	// A diff is how users look at changed content before they accept it. It repairs no lock.
	options.Update = false
	p := Open(options, diags)
	p.options.Update = true
	settled := p.diffOptions(given)
	var all []*comparison
	switch {
	case p.stopped(ctx):
	case isAgainstBaseline:
		all = p.compareWithBaseline(ctx, settled)
	default:
		t := p.describedTarget(given.Types, p.selection(config.Selection{}))
		older := p.selectInputs(ctx, withInputs(t.selection, config.Texts(given.Old)))
		if t.Dir() == "" && !p.stopped(ctx) {
			t.Types.Options.Dir = p.generatedFolderOf(older)
		}
		goOptions := p.describedOptions(t)
		all = append(all, p.compare(t, older, p.inputsOf(ctx, []target{t})[0], goOptions))
	}
	if p.stopped(ctx) {
		return Report{}
	}
	p.findOwnBreaks(ctx, all, given.Objects)
	return p.verdict(all, settled)
}

func (p *Project) compareWithBaseline(ctx context.Context, given config.Diff) (compared []*comparison) {
	targets := p.configTargets()
	if len(targets) == 0 {
		targets = []target{p.describedTarget(nil, p.selection(config.Selection{}))}
	}
	base := p.openBaseline(ctx, given.Revision, targets)
	defer base.close()
	if p.stopped(ctx) {
		return nil
	}
	// The lock knows which entries the config has dropped only once it has seen all the others.
	all := p.inputsOf(ctx, targets)
	for _, t := range targets {
		p.otherInputs(ctx, t)
	}
	for _, i := range distinctTargets(targets, all) {
		t, described := targets[i], p.describedTarget(given.Types, targets[i].selection)
		if t.Types != nil && (given.Types == nil || given.Types.Dir == "") {
			described.Target = t.Overlay(typesTarget(given.Types))
		}
		if p.stopped(ctx) {
			return nil
		}
		options := p.describedOptions(described)
		older := base.inputsBefore(ctx, t, options)
		older.filter.Exclude = append(older.filter.Exclude, othersGroups(all[i], all)...)
		compared = append(compared, p.compare(t, older, all[i], options))
	}
	if base.isEmpty && !p.stopped(ctx) {
		base.failAsEmpty(base.revision.Name + " has no local one")
	}
	return compared
}

// distinctTargets picks the types targets, and one of the others for all inputs that have none.
func distinctTargets(targets []target, all []*inputs) (picked []int) {
	isCovered := map[*inputs]bool{}
	for i, t := range targets {
		isCovered[all[i]] = isCovered[all[i]] || t.Types != nil
	}
	for i, t := range targets {
		if t.Types != nil || !isCovered[all[i]] {
			picked, isCovered[all[i]] = append(picked, i), true
		}
	}
	return picked
}

// othersGroups lists the groups that only other inputs have. The lock does not
// say which target a dropped entry was for, so its groups must tell.
func othersGroups(own *inputs, all []*inputs) (groups []string) {
	for _, in := range all {
		for _, kind := range in.known() {
			if in != own && !slices.Contains(groups, kind.GroupName()) && !matchesAny(kind.GroupName(), own.known()) {
				groups = append(groups, kind.GroupName())
			}
		}
	}
	return groups
}

// compare says what the change from older to newer means. Of what is wrong with older only
// the errors are reported, since those inputs are on their way out. It returns nil after an error.
func (p *Project) compare(t target, older, newer *inputs, options GoOptions) *comparison {
	if p.diags.HasErrors() {
		return nil
	}
	var ofOlder diag.List
	defer func() { p.diags.Add(ofOlder.Errors()...) }()
	failed := func() bool { return ofOlder.HasErrors() || p.diags.HasErrors() }
	oldAPI, newAPI := older.loadAny(&ofOlder).API, newer.loadAny(p.diags).API
	if failed() {
		return nil
	}
	// Patterns and the config need fit only one side, since they were written before the bump or after it.
	newer.filter.Check(slices.Concat(oldAPI.Known, newAPI.Known), p.diags)
	var oldMisfits, newMisfits diag.List
	types := options.withoutMarkers().Types
	oldConfig := *newer.config
	if older.earlierFacts != nil {
		oldConfig.Crossplane.FactsContent = older.earlierFacts
	}
	oldPlan, newPlan := view.NewPlan(oldAPI, &oldConfig, types, &oldMisfits), view.NewPlan(newAPI, newer.config, types, &newMisfits)
	reportMisfits(oldMisfits.Sorted(), newMisfits.Sorted(), p.diags)
	names := p.ReadNames(options, p.diags).File
	if older.earlierNames != nil {
		names = namesfile.Parse(namesPath(types), older.earlierNames, &ofOlder)
	}
	if failed() {
		return nil
	}
	oldSide := sideOf(oldPlan, oldAPI, newer.config, types, names, &ofOlder)
	if failed() {
		return nil
	}
	if options.PredatesNames || older.earlierNames != nil {
		// gen types will go by today's file, whatever names the old side has been given.
		names = p.ReadNames(options, p.diags).File
	} else {
		names = forNextRelease(names, types, &ofOlder)
	}
	newSide := sideOf(newPlan, newAPI, newer.config, types, names, p.diags)
	if failed() {
		return nil
	}
	view.WarnOfUnheld(newSide.Groups, names, func() *namesfile.File { return p.ReadNames(options, new(diag.List)).File }, p.diags)
	result := diff.Compare(oldSide, newSide, diff.Options{Conversion: options.Converts()})
	return &comparison{Report: result, older: oldSide, newer: newSide, config: newer.config, options: options, target: t}
}

// reportMisfits reports the entries of the config that fit neither side, and warns of those that the bump breaks.
func reportMisfits(ofOlder, ofNewer []diag.Diagnostic, diags *diag.List) {
	for _, misfit := range ofNewer {
		if slices.ContainsFunc(ofOlder, func(d diag.Diagnostic) bool { return d.Position == misfit.Position }) {
			diags.Add(misfit)
		} else if misfit.Severity == diag.Error {
			diags.Warnf(misfit.Position, "after this bump, %s", misfit.Message)
		}
	}
}

// sideOf resolves one release, and adds its choices to names.
func sideOf(plan view.Plan, api *schema.API, file *config.Config, options config.Types, names *namesfile.File, diags *diag.List) diff.Side {
	side := diff.Side{
		API:    api,
		Groups: plan.Groups(names, diags, diags),
		FlagFiles: func(pkg *goapi.Package) []emit.File {
			files := crossplaneFiles(pkg, options, diags)
			if options.Validation {
				files = append(files, validation.Package(pkg, new(diag.List))...)
			}
			return files
		},
	}
	if options.HasApplyConfigurations() && !diags.HasErrors() {
		ofClients := clientOptions(api, file, options, diags)
		side.ApplyFunctions = clients.ApplyFunctions(side.Groups)
		if options.Clients {
			side.ClientMethods = clients.Methods(side.Groups, ofClients)
		}
	}
	return side
}

// forNextRelease copies names, since resolving another release would change the declarations that a side holds.
func forNextRelease(names *namesfile.File, options config.Types, diags *diag.List) *namesfile.File {
	return namesfile.Parse(namesPath(options), names.Encode(), diags)
}
