package helm

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/engine"
	"github.com/crdloom/crdloom/internal/input/manifest"
)

// RenderAll is Apply for objects of every kind. As helm template does, it renders
// each chart whole, and with no other values than the chart's and the given ones.
// Templates are told that the cluster has apiVersions, since many wait for the CRD of their kind.
func RenderAll(ctx context.Context, folder manifest.Folder, dirs []string, given Values, apiVersions []string, runner *engine.Runner) {
	var made []manifest.File
	for _, r := range topReleases(folder, dirs, given) {
		for _, missing := range r.missing {
			r.diags.Errorf(missing.warning.Position, "the dependency %s is not in charts/; run `helm dependency build`", missing.name)
		}
		all := r.readTemplates()
		if !r.diags.HasErrors() {
			made = append(made, newRenderer(r, all, given, runner).renderWhole(ctx, apiVersions)...)
		}
		folder.Diags.Add(r.diags.Sorted()...)
		for _, c := range r.charts {
			for _, name := range c.paths {
				r.unwanted[c.file(name).ID] = r.unwanted[c.file(name).ID] || name == ChartFile || name == valuesFile || strings.HasPrefix(name, "templates/")
				if c.rank == 0 && strings.HasPrefix(name, "crds/") && manifest.HasExtension(name) {
					made = append(made, r.installed(c.file(name), 0))
				}
			}
		}
		for id, isUnwanted := range r.unwanted {
			if isUnwanted {
				delete(folder.Files, id)
			}
		}
	}
	for _, file := range made {
		folder.Add(file)
	}
}

// renderWhole returns a file for each template of the charts that are switched on.
func (r *renderer) renderWhole(ctx context.Context, apiVersions []string) []manifest.File {
	var jobs []*job
	request := renderRequest{APIVersions: apiVersions}
	for _, t := range r.library.templates {
		if t.chart.rank == 0 {
			jobs = append(jobs, &job{template: t, reach: reach{usesFiles: true}})
			request.Templates = append(request.Templates, templateData{Chart: t.chart.index, Path: t.path, Text: t.text})
		}
	}
	if !slices.ContainsFunc(jobs, func(j *job) bool { return !j.isPartial() }) {
		return nil
	}
	r.prepare(jobs)
	defer r.session.Close()
	var response renderResponse
	var err error
	if request.Values, err = json.Marshal(Merge(r.given, nil)); err == nil {
		response, err = r.session.Call(ctx, request)
	}
	if err != nil {
		r.diags.Errorf(diag.Position{File: r.name}, "the chart cannot be rendered: %v", err)
		return nil
	} else if response.Error != "" {
		r.diags.Add(*r.explain(diag.Position{File: r.name}, "chart", response.Error))
		return nil
	}
	var files []manifest.File
	for i, j := range jobs {
		source, text := j.chart.file(j.path), withSeparatorLines(response.Texts[i])
		// Two aliases of one subchart share their templates.
		file := manifest.File{Name: source.Name, ID: fmt.Sprintf("%s#%s/%d", source.ID, r.name, j.chart.index), Project: r.name}
		file.Read = func() ([]byte, error) { return text, nil }
		if !j.isPartial() {
			files = append(files, traced(file, text, []origin{{source.Name, j.text}}))
		}
	}
	return files
}
