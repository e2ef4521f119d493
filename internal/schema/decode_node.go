package schema

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// shaping holds the keywords that decide a node's Type together.
type shaping struct {
	declared          *yaml.Node
	properties        *yaml.Node
	items             *yaml.Node
	values            *yaml.Node
	intOrString       bool
	patternProperties bool
	reference         bool
	branches          [][2]*yaml.Node
}

// node fills in n from its schema. at is where messages point: a property's key.
// inheritsUnknown is set below a list that preserves unknown fields, which the
// API server extends to its items.
func (r *reader) node(at, source *yaml.Node, n *Node, inheritsUnknown bool) *Node {
	n.Pos, n.Constraints = r.position(at), noConstraints
	r.current = n
	defer func() { r.current = n.Parent }()
	if source.Kind != yaml.MappingNode && !yamltree.IsNull(source) {
		r.mismatch("the schema", source, "a mapping, such as {type: string}")
		return n
	}

	var shape shaping
	for key, value := range yamltree.Pairs(source) {
		if !yamltree.IsNull(value) {
			r.keyword(n, &shape, key, value)
		} else if !slices.Contains(keywords, key.Value) && !slices.Contains(refusedKeywords, key.Value) {
			// A comma in {description: a, b} makes b such a key.
			r.unknownKey(key)
		}
	}
	keepsUnknown := inheritsUnknown || r.keepsUnknown || n.PreserveUnknownFields
	r.settleType(n, &shape, at, keepsUnknown)
	r.children(n, &shape, keepsUnknown)
	if !r.legacy && !n.inBranch() {
		r.warnOfRefusals(n, &shape, at)
		n.keepUndeclaredKeys()
	}
	return n
}

func (n *Node) inBranch() bool {
	for ; n != nil; n = n.Parent {
		if n.Role == Branch {
			return true
		}
	}
	return false
}

// constrain returns the node's Constraints for writing. No other node shares them.
func (n *Node) constrain() *Constraints {
	if n.Constraints == noConstraints {
		n.Constraints = new(Constraints)
	}
	return n.Constraints
}

func (r *reader) keyword(n *Node, shape *shaping, key, value *yaml.Node) {
	switch name := key.Value; name {
	case "type":
		shape.declared = value
	case "description":
		n.Description = r.text(name, value)
	case "format":
		n.Format = r.text(name, value)
	case "nullable":
		n.Nullable = r.boolean(name, value) || n.Nullable
	case "default":
		n.Default = r.json(name, value)
	case "properties":
		if value.Kind != yaml.MappingNode {
			r.mismatch(name, value, "a mapping from names to schemas")
		} else if len(value.Content) > 0 {
			shape.properties = value
		}
	case "items":
		shape.items = value
	case "additionalProperties":
		if value.Kind == yaml.MappingNode {
			shape.values = value
		} else {
			n.constrain().AdditionalProperties = new(r.boolean(name, value))
		}
	case "x-kubernetes-int-or-string":
		shape.intOrString = r.boolean(name, value)
	case "x-kubernetes-embedded-resource":
		n.EmbeddedResource = r.boolean(name, value)
	case "x-kubernetes-preserve-unknown-fields":
		if r.boolean(name, value) {
			n.constrain().PreserveUnknownFields = true
		} else if !r.legacy {
			r.warnf(value, "%s is false, which an API server refuses; leave it out", name)
		}
	case "oneOf", "anyOf", "allOf", "not":
		shape.branches = append(shape.branches, [2]*yaml.Node{key, value})
	case "$ref":
		shape.reference = true
		r.errorf(key, "$ref is not allowed in a CRD; write the schema of %q in its place", value.Value)
	case "patternProperties":
		shape.patternProperties = true
		r.warnf(key, "an API server refuses patternProperties; keeping those keys as free-form; use additionalProperties")
	case "id", "$schema", "definitions", "dependencies", "additionalItems":
		r.warnf(key, "an API server refuses %s; ignoring it", name)
	default:
		if !r.constraint(n, name, value) {
			r.unknownKey(key)
		}
	}
}

func (r *reader) unknownKey(key *yaml.Node) {
	advice := diag.Suggest(key.Value, keywords)
	if advice == "" && strings.Contains(key.Value, " ") {
		advice = "; if it is a part of the description, put that in quotes"
	}
	if !strings.HasPrefix(key.Value, "x-") {
		r.warnf(key, "ignoring %q, which is no keyword of a CRD's schema%s", key.Value, advice)
	}
}

// refusedKeywords are JSON Schema's, and not allowed in a CRD.
var refusedKeywords = []string{"$ref", "patternProperties", "id", "$schema", "definitions", "dependencies", "additionalItems"}

var keywords = strings.Fields(`type description format nullable default properties items additionalProperties oneOf anyOf
	allOf not required enum pattern minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems
	maxItems minProperties maxProperties uniqueItems title example externalDocs`)

// constraint reads a keyword of Constraints, and reports whether name is one.
func (r *reader) constraint(n *Node, name string, value *yaml.Node) bool {
	switch name {
	case "required":
		n.constrain().RequiredKeys = slices.Compact(slices.Sorted(slices.Values(r.texts(name, value))))
	case "enum":
		own := n.constrain()
		for _, item := range r.list(name, value) {
			own.Enum = append(own.Enum, r.json(name, item))
		}
	case "pattern":
		n.constrain().Pattern = r.text(name, value)
	case "minimum":
		n.constrain().Minimum = r.number(name, value)
	case "maximum":
		n.constrain().Maximum = r.number(name, value)
	case "exclusiveMinimum":
		n.constrain().ExclusiveMinimum = r.boolean(name, value)
	case "exclusiveMaximum":
		n.constrain().ExclusiveMaximum = r.boolean(name, value)
	case "multipleOf":
		n.constrain().MultipleOf = r.number(name, value)
	case "minLength":
		n.constrain().MinLength = r.integer(name, value)
	case "maxLength":
		n.constrain().MaxLength = r.integer(name, value)
	case "minItems":
		n.constrain().MinItems = r.integer(name, value)
	case "maxItems":
		n.constrain().MaxItems = r.integer(name, value)
	case "minProperties":
		n.constrain().MinProperties = r.integer(name, value)
	case "maxProperties":
		n.constrain().MaxProperties = r.integer(name, value)
	case "uniqueItems":
		n.constrain().UniqueItems = r.boolean(name, value)
	case "x-kubernetes-list-type":
		n.constrain().ListType = r.text(name, value)
	case "x-kubernetes-list-map-keys":
		n.constrain().ListMapKeys = r.texts(name, value)
	case "x-kubernetes-map-type":
		n.constrain().MapType = r.text(name, value)
	case "x-kubernetes-validations":
		own := n.constrain()
		for _, item := range r.list(name, value) {
			own.Rules = append(own.Rules, r.rule(item))
		}
	case "title":
		n.constrain().Title = r.text(name, value)
	case "example":
		n.constrain().Example = r.json(name, value)
	case "externalDocs":
		own := n.constrain()
		own.DocsURL, own.DocsAbout = r.textAt(value, "url"), r.textAt(value, "description")
	default:
		return false
	}
	return true
}

func (r *reader) rule(node *yaml.Node) Rule {
	rule := Rule{
		Rule:              r.textAt(node, "rule"),
		Message:           r.textAt(node, "message"),
		MessageExpression: r.textAt(node, "messageExpression"),
		Reason:            r.textAt(node, "reason"),
		FieldPath:         r.textAt(node, "fieldPath"),
	}
	if yamltree.Get(node, "optionalOldSelf") != nil {
		rule.OptionalOldSelf = new(r.booleanAt(node, "optionalOldSelf"))
	}
	if strings.TrimSpace(rule.Rule) == "" {
		r.warnf(node, "a validation has no rule, which an API server refuses")
	}
	return rule
}

func (r *reader) children(n *Node, shape *shaping, keepsUnknown bool) {
	if shape.properties != nil {
		n.Properties = make([]*Node, 0, len(shape.properties.Content)/2)
	}
	for key, value := range yamltree.Pairs(shape.properties) {
		_, required := slices.BinarySearch(n.RequiredKeys, key.Value)
		n.Properties = append(n.Properties, r.node(key, value, &Node{Parent: n, Role: Property, Key: key.Value, Required: required}, false))
	}
	slices.SortFunc(n.Properties, func(a, b *Node) int { return strings.Compare(a.Key, b.Key) })

	switch {
	case shape.items != nil && shape.items.Kind == yaml.SequenceNode:
		r.errorf(shape.items, "items is a list of schemas; a CRD takes one schema for all items")
	case shape.items != nil && n.Type != Map:
		n.Elem = r.node(shape.items, shape.items, &Node{Parent: n, Role: Item}, keepsUnknown)
	case shape.values != nil && n.Type != List && n.Type != Struct:
		n.Elem = r.node(shape.values, shape.values, &Node{Parent: n, Role: MapValue}, false)
	}
	if n.Type == List && n.Elem == nil && !n.inBranch() {
		n.Elem = &Node{Pos: n.Pos, Parent: n, Role: Item, Constraints: noConstraints}
	}
	for _, branch := range shape.branches {
		r.branches(n, branch[0].Value, branch[1])
	}
}

func (r *reader) branches(n *Node, keyword string, value *yaml.Node) {
	branch := func(source *yaml.Node) *Node { return r.node(source, source, &Node{Parent: n, Role: Branch}, false) }
	own := n.constrain()
	if keyword == "not" {
		own.Not = branch(value)
		return
	}
	target := map[string]*[]*Node{"oneOf": &own.OneOf, "anyOf": &own.AnyOf, "allOf": &own.AllOf}[keyword]
	for _, source := range r.list(keyword, value) {
		*target = append(*target, branch(source))
	}
}

// Branches returns the members of the node's oneOf, anyOf, allOf and not.
func (n *Node) Branches() []*Node {
	branches := slices.Concat(n.OneOf, n.AnyOf, n.AllOf)
	if n.Not != nil {
		branches = append(branches, n.Not)
	}
	return branches
}
