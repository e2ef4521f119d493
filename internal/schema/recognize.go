package schema

import (
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

const (
	crdKind = "CustomResourceDefinition"
	// managedKind is how Crossplane's packages ship CRDs. Its spec is a CRD's, with two more keys.
	managedKind = "ManagedResourceDefinition"
)

// IsCRD reports whether a normalised document is a CustomResourceDefinition or a
// ManagedResourceDefinition.
func IsCRD(document *yaml.Node) bool {
	kind := yamltree.Text(document, "kind")
	return kind == crdKind || kind == managedKind
}

// IsPatch reports whether a document of a CRD's kind has only a part of one.
func IsPatch(document *yaml.Node) bool {
	return yamltree.Get(document, "spec", "group") == nil || yamltree.Get(document, "spec", "names") == nil
}

// IsStray reports whether a CRD is one that controller-gen writes for a Go package
// that is no API. It has an empty group, and so a file name that starts with _.
func IsStray(file string, document *yaml.Node) bool {
	return strings.HasPrefix(filepath.Base(file), "_") && !IsPatch(document) && yamltree.Text(document, "spec", "group") == ""
}

// CheckOther reports a document of another kind that was meant to define one.
func CheckOther(file string, document *yaml.Node, diags *diag.List) {
	group, _, _ := strings.Cut(yamltree.Text(document, "apiVersion"), "/")
	kind, at := yamltree.Text(document, "kind"), yamltree.Position(file, document)
	if written := yamltree.Get(document, "kind"); written != nil {
		at = yamltree.Position(file, written)
	}
	hasNames := yamltree.Get(document, "spec", "group") != nil && yamltree.Get(document, "spec", "names", "plural") != nil
	wanted := crdKind
	switch items := yamltree.Get(document, "items"); {
	case items != nil && slices.ContainsFunc(items.Content, IsCRD):
		wanted = "List"
	case group == "apiextensions.k8s.io" && kind != "ConversionReview", group == "" && kind == "" && hasNames:
	case group == "apiextensions.crossplane.io" && hasNames:
		wanted = "CompositeResourceDefinition or " + managedKind
	default:
		return
	}
	switch kind {
	case "":
		diags.Errorf(at, "the document has no kind; add \"kind: %s\"", wanted)
	case wanted:
		diags.Errorf(at, "the CRDs in this List cannot be read; give it \"apiVersion: v1\", and a list as its items")
	default:
		diags.Errorf(at, "the kind is %q; it must be %s", kind, wanted)
	}
}
