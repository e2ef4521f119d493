package docs

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/view/tfapi"
)

// searchablePage is what search knows of a page, beyond the kind's names.
type searchablePage struct {
	dataSource, constraints string
	fields                  []searchableField
}

type searchableField struct {
	depth                         int
	key, description, constraints string
	// otherNames are joined by spaces. goType is empty unless the Go package declares it.
	otherNames, goType string
}

func searchableOf(c *content, dataSource *tfapi.Names) *searchablePage {
	s := &searchablePage{constraints: termsOf(c.Facts)}
	if dataSource != nil {
		s.dataSource = dataSource.Name
	}
	s.add(c.Fields, 0)
	return s
}

func (s *searchablePage) add(fields []*field, depth int) {
	for _, f := range fields {
		own := searchableField{depth: depth, key: f.node.Key, description: oneLine(f.description), constraints: termsOf(f.facts), goType: f.inGo.DeclaredName()}
		for _, name := range f.otherNames {
			if folded(name) != folded(own.key) {
				own.otherNames += " " + name
			}
		}
		s.fields = append(s.fields, own)
		s.add(f.children, depth+1)
		s.add(f.standard, depth+1)
	}
}

// termsOf puts each allowed value and each message on a line.
func termsOf(facts []fact) string {
	var lines []string
	for _, f := range facts {
		for _, term := range f.terms {
			if line := strings.Join(strings.Fields(term), " "); line != "" {
				lines = append(lines, line)
			}
		}
	}
	return strings.Join(lines, "\n")
}

// folded drops what search ignores in a name, as the function in names.js does.
func folded(name string) string {
	rest := strings.TrimLeft(name, "_-")
	return name[:len(name)-len(rest)] + strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(rest, "_", ""), "-", ""))
}

// indexedPage is a page as rank.js reads it.
type indexedPage struct {
	Path       string `json:"path"`
	Kind       string `json:"kind"`
	APIVersion string `json:"apiVersion"`
	Aliases    string `json:"aliases"`
	DataSource string `json:"dataSource"`
	Superseded bool   `json:"superseded"`
	// Text and Constraints are indexes into the shared list of texts.
	Text        int `json:"text"`
	Constraints int `json:"constraints"`
	// Fields has four numbers for each field, parents first: its depth, its key,
	// and the texts of its description and its constraints.
	Fields []int `json:"fields"`
	// Types has " name:n" for each Go type, folded, where the nth field is the first to have it.
	Types string `json:"types"`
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

// indexBuilder holds each key and text once, since most of them repeat.
type indexBuilder struct {
	// keys are each a key and its other names.
	keys  numbering[[2]string]
	texts numbering[string]
}

func (b *indexBuilder) page(p *page) indexedPage {
	entry := indexedPage{
		Path: p.Path, Kind: p.Name, APIVersion: p.APIVersion(), Aliases: strings.Join(append([]string{p.Plural}, p.ShortNames...), " "),
		DataSource: p.searchable.dataSource, Superseded: p != p.Current,
		Text: b.texts.of(withoutMarkdown(oneLine(p.Schema.Description))), Constraints: b.texts.of(p.searchable.constraints), Fields: []int{},
	}
	var types []byte
	listed := map[string]bool{"": true}
	for i, f := range p.searchable.fields {
		entry.Fields = append(entry.Fields, f.depth, b.keys.of([2]string{f.key, f.otherNames}), b.texts.of(f.description), b.texts.of(f.constraints))
		if !listed[f.goType] {
			types, listed[f.goType] = fmt.Appendf(types, " %s:%d", folded(f.goType), i), true
		}
	}
	entry.Types = string(types)
	return entry
}

func searchIndex(pages []*page) emit.File {
	b := &indexBuilder{numbering[[2]string]{numbers: map[[2]string]int{}}, numbering[string]{numbers: map[string]int{}}}
	// The empty text is number 0, which rank.js passes over.
	b.texts.of("")
	indexed := make([]indexedPage, len(pages))
	for i, p := range pages {
		indexed[i] = b.page(p)
	}
	keys, anchors, spellings := make([]string, len(b.keys.values)), map[int]string{}, map[int][]string{}
	for i, names := range b.keys.values {
		keys[i] = names[0]
		if part := anchorPart(keys[i]); part != keys[i] {
			anchors[i] = part
		}
		if names[1] != "" {
			spellings[i] = strings.Fields(names[1])
		}
	}
	// Strings and integers always encode.
	encoded, _ := json.Marshal(struct {
		Pages     []indexedPage    `json:"pages"`
		Keys      []string         `json:"keys"`
		Anchors   map[int]string   `json:"anchors"`
		Spellings map[int][]string `json:"spellings"`
		Texts     []string         `json:"texts"`
	}{indexed, keys, anchors, spellings, b.texts.values})
	// Browsers read JSON faster than the same text as JavaScript.
	quoted, _ := json.Marshal(string(encoded))
	return emit.File{Path: "assets/search-index.js", Content: slices.Concat([]byte("window.crdloomSearchIndex = JSON.parse("), quoted, []byte(");\n"))}
}
