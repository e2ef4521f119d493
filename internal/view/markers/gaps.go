package markers

import (
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// Gap is a part of a CRD that no marker can say, given the Go types.
type Gap struct {
	// Node is nil for what a CRD has besides its schema.
	Node *schema.Node
	// Keyword is as the CRD writes it, or one of the constants below.
	Keyword string
	Reason  string
}

const (
	// Everything stands for the node and all below it.
	Everything = "*"
	// Borrowed stands for the constraints inside a struct of another package.
	Borrowed = "borrowed"
	// Header stands for the constraints on apiVersion, kind or metadata.
	Header = "header"
	// Values stands for a schema of items or map values, where the CRD has none.
	Values = "a schema for values"
)

// RequiredKeyword returns the Keyword for one member of a required list.
func RequiredKeyword(key string) string { return "required " + schema.JoinPath("", key) }

const (
	needsType    = "it needs a Go type of its own to carry a marker"
	onlyFields   = "only a field takes this marker"
	wrongType    = "controller-gen refuses it on a value of this type"
	refusedValue = "controller-gen refuses this value"
	noLiteral    = "this marker cannot hold null, an empty list or a list of mixed types"
	hasCodec     = "controller-gen refuses it on a type with JSON methods"
	standsIn     = "unknown fields are kept by another keyword, for which this one stands in"
	noMarker     = "there is no such marker"
	replacedType = "the Go type has another schema"
	noField      = "there is no struct field to carry the marker"
	keptType     = "the names file keeps a Go type that has no field for it"
	noTag        = "a struct tag cannot carry this key"
	sharedType   = "the Go type is shared with other fields"
	objectHeader = "it comes from Kubernetes' own TypeMeta or ObjectMeta"
	namedByType  = "controller-gen takes it from the Go type's name"
)

// Gaps returns the parts of a kind's CRD that its markers cannot express. It looks only at
// the schema and the Go types, never at what controller-gen makes of them.
func Gaps(kind *goapi.Kind) []Gap {
	f := &gapFinder{kind: kind}
	for _, unheld := range kind.Unheld {
		for _, property := range unheld.Fieldless {
			f.add(property, Everything, keptType)
			f.add(property.Parent, RequiredKeyword(property.Key), keptType)
		}
	}
	if kind.Root.Name != kind.Schema.Name {
		f.add(nil, "kind", namedByType)
	}
	if kind.Root.Name+"List" != kind.Schema.ListKind {
		f.add(nil, "listKind", namedByType)
	}
	f.add(nil, "conversion", noMarker)
	f.value(describe(kind.Root.Node, goapi.TypeOf(kind.Root), nowhere), nil)
	return f.gaps
}

type gapFinder struct {
	kind *goapi.Kind
	gaps []Gap
}

func (f *gapFinder) add(node *schema.Node, keyword, reason string) {
	f.gaps = append(f.gaps, Gap{Node: node, Keyword: keyword, Reason: reason})
}

// value adds the gaps of a value and of its fields. field is nil unless it holds the value directly.
func (f *gapFinder) value(v value, field *goapi.Field) {
	node := v.node
	f.gaps = append(f.gaps, v.gaps...)
	if v.goType.Decl != nil && carriesOnType(v.goType.Decl) {
		f.add(node, Authors, byAuthors)
	}
	for _, keyword := range []string{"oneOf", "anyOf", "allOf", "not"} {
		if len(node.Branches()) > 0 {
			f.add(node, keyword, noMarker)
		}
	}
	if node.AdditionalProperties != nil {
		f.add(node, "additionalProperties", noMarker)
	}
	if node.Elem != nil && node.Type != schema.List && node.Type != schema.Map {
		f.add(node.Elem, Everything, noField)
	}
	decl := v.goType.Decl
	for decl != nil && decl.Form == goapi.Alias {
		decl = decl.Target.Decl
	}
	f.description(node, decl, field)
	if v.goType.Is(goapi.ResourceList) && node.Description == "" {
		f.add(node, "description", "controller-gen gives it that of "+v.goType.String())
	}
	if v.goType.Form == goapi.Imported && node.Type == schema.Struct {
		f.add(node, Borrowed, "it is inside "+v.goType.String())
		return
	}
	f.properties(node, decl)
	f.addSharingGaps(node, decl)
}

// description adds a gap where no doc comment has the node's description.
func (f *gapFinder) description(node *schema.Node, decl *goapi.Decl, field *goapi.Field) {
	var written string
	if field != nil && field.Node != nil {
		written = field.Node.Description
	}
	if written == "" && decl != nil {
		written = decl.Doc
	}
	switch {
	case written == node.Description:
	case decl != nil && written == decl.Doc && strings.HasSuffix(written, node.Description):
		f.add(node, Introduced, "a sentence names the type first")
	case decl != nil && len(decl.Uses) == 1 && written == decl.Doc:
		f.add(node, "description", "a type's comment starts with its name")
	case decl == nil && field == nil:
		f.add(node, "description", needsType)
	default:
		f.add(node, "description", sharedType)
	}
}

// properties adds the gaps of a node's properties. decl is nil if they have no fields.
func (f *gapFinder) properties(node *schema.Node, decl *goapi.Decl) {
	for _, key := range node.RequiredKeys {
		if field := decl.Field(key); field == nil || !field.FitsTag() {
			f.add(node, RequiredKeyword(key), noField)
		}
	}
	for _, property := range node.Properties {
		switch field := decl.Field(property.Key); {
		case decl != nil && property.IsObjectHeader():
			f.add(property, Header, objectHeader)
		case f.kind.LacksField(property):
		case field == nil:
			f.add(property, Everything, noField)
		case !field.FitsTag():
			f.add(property, Everything, noTag)
		default:
			if carriesOnField(decl, field) {
				f.addAuthorsGaps(property, field)
			}
			for v := range values(property, field.Type) {
				f.value(v, field)
				field = nil
			}
		}
	}
}
