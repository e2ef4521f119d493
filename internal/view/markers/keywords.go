package markers

import (
	"math"
	"net/url"
	"slices"
	"strconv"

	"github.com/crdloom/crdloom/internal/schema"
)

const preserveUnknown = "x-kubernetes-preserve-unknown-fields"

// fieldKeywords adds the markers that do not depend on the Go type: nullable, default and example.
func (v *value) fieldKeywords() {
	node := v.node
	if node.Nullable {
		v.markField("nullable", "+nullable")
	}
	if node.Default != nil {
		if value := decode(node.Default); survivesFloat64(value) {
			v.markField("default", "+default="+printableJSON(node.Default))
		} else {
			v.markLiteral("default", value)
		}
	}
	if node.Example != nil {
		v.markLiteral("example", decode(node.Example))
	}
}

func (v *value) markLiteral(keyword string, value any) {
	if text, readAs := literal(value); readAs != "" {
		v.markField(keyword, "+kubebuilder:"+keyword+"="+text)
	} else {
		v.gap(keyword, noLiteral)
	}
}

// keywords adds a marker for each keyword that the Go type does not already imply.
func (v *value) keywords(implied implied) {
	node := v.node
	if node.Format != implied.format && (node.Format != "" || implied.format != "int64") {
		v.validate("format", "Format="+word(node.Format))
	}
	if node.EmbeddedResource {
		v.validate("x-kubernetes-embedded-resource", "XEmbeddedResource")
	}
	v.unknownFields(implied.keepsUnknown)
	if !node.IsConstrained() {
		return
	}
	if len(node.Enum) > 0 {
		if members, expressible := enumLiteral(node.Enum); expressible {
			v.validate("enum", "Enum="+members)
		} else {
			v.gap("enum", noLiteral)
		}
	}
	v.bounds()
	v.sizes()
	if node.Pattern != "" && !implied.pattern {
		v.limit("pattern", "Pattern="+quoted(node.Pattern), isText(node))
	}
	v.topology()
	v.rules()
	v.documentation()
}

func (v *value) unknownFields(isImplied bool) {
	node := v.node
	isOpen := node.Open || node.Type == schema.FreeForm || node.Type == schema.Any
	switch {
	case node.PreserveUnknownFields || !isOpen:
	case node.AdditionalProperties != nil:
		v.gap(preserveUnknown, standsIn)
	case node.Type != schema.Any && inheritsUnknown(node):
		if isImplied {
			v.gap(preserveUnknown, standsIn)
		}
		return
	}
	switch {
	case isImplied || !isOpen && !node.PreserveUnknownFields:
	case v.own == nil && v.use == onItems:
		v.validate(preserveUnknown, "XPreserveUnknownFields")
	default:
		v.mark(preserveUnknown, "+kubebuilder:pruning:PreserveUnknownFields")
	}
}

// inheritsUnknown reports whether a list above the node keeps its unknown fields.
func inheritsUnknown(node *schema.Node) bool {
	return node.Role == schema.Item && (node.Parent.PreserveUnknownFields || inheritsUnknown(node.Parent))
}

func isText(node *schema.Node) bool {
	return node.Type == schema.String || node.Type == schema.IntOrString
}

func isObject(node *schema.Node) bool {
	return node.Type == schema.Struct || node.Type == schema.Map || node.Type == schema.FreeForm
}

func (v *value) bounds() {
	node := v.node
	applies := func(bound float64) bool {
		return node.Type == schema.Number || node.Type == schema.Integer && bound == math.Trunc(bound)
	}
	bound := func(keyword, name string, value *float64) {
		if value != nil {
			v.limit(keyword, name+"="+number(*value), applies(*value))
		}
	}
	exclusive := func(keyword, name string, isSet bool, value *float64) {
		if isSet {
			v.limit(keyword, name+"=true", applies(0) && (value == nil || applies(*value)))
		}
	}
	bound("minimum", "Minimum", node.Minimum)
	exclusive("exclusiveMinimum", "ExclusiveMinimum", node.ExclusiveMinimum, node.Minimum)
	bound("maximum", "Maximum", node.Maximum)
	exclusive("exclusiveMaximum", "ExclusiveMaximum", node.ExclusiveMaximum, node.Maximum)
	bound("multipleOf", "MultipleOf", node.MultipleOf)
}

func (v *value) sizes() {
	node := v.node
	size := func(keyword, name string, value *int64, applies bool) {
		if value != nil {
			v.limit(keyword, name+"="+strconv.FormatInt(*value, 10), applies)
		}
	}
	size("minLength", "MinLength", node.MinLength, isText(node))
	size("maxLength", "MaxLength", node.MaxLength, isText(node))
	size("minItems", "MinItems", node.MinItems, node.Type == schema.List)
	size("maxItems", "MaxItems", node.MaxItems, node.Type == schema.List)
	size("minProperties", "MinProperties", node.MinProperties, isObject(node))
	size("maxProperties", "MaxProperties", node.MaxProperties, isObject(node))
	if node.UniqueItems {
		v.limit("uniqueItems", "UniqueItems=true", node.Type == schema.List)
	}
}

// topology adds the markers that tell server-side apply how to merge the value.
func (v *value) topology() {
	node := v.node
	mark := func(keyword, marker string, applies bool) {
		if applies {
			v.mark(keyword, marker)
		} else {
			v.gap(keyword, wrongType)
		}
	}
	if node.ListType != "" {
		mark("x-kubernetes-list-type", "+listType="+node.ListType,
			node.Type == schema.List && slices.Contains([]string{"atomic", "set", "map"}, node.ListType))
	}
	for _, key := range node.ListMapKeys {
		mark("x-kubernetes-list-map-keys", "+listMapKey="+word(key), node.Type == schema.List && node.ListType == "map")
	}
	if node.MapType != "" {
		name := "+structType="
		if node.Type == schema.Map {
			name = "+mapType="
		}
		mark("x-kubernetes-map-type", name+node.MapType,
			(isObject(node) || node.Type == schema.Any) && (node.MapType == "atomic" || node.MapType == "granular"))
	}
}

var ruleReasons = []string{"", "FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate"}

func (v *value) rules() {
	const keyword = "x-kubernetes-validations"
	for _, rule := range v.node.Rules {
		if !slices.Contains(ruleReasons, rule.Reason) {
			v.gap(keyword, refusedValue)
			rule.Reason = ""
		}
		marker := "XValidation:rule=" + quoted(rule.Rule) + argument("message", rule.Message, quoted) +
			argument("messageExpression", rule.MessageExpression, quoted) + argument("reason", rule.Reason, word) +
			argument("fieldPath", rule.FieldPath, quoted)
		if rule.OptionalOldSelf != nil {
			marker += ",optionalOldSelf=" + strconv.FormatBool(*rule.OptionalOldSelf)
		}
		v.validate(keyword, marker)
	}
}

func (v *value) documentation() {
	node := v.node
	if node.Title != "" {
		v.mark("title", "+kubebuilder:title="+quoted(node.Title))
	}
	if node.DocsURL == "" && node.DocsAbout == "" {
		return
	}
	if _, err := url.ParseRequestURI(node.DocsURL); err != nil {
		v.gap("externalDocs", refusedValue)
		return
	}
	v.mark("externalDocs", "+kubebuilder:externalDocs:url="+quoted(node.DocsURL)+argument("description", node.DocsAbout, quoted))
}
