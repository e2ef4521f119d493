// Package xrd reads Crossplane's CompositeResourceDefinitions. One goes in; the
// kinds that Crossplane would serve for it come out.
package xrd

import (
	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/yamltree"
)

// Is reports whether a normalised document is a CompositeResourceDefinition.
func Is(document *yaml.Node) bool {
	return yamltree.Text(document, "kind") == "CompositeResourceDefinition"
}

// Decode returns the composite and the claim, at each version.
func Decode(file string, document *yaml.Node, diags *diag.List) []*schema.Kind {
	diags.Errorf(yamltree.Position(file, document), "reading XRDs is not built yet")
	return nil
}
