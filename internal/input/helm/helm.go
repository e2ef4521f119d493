// Package helm finds the CRDs of charts. A folder's files go in; they come out
// ranked by what Helm would install, with templated CRDs rendered by Helm's engine.
package helm

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/engine"
	"github.com/crdloom/crdloom/internal/input/manifest"
)

// ChartFile makes its folder a chart.
const ChartFile = "Chart.yaml"

const valuesFile = "values.yaml"

// What a chart installs has as its rank the number of values that must change for
// that. looseRank is for the other files in a chart, outside crds/ and templates/.
const looseRank = 1000

// maxMissing is how many missing dependencies of charts that a walk has found get a warning each.
const maxMissing = 3

// Apply replaces the files of the charts in some folders with what Helm makes
// of them. With no runner it reads all that it would, and renders nothing.
func Apply(ctx context.Context, folder manifest.Folder, dirs []string, given Values, runner *engine.Runner) {
	var made []manifest.File
	releases := topReleases(folder, dirs, given)
	for _, r := range releases {
		made = append(made, r.files(ctx, given, runner)...)
		folder.Diags.Add(r.diags.Sorted()...)
	}
	reportMissing(folder, releases)
	for _, r := range releases {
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

// reportMissing keeps a repository of many charts from burying its other messages.
func reportMissing(folder manifest.Folder, releases []*release) {
	var found []missingDependency
	for _, r := range releases {
		for _, missing := range r.missing {
			if r.isNamed {
				folder.Diags.Add(missing.warning)
			} else {
				found = append(found, missing)
			}
		}
	}
	var names []string
	for _, missing := range found {
		if len(found) > maxMissing {
			names, missing.warning.Severity = append(names, missing.name), diag.Detail
		}
		folder.Diags.Add(missing.warning)
	}
	if slices.Sort(names); len(names) > 0 {
		folder.Diags.Warnf(diag.Position{File: folder.Tree.File(folder.Root).Name},
			"charts here have dependencies that are not in their charts/, so any CRDs of those are missing: %s; --verbose says how to get each", strings.Join(slices.Compact(names), ", "))
	}
}

// topReleases leaves out the charts that others include, since a subchart may need its parent's values.
func topReleases(folder manifest.Folder, dirs []string, given Values) []*release {
	slices.SortFunc(dirs, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	var releases []*release
	included := map[string]bool{}
	for _, dir := range slices.Compact(dirs) {
		if included[location{tree: folder.Tree, dir: dir}.file(ChartFile).ID] {
			continue
		}
		r := loadRelease(folder, dir, given)
		releases = append(releases, r)
		for _, subchart := range r.charts[1:] {
			included[subchart.file(ChartFile).ID] = true
		}
		for id, isUnwanted := range r.unwanted {
			included[id] = included[id] || isUnwanted
		}
	}
	return slices.DeleteFunc(releases, func(r *release) bool { return !r.isNamed && included[r.charts[0].file(ChartFile).ID] })
}

// files returns a release's plain manifests, and its rendered CRDs.
func (r *release) files(ctx context.Context, given Values, runner *engine.Runner) []manifest.File {
	all := r.readTemplates()
	renderer := newRenderer(r, all, given, runner)
	files := renderer.renderAll(ctx)
	r.reportIgnored(renderer.hasSwitched)
	for _, t := range all.templates {
		file := t.chart.file(t.path)
		switch isManifest := manifest.HasExtension(t.path) || hasDefinition(t.text); {
		case bytes.Contains(t.text, []byte("{{")):
			r.unwanted[file.ID] = true
		case isManifest && t.isPartial():
			files = append(files, r.loose(file))
		case isManifest:
			files = append(files, r.installed(file, t.chart.rank))
		}
	}
	for _, c := range r.charts {
		for _, name := range c.paths {
			switch file := c.file(name); {
			case strings.HasPrefix(name, "templates/") || !manifest.HasExtension(name):
			case strings.HasPrefix(name, "crds/"):
				files = append(files, r.installed(file, c.rank))
			case renderer.renderedFiles[file.ID]:
				r.unwanted[file.ID] = true
			default:
				files = append(files, r.loose(file))
			}
		}
	}
	return files
}

func (r *release) installed(file manifest.File, rank int) manifest.File {
	file.Found, file.Project = !r.isNamed, r.name
	return file.Ranked(r.name, rank)
}

func (r *release) loose(file manifest.File) manifest.File {
	file.Found = true
	return file.Ranked(r.name, looseRank)
}

func (r *release) readTemplates() *library {
	all := new(library)
	for _, c := range r.charts {
		for _, name := range c.paths {
			if !strings.HasPrefix(name, "templates/") || strings.HasSuffix(name, "NOTES.txt") {
				continue
			}
			if text, err := c.read(name); err != nil {
				r.diags.Errorf(diag.Position{File: c.file(name).Name}, "%v", err)
			} else {
				all.add(c, name, text)
			}
		}
	}
	return all
}
