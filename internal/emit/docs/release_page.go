package docs

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
)

// releaseContent is all that a release's page says, in either format.
type releaseContent struct {
	*release
	// Releases are all that have a page, newest first.
	Releases []*release
	// Sections are in the order of their urgency. Empty ones are left out.
	Sections []*releaseSection
	Counts   []tag
	// Overview names the kinds and versions that came and went.
	Overview []fact
}

type releaseSection struct {
	ID, Title string
	// Remark explains the title.
	Remark  string
	Entries []releaseEntry
	// IsFolded is set where each entry may be long, and matters to few readers.
	IsFolded bool
}

// releaseEntry has the changes to one kind, or to one Go package.
type releaseEntry struct {
	Name, APIVersion string
	// Href is empty for what has no page.
	Href string
	List *changeList
}

// releaseToRoot leads from a release's page to the site's folder.
const releaseToRoot = "../"

// releasePages returns the content of each release but the oldest, newest first.
func releasePages(releases []*release, pages []*page) []*releaseContent {
	if len(releases) == 0 {
		return nil
	}
	pageOf := map[Resource]*page{}
	for _, p := range pages {
		pageOf[resourceOf(p.Kind)] = p
	}
	var contents []*releaseContent
	withPage := releases[:len(releases)-1]
	for _, r := range withPage {
		breaks := &releaseSection{ID: "_breaking", Title: "Breaking changes", Remark: "A manifest or a stored object may be refused, lose data or mean something else."}
		maybe := &releaseSection{ID: "_possible", Title: "Possible breaks", Remark: "No object was found that these break, and none was ruled out."}
		others := &releaseSection{ID: "_compatible", Title: "Additions and other changes"}
		counts := countChanges(slices.Concat(
			breaks.fill(r, pageOf, Removal, Breaking), maybe.fill(r, pageOf, PossiblyBreaking), others.fill(r, pageOf, Compatible, Addition),
		)...)
		if len(r.GoChanges) > 0 {
			counts = append(counts, tag{class: breaking, text: fmt.Sprint(len(r.GoChanges), " breaking in Go")})
		}
		sections := slices.DeleteFunc([]*releaseSection{breaks, maybe, goSection(r.GoChanges), others}, func(s *releaseSection) bool { return len(s.Entries) == 0 })
		contents = append(contents, &releaseContent{release: r, Releases: withPage, Sections: sections, Counts: counts, Overview: overview(r, pageOf)})
	}
	return contents
}

func overview(r *release, pageOf map[Resource]*page) []fact {
	var facts factList
	for _, part := range []struct {
		label  string
		effect Effect
	}{{"Removed", Removal}, {"New", Addition}} {
		var names []span
		for _, resource := range r.changedKinds() {
			if !slices.ContainsFunc(r.changes[resource], func(c Change) bool { return c.Path == "" && c.Effect == part.effect }) {
				continue
			}
			if len(names) > 0 {
				names = append(names, plain(", "))
			}
			names = append(names, span{text: resource.Kind + " " + resource.Version, href: hrefFromRelease(pageOf[resource])})
			if r.isUnserved(resource) {
				names = append(names, plain(" (not served)"))
			}
		}
		facts.add(part.label, names...)
	}
	return facts
}

// hrefFromRelease returns "" for a page that the site no longer has.
func hrefFromRelease(p *page) string {
	if p == nil {
		return ""
	}
	return releaseToRoot + p.Path
}

// fill gives the section a release's changes with these effects, and returns their lists.
func (s *releaseSection) fill(r *release, pageOf map[Resource]*page, effects ...Effect) []*changeList {
	var lists []*changeList
	for _, resource := range r.changedKinds() {
		changes := slices.DeleteFunc(slices.Clone(r.changes[resource]), func(c Change) bool { return !slices.Contains(effects, c.Effect) })
		if len(changes) == 0 {
			continue
		}
		entry := releaseEntry{Name: resource.Kind, APIVersion: path.Join(resource.Group, resource.Version), Href: hrefFromRelease(pageOf[resource])}
		entry.List = listChanges(fmt.Sprint(s.ID, "-", len(lists)), rowsOf(changes, pageOf[resource], entry.Href))
		s.Entries, lists = append(s.Entries, entry), append(lists, entry.List)
	}
	return lists
}

func (r *release) changedKinds() []Resource {
	return slices.SortedFunc(maps.Keys(r.changes), func(a, b Resource) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Version, b.Version))
	})
}

func goSection(changes []GoChange) *releaseSection {
	s := &releaseSection{ID: "_go", Title: "Breaking changes in Go", Remark: "Code that uses the generated types may stop compiling.", IsFolded: true}
	rows := map[string][]change{}
	for _, c := range changes {
		rows[c.Package] = append(rows[c.Package], change{Sort: breaking, Fields: []link{{Text: cmp.Or(c.Identifier, "(the package)")}}, Details: c.spans()})
	}
	for i, pkg := range slices.Sorted(maps.Keys(rows)) {
		s.Entries = append(s.Entries, releaseEntry{Name: pkg, List: listChanges(fmt.Sprint(s.ID, "-", i), rows[pkg])})
	}
	return s
}
