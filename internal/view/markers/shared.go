package markers

import (
	"bytes"
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// One declaration may serve many places. If they all have the same keywords, the type
// carries the markers. Otherwise each field that holds it does.

const (
	// Other is the Keyword for a property that only other uses of a type have.
	Other = "other property"
	// Differing is the Keyword for all of a node's own keywords, where its field has the markers of another use.
	Differing = "differing"
	// Introduced is the Keyword for a description that survives whole, but after a sentence that names the type.
	Introduced = "introduced"
)

func markType(decl *goapi.Decl) {
	if carriesOnType(decl) {
		decl.Markers = carriedOnType(decl)
	} else if decl.UsesAgree && decl.Form != goapi.Alias {
		decl.Markers = describe(decl.Uses[0], goapi.TypeOf(decl), onField).typeMarkers
	}
}

// differs reports whether a field's markers, which are those of its first use, are wrong for a property.
func differs(field *goapi.Field, property *schema.Node) bool {
	return field.Uses != nil && field.Node != property && !bytes.Equal(goapi.AppendKeywords(nil, field.Node), goapi.AppendKeywords(nil, property))
}

// addSharingGaps adds the gaps that arise because a node shares its type with other places.
func (f *gapFinder) addSharingGaps(node *schema.Node, decl *goapi.Decl) {
	if decl == nil || len(decl.Uses) < 2 && !decl.IsAuthors {
		return
	}
	f.add(node, Other, "the names file gives this place the type "+decl.Name+", which has fields for other places too")
	for _, property := range node.Properties {
		if field := decl.Field(property.Key); field != nil && !f.kind.LacksField(property) && differs(field, property) {
			reason := "it shares " + decl.Name + "." + field.Name + " with " + field.Uses[0].Path() + ", whose constraints differ"
			f.addDiffering(property, field.Node, reason)
			f.add(node, RequiredKeyword(property.Key), reason)
		}
	}
	if slices.ContainsFunc(decl.Fields, func(field *goapi.Field) bool {
		return field.IsInline() && !field.Type.Is(goapi.TypeMeta) && field.Type.Decl == nil
	}) {
		f.add(node, Borrowed, "it is inside an embedded type of another module")
	}
}

// addDiffering adds the gaps of a property whose field has the markers of another. The fields of a struct below it have their own.
func (f *gapFinder) addDiffering(property, marked *schema.Node, reason string) {
	for node := property; node != nil; node, marked = node.Elem, marked.Elem {
		if marked == nil || node.Type != marked.Type {
			f.add(node, Everything, reason)
			return
		}
		f.add(node, Differing, reason)
	}
}

// WarnOfSharedConstraints reports each field whose markers would give some place the constraints of another, in a CRD that controller-gen makes.
func WarnOfSharedConstraints(pkg *goapi.Package, diags *diag.List) {
	for decl := range pkg.Decls() {
		for _, field := range decl.Fields {
			if field.DiffersIn != "" {
				diags.Warnf(field.Node.Pos, "controller-gen will give the constraints and the default of this place to %s too, since they share %s.%s; "+
					"to get a type for each, delete the entry of %s from the names file, and those of the shared types above it",
					field.DiffersIn, decl.Name, field.Name, decl.Name)
			}
		}
	}
}
