// Package markers expresses a schema as kubebuilder markers. A Go package goes in, and its declarations and fields
// get the markers from which controller-gen makes the CRD again. The same rules tell what no marker can express.
package markers

import (
	"slices"
	"strings"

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
	pkg.Markers = slices.Clone(pkg.AuthorsMarkers)
	parallel.Each(pkg.Kinds, func(kind *goapi.Kind) {
		own := describe(kind.Root.Node, goapi.TypeOf(kind.Root), nowhere).typeMarkers
		if carriesOnType(kind.Root) {
			own = carriedOnType(kind.Root)
		}
		kind.Root.Markers = slices.Concat(kindMarkers(kind.Schema), own)
		markFields(kind.Root)
		for _, decl := range kind.Nested {
			markType(decl)
			markFields(decl)
		}
	})
	for _, decl := range pkg.Shared {
		markType(decl)
		markFields(decl)
	}
}

// markFields marks a struct's fields.
func markFields(decl *goapi.Decl) {
	for _, field := range decl.Fields {
		if carriesOnField(decl, field) {
			field.Markers = field.AuthorsMarkers
			continue
		}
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
		for v := range values(field.Node, field.Type) {
			markers = append(markers, v.useMarkers...)
		}
		// controller-gen skips a field whose key is not in its tag.
		if field.FitsTag() {
			field.Markers = markers
		}
		if field.DiffersIn != "" {
			field.Note = strings.TrimSpace(field.Note + " The constraints or the default differ from these markers in " + field.DiffersIn + ".")
		}
	}
}

// values yields a field's value, then its items or map values, outermost first.
func values(node *schema.Node, t *goapi.Type) func(yield func(value) bool) {
	return func(yield func(value) bool) {
		for use := onField; ; {
			v := describe(node, t, use)
			if !yield(v) || v.replaced || node.Type != schema.List && node.Type != schema.Map {
				return
			}
			if use == onField && node.Type == schema.List {
				use = onItems
			} else {
				use = nowhere
			}
			node, t = node.Elem, v.goType.Elem
			if v.goType.Is(goapi.ResourceList) {
				t = goapi.Quantity
			}
		}
	}
}
