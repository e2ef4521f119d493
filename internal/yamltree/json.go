package yamltree

import (
	"bytes"
	"encoding/json"
	"iter"
	"regexp"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
)

// A YAML parser refuses some JSON (surrogate pairs, long keys, several values in
// a row), and encoding/json gives no positions. So encoding/json checks the text,
// and this file only finds its way through text that has passed.

var itemsKey = regexp.MustCompile(`"items"\s*:\s*\[`)

// jsonValues yields the JSON objects and arrays that a span starts with, then
// whatever follows them. It yields the span whole if it is YAML.
func (s Span) jsonValues() iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for rest := s; ; {
			start := skipSpace(rest.Text, 0)
			if start == len(rest.Text) || rest.Text[start] != '{' && rest.Text[start] != '[' {
				yield(rest)
				return
			}
			// A value that is too large to parse is not even followed to its end.
			end := valueEnd(rest.Text[:min(len(rest.Text), start+MaxDocumentSize+1)], start)
			if end-start > MaxDocumentSize && itemsKey.Match(rest.Text[start:start+maxListHead]) {
				end = valueEnd(rest.Text, start)
			}
			if !json.Valid(rest.Text[start:end]) {
				yield(rest)
				return
			}
			if !yield(rest.jsonValue(start, end)) {
				return
			}
			rest = rest.From(end)
		}
	}
}

func (s Span) jsonValue(start, end int) Span {
	value := s.until(end).From(start)
	value.isJSON = true
	return value
}

func (s Span) cutJSONItems() (wrapper Span, items iter.Seq[Span], ok bool) {
	text := s.Text
	if text[0] != '{' {
		return s, nil, false
	}
	for key := skipSpace(text, 1); text[key] != '}'; {
		keyEnd := valueEnd(text, key)
		start := skipPunctuation(text, keyEnd)
		end := valueEnd(text, start)
		if string(text[key:keyEnd]) == `"items"` && text[start] == '[' && max(start, len(text)-end) <= maxListHead {
			wrapper = Span{Text: append(bytes.Clone(text[:start+1]), text[end-1:]...), Start: s.Start, isJSON: true}
			return wrapper, s.until(end - 1).From(start + 1).jsonItems, true
		}
		key = skipPunctuation(text, end)
	}
	return s, nil, false
}

// jsonItems yields the values in the inside of an array.
func (s Span) jsonItems(yield func(Span) bool) {
	for start := skipPunctuation(s.Text, 0); start < len(s.Text); start = skipPunctuation(s.Text, 0) {
		end := valueEnd(s.Text, start)
		if !yield(s.jsonValue(start, end)) {
			return
		}
		s = s.From(end)
	}
}

func skipSpace(text []byte, offset int) int {
	for offset < len(text) && isSpace(text[offset]) {
		offset++
	}
	return offset
}

func skipPunctuation(text []byte, offset int) int {
	for offset < len(text) && (isSpace(text[offset]) || text[offset] == ',' || text[offset] == ':') {
		offset++
	}
	return offset
}

// valueEnd returns where the value that starts at an offset ends. For a List with an
// item too large to parse, it returns an end that makes the value invalid.
func valueEnd(text []byte, offset int) int {
	if first := text[offset]; first != '"' && first != '{' && first != '[' {
		if length := bytes.IndexAny(text[offset:], ",]} \t\r\n"); length >= 0 {
			return offset + length
		}
		return len(text)
	}
	const itemDepth = 2
	for depth, start, itemStart := 0, offset, offset; offset < len(text); offset++ {
		if depth <= itemDepth {
			itemStart = offset
		}
		switch text[offset] {
		case '"':
			offset = closingQuote(text, offset)
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		if depth == 0 {
			return min(offset+1, len(text))
		}
		if offset-itemStart > MaxDocumentSize {
			return start + 1
		}
	}
	return len(text)
}

// closingQuote returns the offset of the quote that ends a string, or the text's length.
func closingQuote(text []byte, offset int) int {
	for {
		found := bytes.IndexByte(text[offset+1:], '"')
		if found < 0 {
			return len(text)
		}
		offset += 1 + found
		if backslashes := offset - len(bytes.TrimRight(text[:offset], `\`)); backslashes%2 == 0 {
			return offset
		}
	}
}

// jsonTree builds the nodes of the value that rest starts with.
type jsonTree struct {
	rest Span
	// fault is the first value that is valid JSON and yet cannot be read.
	fault *diag.Diagnostic
}

func (t *jsonTree) skip(length int) { t.rest = t.rest.From(skipPunctuation(t.rest.Text, length)) }

func (t *jsonTree) value() *yaml.Node {
	text := t.rest.Text
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: t.rest.Start.Line, Column: t.rest.Start.Column}
	if text[0] == '{' || text[0] == '[' {
		node.Kind, node.Tag = yaml.MappingNode, "!!map"
		if text[0] == '[' {
			node.Kind, node.Tag = yaml.SequenceNode, "!!seq"
		}
		for t.skip(1); t.rest.Text[0] != '}' && t.rest.Text[0] != ']'; {
			node.Content = append(node.Content, t.value())
		}
		t.skip(1)
		return node
	}
	text = text[:valueEnd(text, 0)]
	switch {
	case text[0] != '"':
		node.Value = string(text)
		if node.Tag = node.ShortTag(); node.Tag == String {
			t.refuse("the number " + node.Value + " is too large")
		}
	case !utf8.Valid(text):
		t.refuse(notUTF8)
	case bytes.IndexByte(text, '\\') < 0:
		node.Tag, node.Style, node.Value = String, yaml.DoubleQuotedStyle, string(text[1:len(text)-1])
	default:
		node.Tag, node.Style = String, yaml.DoubleQuotedStyle
		if err := json.Unmarshal(text, &node.Value); err != nil {
			t.refuse(err.Error())
		}
	}
	t.skip(len(text))
	return node
}

func (t *jsonTree) refuse(message string) {
	if t.fault == nil {
		t.fault = &diag.Diagnostic{Severity: diag.Error, Position: t.rest.Start, Message: message}
	}
}
