package jsonschema

import (
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/apiserver"
)

// addMembers adds what a node says of an object's keys, or of a list's items.
func (p place) addMembers(k *keywords) {
	n := p.node
	for _, property := range n.Properties {
		member := place{property, p.shapeOf(property.Key), p.isInBranch}
		takesAbsence := member.takesAbsence(property.Required)
		k.set(property.Key, member.schema(member.takesNull(takesAbsence)))
		if !takesAbsence {
			k.require(property.Key)
		}
	}
	// A branch mostly requires keys that only its shape describes.
	for _, key := range n.RequiredKeys {
		shape := p.shapeOf(key)
		if n.Property(key) != nil || isDefaulted(shape) {
			continue
		}
		k.require(key)
		if shape != nil && !shape.Nullable && shape.Default == nil && (p.isInBranch || n.Elem != nil) {
			k.AllOf = append(k.AllOf, &keywords{Properties: map[string]*keywords{key: {Type: typesBesidesNull(shape)}}})
		}
	}
	if n.Elem != nil {
		member := place{node: n.Elem, isInBranch: p.isInBranch}
		if p.shape != nil {
			member.shape = p.shape.Elem
		}
		if elem := member.schema(member.takesNull(true)); n.Elem.Role == schema.Item {
			k.Items = elem
		} else {
			k.OtherKeys = elem
		}
	}
	p.addCounts(k)
	if !p.isInBranch {
		k.refuseUnknownKeys(n)
		if n.EmbeddedResource && n.Role != schema.Root {
			k.addEmbeddedHeader(n)
		}
	}
}

// shapeOf returns the node that shapes the value at a key, or nil.
func (p place) shapeOf(key string) *schema.Node {
	switch {
	case p.shape == nil:
		return nil
	case p.shape.Property(key) != nil:
		return p.shape.Property(key)
	case p.shape.Type == schema.Map:
		return p.shape.Elem
	default:
		return nil
	}
}

// isDefaulted reports whether a server fills in a key that is left out.
func isDefaulted(shape *schema.Node) bool {
	return shape != nil && shape.Role == schema.Property && shape.Default != nil
}

// takesAbsence reports whether a property may be left out.
func (p place) takesAbsence(isRequired bool) bool {
	if isDefaulted(p.shape) {
		return p.takesDefault()
	}
	return !isRequired
}

// takesNull reports whether a member may be null. A server keeps a null that is nullable, replaces
// one that has a default, and drops any other from an object, but not from a list.
func (p place) takesNull(takesAbsence bool) bool {
	isKept := p.shape == nil || p.shape.Nullable
	switch {
	case !isKept && p.shape.Default != nil:
		return p.takesDefault()
	case !isKept && p.shape.Role != schema.Item:
		return takesAbsence
	default:
		// For a server no null matches an enum, not even one that lists it.
		return len(p.node.Enum) == 0 && (p.node.Nullable || p.node.Type == schema.Any)
	}
}

// takesDefault reports whether the node accepts its shape's default. A server takes no CRD in which the shape itself does not.
func (p place) takesDefault() bool {
	if !p.isInBranch {
		return true
	}
	both, constraints := *p.shape, *p.shape.Constraints
	both.Constraints, constraints.AllOf = &constraints, append(slices.Clone(constraints.AllOf), p.node)
	return apiserver.DefaultFault(both.ValidationProps()) == ""
}

// addCounts asks for fewer keys where defaults add some.
func (p place) addCounts(k *keywords) {
	k.MinProperties, k.MaxProperties = p.node.MinProperties, p.node.MaxProperties
	if k.MinProperties == nil || p.shape == nil {
		return
	}
	for _, property := range p.shape.Properties {
		if isDefaulted(property) {
			k.MinProperties = new(max(*k.MinProperties-1, 0))
		}
	}
}

// refuseUnknownKeys refuses what a server would prune. It is never for a branch, which names only some of the keys.
func (k *keywords) refuseUnknownKeys(n *schema.Node) {
	switch {
	case n.AdditionalProperties != nil && *n.AdditionalProperties:
		// A server keeps such a key, and prunes all keys inside its value.
		k.OtherKeys = &keywords{OtherKeys: false, Items: &keywords{OtherKeys: false}}
	case n.AdditionalProperties != nil, n.Type == schema.Struct && !n.Open:
		k.OtherKeys = false
	}
}

// keysOnly is the schema of a value that a server drops once it has looked for unknown keys in it.
func keysOnly(n *schema.Node) *keywords {
	k := annotations(n)
	for _, property := range n.Properties {
		k.set(property.Key, keysOnly(property))
	}
	if n.Elem != nil && n.Elem.Role == schema.Item {
		k.Items = keysOnly(n.Elem)
	} else if n.Elem != nil {
		k.OtherKeys = keysOnly(n.Elem)
	}
	k.refuseUnknownKeys(n)
	if n.EmbeddedResource {
		k.set("apiVersion", new(keywords))
		k.set("kind", new(keywords))
		k.set("metadata", objectMeta())
	}
	return k
}
