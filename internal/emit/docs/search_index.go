package docs

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/emit"
)

// indexedSite is the search index, as index.js reads it. It holds each key and text
// once, since most of them repeat.
type indexedSite struct {
	Pages    []indexedPage    `json:"pages"`
	Releases []indexedRelease `json:"releases"`
	Texts    []string         `json:"texts"`
	Keys     []string         `json:"keys"`
	// The rest is about the keys, by their number.
	Types       []string         `json:"types"`
	TakesAnyKey []int            `json:"takesAnyKey"`
	Anchors     map[int]string   `json:"anchors"`
	Spellings   map[int][]string `json:"spellings"`
}

type indexedPage struct {
	Path       string   `json:"path"`
	Kind       string   `json:"kind"`
	APIVersion string   `json:"apiVersion"`
	Aliases    []string `json:"aliases"`
	DataSource string   `json:"dataSource"`
	Superseded bool     `json:"superseded"`
	// Text and Constraints are numbers of texts.
	Text        int `json:"text"`
	Constraints int `json:"constraints"`
	// Fields has four numbers for each field, parents first: its depth, its key,
	// and the texts of its description and its constraints.
	Fields  []int  `json:"fields"`
	GoTypes string `json:"goTypes"`
}

type indexedRelease struct {
	Path string `json:"path"`
	// Labels are its own, and then that of the oldest release if it follows that one.
	Labels []string `json:"labels"`
	Text   int      `json:"text"`
}

// numbering gives each distinct value a number.
type numbering[Value comparable] struct {
	values  []Value
	numbers map[Value]int
}

func (n *numbering[Value]) of(value Value) int {
	number, known := n.numbers[value]
	if !known {
		number = len(n.values)
		n.values, n.numbers[value] = append(n.values, value), number
	}
	return number
}

type indexBuilder struct {
	keys  numbering[searchableKey]
	texts numbering[string]
	// descriptions have the number of their text, which is on one line.
	descriptions map[string]int
}

func (b *indexBuilder) description(written string) int {
	number, known := b.descriptions[written]
	if !known {
		number = b.texts.of(oneLine(written))
		b.descriptions[written] = number
	}
	return number
}

func (b *indexBuilder) page(p *page) indexedPage {
	entry := indexedPage{
		Path: p.Path, Kind: p.Name, APIVersion: p.APIVersion(), Aliases: append([]string{p.Plural}, p.ShortNames...),
		DataSource: p.searchable.dataSource, Superseded: p != p.Current, GoTypes: string(p.searchable.goTypes),
		Text: b.texts.of(withoutMarkdown(oneLine(p.Schema.Description))), Constraints: b.texts.of(p.searchable.constraints),
		Fields: make([]int, 0, 4*len(p.searchable.fields)),
	}
	for _, f := range p.searchable.fields {
		entry.Fields = append(entry.Fields, f.depth, b.keys.of(f.key), b.description(f.description), b.texts.of(f.constraints))
	}
	return entry
}

func (b *indexBuilder) release(c *releaseContent) indexedRelease {
	entry := indexedRelease{Path: c.Path, Labels: []string{c.Label}, Text: b.texts.of("Changes from " + c.Previous.Label)}
	if c.Previous.Previous == nil {
		entry.Labels = append(entry.Labels, c.Previous.Label)
	}
	return entry
}

func searchIndex(pages []*page, releases []*releaseContent) emit.File {
	b := &indexBuilder{descriptions: map[string]int{}}
	b.keys.numbers, b.texts.numbers = map[searchableKey]int{}, map[string]int{}
	// The empty text is number 0, which stands for none.
	b.texts.of("")
	site := indexedSite{Pages: []indexedPage{}, Releases: []indexedRelease{}, Keys: []string{}, Anchors: map[int]string{}, Spellings: map[int][]string{}}
	for _, p := range pages {
		site.Pages = append(site.Pages, b.page(p))
	}
	for _, c := range releases {
		site.Releases = append(site.Releases, b.release(c))
	}
	site.Texts = b.texts.values
	for i, key := range b.keys.values {
		site.Keys, site.Types = append(site.Keys, key.name), append(site.Types, key.typeName)
		if key.takesAnyKey {
			site.TakesAnyKey = append(site.TakesAnyKey, i)
		}
		if part := anchorPart(key.name); part != key.name {
			site.Anchors[i] = part
		}
		if key.otherNames != "" {
			site.Spellings[i] = strings.Fields(key.otherNames)
		}
	}
	// Strings and integers always encode.
	encoded, _ := json.Marshal(site)
	// Browsers read JSON faster than the same text as JavaScript.
	quoted, _ := json.Marshal(string(encoded))
	return emit.File{Path: "assets/search-index.js", Content: slices.Concat([]byte("window.crdloomSearchIndex = JSON.parse("), quoted, []byte(");\n"))}
}
