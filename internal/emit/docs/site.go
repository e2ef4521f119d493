// Package docs writes an API reference. The Go and Terraform views of the model
// and the user's manifests go in; an index, and a page and an example for each
// kind and version come out, as HTML or as Markdown.
package docs

import (
	"cmp"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/goapi"
	"github.com/crdloom/crdloom/internal/managed"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/tfapi"
)

// Site is what a reference is made of.
type Site struct {
	Groups   []*goapi.Group
	Provider *tfapi.Provider
	// References lists those of a kind, with their targets.
	References func(*schema.Kind) []managed.Reference
	// Manifests are the user's own examples.
	Manifests map[*schema.Kind][]Manifest
	// Markdown chooses that format over HTML.
	Markdown bool
	Diags    *diag.List
	// PageDone is called, from any goroutine, once for each kind and version.
	PageDone func()
}

// Files returns the reference. It is incomplete if ctx has ended.
func (s Site) Files(ctx context.Context) []emit.File {
	extension, writeIndex, writePage := ".html", htmlIndex, htmlPage
	if s.Markdown {
		extension, writeIndex, writePage = ".md", markdownIndex, markdownPage
	}
	groups, pages := outline(s.Groups, extension)
	relate(pages, s.References)
	files := parallel.FlatMap(pages, func(p *page) []emit.File {
		defer s.PageDone()
		if ctx.Err() != nil {
			return nil
		}
		content := s.contentOf(p)
		if !s.Markdown {
			p.searchable = searchableFields(nil, content.Fields, 0)
		}
		return []emit.File{
			{Path: p.Path, Content: writePage(content)},
			{Path: path.Join(path.Dir(p.Path), p.ExampleFile()), Content: []byte(content.Examples[0].file())},
		}
	})
	files = append(files, emit.File{Path: "index" + extension, Content: writeIndex(groups)})
	if !s.Markdown {
		files = append(append(files, assets()...), searchIndex(pages))
	}
	return files
}

// group is one API group in the index.
type group struct {
	Name string
	// Kinds has the current version of each kind, by name.
	Kinds []*page
}

// page is one kind at one version, as far as other pages know it.
type page struct {
	*schema.Kind
	// Path is relative to the site's folder.
	Path    string
	InGroup *group
	// Versions are the pages of the same kind, in the order of their release.
	Versions []*page
	// Current is the version that the index links to: the most stable one served.
	Current              *page
	RefersTo, ReferredBy []*relation

	pkg        *goapi.Package
	goKind     *goapi.Kind
	targets    map[*schema.Node]*relation
	searchable []searchableField
}

// toRoot leads from a page to the site's folder.
const toRoot = "../../"

// Href is the page's address from any other kind's page.
func (p *page) Href() string { return toRoot + p.Path }

// ExampleFile is the name of the manifest beside the page.
func (p *page) ExampleFile() string { return p.goKind.FileStem + ".example.yaml" }

// scaffolded is the sentence that kubebuilder starts every kind's description with.
var scaffolded = regexp.MustCompile(`^\w+ is the Schema for the \w+\s+API\.?\s+(\w)`)

// Summary is the first sentence of the kind's description that says something.
func (p *page) Summary() string {
	return summary(scaffolded.ReplaceAllString(p.Schema.Description, "$1"), 160)
}

func outline(goGroups []*goapi.Group, extension string) (groups []*group, pages []*page) {
	for _, goGroup := range goGroups {
		g := &group{Name: goGroup.Schema.Name}
		folder := g.Name
		if folder == "index"+extension {
			folder += naming.ReservedSuffix
		}
		versionsOf := map[string][]*page{}
		for _, pkg := range goGroup.Packages {
			for _, kind := range pkg.Kinds {
				p := &page{Kind: kind.Schema, Path: path.Join(folder, pkg.Schema.Name, kind.FileStem+extension), InGroup: g, pkg: pkg, goKind: kind}
				pages, versionsOf[p.Name] = append(pages, p), append(versionsOf[p.Name], p)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(versionsOf)) {
			g.Kinds = append(g.Kinds, linkVersions(versionsOf[name]))
		}
		groups = append(groups, g)
	}
	return groups, pages
}

// linkVersions takes one kind's pages by Kubernetes' priority, lowest first, and
// returns the current one.
func linkVersions(versions []*page) *page {
	current := versions[0]
	for _, p := range versions {
		if p.standing() >= current.standing() {
			current = p
		}
	}
	// Priority puts v2alpha1 below v1, though it came after.
	slices.SortStableFunc(versions, func(a, b *page) int { return cmp.Compare(majorOf(a.Version), majorOf(b.Version)) })
	for _, p := range versions {
		p.Versions, p.Current = versions, current
	}
	return current
}

func (p *page) standing() int {
	switch {
	case !p.Served:
		return 0
	case p.Deprecated:
		return 1
	default:
		return 2
	}
}

func majorOf(version string) int {
	rest := strings.TrimPrefix(version, "v")
	major, _ := strconv.Atoi(strings.TrimSuffix(rest, strings.TrimLeft(rest, "0123456789")))
	return major
}
