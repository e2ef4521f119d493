package yamltree

import (
	"bytes"
	"errors"
	"io"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
)

// Parse returns the normalised roots of a span, which mostly has one.
func (s Span) Parse(diags *diag.List) []*yaml.Node {
	var roots []*yaml.Node
	for _, document := range s.parse(diags) {
		if root := Normalize(s.Start.File, document, diags); root != nil {
			roots = append(roots, root)
		}
	}
	return roots
}

func (s Span) parse(diags *diag.List) []*yaml.Node {
	if refusal := s.OverLimit(); refusal != "" {
		diags.Errorf(s.Start, "%s", refusal)
		return nil
	}
	if s.isJSON {
		var faults diag.List
		root := s.jsonReader().node(&faults)
		if faults.HasErrors() {
			diags.Add(faults.Sorted()[0])
			return nil
		}
		return []*yaml.Node{{Kind: yaml.DocumentNode, Content: []*yaml.Node{root}}}
	}
	// The parser can drop characters from the lines that follow a U+FEFF.
	if offset := bytes.Index(s.Text, []byte(byteOrderMark)); offset >= 0 {
		diags.Errorf(s.From(offset).Start, `the text has an invisible U+FEFF; remove it, or write it as \uFEFF in double quotes`)
		return nil
	}
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(s.Text)); ; {
		document := new(yaml.Node)
		if err := decoder.Decode(document); errors.Is(err, io.EOF) {
			return documents
		} else if err != nil {
			at, message := s.explain(err)
			diags.Errorf(at, "%s", message)
			return nil
		}
		if s.Start.Line > 1 {
			shiftLines(document, s.Start.Line-1)
		}
		documents = append(documents, document)
	}
}

// shiftLines turns the lines of a span into those of its file.
func shiftLines(node *yaml.Node, linesBefore int) {
	node.Line += linesBefore
	for _, child := range node.Content {
		shiftLines(child, linesBefore)
	}
}
