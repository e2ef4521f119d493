package docs

import (
	"cmp"
	"maps"
	"slices"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
)

var sectionNames = [3]string{"forProvider", "initProvider", "atProvider"}

// parameter is a row of the table that compares a managed resource's sections.
type parameter struct {
	// path is below the section, and ends in key.
	path, key string
	// in has the field in each of sectionNames, or nil.
	in   [3]*field
	tags []tag
}

func parameters(kind *schema.Kind, fields []*field) []*parameter {
	sections := crossplane.Sections(kind)
	rows := map[string]*parameter{}
	var add func(section int, parent *field, parentPath string)
	add = func(section int, parent *field, parentPath string) {
		for _, f := range parent.children {
			path := schema.JoinPath(parentPath, f.node.Key)
			row := rows[path]
			if row == nil {
				row = &parameter{path: path, key: f.node.Key, tags: f.tags}
				rows[path] = row
			}
			row.in[section] = f
			// Every reference has the same few fields.
			if crossplane.PartOf(f.node) == crossplane.ValuePart {
				add(section, f, path)
			}
		}
	}
	for i, section := range sections {
		for _, top := range fields {
			for _, f := range top.children {
				if f.node == section {
					add(i, f, "")
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(rows), func(a, b *parameter) int { return cmp.Compare(a.path, b.path) })
}

// relation is the kind at the other end of some references.
type relation struct {
	Group, Kind string
	// Page is nil for a kind that the site does not have.
	Page *page
	// Via are the fields that refer, on whichever page has them.
	Via []link
	// Remark stands beside the kind in the diagram.
	Remark string
}

type link struct{ Text, Href string }

// Href is the address of the other kind's page, or "".
func (r *relation) Href() string {
	if r.Page == nil {
		return ""
	}
	return r.Page.Href()
}

// relate tells each page what its kind refers to, and what refers to it.
func relate(pages []*page, referencesOf func(*schema.Kind) []crossplane.Reference) {
	current := map[crossplane.Target]*page{}
	for _, p := range pages {
		current[crossplane.Target{Group: p.Group, Kind: p.Name}] = p.Current
	}
	for _, p := range pages {
		p.targets = map[*schema.Node]*relation{}
		for _, reference := range referencesOf(p.Kind) {
			if reference.Target.Kind != "" {
				p.refer(reference, current[reference.Target])
			}
		}
	}
	for _, p := range pages {
		for _, to := range p.RefersTo {
			if to.Page == nil || p != p.Current {
				continue
			}
			from := &relation{Group: p.Group, Kind: p.Name, Page: p}
			for _, via := range to.Via {
				from.Via = append(from.Via, link{via.Text, p.Href() + via.Href})
			}
			for _, version := range to.Page.Versions {
				version.ReferredBy = append(version.ReferredBy, from)
			}
		}
	}
	byName := func(a, b *relation) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Group, b.Group)) }
	for _, p := range pages {
		slices.SortFunc(p.RefersTo, byName)
		slices.SortFunc(p.ReferredBy, byName)
		for _, r := range slices.Concat(p.RefersTo, p.ReferredBy) {
			if r.Page == nil {
				r.Remark = r.Group + ", not in this reference"
			} else if r.Group != p.Group {
				r.Remark = r.Group
			}
		}
	}
}

func (p *page) refer(reference crossplane.Reference, target *page) {
	i := slices.IndexFunc(p.RefersTo, func(r *relation) bool { return r.Group == reference.Target.Group && r.Kind == reference.Target.Kind })
	if i < 0 {
		i, p.RefersTo = len(p.RefersTo), append(p.RefersTo, &relation{Group: reference.Target.Group, Kind: reference.Target.Kind, Page: target})
	}
	to := p.RefersTo[i]
	for _, node := range []*schema.Node{reference.Field, reference.Ref, reference.Selector} {
		if node != nil {
			p.targets[node] = to
		}
	}
	// forProvider comes first, and initProvider repeats it.
	path := crossplane.FieldPath(reference.Field)
	if !slices.ContainsFunc(to.Via, func(via link) bool { return via.Text == path }) {
		to.Via = append(to.Via, link{path, "#" + anchorOf(reference.Field)})
	}
}

// ReferenceFinder takes a reference's target from the config, where that names one.
func ReferenceFinder(file *config.Config, api *schema.API, diags *diag.List) func(*schema.Kind) []crossplane.Reference {
	if len(file.Crossplane.References) == 0 && file.Crossplane.Facts.Value == "" {
		return crossplane.References
	}
	configured := crossplane.Load(file, api, diags)
	return func(kind *schema.Kind) (references []crossplane.Reference) {
		if kind.IsManaged() {
			for _, link := range configured.Facts(kind).Links {
				references = append(references, link.Reference)
			}
		}
		return references
	}
}
