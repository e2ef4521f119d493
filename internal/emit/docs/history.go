package docs

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
)

// Release is the API at one point of its history, and how it differs from the
// release before.
type Release struct {
	Label string
	API   *schema.API
	// Changes are to what a server accepts and stores. GoChanges can stop a user
	// of the generated Go types from compiling.
	Changes   []Change
	GoChanges []GoChange
}

// Effect is what a Change means for objects that exist.
type Effect uint8

// A Removal breaks objects too.
const (
	Removal Effect = iota
	Breaking
	// PossiblyBreaking is what no object was found for, and yet is not known to be harmless.
	PossiblyBreaking
	Compatible
	Addition
)

// Resource is a kind at one version.
type Resource struct{ Group, Version, Kind string }

// Wording says what happened. Old and New are values from the schemas, or empty.
type Wording struct {
	Message, Old, New string
	Notes             []Note
}

// Note is a further line on a change. It has our words and a value by turns, starting with words.
type Note []string

// Change is what a release did to a kind.
type Change struct {
	Resource
	// Path is empty for the kind itself.
	Path   string
	Effect Effect
	Wording
}

// GoChange is what a release did to a Go package.
type GoChange struct {
	// Identifier is empty for the package itself.
	Package, Identifier string
	Wording
}

// release is a Release, as the pages need it.
type release struct {
	*Release
	// Path is that of its page. The oldest has none, since nothing is known before it.
	Path     string
	Previous *release

	kinds   map[Resource]*schema.Kind
	changes map[Resource][]Change
}

func resourceOf(kind *schema.Kind) Resource { return Resource{kind.Group, kind.Version, kind.Name} }

// history returns the releases, newest first.
func history(releases []Release, extension string) []*release {
	var all []*release
	var previous *release
	for i := range releases {
		r := &release{Release: &releases[i], Previous: previous, kinds: map[Resource]*schema.Kind{}, changes: map[Resource][]Change{}}
		if previous != nil {
			r.Path = "releases/" + releaseStem(r.Label) + extension
		}
		for kind := range r.API.Kinds() {
			r.kinds[resourceOf(kind)] = kind
		}
		for _, c := range r.Changes {
			if c.Effect == Addition && c.Path == "" && r.isUnserved(c.Resource) {
				c.Message += ", not served"
			}
			r.changes[c.Resource] = append(r.changes[c.Resource], c)
		}
		all, previous = append(all, r), r
	}
	slices.Reverse(all)
	return all
}

// isUnserved reports whether the release has a version that the API server does not serve.
func (r *release) isUnserved(resource Resource) bool {
	kind := r.kinds[resource]
	return kind != nil && !kind.Served
}

var unfitForFileName = regexp.MustCompile(`[^a-z0-9.-]+`)

// releaseStem names a release's page. A label that has to be changed for it gets
// a digest, so that no two are alike.
func releaseStem(label string) string {
	const longest = 60
	stem := strings.Trim(unfitForFileName.ReplaceAllString(strings.ToLower(label), "-"), ".-")
	if stem != label || len(stem) > longest {
		stem = stem[:min(len(stem), longest)] + "_" + naming.Digest(label)
	}
	return naming.Portable(stem)
}

// since describes this release as the one in which something appeared, for a kind's page.
func (r *release) since() []span {
	if r.Previous == nil {
		return []span{plain(r.Label + " or earlier")}
	}
	return []span{{text: r.Label, href: toRoot + r.Path}}
}

// lineage has the schema of one value in each release, newest first, back to the
// first that lacks it. It is empty on a site without history.
type lineage []*schema.Node

func lineageOf(kind *schema.Kind, releases []*release) lineage {
	var nodes lineage
	for _, r := range releases {
		earlier := r.kinds[resourceOf(kind)]
		if earlier == nil {
			break
		}
		nodes = append(nodes, earlier.Schema)
	}
	return nodes
}

// field returns the lineage of a property. An object always has its header,
// whether the schema of the time declared it or not.
func (l lineage) field(node *schema.Node) lineage {
	var nodes lineage
	for _, holder := range l {
		earlier := holder.Innermost().Property(node.Key)
		if earlier == nil && (node.IsObjectHeader() || node.Parent.IsObjectHeader()) {
			earlier = node
		}
		if earlier == nil {
			break
		}
		nodes = append(nodes, earlier)
	}
	return nodes
}

// kindRelease is what one release did to the kind on a page.
type kindRelease struct {
	*release
	List *changeList
}

// historyOf leaves out the releases that did not touch the page's kind.
func historyOf(p *page, releases []*release) []kindRelease {
	var entries []kindRelease
	for _, r := range releases {
		if changes := r.changes[resourceOf(p.Kind)]; len(changes) > 0 {
			entries = append(entries, kindRelease{r, listChanges("_history-"+anchorPart(r.Label), rowsOf(changes, p, ""))})
		}
	}
	return entries
}

var withoutCollections = strings.NewReplacer("[]", "", "{}", "")

// rowsOf turns one kind's changes into rows. A field that still exists links to the kind's
// page, which is at address. p is nil if the kind is gone.
func rowsOf(changes []Change, p *page, address string) []change {
	rows := make([]change, len(changes))
	for i, c := range changes {
		field := link{Text: cmp.Or(c.Path, "(the kind)")}
		if p != nil && c.Path != "" && c.Effect != Removal {
			// A list may have become an object since.
			if node := cmp.Or(p.Schema.Lookup(c.Path), p.Schema.Lookup(withoutCollections.Replace(c.Path))); node != nil {
				field.Href = address + "#" + anchorOf(node)
			}
		}
		sort := [...]string{Removal: breaking, Breaking: breaking, PossiblyBreaking: possible, Compatible: changed, Addition: added}[c.Effect]
		rows[i] = change{Sort: sort, Fields: []link{field}, Details: c.spans(), isRemoval: c.Effect == Removal}
	}
	return rows
}

func (w Wording) spans() []span {
	spans := []span{plain(w.Message)}
	if w.Old != "" && w.New != "" {
		spans = []span{plain(w.Message + ": "), code(w.Old), plain(" → "), code(w.New)}
	} else if w.Old+w.New != "" {
		spans = []span{plain(w.Message + ": "), code(w.Old + w.New)}
	}
	for _, note := range w.Notes {
		spans = append(spans, span{isBreak: true})
		for i, text := range note {
			spans = append(spans, [...]span{plain(text), code(text)}[i%2])
		}
	}
	return spans
}
