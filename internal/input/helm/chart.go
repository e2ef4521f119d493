package helm

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/manifest"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// maxCharts bounds a chart with all of its subcharts, which aliases can multiply.
const maxCharts = 1000

// location is the folder of a chart.
type location struct {
	tree manifest.Tree
	dir  string
	// ignores applies the .helmignore of the chart, or of the one that it lies in.
	ignores func(name string, isDir bool) bool
}

func (l location) file(name string) manifest.File { return l.tree.File(path.Join(l.dir, name)) }

func (l location) isChart() bool {
	_, isDir, ok := l.tree.Stat(path.Join(l.dir, ChartFile))
	return ok && !isDir
}

// read returns nothing for a file that does not exist.
func (l location) read(name string) ([]byte, error) {
	content, err := l.file(name).Read()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return yamltree.DecodeText(content)
}

// metadata is the part of Chart.yaml that matters here.
type metadata struct {
	Name         string       `json:"name"`
	Version      string       `json:"version"`
	Type         string       `json:"type"`
	Dependencies []dependency `json:"dependencies"`
}

// metadata includes requirements.yaml, where older charts list their dependencies.
func (l location) metadata() (metadata, error) {
	var parsed metadata
	for _, name := range []string{ChartFile, "requirements.yaml"} {
		content, err := l.read(name)
		if err = cmp.Or(err, yaml.Unmarshal(content, &parsed)); err != nil {
			return parsed, fmt.Errorf("%s cannot be read: %w", name, err)
		}
	}
	return parsed, nil
}

// chart is a chart as one parent uses it, or as it stands alone.
type chart struct {
	location
	metadata metadata
	// name is the alias, if the parent gives one.
	name   string
	parent *chart
	// index is the chart's place in its release.
	index int
	// values are what its templates see, and given the part that the user has set.
	values, given Values
	// rank counts the conditions that keep it from being installed by default.
	rank int
	// paths are those of its files, without its subcharts' and the ignored ones.
	paths []string
}

// release is a chart with all of its subcharts.
type release struct {
	folder manifest.Folder
	diags  *diag.List
	// name is that of the top chart's folder, and isNamed says that the input is this folder.
	name    string
	isNamed bool
	// charts have each parent before its subcharts.
	charts  []*chart
	missing []missingDependency
	// ignored has the names of the files with CRDs that .helmignore leaves out.
	ignored []string
	// unwanted has the IDs of the files that must not be read as they are.
	unwanted map[string]bool
}

func loadRelease(folder manifest.Folder, dir string, given Values) *release {
	r := &release{folder: folder, diags: new(diag.List), name: folder.Tree.File(dir).Name, isNamed: dir == folder.Root, unwanted: map[string]bool{}}
	r.add(r.newChart(withOwnIgnoreRules(folder.Tree, dir), "", nil, given))
	return r
}

func withOwnIgnoreRules(tree manifest.Tree, dir string) location {
	at := location{tree: tree, dir: dir}
	// Rules that cannot be read leave out nothing.
	rules, _ := at.read(".helmignore")
	at.ignores = ignoreRules(strings.Split(string(rules), "\n")).ignores
	return at
}

func (r *release) newChart(at location, alias string, parent *chart, given Values) *chart {
	c := &chart{location: at, parent: parent, given: given}
	var err error
	if c.metadata, err = at.metadata(); err != nil {
		r.diags.Warnf(diag.Position{File: at.file(ChartFile).Name}, "the chart's dependencies are not known, since %v", err)
	}
	c.name = cmp.Or(alias, c.metadata.Name, "chart")
	// A fault in values.yaml matters only to rendering, which reports it.
	content, _ := at.read(valuesFile)
	defaults, _ := ParseValues(content)
	c.values = Merge(defaults, given)
	if parent != nil {
		c.values, c.given, c.rank = Merge(defaults, passedDown(parent.values, c.name)), passedDown(parent.given, c.name), parent.rank
	}
	return c
}

func (r *release) add(c *chart) {
	if c.index = len(r.charts); c.index == maxCharts {
		r.diags.Errorf(diag.Position{File: r.name}, "the chart has more than the limit of %d subcharts", maxCharts)
		return
	}
	r.charts = append(r.charts, c)
	r.walk(c, "", false, map[string]int{})
	r.addSubcharts(c)
}

// walk lists a chart's files. Unlike an input's walk, it may reach one folder by
// several links, since the path decides what a file is to a chart.
func (r *release) walk(c *chart, dir string, isIgnored bool, visits map[string]int) {
	const maxVisits = 4
	resolvedDir, _, _ := c.tree.Stat(path.Join(c.dir, dir))
	if visits[resolvedDir]++; visits[resolvedDir] > maxVisits {
		return
	}
	for _, base := range c.tree.List(resolvedDir) {
		name := path.Join(dir, base)
		resolved, isDir, ok := c.tree.Stat(path.Join(resolvedDir, base))
		if !ok || strings.HasPrefix(base, ".") || name == "charts" && !isIgnored || r.folder.Excludes(c.file(name).Name) {
			continue
		}
		switch ignored := isIgnored || c.ignores(name, isDir); {
		case isDir && (manifest.IsBelow(resolvedDir, resolved) || !ignored && location{tree: c.tree, dir: resolved}.isChart()):
			// This is a link to a folder above, or another chart.
		case isDir:
			r.walk(c, name, ignored, visits)
		case !ignored:
			c.paths = append(c.paths, name)
		case resolved == path.Join(c.dir, name):
			r.ignore(c.file(name))
		}
	}
}

func (r *release) ignore(file manifest.File) {
	if _, isListed := r.folder.Files[file.ID]; !isListed {
		return
	}
	r.unwanted[file.ID] = true
	if content, _ := file.Read(); manifest.NamesDefinition(content) {
		r.ignored = append(r.ignored, file.Name)
	}
}

// reportIgnored warns if CRDs had to be switched on, since the chart may then get
// the ignored ones into a cluster in some other way.
func (r *release) reportIgnored(hasSwitched bool) {
	if len(r.ignored) == 0 {
		return
	}
	report := r.diags.Notef
	if hasSwitched {
		report = r.diags.Warnf
	}
	report(diag.Position{File: r.name}, "passing over the CRDs that .helmignore leaves out, in %s; to use them, name their own folder", manifest.Summary(r.ignored))
}

// leaveOut keeps all of a subchart's files from being read.
func (r *release) leaveOut(at location) {
	dir := at.file(".").Name
	for id, file := range r.folder.Files {
		r.unwanted[id] = r.unwanted[id] || manifest.IsBelow(file.Name, dir)
	}
}

// lineage returns the names of the subcharts that lead from the top chart to this one.
func (c *chart) lineage() []string {
	var names []string
	for ; c.parent != nil; c = c.parent {
		names = append(names, c.name)
	}
	slices.Reverse(names)
	return names
}
