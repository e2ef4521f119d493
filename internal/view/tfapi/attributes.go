package tfapi

import (
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
)

// Sort is what a Type holds.
type Sort string

// The values are those of the attribute files in the output.
const (
	Bool    Sort = "bool"
	Integer Sort = "integer"
	Number  Sort = "number"
	String  Sort = "string"
	// IntOrString is a string, written as an integer if it spells one.
	IntOrString Sort = "int-or-string"
	// Dynamic is a free-form value.
	Dynamic Sort = "dynamic"
	// Encoded is a free-form value inside a list or map, where the framework
	// forbids Dynamic: a string from jsonencode.
	Encoded Sort = "json"
	List    Sort = "list"
	Map     Sort = "map"
	Object  Sort = "object"
)

// Type is the type of an attribute, or of the elements of one.
type Type struct {
	Sort Sort
	// Node is nil for what no schema declares.
	Node *schema.Node
	// Elem is the type of a List's items or of a Map's values.
	Elem *Type
	// Attributes are those of an Object, by key, with metadata first and the Rest last.
	Attributes []*Attribute
	// Plain says that an Object is below a collection of collections. There the
	// framework has only object types, none of whose attributes can be left out.
	Plain bool
}

// Attribute is one attribute of an Object.
type Attribute struct {
	Name string
	// Key is what the manifest calls it. The Rest has none.
	Key         string
	Type        *Type
	Description string
	// Required says that a configuration must set it.
	Required bool
	// WritesNull says that it is written as null if unset.
	WritesNull bool
	// Rest says that it holds the unknown fields of an open object.
	Rest bool
	// Sensitive says that it holds a Secret's values.
	Sensitive bool
	// IsObjectName marks metadata.name, for which an empty string means unset.
	IsObjectName bool
}

// String returns the type as Terraform's documentation would: list of string.
func (t *Type) String() string {
	switch t.Sort {
	case Integer:
		return string(Number)
	case IntOrString:
		return "string or number"
	case Encoded:
		return "JSON string"
	case List, Map:
		return string(t.Sort) + " of " + t.Elem.String()
	default:
		return string(t.Sort)
	}
}

// Innermost returns what a type holds once all lists and maps are looked through.
func (t *Type) Innermost() *Type {
	for t.Elem != nil {
		t = t.Elem
	}
	return t
}

// IsNullable reports whether the schema allows null here.
func (t *Type) IsNullable() bool { return t.Node != nil && t.Node.Nullable }

// HoldsObjects reports whether a type is an Object, or a collection of them.
func (t *Type) HoldsObjects() bool { return t.Innermost().Sort == Object }

// place says where a type stands: inside a list or map, and inside a collection of collections.
type place struct{ inCollection, plain bool }

func (p place) freeForm(node *schema.Node) *Type {
	if p.inCollection {
		return &Type{Sort: Encoded, Node: node}
	}
	return &Type{Sort: Dynamic, Node: node}
}

var sorts = map[schema.Type]Sort{
	schema.Boolean: Bool, schema.Integer: Integer, schema.Number: Number, schema.String: String,
	schema.IntOrString: IntOrString, schema.List: List, schema.Map: Map,
}

func (d *DataSource) typeOf(node *schema.Node, at place) *Type {
	switch node.Type {
	case schema.Any, schema.FreeForm:
		return at.freeForm(node)
	case schema.Struct:
		if isEmbeddedMetadata(node) && len(node.Properties) == 0 {
			return at.freeForm(node)
		}
		return d.object(node, at)
	case schema.List, schema.Map:
		inside := place{inCollection: true, plain: at.plain || node.Role != schema.Property}
		return &Type{Sort: sorts[node.Type], Node: node, Elem: d.typeOf(node.Elem, inside)}
	default:
		return &Type{Sort: sorts[node.Type], Node: node}
	}
}

// isEmbeddedMetadata finds metadata that a server keeps whole, whatever is declared.
func isEmbeddedMetadata(node *schema.Node) bool {
	return node.Key == "metadata" && node.IsObjectHeader()
}

func (d *DataSource) object(node *schema.Node, at place) *Type {
	isRoot := node.Role == schema.Root
	attributes := make([]*Attribute, 0, len(node.Properties))
	for _, property := range node.Properties {
		if !isRoot || !property.IsObjectHeader() && property.Key != "status" {
			attributes = append(attributes, d.attribute(property, at))
		}
	}
	var reserved []string
	if isRoot {
		reserved = reservedAtRoot
	} else if node.EmbeddedResource {
		attributes = append(undeclaredHeader(node, at), attributes...)
	}
	isOpen := node.Open || isEmbeddedMetadata(node)
	if isOpen {
		reserved = slices.Concat(reserved, []string{RestName})
	}
	nameAttributes(attributes, reserved)
	if isRoot {
		attributes = slices.Insert(attributes, 0, d.metadata())
	}
	if isOpen {
		attributes = append(attributes, &Attribute{
			Name: RestName, Rest: true, Type: at.freeForm(nil),
			Description: "Fields that the schema does not list, as an object. They are written beside the others, under the keys given.",
		})
	}
	return &Type{Sort: Object, Node: node, Attributes: attributes, Plain: at.plain}
}

func (d *DataSource) attribute(property *schema.Node, at place) *Attribute {
	needed := property.Required && property.Default == nil
	attribute := &Attribute{
		Key:         property.Key,
		Type:        d.typeOf(property, at),
		Description: property.Description,
		Required:    needed && !property.Nullable,
		WritesNull:  needed && property.Nullable,
		Sensitive:   property.Parent == d.Kind.Schema && d.Kind.IsSecretData(property.Key),
	}
	d.byNode[property] = attribute
	return attribute
}

// undeclaredHeader returns what an embedded resource has without saying so.
func undeclaredHeader(node *schema.Node, at place) []*Attribute {
	return slices.DeleteFunc([]*Attribute{
		{Key: "apiVersion", Type: &Type{Sort: String}, Required: true, Description: "The group and version of the embedded object."},
		{Key: "kind", Type: &Type{Sort: String}, Required: true, Description: "The kind of the embedded object."},
		{Key: "metadata", Type: at.freeForm(nil), Description: "The metadata of the embedded object."},
	}, func(attribute *Attribute) bool { return node.Property(attribute.Key) != nil })
}
