package source

import (
	"bytes"
	"errors"
	"io"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/yamltree"
)

// Documents calls visit with the normalised mapping of every object in a
// file's content. Calls may be concurrent, and come in any order.
func Documents(name string, content []byte, diags *diag.List, visit func(*yaml.Node)) {
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); err != nil {
			if !errors.Is(err, io.EOF) {
				diags.Errorf(diag.Position{File: name}, "%v", err)
			}
			return
		}
		if root := yamltree.Normalize(name, &document, diags); root != nil && root.Kind == yaml.MappingNode {
			visit(root)
		}
	}
}
