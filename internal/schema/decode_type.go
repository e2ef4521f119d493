package schema

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/input/yamltree"
)

var scalarTypes = map[string]Type{"boolean": Boolean, "integer": Integer, "number": Number, "string": String}

// settleType decides a node's Type and whether it is Open.
func (r *reader) settleType(n *Node, shape *shaping, at *yaml.Node, keepsUnknown bool) {
	declared := r.declaredType(n, shape.declared)
	if shape.declared == nil || shape.declared.Kind == yaml.ScalarNode && declared == "" {
		declared = r.impliedType(n, shape, at)
	}
	scalar, isScalar := scalarTypes[declared]
	switch {
	case n.Role == Root:
		if declared != "" && declared != "object" {
			r.errorf(shape.declared, "the schema's root has type %q; it must be object", declared)
		}
		n.Type, n.Open = Struct, keepsUnknown || shape.allowsOtherKeys(n)
	case shape.intOrString:
		n.Type = IntOrString
	case isScalar:
		n.Type = scalar
	case declared == "array":
		n.Type = List
		if shape.items == nil && !r.legacy && !n.inBranch() {
			r.errorf(at, "array has no items; add an items schema")
		}
	case declared == "object":
		settleObject(n, shape, keepsUnknown)
	case declared != "":
		r.errorf(shape.declared, "unknown type %q; use object, array, string, integer, number or boolean, "+
			"or x-kubernetes-preserve-unknown-fields: true for any value", declared)
	}
}

func (s *shaping) allowsOtherKeys(n *Node) bool {
	return s.values != nil || s.patternProperties || n.AdditionalProperties != nil && *n.AdditionalProperties
}

func settleObject(n *Node, shape *shaping, keepsUnknown bool) {
	open := keepsUnknown || shape.allowsOtherKeys(n)
	switch {
	case shape.properties != nil:
		n.Type, n.Open = Struct, open
	case n.EmbeddedResource:
		n.Type = FreeForm
	case shape.values != nil && !shape.patternProperties:
		n.Type = Map
	case open:
		n.Type = FreeForm
	default:
		n.Type = Struct
	}
}

// declaredType reads the type keyword. JSON Schema's [T, "null"] is a nullable T.
func (r *reader) declaredType(n *Node, declared *yaml.Node) string {
	switch {
	case declared == nil:
		return ""
	case declared.Kind == yaml.ScalarNode:
		return declared.Value
	case declared.Kind == yaml.SequenceNode:
		others := slices.DeleteFunc(slices.Clone(declared.Content), func(t *yaml.Node) bool { return t.Value == "null" })
		if len(others) == 1 && others[0].Tag == yamltree.String {
			n.Nullable = n.Nullable || len(declared.Content) > 1
			r.warnf(declared, "type is a list, which an API server refuses; write type: %s and nullable: %t", others[0].Value, n.Nullable)
			return others[0].Value
		}
	}
	r.mismatch("type", declared, "the name of one type")
	return ""
}

// impliedType gives a node without a type the one that its other keywords imply.
func (r *reader) impliedType(n *Node, shape *shaping, at *yaml.Node) string {
	if shape.intOrString || shape.reference || n.inBranch() || n.PreserveUnknownFields && !n.EmbeddedResource {
		return ""
	}
	implied, meaning := "", "any value"
	isObject := shape.properties != nil || shape.allowsOtherKeys(n) || n.EmbeddedResource
	switch {
	case n.Role != Root && shape.hasTypedBranch():
	case n.Role == Root || isObject && shape.items == nil:
		implied, meaning = "object", "an object"
	case shape.items != nil && !isObject:
		implied, meaning = "array", "an array"
	}
	if !r.legacy {
		r.warnf(at, "no type, which an API server refuses; reading it as %s", meaning)
	}
	return implied
}

// hasTypedBranch finds oneOf: [{type: string}, {type: array}], beside which
// items or properties describe only one of the choices.
func (s *shaping) hasTypedBranch() bool {
	return slices.ContainsFunc(s.branches, func(branch [2]*yaml.Node) bool {
		return slices.ContainsFunc(branch[1].Content, func(member *yaml.Node) bool {
			return !slices.Contains([]string{"", "object"}, yamltree.Text(member, "type"))
		})
	})
}
