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
	// name is that of the chart's folder, and id that of its Chart.yaml. isNamed says that the input is this folder.
	name, id string
	isNamed  bool
	sources  []source
	// taken has the IDs of the files that are Helm's to read, and hidden the names of the files and folders that nobody may.
	taken  map[string]bool
	hidden []string
	// missing are the dependencies that are not in charts/.
	missing []string
	// isStopped says that the engine has ended, or could not start.
	isStopped, hasSwitched bool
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
	var missing []string
	for _, r := range releases {
		// A broken chart that only a walk has found, such as a test's, does not fail a run whose CRDs lie elsewhere.
		isNeeded := r.isNamed || r.AllObjects || r.isStopped || len(r.sources) == 0 ||
			slices.ContainsFunc(r.sources, func(s source) bool { return manifest.NamesDefinition(s.text) })
		r.removeFiles()
		for _, problem := range r.diags.Sorted() {
			if problem.Severity == diag.Error && !isNeeded {
				problem.Severity, problem.Message = diag.Warning, "passing over a chart that names no CRD: "+problem.Message
			}
			folder.Diags.Add(problem)
		}
		missing = append(missing, r.missing...)
	}
	if slices.Sort(missing); len(missing) > 0 {
		folder.Diags.Warnf(diag.Position{File: folder.Tree.File(folder.Root).Name},
			"charts here have dependencies that are not in their charts/, so any CRDs of those are missing: %s; --verbose says how to get each", strings.Join(slices.Compact(missing), ", "))
	}
	for _, file := range made {
		// A chart in another's folder, such as an example, gives way to that one.
		for _, r := range releases {
			if manifest.IsBelow(file.Name, r.name) {
				file = file.Ranked(r.name, looseRank)
			}
		}
		folder.Add(file)
	}
}

// gather leaves out the charts that others include or ignore, since a subchart may need its parent's values.
func gather(ctx context.Context, folder manifest.Folder, dirs []string, options Options, runner *engine.Runner) (releases []*release) {
	rules := newSession(runner)
	defer rules.Close()
	isPart := func(r *release) bool {
		return !r.isNamed && slices.ContainsFunc(releases, func(other *release) bool { return other != r && (other.taken[r.id] || other.hides(r.name)) })
	}
	slices.SortFunc(dirs, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	for _, dir := range slices.Compact(dirs) {
		at := place{tree: folder.Tree, dir: dir, isPackage: options.IsPackage && dir == folder.Root}
		r := &release{Options: options, folder: folder, diags: new(diag.List), name: at.file(".").Name, id: at.file(ChartFile).ID, isNamed: dir == folder.Root}
		if at.boundary, at.inRepository = folder.Tree.Repository(folder.Root); !at.inRepository {
			if at.boundary = folder.Root; !manifest.IsInside(dir, folder.Root) {
				at.boundary = dir
			}
		}
		if !manifest.IsInside(dir, at.boundary) {
			folder.Diags.Errorf(diag.Position{File: r.name}, "a link leads to this chart, which is outside the repository; name it as an input")
		} else if !isPart(r) {
			g := gatherer{release: r, session: rules}
			g.chart(ctx, at)
			g.reportLinks()
			if releases = append(releases, r.withTakenFiles()); r.isStopped {
				break
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(releases), isPart)
}

// withTakenFiles leaves alone the files of a chart that is no subchart, such as one in examples/.
func (r *release) withTakenFiles() *release {
	others := slices.DeleteFunc(slices.Clone(r.sources), func(s source) bool { return path.Base(s.inChart) != ChartFile || isChartRoot(path.Dir(s.inChart)) })
	r.taken = map[string]bool{}
	for _, s := range r.sources {
		r.taken[s.ID] = r.taken[s.ID] || !slices.ContainsFunc(others, func(other source) bool { return manifest.IsBelow(s.inChart, path.Dir(other.inChart)) })
	}
	return r
}

func (r *release) hides(name string) bool {
	return slices.ContainsFunc(r.hidden, func(hidden string) bool { return manifest.IsBelow(name, hidden) })
}

// removeFiles keeps the chart's files from being read as they are, and names the CRDs that .helmignore leaves out.
func (r *release) removeFiles() {
	var ignored []string
	for id, file := range r.folder.Files {
		isHidden := r.hides(file.Name)
		if isHidden || r.taken[id] {
			delete(r.folder.Files, id)
		}
		if isHidden && !r.taken[id] && (file.Path == "" || manifest.IsInside(id, path.Dir(r.id))) {
			if content, _ := file.Read(); hasDefinition(content) {
				ignored = append(ignored, file.Name)
			}
		}
	}
	report := r.diags.Notef
	// Where CRDs had to be switched on, the chart may get the ignored ones into a cluster in some other way.
	if r.hasSwitched {
		report = r.diags.Warnf
	}
	if len(ignored) > 0 {
		report(diag.Position{File: r.name}, "passing over the CRDs that .helmignore leaves out, in %s; to use them, name their own folder", manifest.Summary(ignored))
	}
}

// reportMissing only sums up for a chart that a walk has found, since a repository of many charts would bury its other messages.
func (r *release) reportMissing(chart source, wanted dependency) {
	at := diag.Position{File: chart.Name}
	if list := bytes.Index(chart.text, []byte("dependencies")); list >= 0 {
		at = yamltree.NewSpan(chart.Name, chart.text).From(list + max(0, bytes.Index(chart.text[list:], []byte(wanted.Name)))).Start
	}
	advice, repository := "run `helm dependency build`", strings.TrimSuffix(wanted.Repository, "/")
	switch scheme, _, _ := strings.Cut(repository, "://"); scheme {
	case "http", "https", "oci":
		input := strings.Replace("helm+"+repository, "helm+oci", "oci", 1)
		advice += fmt.Sprintf(", or add the input '%s/%s?version=%s'", input, wanted.Name, wanted.Version)
	case "file":
		advice = "there is no chart at " + repository
	}
	report := r.diags.Warnf
	if r.AllObjects {
		r.diags.Errorf(at, "the dependency %s is not in charts/; run `helm dependency build`", wanted.Name)
		return
	} else if !r.isNamed {
		report, r.missing = r.diags.Detailf, append(r.missing, wanted.Name)
	}
	report(at, "the dependency %s is not in charts/, so any CRDs of its own are missing; %s", wanted.Name, advice)
}
