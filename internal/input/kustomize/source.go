package kustomize

import (
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/manifest"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// source is a YAML file that a kustomization lists. All builds that use it share what is found out about it.
type source struct {
	manifest.File
	// documents include the items of Lists.
	documents func() []document
	// overLimit has its faults if it is past the limits on a document, which kustomize does not have.
	overLimit func() []diag.Diagnostic
}

func newSource(file manifest.File) *source {
	return &source{
		File:      file,
		documents: sync.OnceValue(func() []document { return documentsIn(file) }),
		overLimit: sync.OnceValue(func() []diag.Diagnostic { return checkLimits(file) }),
	}
}

// document is an object or a patch. The nodes of its tree know their file.
type document struct {
	kind, name, namespace string
	tree                  func() *yaml.Node
}

func newDocument(root *yaml.Node) document {
	return document{yamltree.Text(root, "kind"), yamltree.Text(root, "metadata", "name"), yamltree.Text(root, "metadata", "namespace"), func() *yaml.Node { return root }}
}

func documentsIn(file manifest.File) (all []document) {
	content, _ := read(file)
	for span := range yamltree.NewSpan(file.Name, content).Documents() {
		roots := func() []*yaml.Node { return placed(span.Parse(new(diag.List)), diag.Position{File: file.Name}) }
		for i, root := range roots() {
			// A tree is many times the size of its text, so it is parsed again when it is needed.
			whole := newDocument(root)
			whole.tree = func() *yaml.Node { return roots()[i] }
			all = append(all, whole)
			if items := yamltree.Get(root, "items"); items != nil {
				for _, item := range items.Content {
					all = append(all, newDocument(item))
				}
			}
		}
	}
	return all
}

func namesDefinition(file manifest.File) bool {
	content, err := file.Read()
	return err != nil || manifest.NamesDefinition(content) || manifest.IsLFSPointer(content)
}

// checkLimits parses only the documents that may be too large. The build reports a file that cannot be read.
func checkLimits(file manifest.File) []diag.Diagnostic {
	var problems diag.List
	content, _ := read(file)
	for document := range yamltree.NewSpan(file.Name, content).Documents() {
		if document.OverLimit() == "" && !document.MayHaveAliases() {
			continue
		}
		if _, items, isList := document.CutItems(); isList && document.OverLimit() != "" {
			for item := range items {
				item.Parse(&problems)
			}
		} else {
			document.Parse(&problems)
		}
	}
	return problems.Errors()
}

func read(file manifest.File) ([]byte, error) {
	content, err := file.Read()
	if err != nil {
		return nil, err
	}
	text, err := yamltree.DecodeText(content)
	return yamltree.TrimDocumentMarks(text), err
}

func parse(file manifest.File, diags *diag.List) []*yaml.Node {
	content, err := read(file)
	if err != nil {
		diags.Errorf(diag.Position{File: file.Name}, "%v", err)
	} else if manifest.IsLFSPointer(content) {
		diags.Errorf(diag.Position{File: file.Name, Line: 1}, manifest.LFSAdvice)
	}
	var roots []*yaml.Node
	for document := range yamltree.NewSpan(file.Name, content).Documents() {
		roots = append(roots, document.Parse(diags)...)
	}
	return roots
}

// parseInline returns the documents in a block of text, such as a patch in a kustomization.
func parseInline(node *yaml.Node, file string) []*yaml.Node {
	if node.Style&yaml.LiteralStyle == 0 {
		return nil
	}
	return placed(yamltree.NewSpan(file, []byte(node.Value)).Parse(new(diag.List)), diag.Position{File: file, Line: node.Line})
}

// placed moves the nodes of a text that starts after a line of a file.
func placed(nodes []*yaml.Node, after diag.Position) []*yaml.Node {
	for _, node := range nodes {
		if yamltree.IsMoved(node) {
			continue
		}
		at := diag.Position{File: after.File, Line: after.Line + node.Line}
		if after.Line == 0 {
			at.Column = node.Column
		}
		yamltree.Move(node, at)
		placed(node.Content, after)
	}
	return nodes
}
