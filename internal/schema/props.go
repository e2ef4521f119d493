package schema

import (
	"encoding/json"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// Props returns the node as Kubernetes' own libraries take it. What was read
// with a warning comes out as it was understood.
func (n *Node) Props() apiextensionsv1.JSONSchemaProps { return n.props(true) }

// ValidationProps is Props of the node as it is checked. It has no descriptions, titles
// and examples, and no format of int32 that the limits contradict.
func (n *Node) ValidationProps() apiextensionsv1.JSONSchemaProps { return n.props(false) }

// OpenAPI returns the keyword type, or "" for a type that has none.
func (t Type) OpenAPI() string {
	return [...]string{"", "boolean", "integer", "number", "string", "", "array", "object", "object", "object"}[t]
}

func (n *Node) props(withDocs bool) apiextensionsv1.JSONSchemaProps {
	if !withDocs {
		n = n.AsChecked()
	}
	props := apiextensionsv1.JSONSchemaProps{
		Type:              n.Type.OpenAPI(),
		Format:            n.Format,
		Nullable:          n.Nullable,
		Default:           rawJSON(n.Default),
		Required:          n.RequiredKeys,
		Pattern:           n.Pattern,
		Minimum:           n.Minimum,
		Maximum:           n.Maximum,
		ExclusiveMinimum:  n.ExclusiveMinimum,
		ExclusiveMaximum:  n.ExclusiveMaximum,
		MultipleOf:        n.MultipleOf,
		MinLength:         n.MinLength,
		MaxLength:         n.MaxLength,
		MinItems:          n.MinItems,
		MaxItems:          n.MaxItems,
		MinProperties:     n.MinProperties,
		MaxProperties:     n.MaxProperties,
		UniqueItems:       n.UniqueItems,
		XIntOrString:      n.Type == IntOrString,
		XEmbeddedResource: n.EmbeddedResource,
		XListType:         nonEmpty(n.ListType),
		XListMapKeys:      n.ListMapKeys,
		XMapType:          nonEmpty(n.MapType),
		OneOf:             propsOf(n.OneOf, withDocs),
		AnyOf:             propsOf(n.AnyOf, withDocs),
		AllOf:             propsOf(n.AllOf, withDocs),
	}
	if withDocs {
		props.Description, props.Title, props.Example = n.Description, n.Title, rawJSON(n.Example)
		if n.DocsURL != "" || n.DocsAbout != "" {
			props.ExternalDocs = &apiextensionsv1.ExternalDocumentation{URL: n.DocsURL, Description: n.DocsAbout}
		}
	} else if n.Type == Integer && n.Format == "int32" && !n.IsInt32() {
		// Kubernetes' current validator would refuse every value.
		props.Format = ""
	}
	if n.PreserveUnknownFields || n.keepsUnknownImplicitly() {
		props.XPreserveUnknownFields = new(true)
	}
	for _, value := range n.Enum {
		props.Enum = append(props.Enum, *rawJSON(value))
	}
	for _, rule := range n.Rules {
		props.XValidations = append(props.XValidations, rule.props())
	}
	if n.Not != nil {
		props.Not = new(n.Not.props(withDocs))
	}
	n.addChildProps(&props, withDocs)
	return props
}

// keepsUnknownImplicitly reports whether the node keeps unknown fields though
// no keyword of its own, or of the list that holds it, says so.
func (n *Node) keepsUnknownImplicitly() bool {
	if n.Type != Any && n.Type != FreeForm && !n.Open || n.AdditionalProperties != nil || n.inBranch() {
		return false
	}
	for holder := n; holder.Role == Item && n.Type != Any; holder = holder.Parent {
		if holder.Parent.PreserveUnknownFields {
			return false
		}
	}
	return true
}

func (n *Node) addChildProps(props *apiextensionsv1.JSONSchemaProps, withDocs bool) {
	if len(n.Properties) > 0 {
		props.Properties = make(map[string]apiextensionsv1.JSONSchemaProps, len(n.Properties))
	}
	for _, property := range n.Properties {
		props.Properties[property.Key] = property.props(withDocs)
	}
	if n.AdditionalProperties != nil {
		props.AdditionalProperties = &apiextensionsv1.JSONSchemaPropsOrBool{Allows: *n.AdditionalProperties}
	}
	switch {
	case n.Elem == nil:
	case n.Elem.Role == Item:
		props.Items = &apiextensionsv1.JSONSchemaPropsOrArray{Schema: new(n.Elem.props(withDocs))}
	default:
		props.AdditionalProperties = &apiextensionsv1.JSONSchemaPropsOrBool{Allows: true, Schema: new(n.Elem.props(withDocs))}
	}
}

func (r Rule) props() apiextensionsv1.ValidationRule {
	return apiextensionsv1.ValidationRule{
		Rule:              r.Rule,
		Message:           r.Message,
		MessageExpression: r.MessageExpression,
		Reason:            nonEmpty(apiextensionsv1.FieldValueErrorReason(r.Reason)),
		FieldPath:         r.FieldPath,
		OptionalOldSelf:   r.OptionalOldSelf,
	}
}

func propsOf(nodes []*Node, withDocs bool) []apiextensionsv1.JSONSchemaProps {
	var all []apiextensionsv1.JSONSchemaProps
	for _, node := range nodes {
		all = append(all, node.props(withDocs))
	}
	return all
}

func rawJSON(value json.RawMessage) *apiextensionsv1.JSON {
	if value == nil {
		return nil
	}
	return &apiextensionsv1.JSON{Raw: value}
}

func nonEmpty[Text ~string](text Text) *Text {
	if text == "" {
		return nil
	}
	return &text
}
