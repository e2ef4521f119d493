package helm

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/manifest"
)

// visit looks into the charts that a rendering is the first to have, for what Helm has not given.
func (r *installer) visit(ctx context.Context, made *rendering) {
	var charts []loadedChart
	for _, c := range made.Charts {
		if !r.visited[c.Prefix] {
			charts = append(charts, c)
		}
	}
	templates := slices.DeleteFunc(slices.Clone(made.templates), func(t *template) bool { return r.visited[t.chart.Prefix] })
	for _, c := range charts {
		r.visited[c.Prefix] = true
	}
	var suspects []*suspect
	if !r.AllObjects {
		suspects = r.suspectsAmong(made, templates)
		r.reportLost(made, templates, suspects)
		r.search(ctx, made, suspects)
	}
	for _, c := range charts {
		for _, d := range c.Dependencies {
			switch isUnwanted := d.IsOff && slices.ContainsFunc(d.Keys, func(key string) bool { return made.Given[key] }); {
			case d.IsMissing && (!isUnwanted || r.AllObjects):
				r.reportMissing(r.sources[c.File], d)
			case d.IsOff && !isUnwanted && !r.AllObjects:
				r.switchOn(ctx, made, r.sources[c.File], d)
			}
		}
	}
	r.addLoose(made, charts, templates, suspects)
	r.reportLacking(made, suspects)
}

// reportLost fails the run if a template that was left out may have given a CRD, or changed one.
func (r *installer) reportLost(made *rendering, templates []*template, suspects []*suspect) {
	var crdCode string
	for _, s := range suspects {
		crdCode += strings.Join(s.actions, "\n")
	}
	for _, t := range templates {
		fault, isLost := made.lost[t.key]
		if !isLost {
			continue
		}
		found := r.reachOf(made, t, t.text)
		names, _ := namesIn(found.definitions...)
		keys := found.changedKeys()
		// A template that does not parse takes the named ones in it along.
		if text, isEdited := made.Edited[t.key]; isEdited && text == nil {
			defines := slices.DeleteFunc(slices.Clone(found.actions), func(action string) bool { return !strings.HasPrefix(action, "define") })
			keys = append(keys, literalsIn(defines)...)
		}
		isNeeded := len(found.templated()) > 0 && !strings.HasSuffix(t.key, "NOTES.txt") ||
			crdCode != "" && slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(crdCode, key) })
		switch {
		case isNeeded && len(made.Switches) > 0:
			fault.Severity, fault.Message = diag.Warning, "a CRD that is off by default may be missing: "+fault.Message
		case isNeeded:
		case len(r.lacking(names)) > 0 && !t.loaded.IsPartial:
			fault.Severity, fault.Message = diag.Warning, fault.Message+"; reading the chart's plain files instead"
			for _, s := range found.definitions {
				if rank := len(made.Switches); r.isNew(output{s.ID, s.text, rank + 1}) {
					s.Found, r.outputs = true, append(r.outputs, output{s.ID, s.text, rank})
					r.files = append(r.files, s.Ranked(r.name, rank+1))
				}
			}
		default:
			fault.Severity, fault.Message = diag.Detail, "passing over a template that gives no CRD: "+fault.Message
		}
		r.diags.Add(fault)
	}
}

// reportLacking names the CRDs that are in templates, and that no switch has brought out.
func (r *installer) reportLacking(base *rendering, suspects []*suspect) {
	reported := map[crdName]bool{}
	for _, s := range suspects {
		names, _ := namesIn(s.templated()...)
		// A template may print a CRD that Helm does not install, such as in a ConfigMap.
		printed, _ := namesIn(source{text: []byte(strings.Join(s.loaded.Documents, "\n"))})
		var lacking []string
		for _, name := range names {
			if len(r.lacking([]crdName{name})) > 0 && !reported[name] && !slices.Contains(printed, name) {
				lacking, reported[name] = append(lacking, name.plural), true
			}
		}
		if hasDefinition(r.parsed(s.template)[""]) && len(names) == 0 && !r.hasOutput(s) {
			lacking = []string{"in this template"}
		}
		if _, isLost := base.lost[s.key]; isLost || len(lacking) == 0 {
			continue
		}
		at, subject := diag.Position{File: s.Name}, strings.Join(lacking, ", ")
		switch _, isGiven := s.switches(base.Given); {
		case isGiven:
			r.diags.Notef(at, "the values that were given leave out the CRD %s", subject)
		case s.fault != "":
			r.diags.Warnf(at, "the CRD %s is off by default, and is missing; switched on, %s", subject, s.fault)
		default:
			r.diags.Warnf(at, "found no value that switches on the CRD %s, so it is missing; give the chart's values with --helm-set or --helm-values", subject)
		}
	}
}

// addLoose adds the manifests that Helm does not install. A job in the chart may, or its manual may say to.
func (r *installer) addLoose(made *rendering, charts []loadedChart, templates []*template, suspects []*suspect) {
	added := map[string]bool{}
	add := func(file manifest.File, text []byte) {
		file.Found, file.Project = true, ""
		r.files = append(r.files, file.Ranked(r.name, looseRank))
		if !r.AllObjects && hasDefinition(text) && r.isNew(output{file.ID, text, looseRank}) {
			added[file.Name] = true
		}
	}
	isTemplate := map[int]bool{}
	for _, user := range suspects {
		for _, s := range user.templated() {
			isTemplate[s.index] = true
		}
	}
	for _, c := range charts {
		for _, index := range append([]int{c.File}, c.Others...) {
			s := r.sources[index]
			isOwn := r.taken[s.ID] && !r.isKustomization(s) && (index != c.File || !r.AllObjects)
			if manifest.HasExtension(s.inChart) && isOwn && !isTemplate[index] && !strings.Contains("/"+s.inChart, "/.") {
				add(s.File, s.text)
			}
		}
	}
	for _, t := range templates {
		if len(t.loaded.Dropped) > 0 && !r.AllObjects {
			add(r.fileOf(made, t, t.loaded.Dropped), []byte(strings.Join(t.loaded.Dropped, "\n---\n")))
		}
	}
	if len(added) > 0 {
		r.diags.Notef(diag.Position{File: r.name}, "also reading the CRDs that the chart has and Helm does not install, in %s", manifest.Summary(slices.Collect(maps.Keys(added))))
	}
}
