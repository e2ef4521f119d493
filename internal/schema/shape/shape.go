// Package shape recognises well-known objects in a schema. A shape is put
// together from the functions here, and then asked of a node.
package shape

import (
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
)

// A Shape reports whether a node has certain fields and types. Nothing inside
// the node may be nullable. Whether the node itself may be is up to the caller.
type Shape func(*schema.Node) bool

// Members are the shapes of an object's properties, by key.
type Members map[string]Shape

// Within is an object that has no keys but members, and may lack any of them
// except those that it must require.
func Within(members Members, required ...string) Shape {
	return func(node *schema.Node) bool {
		return node.Type == schema.Struct && !node.Open && !node.EmbeddedResource &&
			!slices.ContainsFunc(node.Properties, func(property *schema.Node) bool { return !members.Hold(property) }) &&
			!slices.ContainsFunc(required, func(key string) bool { return node.Property(key) == nil || !node.Property(key).Required })
	}
}

// Exactly is an object that has all of members, and no other key.
func Exactly(members Members) Shape {
	within := Within(members)
	return func(node *schema.Node) bool { return len(node.Properties) == len(members) && within(node) }
}

// Hold reports whether a property is one of the members, in that member's shape.
func (m Members) Hold(property *schema.Node) bool {
	return m[property.Key] != nil && !property.Nullable && m[property.Key](property)
}

// Scalar has one of the formats, or any format if none is given.
func Scalar(sort schema.Type, formats ...string) Shape {
	return func(node *schema.Node) bool {
		return node.Type == sort && (len(formats) == 0 || slices.Contains(formats, node.Format))
	}
}

// Collection is a list or a map.
func Collection(sort schema.Type, elem Shape) Shape {
	return func(node *schema.Node) bool { return node.Type == sort && !node.Elem.Nullable && elem(node.Elem) }
}

// Required is the shape of a required property with no default.
func (s Shape) Required() Shape {
	return func(node *schema.Node) bool { return node.Required && node.Default == nil && s(node) }
}

// Optional is the shape of an optional property with no default.
func (s Shape) Optional() Shape {
	return func(node *schema.Node) bool { return !node.Required && node.Default == nil && s(node) }
}

// Unconstrained is the shape with no validation keywords.
func (s Shape) Unconstrained() Shape {
	return func(node *schema.Node) bool { return !node.IsConstrained() && s(node) }
}
