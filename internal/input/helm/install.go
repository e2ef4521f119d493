package helm

import (
	"cmp"
	"context"
	"fmt"
	"path"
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
	names map[string][]crdName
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
		visited: map[string]bool{}, tried: map[string]bool{}, parts: map[int]map[string][]byte{}, names: map[string][]crdName{},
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
			// Helm does not build a kustomization that it finds there.
			if s := r.sources[index]; !strings.HasPrefix(path.Base(s.inChart), "kustomization.") && isTaken(s.ID, s.text) {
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
	names, isKnown := r.names[string(text)]
	if !isKnown {
		for document := range yamltree.NewSpan("", text).Documents() {
			// Faults are reported when the text is read as an input.
			for _, root := range document.Parse(new(diag.List)) {
				for _, object := range append([]*yaml.Node{root}, cmp.Or(yamltree.Get(root, "items"), new(yaml.Node)).Content...) {
					if strings.HasSuffix(yamltree.Text(object, "kind"), "ResourceDefinition") {
						names = append(names, crdName{yamltree.Text(object, "spec", "group"), yamltree.Text(object, "spec", "names", "plural")})
					}
				}
			}
		}
		r.names[string(text)] = names
	}
	return names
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
