// Package docs writes an API reference. The Go and Terraform views of the model
// and the user's manifests go in; an index, and a page and an example for each
// kind and version come out, as HTML or as Markdown. With earlier releases, each
// later one gets a page too.
package docs

import (
	"context"
	"path"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/tfapi"
)

// Site is what a reference is made of.
type Site struct {
	API      *schema.API
	Groups   []*goapi.Group
	Provider *tfapi.Provider
	// References lists those of a kind, with their targets.
	References func(*schema.Kind) []crossplane.Reference
	// Manifests are the user's own examples.
	Manifests map[*schema.Kind][]Manifest
	// Releases are oldest first, and the last is that of Groups. There are none, or at least two.
	Releases []Release
	// Markdown chooses that format over HTML.
	Markdown bool
	Diags    *diag.List
	// PageDone is called, from any goroutine, once for each kind and version.
	PageDone func()
}

// Files returns the reference. It is incomplete if ctx has ended.
func (s Site) Files(ctx context.Context) []emit.File {
	extension, writeIndex, writePage, writeRelease := ".html", htmlIndex, htmlPage, htmlRelease
	if s.Markdown {
		extension, writeIndex, writePage, writeRelease = ".md", markdownIndex, markdownPage, markdownRelease
	}
	groups, pages := pagesOf(s.API, s.Groups, extension)
	relate(pages, s.References)
	parallel.Each(pages, func(p *page) {
		if p.Previous != nil {
			p.Changes = changesFrom(p.Previous, p)
		}
	})
	releases := history(s.Releases, extension)
	files := parallel.FlatMap(pages, func(p *page) []emit.File {
		defer s.PageDone()
		if ctx.Err() != nil {
			return nil
		}
		content := s.contentOf(p, releases)
		if !s.Markdown {
			p.searchable = searchableOf(content, s.Provider.Names(p.Kind))
		}
		return []emit.File{
			{Path: p.Path, Content: writePage(content)},
			{Path: path.Join(path.Dir(p.Path), p.ExampleFile()), Content: []byte(content.Examples[0].file())},
		}
	})
	index := &index{Groups: groups, Releases: releasePages(releases, pages)}
	files = append(files, emit.File{Path: "index" + extension, Content: writeIndex(index)})
	for _, content := range index.Releases {
		files = append(files, emit.File{Path: content.Path, Content: writeRelease(content)})
	}
	if !s.Markdown {
		files = append(append(files, assets()...), searchIndex(pages, index.Releases))
	}
	return files
}

// index is what the first page lists.
type index struct {
	Groups   []*group
	Releases []*releaseContent
}

// Kinds counts the kinds of all groups.
func (i *index) Kinds() int {
	count := 0
	for _, g := range i.Groups {
		count += len(g.Kinds)
	}
	return count
}
