package helm

import (
	"bytes"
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
	hasTemplated := slices.ContainsFunc(suspects, func(s *suspect) bool { return bytes.Contains(s.text, []byte("{{")) })
	for _, t := range templates {
		fault, isLost := made.lost[t.key]
		if !isLost {
			continue
		}
		found := r.reachOf(made, t, t.text)
		plurals, isComputed := pluralsIn(found.templated()...)
		withFiles, _ := pluralsIn(found.definitions...)
		mayGive := hasDefinition(t.text) || isComputed || len(r.lacking(slices.Compact(plurals))) > 0
		switch mayChange := hasTemplated && found.changesValues(); {
		case (mayGive || mayChange) && len(made.Switches) > 0:
			fault.Severity, fault.Message = diag.Warning, "a CRD that is off by default may be missing: "+fault.Message
		case mayGive || mayChange:
		case len(r.lacking(slices.Compact(withFiles))) > 0:
			fault.Severity, fault.Message = diag.Warning, fault.Message+"; reading the chart's plain files instead"
			for _, s := range found.definitions {
				if rank := len(made.Switches); r.isNew(output{s.ID, s.text, rank + 1}) && slices.Contains(t.chart.Others, s.index) {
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
	for _, c := range charts {
		for _, index := range c.Others {
			s := r.sources[index]
			isTemplate := slices.ContainsFunc(suspects, func(user *suspect) bool {
				return slices.ContainsFunc(user.templated(), func(o source) bool { return o.index == index })
			})
			if manifest.HasExtension(s.inChart) && r.taken[s.ID] && !isTemplate && !strings.Contains("/"+s.inChart, "/.") {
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
