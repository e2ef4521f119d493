package source

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/manifest"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/parallel"
)

// largeDocument is the size from which a List is parsed item by item.
const largeDocument = 4 << 20

var webPage = regexp.MustCompile(`^\s*(?i:<!doctype html|<html)`)

const webPageAdvice = "this is an HTML page, not YAML; get the raw file, and check whether the site wants a login"

// Objects is Documents for a file that may hold CRDs. Positions in a rendered
// file lead to what it was made of. It reports false for a file that it has
// passed over: one that a walk has found, that is unreadable and that names no CRD.
func Objects(file File, diags *diag.List, visit func(*yaml.Node)) bool {
	return readFileDocuments(file, false, diags, visit)
}

// Manifests is Objects for a file of which nothing may be passed over. It also
// visits the documents and the items that are no mappings, or that have no kind.
func Manifests(file File, diags *diag.List, visit func(*yaml.Node)) {
	file.Found = false
	readFileDocuments(file, true, diags, visit)
}

func readFileDocuments(file File, visitsAll bool, diags *diag.List, visit func(*yaml.Node)) bool {
	content, err := file.Read()
	if err != nil {
		diags.Errorf(diag.Position{File: file.Name}, "%v", err)
		return true
	}
	var problems diag.List
	reader := documentReader{diags: &problems, visitsAll: visitsAll, visit: func(object *yaml.Node) {
		if file.Trace != nil {
			file.Trace(object)
		}
		visit(object)
	}}
	reader.read(file.Name, content)
	found := problems.Sorted()
	isUnrelated := len(found) > 0 && file.Found && !manifest.IsLFSPointer(content) && !manifest.NamesDefinition(content)
	for _, problem := range found {
		switch {
		case isUnrelated && problem.Message == webPageAdvice:
			// This may be a download that failed.
			problem.Severity = diag.Warning
		case file.Found && problem.Message == UnrenderedTemplate && !bytes.Contains(content, []byte("plural")):
			problem.Severity, problem.Message = diag.Warning, "passing over a template that has only a part of a CRD, and is in no chart"
		case file.Found && problem.Message == UnrenderedTemplate && len(file.Ranks) > 0 && file.Project == "":
			problem.Severity, problem.Message = diag.Warning, "passing over a template that nothing renders"
		case isUnrelated:
			problem.Severity = diag.Detail
		case file.SourceOf != nil:
			problem.Position, problem.Message = file.SourceOf(problem.Position.Line), "once rendered: "+problem.Message
		}
		diags.Add(problem)
	}
	return !isUnrelated || !problems.HasErrors()
}

// Documents calls visit with the normalised mapping of every object in a
// file's content. Calls may be concurrent, and come in any order.
func Documents(name string, content []byte, diags *diag.List, visit func(*yaml.Node)) {
	(&documentReader{diags: diags, visit: visit}).read(name, content)
}

func (r *documentReader) read(name string, content []byte) {
	content, err := yamltree.DecodeText(content)
	switch {
	case err != nil:
		r.diags.Errorf(diag.Position{File: name}, "%v", err)
		return
	case webPage.Match(content):
		r.diags.Errorf(diag.Position{File: name}, webPageAdvice)
		return
	case manifest.IsLFSPointer(content):
		r.diags.Errorf(diag.Position{File: name, Line: 1}, manifest.LFSAdvice)
		return
	}
	// The parser takes CRLF after a comment for a blank line, and gives the comment to another key.
	if bytes.Contains(content, []byte("\r\n")) {
		content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	}
	file := yamltree.NewSpan(name, content)
	each(file.Documents(), r.document)
	r.templates.report(file, r.visitsAll, r.diags)
}

// each works through spans on all cores, a batch at a time.
func each(spans iter.Seq[yamltree.Span], work func(yamltree.Span)) {
	const batchSize = 4096
	var batch []yamltree.Span
	for span := range spans {
		batch = append(batch, span)
		if len(batch) == batchSize {
			parallel.Each(batch, work)
			batch = batch[:0]
		}
	}
	parallel.Each(batch, work)
}

type documentReader struct {
	diags     *diag.List
	visit     func(*yaml.Node)
	visitsAll bool
	templates templateFinds
}

func (r *documentReader) document(span yamltree.Span) {
	// A large List is parsed item by item. That breaks aliases from one item to another,
	// so a List that may have aliases is split only if it is too large to parse whole.
	if span.OverLimit() != "" || len(span.Text) > largeDocument && !span.MayHaveAliases() {
		if wrapper, items, ok := span.CutItems(); ok {
			if roots := wrapper.Parse(new(diag.List)); len(roots) == 1 && isList(roots[0]) {
				each(items, func(item yamltree.Span) { r.parse(item, roots[0]) })
				return
			}
		}
	}
	r.parse(span, nil)
}

// parse visits the objects of a span, which is an item of list unless that is nil.
func (r *documentReader) parse(span yamltree.Span, list *yaml.Node) {
	var problems diag.List
	roots := span.Parse(&problems)
	if problems.HasErrors() {
		if list != nil && strings.Contains(problems.Sorted()[0].Message, "has no anchor") {
			r.diags.Errorf(problems.Sorted()[0].Position, "the alias has no anchor in its own item, and the List is too large for items to share anchors; write the value out")
		} else if span.OverLimit() != "" || !r.templates.explains(span, problems.Sorted()) {
			r.diags.Add(problems.Sorted()...)
		}
		return
	}
	// Warnings about how kubectl reads YAML do not apply to other files, such as a chart's values.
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
			if list != nil || r.visitsAll || hasKind(item) || yamltree.Get(item, "apiVersion") != nil {
				r.objects(file, item, list)
			}
		}
	case node.Kind != yaml.MappingNode && !r.visitsAll:
	// A List without items may have misspelled them.
	case isList(node) && (!r.visitsAll || yamltree.Get(node, "items") != nil):
		if items := yamltree.Get(node, "items"); items != nil {
			r.objects(file, items, node)
		}
	default:
		if object := withKindFromList(list, node); !r.templates.inNames(file, object) {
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

// withKindFromList completes an item of a typed list, in which a server leaves out
// apiVersion and kind.
func withKindFromList(list, item *yaml.Node) *yaml.Node {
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
			completed.Content = append(completed.Content, yamltree.TextAt(item, text))
		}
	}
	return &completed
}
