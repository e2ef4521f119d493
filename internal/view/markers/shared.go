package markers

import (
	"bytes"
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// One declaration may serve many places. It carries the markers
// that all of them have, and otherwise each field says its own.

const (
	// Other is the Keyword for a property that only other uses of a type have.
	Other = "other property"
	// Introduced is the Keyword for a description that is whole, after a sentence of ours.
	Introduced = "introduced"
)

func markType(decl *goapi.Decl) {
	if decl.UsesAgree && decl.Form != goapi.Alias {
		decl.Markers = describe(decl.Uses[0], goapi.TypeOf(decl), onField).typeMarkers
	}
}

// differs reports whether a field's markers, which are those of its first use, are wrong for a property.
func differs(field *goapi.Field, property *schema.Node) bool {
	return field.Uses != nil && field.Node != property && !bytes.Equal(goapi.AppendKeywords(nil, field.Node), goapi.AppendKeywords(nil, property))
}

// sharingCosts adds the gaps that come of a node having a type that is not its alone.
func (f *gapFinder) sharingCosts(node *schema.Node, decl *goapi.Decl) {
	if decl == nil || len(decl.Uses) < 2 && !decl.IsAuthors {
		return
	}
	f.add(node, Other, "the names file gives this place the type "+decl.Name+", which has fields for other places too")
	for _, property := range node.Properties {
		if field := decl.Field(property.Key); field != nil && differs(field, property) {
			reason := "the names file has it share " + decl.Name + "." + field.Name + " with " + field.Uses[0].Path() + ", whose constraints differ"
			f.add(property, Everything, reason)
			f.add(node, RequiredKeyword(property.Key), reason)
		}
	}
	if slices.ContainsFunc(decl.Fields, func(field *goapi.Field) bool {
		return field.IsInline() && !field.Type.Is(goapi.TypeMeta) && field.Type.Decl == nil
	}) {
		f.add(node, Borrowed, "it is inside an embedded type of another module")
	}
}
