package yamltree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
)

const byteOrderMark = "\ufeff"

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
	// The parser drops characters from later lines when U+FEFF happens to start
	// its buffer, so it is given a stand-in.
	var standIn string
	if bytes.Contains(s.Text, []byte(byteOrderMark)) {
		if standIn = unusedNoncharacter(s.Text); standIn == "" {
			diags.Errorf(s.From(bytes.Index(s.Text, []byte(byteOrderMark))).Start, "the text has a stray U+FEFF; remove it")
			return nil
		}
		s.Text = bytes.ReplaceAll(s.Text, []byte(byteOrderMark), []byte(standIn))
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
		if s.Start.Line > 1 || standIn != "" {
			restore(document, s.Start.Line-1, standIn)
		}
		documents = append(documents, document)
	}
}

// unusedNoncharacter returns one of the code points that Unicode sets aside for
// a program's own use, which the text has neither raw nor as an escape.
func unusedNoncharacter(text []byte) string {
	lower := bytes.ToLower(text)
	for candidate := '\ufdd0'; candidate <= '\ufdef'; candidate++ {
		if !bytes.ContainsRune(text, candidate) && !bytes.Contains(lower, fmt.Appendf(nil, "%x", candidate)) {
			return string(candidate)
		}
	}
	return ""
}

// restore gives a tree the lines and the byte order marks of its file.
func restore(node *yaml.Node, linesBefore int, standIn string) {
	node.Line += linesBefore
	if standIn != "" {
		node.Value = strings.ReplaceAll(node.Value, standIn, byteOrderMark)
	}
	for _, child := range node.Content {
		restore(child, linesBefore, standIn)
	}
}
