package jsonschema

import (
	"encoding/json"
	"math"
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
)

var namesOfType = map[schema.Type]typeNames{
	schema.Boolean: {"boolean"}, schema.Integer: {"integer"}, schema.Number: {"number"}, schema.String: {"string"},
	schema.IntOrString: {"string", "integer"}, schema.List: {"array"}, schema.Map: {"object"}, schema.Struct: {"object"}, schema.FreeForm: {"object"},
}

var allButNull = typeNames{"object", "array", "string", "number", "boolean"}

// place is a node and the one that shapes its value. The two differ only below oneOf, anyOf, allOf
// or not. There the shape says what a server has dropped or filled in by the time it tries the branch.
type place struct {
	node *schema.Node
	// shape is nil for a value that is kept without a schema.
	shape      *schema.Node
	isInBranch bool
}

// schema returns the keywords for the value at a place.
func (p place) schema(takesNull bool) *keywords {
	p.node = p.node.AsChecked()
	n := p.node
	k := annotations(n)
	k.Type = namesOfType[n.Type]
	k.MinLength, k.MaxLength, k.MinItems, k.MaxItems = n.MinLength, n.MaxLength, n.MinItems, n.MaxItems
	// The items of a map list differ in their keys, which JSON Schema cannot say. It can say that they differ.
	k.UniqueItems = n.UniqueItems || n.ListType == "set" || n.ListType == "map"
	k.addNumberLimits(n)
	k.addPatterns(n)
	p.addMembers(k)
	p.addBranches(k, takesNull)
	if len(n.Enum) > 0 {
		k.addEnum(n.Enum, takesNull)
	}
	if takesNull && k.Type != nil {
		k.Type = append(slices.Clone(k.Type), "null")
	} else if !takesNull && k.Type == nil && n.Role != schema.Branch {
		k.Type = typesBesidesNull(p.shape)
	}
	return k
}

func annotations(n *schema.Node) *keywords {
	k := &keywords{Title: n.Title, Description: n.Description, Default: n.Default}
	if n.Example != nil {
		k.Examples = []json.RawMessage{n.Example}
	}
	return k
}

func typesBesidesNull(shape *schema.Node) typeNames {
	if shape == nil || shape.Type == schema.Any {
		return allButNull
	}
	return namesOfType[shape.Type]
}

func (k *keywords) addNumberLimits(n *schema.Node) {
	k.Minimum, k.Maximum = n.Minimum, n.Maximum
	if n.ExclusiveMinimum {
		k.Minimum, k.ExclusiveMinimum = nil, n.Minimum
	}
	if n.ExclusiveMaximum {
		k.Maximum, k.ExclusiveMaximum = nil, n.Maximum
	}
	if n.MultipleOf != nil && *n.MultipleOf > 0 {
		k.MultipleOf = n.MultipleOf
	}
	if n.IsInt32() {
		k.narrow(math.MinInt32, math.MaxInt32)
	}
}

// addEnum writes each value once, as the draft demands.
func (k *keywords) addEnum(values []json.RawMessage, takesNull bool) {
	isSeen := map[string]bool{"null": true}
	for _, value := range values {
		if !isSeen[string(value)] {
			k.Enum, isSeen[string(value)] = append(k.Enum, value), true
		}
	}
	if takesNull {
		k.Enum = append(k.Enum, json.RawMessage("null"))
	} else if k.Enum == nil {
		k.Not = new(keywords)
	}
}

func (p place) addBranches(k *keywords, takesNull bool) {
	n := p.node
	convert := func(nodes ...*schema.Node) (branches []*keywords) {
		for _, branch := range nodes {
			branches = append(branches, place{branch, p.shape, true}.schema(false))
		}
		return branches
	}
	if n.Not == nil && len(n.AllOf)+len(n.OneOf) == 0 && (len(n.AnyOf) == 0 || restatesIntOrString(n)) {
		return
	}
	if takesNull {
		// A server tries no branch on a null, which would match every one that names no type.
		k.If, k.Else = &keywords{Type: typeNames{"null"}}, new(keywords)
		k = k.Else
	}
	k.AllOf, k.AnyOf, k.OneOf = append(k.AllOf, convert(n.AllOf...)...), convert(n.AnyOf...), convert(n.OneOf...)
	if n.Not != nil {
		k.Not = convert(n.Not)[0]
	}
}

// restatesIntOrString finds anyOf: [{type: integer}, {type: string}].
func restatesIntOrString(n *schema.Node) bool {
	isOnly := func(branch *schema.Node, only schema.Type) bool {
		return branch.Type == only && branch.Format == "" && !branch.IsConstrained()
	}
	return n.Type == schema.IntOrString && len(n.AnyOf) == 2 && isOnly(n.AnyOf[0], schema.Integer) && isOnly(n.AnyOf[1], schema.String)
}
