package helm

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/cache"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/engine"
	"github.com/crdloom/crdloom/internal/input/kustomize"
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
	// cut are the faults of the lines that the outputs lack.
	cut []diag.Diagnostic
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
	in.take(new(rendering), made)
	in.visit(ctx, made)
	for i, fault := range in.cut {
		report := r.diags.Detailf
		if i == 0 {
			report = r.diags.Notef
		}
		_, cause, _ := strings.Cut(fault.Message, ": ")
		report(fault.Position, "leaving out this line, which fails outside any CRD's spec (1 of %d): %s", len(in.cut), cause)
	}
	if slices.Sort(in.switched); len(in.switched) > 0 {
		r.diags.Notef(diag.Position{File: r.name}, "switching on CRDs that the chart leaves out by default, with %s", strings.Join(slices.Compact(in.switched), ", "))
	}
	r.hasSwitched = len(in.switched) > 0
	if r.diags.HasErrors() {
		return nil
	}
	return in.files
}

// take adds all that Helm gives with the values as they are. Of any other rendering it adds only
// the CRDs that are new, so that a switch never changes one that Helm gives without it.
func (r *installer) take(base, made *rendering) {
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
			if s := r.sources[index]; !r.isKustomization(s) && isTaken(s.ID, s.text) {
				// macOS puts files that start with a dot into archives, and they are no YAML.
				s.Found, s.Project = !r.isNamed || strings.Contains(s.inChart, "/."), r.name
				r.files = append(r.files, s.Ranked(r.name, rank))
			}
		}
	}
	for _, t := range made.templates {
		if r.isRenamed(base.template(t.key), t) {
			continue
		}
		if kept := slices.DeleteFunc(slices.Clone(t.loaded.Documents), func(document string) bool { return !isTaken(t.key, []byte(document)) }); len(kept) > 0 {
			r.files = append(r.files, r.fileOf(made, t, kept).Ranked(r.name, rank))
			for _, fault := range made.cut {
				if fault.Position.File == t.Name && !slices.Contains(r.cut, fault) {
					r.cut = append(r.cut, fault)
				}
			}
		}
	}
}

// isKustomization is true of a file that must not be built, since Helm would not. Flux has a CRD of that name.
func (r *installer) isKustomization(s source) bool {
	return kustomize.IsFile(s.inChart) && len(r.crdsIn(s.text)) == 0
}

// isRenamed reports whether a switch has made a template give a CRD under another name, such as in another group.
func (r *installer) isRenamed(before, after *template) bool {
	if before == nil {
		return false
	}
	namesOf := func(t *template) (names []crdName) {
		for _, document := range t.loaded.Documents {
			names = append(names, r.crdsIn([]byte(document))...)
		}
		return names
	}
	now := namesOf(after)
	return slices.ContainsFunc(namesOf(before), func(name crdName) bool {
		if slices.Contains(now, name) {
			return false
		}
		_, isComputed := namesIn(after.source)
		return isComputed || slices.ContainsFunc(now, func(other crdName) bool { return other.plural == name.plural })
	})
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

// lacking returns those of some names that no output has. A plural that is wanted twice must be there twice.
func (r *installer) lacking(wanted []crdName) []crdName {
	wanted = slices.Clone(wanted)
	for _, o := range r.outputs {
		for _, name := range r.crdsIn(o.text) {
			if i := slices.Index(wanted, crdName{plural: name.plural}); i >= 0 {
				wanted = slices.Delete(wanted, i, i+1)
			}
			wanted = slices.DeleteFunc(wanted, func(other crdName) bool { return other == name })
		}
	}
	return wanted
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
