// Package comments carries the comments of a manifest to the code that is made of
// it. A YAML tree goes in; lines of plain text come out, found by key and index.
package comments

import (
	"maps"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// Tree has the comments on a value and on all that it holds. A nil Tree has none.
type Tree struct {
	lines []string
	// inner is by key, or by an item's index.
	inner map[string]*Tree
}

// Of collects the comments of a YAML value. Those above, beside and below an
// entry all count as that entry's.
func Of(node *yaml.Node) *Tree {
	tree := &Tree{lines: linesOf(node), inner: map[string]*Tree{}}
	for i, child := range node.Content {
		switch {
		case node.Kind == yaml.SequenceNode:
			tree.inner[strconv.Itoa(i)] = Of(child)
		case i%2 == 1:
			key, value := node.Content[i-1], Of(child)
			value.lines = append(linesOf(key), value.lines...)
			tree.inner[key.Value] = value
		}
	}
	return tree
}

func linesOf(node *yaml.Node) []string {
	var lines []string
	for line := range strings.Lines(node.HeadComment + "\n" + node.LineComment + "\n" + node.FootComment) {
		// An unprintable character, such as U+2028, might end a comment in the target language.
		line = strings.Map(func(r rune) rune {
			if unicode.IsPrint(r) {
				return r
			}
			return ' '
		}, line)
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, strings.TrimPrefix(strings.TrimLeft(line, "#"), " "))
		}
	}
	return lines
}

// Lines returns the value's own comment, without the # that starts each line.
func (t *Tree) Lines() []string {
	if t == nil {
		return nil
	}
	return t.lines
}

// Key returns the comments of a mapping's entry.
func (t *Tree) Key(key string) *Tree {
	if t == nil {
		return nil
	}
	return t.inner[key]
}

// Item returns the comments of a list's item.
func (t *Tree) Item(index int) *Tree { return t.Key(strconv.Itoa(index)) }

// Heading returns the comments on a whole object: its own, and those on its
// apiVersion and kind, which is where YAML puts a comment that opens a document.
func (t *Tree) Heading() []string {
	var lines []string
	for _, part := range []*Tree{t, t.Key("apiVersion"), t.Key("kind")} {
		lines = append(lines, part.Lines()...)
	}
	return lines
}

// WithoutHeading returns the comments that are not in Heading.
func (t *Tree) WithoutHeading() *Tree {
	if t == nil {
		return nil
	}
	rest := &Tree{inner: maps.Clone(t.inner)}
	delete(rest.inner, "apiVersion")
	delete(rest.inner, "kind")
	return rest
}
