package example

import (
	"encoding/json"
	"slices"
	"strconv"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/apiserver"
)

// maxSize bounds what minItems, minProperties and minLength can ask for.
const maxSize = 1024

// valueOf makes up a value for a node that also meets the branches which its
// parents chose. Different variants give different values where they can.
func valueOf(node *schema.Node, branches []*schema.Node, variant int) any {
	facets := schema.WithAllOf(append([]*schema.Node{node}, branches...)...)
	choices := choicesOf(facets)
	hasNot := slices.ContainsFunc(facets, func(facet *schema.Node) bool { return facet.Not != nil })
	if len(choices) == 1 && len(choices[0]) == 0 && !hasNot || node.IsQuantity() {
		return valueMeeting(node, facets, variant)
	}
	props := apiextensionsv1.JSONSchemaProps{Type: "object", Properties: map[string]apiextensionsv1.JSONSchemaProps{"value": node.ValidationProps()}}
	for retry := range 3 {
		for _, choice := range choices {
			value := valueMeeting(node, slices.Concat(facets, choice), variant+retry)
			holder := map[string]any{"value": value}
			if validator, err := apiserver.NewValidatorFor(holder, props, false); err != nil || validator.Fits(holder) {
				return value
			}
		}
	}
	return valueMeeting(node, slices.Concat(facets, choices[0]), variant)
}

// choicesOf returns ways to pick one member of every oneOf and anyOf. Members
// that require something come first, as they make the more telling example.
func choicesOf(facets []*schema.Node) [][]*schema.Node {
	const maxChoices = 24
	choices := [][]*schema.Node{nil}
	for _, facet := range facets {
		for _, members := range [][]*schema.Node{facet.OneOf, facet.AnyOf} {
			var plain, negative [][]*schema.Node
			for _, member := range members {
				own := schema.WithAllOf(member)
				for _, inner := range choicesOf(own) {
					for _, choice := range choices {
						if joined := slices.Concat(choice, own, inner); member.Not == nil {
							plain = append(plain, joined)
						} else {
							negative = append(negative, joined)
						}
					}
				}
			}
			if all := slices.Concat(plain, negative); len(all) > 0 {
				choices = all[:min(len(all), maxChoices)]
			}
		}
	}
	return choices
}

// valueMeeting makes up a value under the keywords of all facets, the first of
// which is the node itself.
func valueMeeting(node *schema.Node, facets []*schema.Node, variant int) any {
	limits := limitsOf(facets)
	if node.Default != nil && variant == 0 && len(facets) == 1 && node.Type != schema.Struct {
		if value := decode(node.Default); value != nil && value != "" {
			return value
		}
	}
	if len(limits.enum) > 0 {
		return limits.enumValue(variant)
	}
	switch node.Type {
	case schema.Boolean:
		return variant%2 == 0
	case schema.Integer, schema.Number:
		return limits.number(node, variant)
	case schema.String:
		return limits.text(node, variant)
	case schema.IntOrString:
		if len(limits.patterns) > 0 {
			return limits.text(node, variant)
		}
		return limits.number(node, variant)
	case schema.List:
		return listOf(node, facets, limits, variant)
	case schema.Any:
		if limits.format != "" || len(limits.patterns) > 0 || limits.length.least > 0 {
			return limits.text(node, variant)
		}
	default:
	}
	return objectOf(node, facets, limits, variant)
}

func listOf(node *schema.Node, facets []*schema.Node, limits limits, variant int) []any {
	var branches []*schema.Node
	for _, facet := range facets[1:] {
		if facet.Elem != nil {
			branches = append(branches, facet.Elem)
		}
	}
	list := []any{}
	for i := range limits.items.nearest(1) {
		list = append(list, valueOf(node.Elem, branches, variant+i))
	}
	return list
}

func objectOf(node *schema.Node, facets []*schema.Node, limits limits, variant int) map[string]any {
	object := map[string]any{}
	add := func(key string) {
		if _, present := object[key]; !present {
			object[key] = memberOf(node, facets, key, variant)
		}
	}
	if node.EmbeddedResource {
		object["apiVersion"], object["kind"] = "v1", "ConfigMap"
		for _, key := range []string{"apiVersion", "kind"} {
			if declared := node.Property(key); declared != nil && (declared.IsConstrained() || declared.Default != nil) {
				object[key] = valueOf(declared, nil, 0)
			}
		}
		object["metadata"] = map[string]any{"name": valueOf(nameNode(node), nil, variant)}
	}
	for _, facet := range facets {
		for _, key := range facet.RequiredKeys {
			add(key)
		}
	}
	if node.Role == schema.Item {
		for _, key := range node.Parent.ListMapKeys {
			add(key)
		}
	}
	for _, required := range RequiredByRules(node) {
		ensure(node, object, required.Keys()[len(node.Keys()):])
	}
	wanted := 0
	if node.Type == schema.Map {
		wanted = 1
	}
	wanted = limits.properties.nearest(wanted)
	for _, property := range scalarsFirst(node.Properties) {
		if len(object) < wanted {
			add(property.Key)
		}
	}
	for i := 0; len(object) < wanted && (node.Type != schema.Struct || node.Open); i++ {
		add(numbered("key", i))
	}
	return object
}

func memberOf(node *schema.Node, facets []*schema.Node, key string, variant int) any {
	member := childOf(node, key)
	if member == nil {
		return "example"
	}
	var branches []*schema.Node
	for _, facet := range facets[1:] {
		if branch := facet.Property(key); branch != nil {
			branches = append(branches, branch)
		}
	}
	return valueOf(member, branches, variant)
}

// childOf returns the schema of what an object holds under a key, or nil.
func childOf(node *schema.Node, key string) *schema.Node {
	switch {
	case node.Type == schema.Map:
		return node.Elem
	case key == "metadata" && (node.Role == schema.Root || node.EmbeddedResource):
		return &schema.Node{Type: schema.Struct, Role: schema.Property, Properties: []*schema.Node{nameNode(node)}, Constraints: new(schema.Constraints)}
	default:
		return node.Property(key)
	}
}

// ensure adds what is missing on the way along keys, and returns the last key's
// object and schema. Both are nil where the way leaves the schema.
func ensure(node *schema.Node, object map[string]any, keys []string) (map[string]any, *schema.Node) {
	child := childOf(node, keys[0])
	if child == nil || object == nil {
		return nil, nil
	}
	if _, present := object[keys[0]]; !present {
		object[keys[0]] = valueOf(child, nil, 0)
	}
	if len(keys) == 1 {
		return object, child
	}
	value := object[keys[0]]
	if list, _ := value.([]any); len(list) > 0 && child.Type == schema.List {
		child, value = child.Elem, list[0]
	}
	inner, _ := value.(map[string]any)
	return ensure(child, inner, keys[1:])
}

func scalarsFirst(properties []*schema.Node) []*schema.Node {
	var scalars, others []*schema.Node
	for _, property := range properties {
		if property.Type >= schema.Boolean && property.Type <= schema.IntOrString {
			scalars = append(scalars, property)
		} else {
			others = append(others, property)
		}
	}
	return append(scalars, others...)
}

func numbered(word string, variant int) string {
	if variant == 0 {
		return word
	}
	return word + strconv.Itoa(variant+1)
}

func decode(raw json.RawMessage) any {
	var value any
	if kubejson.Unmarshal(raw, &value) != nil {
		return nil
	}
	return value
}
