package docs

import (
	"github.com/crdloom/crdloom/internal/emit/literal"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/tfapi"
)

// content is all that a page says, in either format.
type content struct {
	*page
	Description []paragraph
	// Identity has the kind's names, in Kubernetes, Go and Terraform.
	Identity []fact
	// Facts are the constraints on the object as a whole.
	Facts    []fact
	Examples []*sample
	Fields   []*field
	// Parameters are set for a managed resource.
	Parameters []*parameter
	// Oldest is the first release that is known, and nil on a site without history.
	Oldest  *release
	History []kindRelease
}

func (s Site) contentOf(p *page, releases []*release) *content {
	source := s.Provider.DataSource(p.Kind)
	tree := &treeBuilder{page: p, isManaged: p.IsManaged(), source: source, releases: releases, requiredBy: map[*schema.Node][]fact{}}
	root := &field{node: p.Schema, lineage: lineageOf(p.Kind, releases)}
	if p.goKind != nil {
		root.inGo = literal.Root(p.pkg, p.goKind)
	}
	c := &content{
		page:        p,
		Description: paragraphs(p.Schema.Description),
		Identity:    identity(p, source),
		Facts:       factsOf(p.Schema),
		Examples:    s.samples(p, source),
		Fields:      tree.children(root),
	}
	if p.IsManaged() {
		c.Parameters = parameters(p.Kind, c.Fields)
	}
	if len(releases) > 0 {
		c.Identity = append(c.Identity, fact{Label: "Since", Spans: releases[len(root.lineage)-1].since()})
		c.Oldest, c.History = releases[len(releases)-1], historyOf(p, releases)
	}
	return c
}

func identity(p *page, source *tfapi.DataSource) []fact {
	var facts factList
	scope := "Cluster"
	if p.Namespaced {
		scope = "Namespaced"
	}
	facts.add("API version", code(p.APIVersion()))
	facts.add("Scope", plain(scope))
	facts.add("Plural", code(p.Plural))
	facts.add("Singular", code(p.Singular))
	facts.add("Short names", codeList(p.ShortNames)...)
	facts.add("Categories", codeList(p.Categories)...)
	var subresources []string
	if p.HasStatusSubresource {
		subresources = append(subresources, "status")
	}
	if p.Scale != nil {
		subresources = append(subresources, "scale")
	}
	facts.add("Subresources", codeList(subresources)...)
	facts.add("Field selectors", codeList(p.SelectableFields)...)
	if p.stored != nil && !p.Storage {
		facts.add("Stored as", span{text: p.stored.Version, isCode: true, href: p.stored.Href()})
	}
	if p.Native {
		facts.add("Validation", plain("The server has rules of its own for this kind, which the schema does not show."))
	}
	if p.GoPackage == "" {
		facts.add("Go type", code(p.pkg.Name+"."+p.goKind.Root.Name))
	} else {
		facts.add("Go type", code(p.GoPackage+"."+p.Name))
	}
	if source != nil {
		facts.add("Terraform data source", code(source.Name))
	}
	return facts
}

// Tags are the marks beside the version, such as deprecated or storage version.
func (p *page) Tags() []tag {
	var tags []tag
	if p.IsManaged() {
		tags = append(tags, tag{class: "managed", text: "managed resource"})
	}
	if p.Storage {
		tags = append(tags, tag{class: "storage", text: "storage version"})
	}
	if p.Deprecated {
		tags = append(tags, mark("deprecated"))
	}
	if !p.Served {
		tags = append(tags, tag{class: "removed", text: "not served"})
	}
	return tags
}

// Warning is what a reader must know before using the version, or "".
func (p *page) Warning() string {
	switch {
	case !p.Served:
		return "The API server does not serve this version. " + p.DeprecationWarning
	case p.Deprecated:
		return "This version is deprecated. " + p.DeprecationWarning
	default:
		return ""
	}
}

// tag is a short mark beside a name. Its class chooses its colour.
type tag struct{ class, text, href string }

func mark(word string) tag { return tag{class: word, text: word} }
