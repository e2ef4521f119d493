package docs

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/emit"
)

// searchableField is what search knows of a field.
type searchableField struct {
	depth            int
	key, description string
}

func searchableFields(all []searchableField, fields []*field, depth int) []searchableField {
	for _, f := range fields {
		all = append(all, searchableField{depth, f.node.Key, f.description})
		all = searchableFields(searchableFields(all, f.children, depth+1), f.standard, depth+1)
	}
	return all
}

// indexedPage is a page as search.js reads it.
type indexedPage struct {
	Path       string `json:"path"`
	Kind       string `json:"kind"`
	APIVersion string `json:"apiVersion"`
	Aliases    string `json:"aliases"`
	Superseded bool   `json:"superseded"`
	Text       int    `json:"text"`
	// Fields has three numbers for each field, parents first: its depth, its key
	// and its text.
	Fields []int `json:"fields"`
}

// numbering gives each distinct string a number.
type numbering struct {
	values  []string
	numbers map[string]int
}

func (n *numbering) of(value string) int {
	number, known := n.numbers[value]
	if !known {
		number = len(n.values)
		n.values, n.numbers[value] = append(n.values, value), number
	}
	return number
}

// searchIndex holds each key and description once, since most of them repeat.
func searchIndex(pages []*page) emit.File {
	keys, texts := &numbering{[]string{}, map[string]int{}}, &numbering{[]string{}, map[string]int{}}
	var indexed []indexedPage
	for _, p := range pages {
		entry := indexedPage{
			Path: p.Path, Kind: p.Name, APIVersion: p.APIVersion(), Aliases: strings.Join(append([]string{p.Plural}, p.ShortNames...), " "),
			Superseded: p != p.Current, Text: texts.of(p.Schema.Description), Fields: []int{},
		}
		for _, f := range p.searchable {
			entry.Fields = append(entry.Fields, f.depth, keys.of(f.key), texts.of(f.description))
		}
		indexed = append(indexed, entry)
	}
	anchors := map[int]string{}
	for i, key := range keys.values {
		if part := anchorPart(key); part != key {
			anchors[i] = part
		}
	}
	for i, text := range texts.values {
		texts.values[i] = oneLine(text)
	}
	// Strings and integers always encode.
	encoded, _ := json.Marshal(struct {
		Pages   []indexedPage  `json:"pages"`
		Keys    []string       `json:"keys"`
		Anchors map[int]string `json:"anchors"`
		Texts   []string       `json:"texts"`
	}{indexed, keys.values, anchors, texts.values})
	// Browsers read JSON faster than the same text as JavaScript.
	quoted, _ := json.Marshal(string(encoded))
	return emit.File{Path: "assets/search-index.js", Content: slices.Concat([]byte("window.crdloomSearchIndex = JSON.parse("), quoted, []byte(");\n"))}
}
