// Package helm finds what charts install. A folder's files go in; they come out with
// the result of helm template, which Helm's own code works out, in the place of each chart.
package helm

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/engine"
	"github.com/crdloom/crdloom/internal/input/manifest"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/memfile"
	"github.com/crdloom/crdloom/internal/parallel"
)

// ChartFile makes its folder a chart.
const ChartFile = "Chart.yaml"

// maxMissing is how many missing dependencies of charts that a walk has found get a warning each.
const maxMissing = 3

// Helm imports all of client-go, which would nearly double the time to build gen. So it is a program of its own.
//
//go:embed _driver/*.go protocol.go
var engineSources embed.FS

type session = engine.Session[setup, request, response]

func newSession(runner *engine.Runner) *session {
	program := engine.Program{Name: "helm"}
	names, _ := fs.Glob(engineSources, "_driver/*.go")
	for _, name := range append(names, "protocol.go") {
		content, _ := engineSources.ReadFile(name)
		program.Sources = append(program.Sources, memfile.File{Path: path.Base(name), Content: content})
	}
	return &session{Runner: runner, Program: program}
}

// Options are what helm template would be told.
type Options struct {
	// Values are in the order in which they apply.
	Values []Values
	// Kubernetes is a version such as v1.30.0. The default is the newest.
	Kubernetes string
	// AllObjects takes the objects of every kind, with no template left out and nothing switched on.
	AllObjects bool
	// APIVersions are what the cluster has besides Kubernetes' own, as group/version and group/version/Kind.
	APIVersions []string
	// IsPackage says that the input is a chart's archive.
	IsPackage bool
}

// Values is an argument for helm's --set, or the content of the File for its --values.
type Values struct {
	Text, File string
	At         diag.Position
}

// release is a chart with all of its subcharts.
type release struct {
	Options
	folder manifest.Folder
	diags  *diag.List
	// name is that of the chart's folder, and isNamed says that the input is this folder.
	name    string
	isNamed bool
	sources []source
	// taken has the IDs of the files that must not be read as they are.
	taken       map[string]bool
	ignoredCRDs []string
	missing     []missingDependency
}

type missingDependency struct {
	name    string
	warning diag.Diagnostic
}

// Apply replaces the files of the charts in some folders with what Helm makes
// of them. With no runner it reads all that it would, and renders nothing.
func Apply(ctx context.Context, folder manifest.Folder, dirs []string, options Options, runner *engine.Runner) {
	releases := gather(ctx, folder, dirs, options, runner)
	made := parallel.FlatMap(releases, func(r *release) []manifest.File {
		if runner == nil || r.diags.HasErrors() {
			return nil
		}
		return r.install(ctx, runner)
	})
	for _, r := range releases {
		// A broken chart that only a walk has found, such as a test's, does not fail a run whose CRDs lie elsewhere.
		isNeeded := r.isNamed || r.AllObjects || slices.ContainsFunc(r.sources, func(s source) bool { return manifest.NamesDefinition(s.Content) })
		for _, problem := range r.diags.Sorted() {
			if problem.Severity == diag.Error && !isNeeded {
				problem.Severity, problem.Message = diag.Warning, "passing over a chart that names no CRD: "+problem.Message
			}
			folder.Diags.Add(problem)
		}
		for id, isTaken := range r.taken {
			if isTaken {
				delete(folder.Files, id)
			}
		}
	}
	reportMissing(folder, releases)
	for _, file := range made {
		folder.Add(file)
	}
}

// gather leaves out the charts that others include or ignore, since a subchart may need its parent's values.
func gather(ctx context.Context, folder manifest.Folder, dirs []string, options Options, runner *engine.Runner) []*release {
	rules := newSession(runner)
	defer rules.Close()
	slices.SortFunc(dirs, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	var releases []*release
	// includer maps the Chart.yaml of each chart that another one includes to that other one.
	includer := map[string]*release{}
	ownFile := map[*release]string{}
	for _, dir := range slices.Compact(dirs) {
		at := place{tree: folder.Tree, dir: dir, isPackage: options.IsPackage && dir == folder.Root}
		if includer[at.file(ChartFile).ID] != nil {
			continue
		}
		r := &release{Options: options, folder: folder, diags: new(diag.List), name: at.file(".").Name, isNamed: dir == folder.Root, taken: map[string]bool{}}
		if at.boundary, at.inRepository = folder.Tree.Repository(folder.Root); !at.inRepository {
			if at.boundary = folder.Root; !manifest.IsInside(dir, folder.Root) {
				at.boundary = dir
			}
		}
		if manifest.IsInside(dir, at.boundary) {
			(&gatherer{release: r, session: rules}).chart(ctx, at, "")
		} else {
			folder.Diags.Errorf(diag.Position{File: r.name}, "a link leads to this chart, which is outside the repository; name it as an input")
			continue
		}
		r.takeSources()
		for id, isTaken := range r.taken {
			if isTaken && id != at.file(ChartFile).ID {
				includer[id] = r
			}
		}
		releases, ownFile[r] = append(releases, r), at.file(ChartFile).ID
	}
	return slices.DeleteFunc(releases, func(r *release) bool { return !r.isNamed && includer[ownFile[r]] != nil })
}

// takeSources leaves alone the files of a chart that is no subchart, such as one in examples/.
func (r *release) takeSources() {
	var others []string
	for _, s := range r.sources {
		if dir, base := path.Split(s.inChart); base == ChartFile && !isChartRoot(dir) {
			others = append(others, dir)
		}
	}
	for _, s := range r.sources {
		r.taken[s.ID] = r.taken[s.ID] || !slices.ContainsFunc(others, func(dir string) bool { return strings.HasPrefix(s.inChart, dir) })
	}
}

func (r *release) adviceWithoutEngine() string {
	if r.AllObjects {
		return ""
	}
	return "; the folder crds of a chart, named as the input, needs no engine"
}

// noteMissing records a dependency that is not in charts/. Its position is in the chart's Chart.yaml.
func (r *release) noteMissing(chart source, wanted dependency) {
	at := diag.Position{File: chart.Name}
	if list := bytes.Index(chart.Content, []byte("dependencies")); list >= 0 {
		at = yamltree.NewSpan(chart.Name, chart.Content).From(list + max(0, bytes.Index(chart.Content[list:], []byte(wanted.Name)))).Start
	}
	advice, repository := "run `helm dependency build`", strings.TrimSuffix(wanted.Repository, "/")
	switch scheme, _, _ := strings.Cut(repository, "://"); {
	case r.AllObjects:
		r.diags.Errorf(at, "the dependency %s is not in charts/; %s", wanted.Name, advice)
		return
	case scheme == "http" || scheme == "https":
		advice += fmt.Sprintf(", or add the input 'helm+%s/%s?version=%s'", repository, wanted.Name, wanted.Version)
	case scheme == "oci":
		advice += fmt.Sprintf(", or add the input '%s/%s?version=%s'", repository, wanted.Name, wanted.Version)
	case scheme == "file":
		advice = "there is no chart at " + repository
	}
	r.missing = append(r.missing, missingDependency{wanted.Name, diag.Diagnostic{
		Severity: diag.Warning, Position: at,
		Message: fmt.Sprintf("the dependency %s is not in charts/, so any CRDs of its own are missing; %s", wanted.Name, advice),
	}})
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
