package markers

import (
	"bytes"
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// One declaration may serve many places. If they all have the same keywords, the type
// carries the markers. Otherwise each field that holds it does.

const (
	// Other is the Keyword for a property that only other uses of a type have.
	Other = "other property"
	// Introduced is the Keyword for a description that survives whole, but after a sentence that names the type.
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

// addSharingGaps adds the gaps that arise because a node shares its type with other places.
func (f *gapFinder) addSharingGaps(node *schema.Node, decl *goapi.Decl) {
	if decl == nil || len(decl.Uses) < 2 && !decl.IsAuthors {
		return
	}
	f.add(node, Other, "the names file gives this place the type "+decl.Name+", which has fields for other places too")
	for _, property := range node.Properties {
		if field := decl.Field(property.Key); field != nil && !f.kind.LacksField(property) && differs(field, property) {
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
