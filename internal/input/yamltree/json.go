package yamltree

import (
	"bytes"
	"iter"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
)

// jsonReader builds nodes from JSON, some of which a YAML parser refuses:
// surrogate pairs, long keys, and several values in a row.
type jsonReader struct {
	*jsontext.Decoder
	// rest starts at the value that was reached last, and offset is where that is.
	rest   Span
	offset int
}

func (s Span) jsonReader() *jsonReader {
	// Both faults get a message with a position later.
	return &jsonReader{rest: s, Decoder: jsontext.NewDecoder(bytes.NewBuffer(s.Text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))}
}

// reach moves rest to the next value.
func (r *jsonReader) reach() Span {
	skipped := len(r.rest.Text) - len(bytes.TrimLeft(r.rest.Text[int(r.InputOffset())-r.offset:], " \t\r\n,:"))
	r.rest, r.offset = r.rest.From(skipped), r.offset+skipped
	return r.rest
}

// whole returns the next value unparsed, if it is valid.
func (r *jsonReader) whole() (Span, bool) {
	start := r.reach().Start
	text, err := r.ReadValue()
	return Span{Text: text, Start: start, isJSON: true}, err == nil
}

// jsonValues yields the JSON objects and arrays that a span starts with, then
// whatever follows them. It yields the span whole if it is YAML.
func (s Span) jsonValues() iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for rest := s; ; {
			reader := rest.jsonReader()
			kind := reader.PeekKind()
			if kind != '{' && kind != '[' {
				yield(rest)
				return
			}
			value, isValid := reader.whole()
			if !isValid {
				yield(rest)
				return
			}
			if !yield(value) {
				return
			}
			rest = reader.rest.From(len(value.Text))
		}
	}
}

func (s Span) cutJSONItems() (wrapper Span, items iter.Seq[Span], ok bool) {
	reader := s.jsonReader()
	if opening, _ := reader.ReadToken(); opening.Kind() != '{' {
		return s, nil, false
	}
	for reader.PeekKind() == '"' {
		key, _ := reader.whole()
		list, _ := reader.whole()
		start, end := reader.offset, reader.offset+len(list.Text)
		if string(key.Text) != `"items"` || list.Text[0] != '[' || max(start, len(s.Text)-end) > maxListHead {
			continue
		}
		wrapper = Span{Text: append(bytes.Clone(s.Text[:start+1]), s.Text[end-1:]...), Start: s.Start, isJSON: true}
		return wrapper, func(yield func(Span) bool) {
			reader := list.jsonReader()
			for _, err := reader.ReadToken(); err == nil && reader.PeekKind() != ']'; {
				if item, _ := reader.whole(); !yield(item) {
					return
				}
			}
		}, true
	}
	return s, nil, false
}

// node reads the next value of text that is known to be valid JSON.
func (r *jsonReader) node(diags *diag.List) *yaml.Node {
	at := r.reach()
	token, _ := r.ReadToken()
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: at.Start.Line, Column: at.Start.Column}
	switch token.Kind() {
	case '{':
		node.Kind, node.Tag = yaml.MappingNode, "!!map"
	case '[':
		node.Kind, node.Tag = yaml.SequenceNode, "!!seq"
	case '"':
		node.Tag, node.Style, node.Value = String, yaml.DoubleQuotedStyle, token.String()
		if !utf8.Valid(at.Text[:int(r.InputOffset())-r.offset]) {
			diags.Errorf(at.Start, notUTF8)
		}
		return node
	default:
		node.Value = token.String()
		node.Tag = node.ShortTag()
		if node.Tag == String {
			diags.Errorf(at.Start, "the number %s is too large", node.Value)
		}
		return node
	}
	for r.PeekKind() != '}' && r.PeekKind() != ']' {
		node.Content = append(node.Content, r.node(diags))
	}
	_, _ = r.ReadToken()
	return node
}
