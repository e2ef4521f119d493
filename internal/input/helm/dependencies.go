package helm

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// dependency is an entry in Chart.yaml.
type dependency struct {
	Name       string   `json:"name"`
	Alias      string   `json:"alias"`
	Version    string   `json:"version"`
	Repository string   `json:"repository"`
	Condition  string   `json:"condition"`
	Tags       []string `json:"tags"`
}

type missingDependency struct {
	name    string
	warning diag.Diagnostic
}

// bundled is a chart in another's folder charts.
type bundled struct {
	location
	name, version string
	isDeclared    bool
}

func (r *release) addSubcharts(parent *chart) {
	present := r.bundledCharts(parent)
	for _, wanted := range parent.metadata.Dependencies {
		at, isFound := parent.find(wanted, present)
		var subchart *chart
		if isFound {
			subchart = r.newChart(at, cmp.Or(wanted.Alias, wanted.Name), parent, nil)
		}
		switch {
		case wanted.isOff(parent.given, r.charts[0].given):
			if isFound {
				r.leaveOut(at)
			}
		case !isFound:
			r.missing = append(r.missing, missingDependency{wanted.Name, diag.Diagnostic{
				Severity: diag.Warning, Position: parent.positionOf(wanted),
				Message: fmt.Sprintf("the dependency %s is not in charts/, so any CRDs of its own are missing; %s", wanted.Name, wanted.advice()),
			}})
		case !parent.descendsFrom(at) && len(r.charts) <= maxCharts:
			if wanted.isOff(Merge(parent.values, Values{subchart.name: subchart.values}), r.charts[0].values) {
				subchart.rank++
			}
			r.add(subchart)
		}
	}
	for _, other := range present {
		if !other.isDeclared && !parent.descendsFrom(other.location) {
			r.add(r.newChart(other.location, "", parent, nil))
		}
	}
}

func (r *release) bundledCharts(parent *chart) []*bundled {
	var found []*bundled
	for _, base := range parent.tree.List(path.Join(parent.dir, "charts")) {
		name := path.Join("charts", base)
		resolved, isDir, ok := parent.tree.Stat(path.Join(parent.dir, name))
		if !ok || r.folder.Excludes(parent.file(name).Name) {
			continue
		}
		at := location{tree: parent.tree, dir: resolved, ignores: func(inner string, isDir bool) bool { return parent.ignores(path.Join(name, inner), isDir) }}
		// Many charts ignore *.tgz for the sake of their own packages, so that rule is not applied here.
		if strings.HasPrefix(base, "_") || strings.HasPrefix(base, ".") || isDir && (parent.ignores("charts", true) || parent.ignores(name, true)) {
			r.leaveOut(at)
			continue
		}
		if !isDir && strings.EqualFold(path.Ext(base), ".tgz") {
			tree, err := parent.tree.Unpack(resolved)
			if err != nil {
				r.diags.Errorf(diag.Position{File: parent.file(name).Name}, "%v", err)
				continue
			}
			at = location{tree: tree, dir: ".", ignores: ignoreRules(nil).ignores}
			if top := tree.List("."); !at.isChart() && len(top) > 0 {
				at.dir = top[max(0, slices.IndexFunc(top, func(dir string) bool { return location{tree: tree, dir: dir}.isChart() }))]
			}
		} else if !at.isChart() {
			continue
		}
		// newChart reports a fault.
		own, _ := at.metadata()
		found = append(found, &bundled{location: at, name: own.Name, version: own.Version})
	}
	return found
}

// find looks in charts/ first, as Helm does, and then follows a file:// repository.
func (c *chart) find(wanted dependency, present []*bundled) (location, bool) {
	var best *bundled
	for _, candidate := range present {
		if candidate.name == wanted.Name {
			if candidate.isDeclared = true; best == nil || best.version != wanted.Version {
				best = candidate
			}
		}
	}
	if best != nil {
		return best.location, true
	}
	relative, isLocal := strings.CutPrefix(wanted.Repository, "file://")
	if !isLocal {
		return location{}, false
	}
	if !path.IsAbs(relative) {
		relative = path.Join(c.dir, relative)
	}
	dir, _, ok := c.tree.Stat(relative)
	if !ok || !(location{tree: c.tree, dir: dir}).isChart() {
		return location{}, false
	}
	return withOwnIgnoreRules(c.tree, dir), true
}

func (c *chart) descendsFrom(at location) bool {
	return c != nil && (c.file(ChartFile).ID == at.file(ChartFile).ID || c.parent.descendsFrom(at))
}

// isOff applies Helm's rules: the first condition that is set decides, and else the tags do.
func (d dependency) isOff(values, topValues Values) bool {
	for condition := range strings.SplitSeq(d.Condition, ",") {
		if isOn, isSet := lookup(values, strings.Split(strings.TrimSpace(condition), ".")...).(bool); isSet {
			return !isOn
		}
	}
	hasTag := func(state bool) bool {
		return slices.ContainsFunc(d.Tags, func(tag string) bool { return lookup(topValues, "tags", tag) == state })
	}
	return hasTag(false) && !hasTag(true)
}

func (d dependency) advice() string {
	const build = "run `helm dependency build`"
	repository := strings.TrimSuffix(d.Repository, "/")
	switch isExact := !strings.ContainsAny(d.Version, "*^~<>=|x "); {
	case strings.HasPrefix(repository, "http"):
		return fmt.Sprintf("%s, or add the input 'helm+%s/%s?version=%s'", build, repository, d.Name, d.Version)
	case strings.HasPrefix(repository, "oci://") && isExact:
		return fmt.Sprintf("%s, or add the input %s/%s:%s", build, repository, d.Name, d.Version)
	case strings.HasPrefix(repository, "file://"):
		return "there is no chart at " + repository
	default:
		return build
	}
}

func (c *chart) positionOf(wanted dependency) diag.Position {
	for _, name := range []string{"requirements.yaml", ChartFile} {
		content, _ := c.read(name)
		if list := bytes.Index(content, []byte("dependencies")); list >= 0 {
			entry := list + max(0, bytes.Index(content[list:], []byte(wanted.Name)))
			return yamltree.NewSpan(c.file(name).Name, content).From(entry).Start
		}
	}
	return diag.Position{File: c.file(ChartFile).Name}
}
