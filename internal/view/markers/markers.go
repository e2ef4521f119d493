// Package markers says a schema in kubebuilder markers. A Go package goes in, and
// its declarations and fields get the markers from which controller-gen makes
// the CRD again. The same rules tell what no marker can say.
package markers

import (
	"slices"

	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// Most fields have no other marker, and share these.
var (
	required = []string{"+required"}
	optional = []string{"+optional"}
)

// Add fills in the markers of a package, less those of ExposeKinds. It changes no type.
func Add(pkg *goapi.Package) {
	parallel.Each(pkg.Kinds, func(kind *goapi.Kind) {
		root := describe(pkg, kind.Root.Node, goapi.TypeOf(kind.Root), nowhere)
		kind.Root.Markers = slices.Concat(kindMarkers(kind.Schema), root.typeMarkers)
		markFields(pkg, kind.Root)
		for _, decl := range kind.Nested {
			markSharedType(pkg, decl)
			markFields(pkg, decl)
		}
	})
	for _, decl := range pkg.Shared {
		if markSharedType(pkg, decl); decl.Form == goapi.Enum && decl.Package == nil {
			if values, expressible := enumLiteral(decl.Node.Enum); expressible {
				decl.Markers = []string{validation + "Enum=" + values}
			}
		}
		markFields(pkg, decl)
	}
}

// markFields marks a struct's fields, and the types that they alone use.
func markFields(pkg *goapi.Package, decl *goapi.Decl) {
	for _, field := range decl.Fields {
		if field.Node == nil || field.Node.IsObjectHeader() {
			if field.Key == "metadata" && decl.Node != nil && slices.Contains(decl.Node.RequiredKeys, field.Key) {
				field.Markers = required
			}
			continue
		}
		markers := optional
		if field.Node.Required {
			markers = required
		}
		for v := range values(pkg, field.Node, field.Type) {
			markers = append(markers, v.useMarkers...)
			if v.own != nil && v.own.Package == nil {
				v.own.Markers = v.typeMarkers
			}
		}
		// controller-gen skips a field whose key is not in its tag.
		if field.FitsTag() {
			field.Markers = markers
		}
	}
}

// values yields a field's value, then its items or map values, outermost first.
func values(pkg *goapi.Package, node *schema.Node, t *goapi.Type) func(yield func(value) bool) {
	return func(yield func(value) bool) {
		for use := onField; ; {
			v := describe(pkg, node, t, use)
			if !yield(v) || v.replaced || node.Type != schema.List && node.Type != schema.Map {
				return
			}
			if use == onField && node.Type == schema.List {
				use = onItems
			} else {
				use = nowhere
			}
			node, t = node.Elem, v.goType.Elem
		}
	}
}
