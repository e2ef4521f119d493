package source

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/yamltree"
)

// largeDocument is the size from which a List is parsed item by item.
const largeDocument = 4 << 20

var webPage = regexp.MustCompile(`^\s*(?i:<!doctype html|<html)`)

const webPageAdvice = "this is an HTML page, not YAML; get the raw file, and check whether the site wants a login"

// Documents calls visit with the normalised mapping of every object in a
// file's content. Calls may be concurrent, and come in any order.
func Documents(name string, content []byte, diags *diag.List, visit func(*yaml.Node)) {
	content, err := decodeText(content)
	switch {
	case err != nil:
		diags.Errorf(diag.Position{File: name}, "%v", err)
		return
	case webPage.Match(content):
		diags.Errorf(diag.Position{File: name}, webPageAdvice)
		return
	}
	reader := documentReader{diags: diags, visit: visit}
	file := yamltree.NewSpan(name, content)
	each(file.Documents(), reader.document)
	reader.templates.report(file, diags)
}

// decodeText returns UTF-8 without byte order marks, of which files that were
// joined with cat have several.
func decodeText(content []byte) ([]byte, error) {
	if bytes.HasPrefix(content, []byte{0xff, 0xfe}) || bytes.HasPrefix(content, []byte{0xfe, 0xff}) {
		var err error
		if content, err = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(content); err != nil {
			return nil, err
		}
	}
	content = bytes.TrimLeft(content, "\ufeff")
	if bytes.Contains(content, []byte("\ufeff")) {
		content = bytes.ReplaceAll(content, []byte("\n\ufeff"), []byte("\n"))
	}
	return content, nil
}

// each works through spans on all cores, a batch at a time.
func each(spans iter.Seq[yamltree.Span], work func(yamltree.Span)) {
	const batchSize = 4096
	var batch []yamltree.Span
	for span := range spans {
		if batch = append(batch, span); len(batch) == batchSize {
			parallel.Each(batch, work)
			batch = batch[:0]
		}
	}
	parallel.Each(batch, work)
}

type documentReader struct {
	diags     *diag.List
	visit     func(*yaml.Node)
	templates templateFinds
}

func (r *documentReader) document(span yamltree.Span) {
	// Items that share anchors cannot be parsed apart.
	if size := len(span.Text); size > maxDocumentSize || size > largeDocument && !mayHaveAnchors(span.Text) {
		if wrapper, items, ok := span.CutItems(); ok {
			if roots := wrapper.Parse(new(diag.List)); len(roots) == 1 && isList(roots[0]) {
				each(items, func(item yamltree.Span) { r.parse(item, roots[0]) })
				return
			}
		}
	}
	r.parse(span, nil)
}

func mayHaveAnchors(text []byte) bool {
	return bytes.Contains(text, []byte(": &")) || bytes.Contains(text, []byte("- &"))
}

// parse visits the objects of a span, which is an item of list unless that is nil.
func (r *documentReader) parse(span yamltree.Span, list *yaml.Node) {
	if len(span.Text) > maxDocumentSize {
		r.diags.Errorf(span.Start, "the document is larger than the limit of %d MiB; put a --- line between objects", maxDocumentSize>>20)
		return
	}
	var problems diag.List
	roots := span.Parse(&problems)
	if problems.HasErrors() {
		if !r.templates.explains(span, problems.Sorted()) {
			r.diags.Add(problems.Sorted()...)
		}
		return
	}
	// Other YAML, such as a chart's values, is not held to kubectl's reading.
	if list != nil || slices.ContainsFunc(roots, func(root *yaml.Node) bool { return root.Kind != yaml.MappingNode || hasKind(root) }) {
		r.diags.Add(problems.Sorted()...)
	}
	for _, root := range roots {
		r.objects(span.Start.File, root, list)
	}
}

func (r *documentReader) objects(file string, node, list *yaml.Node) {
	switch {
	case node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			if list != nil || hasKind(item) {
				r.objects(file, item, list)
			}
		}
	case node.Kind != yaml.MappingNode:
	case isList(node):
		if items := yamltree.Get(node, "items"); items != nil {
			r.objects(file, items, node)
		}
	default:
		if object := withKindOf(list, node); !r.templates.inNames(file, object) {
			r.visit(object)
		}
	}
}

func hasKind(node *yaml.Node) bool { return yamltree.Get(node, "kind") != nil }

// isList tells a wrapper from an object of a kind such as AllowList by its lack of a name.
func isList(node *yaml.Node) bool {
	kind := yamltree.Text(node, "kind")
	items := yamltree.Get(node, "items")
	if items != nil && items.Kind != yaml.SequenceNode {
		return false
	}
	isNamed := yamltree.Text(node, "metadata", "name") != "" || yamltree.Text(node, "metadata", "generateName") != ""
	if kind == "List" {
		return !isNamed || yamltree.Text(node, "apiVersion") == "v1"
	}
	return strings.HasSuffix(kind, "List") && !isNamed && yamltree.Get(node, "spec") == nil
}

// withKindOf completes an item of a typed list, in which a server leaves out
// apiVersion and kind.
func withKindOf(list, item *yaml.Node) *yaml.Node {
	kind := strings.TrimSuffix(yamltree.Text(list, "kind"), "List")
	if kind == "" || hasKind(item) {
		return item
	}
	completed := *item
	completed.Content = slices.Clone(item.Content)
	for _, pair := range [][2]string{{"apiVersion", yamltree.Text(list, "apiVersion")}, {"kind", kind}} {
		if yamltree.Get(item, pair[0]) != nil {
			continue
		}
		for _, text := range pair {
			completed.Content = append(completed.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: yamltree.String, Value: text, Line: item.Line, Column: item.Column})
		}
	}
	return &completed
}
