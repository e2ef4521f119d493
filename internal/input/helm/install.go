package helm

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/cache"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/engine"
	"github.com/crdloom/crdloom/internal/input/manifest"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// What a chart installs has as its rank the number of values that must change for
// that. looseRank is for its other files, outside crds/ and templates/.
const looseRank = 1000

// installer works out what one release installs.
type installer struct {
	*release
	session *session
	files   []manifest.File
	// outputs are the texts in files that Helm installs, and switched the settings that have added to them.
	outputs  []output
	switched []string
	// visited has the prefixes of the charts whose CRDs were looked for, and tried the sets of switches.
	visited, tried map[string]bool
	// parts and names remember what parsed and crdsIn have found.
	parts map[int]map[string][]byte
	names map[cache.Digest][]crdName
}

// output is a document from a template, or a file from crds/.
type output struct {
	from string
	text []byte
	rank int
}

type crdName struct{ group, plural string }

func (r *release) install(ctx context.Context, runner *engine.Runner) []manifest.File {
	in := installer{
		release: r, session: newSession(runner),
		visited: map[string]bool{}, tried: map[string]bool{}, parts: map[int]map[string][]byte{}, names: map[cache.Digest][]crdName{},
	}
	defer in.session.Close()
	in.session.Setup = setup{Kubernetes: r.Kubernetes, APIVersions: r.APIVersions, AllObjects: r.AllObjects}
	for _, s := range r.sources {
		in.session.Setup.Files, in.session.Size = append(in.session.Setup.Files, chartFile{s.inChart, s.text}), in.session.Size+len(s.text)
	}
	for _, given := range r.Values {
		in.session.Setup.Values, in.session.Size = append(in.session.Setup.Values, userValues{given.Text, given.File != ""}), in.session.Size+len(given.Text)
	}
	made, fault := in.render(ctx, new(rendering))
	if fault != nil {
		r.diags.Add(*fault)
		return nil
	}
	if made.Warning != "" {
		r.diags.Warnf(diag.Position{File: r.sources[made.Charts[0].File].Name}, "%s", made.Warning)
	}
	in.take(made)
	in.visit(ctx, made)
	if slices.Sort(in.switched); len(in.switched) > 0 {
		r.diags.Notef(diag.Position{File: r.name}, "switching on CRDs that the chart leaves out by default, with %s", strings.Join(slices.Compact(in.switched), ", "))
	}
	r.hasSwitched = len(in.switched) > 0
	return in.files
}

// take adds all that Helm gives with the values as they are. Of any other rendering it adds only
// the CRDs that are new, so that a switch never changes one that Helm gives without it.
func (r *installer) take(made *rendering) {
	rank := len(made.Switches)
	isTaken := func(from string, text []byte) bool {
		if rank > 0 && !r.isNew(output{from, text, rank}) {
			return false
		}
		r.outputs, r.switched = append(r.outputs, output{from, text, rank}), append(r.switched, made.Switches...)
		return true
	}
	for _, c := range made.Charts {
		for _, index := range c.CRDs {
			if s := r.sources[index]; isTaken(s.ID, s.text) {
				// macOS puts files that start with a dot into archives, and they are no YAML.
				s.Found, s.Project = !r.isNamed || strings.Contains(s.inChart, "/."), r.name
				r.files = append(r.files, s.Ranked(r.name, rank))
			}
		}
	}
	for _, t := range made.templates {
		if kept := slices.DeleteFunc(slices.Clone(t.loaded.Documents), func(document string) bool { return !isTaken(t.key, []byte(document)) }); len(kept) > 0 {
			r.files = append(r.files, r.fileOf(made, t, kept).Ranked(r.name, rank))
			for _, fault := range made.cut {
				if fault.Position.File == t.Name {
					r.diags.Notef(fault.Position, "leaving out this line, on which no schema depends: %s", fault.Message)
				}
			}
		}
	}
}

// isNew lets two templates each give a CRD at one rank, so that the user must choose if they differ.
func (r *installer) isNew(o output) bool {
	return slices.ContainsFunc(r.crdsIn(o.text), func(name crdName) bool {
		return !slices.ContainsFunc(r.outputs, func(other output) bool {
			return (other.rank < o.rank || other.from == o.from) && slices.Contains(r.crdsIn(other.text), name)
		})
	})
}

func (r *installer) crdsIn(text []byte) []crdName {
	key := cache.Sum(text)
	if _, isKnown := r.names[key]; !isKnown {
		r.names[key] = nil
		for document := range yamltree.NewSpan("", text).Documents() {
			// Faults are reported when the text is read as an input.
			for _, root := range document.Parse(new(diag.List)) {
				for _, object := range append([]*yaml.Node{root}, cmp.Or(yamltree.Get(root, "items"), new(yaml.Node)).Content...) {
					if strings.HasSuffix(yamltree.Text(object, "kind"), "ResourceDefinition") {
						r.names[key] = append(r.names[key], crdName{yamltree.Text(object, "spec", "group"), yamltree.Text(object, "spec", "names", "plural")})
					}
				}
			}
		}
	}
	return r.names[key]
}

// lacking returns those of some plurals that no output has. A plural that is wanted twice, for two groups, must be there twice.
func (r *installer) lacking(plurals []string) []string {
	plurals = slices.Clone(plurals)
	for _, o := range r.outputs {
		for _, name := range r.crdsIn(o.text) {
			if i := slices.Index(plurals, name.plural); i >= 0 {
				plurals = slices.Delete(plurals, i, i+1)
			}
		}
	}
	return plurals
}

func (r *installer) fileOf(made *rendering, t *template, documents []string) manifest.File {
	text := []byte(strings.Join(documents, "\n---\n") + "\n")
	// Two aliases of one subchart share their templates.
	file := manifest.File{Name: t.Name, ID: fmt.Sprintf("%s#%s#%x", t.ID, t.key, cache.Sum(text)), Project: r.name, Found: !r.isNamed && !r.AllObjects}
	file.Read = func() ([]byte, error) { return text, nil }
	origins := []source{t.source}
	if !r.AllObjects {
		for _, found := range r.reachOf(made, t, r.parsed(t)[""]).definitions {
			if !slices.ContainsFunc(origins, func(s source) bool { return s.index == found.index }) {
				origins = append(origins, r.sources[found.index])
			}
		}
	}
	return traced(file, text, origins)
}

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
		switch mayChange := hasTemplated && slices.ContainsFunc(found.actions, patterns().valuesChange.MatchString); {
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
