package apiserver

import (
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apiserver/pkg/cel"
)

// NewValidatorFor is NewValidator for one object only.
func NewValidatorFor(object map[string]any, props apiextensionsv1.JSONSchemaProps, isRoot bool) (*Validator, error) {
	return NewValidator(Trim(props, object), isRoot)
}

// Trim leaves out the parts of a schema that say nothing of an object, since
// preparing them, their CEL rules above all, is slow. It does not change props.
func Trim(props apiextensionsv1.JSONSchemaProps, object map[string]any) apiextensionsv1.JSONSchemaProps {
	return trim(props, []any{object}, "")
}

// Fits reports whether an object meets the schema's OpenAPI keywords. It runs
// no CEL rule.
func (v *Validator) Fits(object map[string]any) bool {
	stored, _ := v.Stored(object)
	return len(v.schema.CheckKeywords(stored)) == 0
}

// trim returns what applies to the values that an object has for one schema. A
// property that the rules above may mention keeps its type, for them to compile.
func trim(props apiextensionsv1.JSONSchemaProps, values []any, rulesAbove string) apiextensionsv1.JSONSchemaProps {
	if slices.ContainsFunc(props.AllOf, hasRules) {
		return props
	}
	rules := props.XValidations
	props.XValidations = nil
	for _, rule := range rules {
		if len(values) > 0 && runsOnCreate(rule) {
			props.XValidations = append(props.XValidations, rule)
			rulesAbove += rule.Rule + " " + rule.MessageExpression + " " + rule.FieldPath + " "
		}
	}
	if props.Items != nil && props.Items.Schema != nil {
		items := *props.Items.Schema
		mentions := rulesAbove + strings.Join(props.XListMapKeys, " ")
		props.Items = &apiextensionsv1.JSONSchemaPropsOrArray{Schema: new(trim(items, withDefault(elements(values), items, values), mentions))}
	}
	if props.AdditionalProperties != nil && props.AdditionalProperties.Schema != nil {
		elem := *props.AdditionalProperties.Schema
		props.AdditionalProperties = &apiextensionsv1.JSONSchemaPropsOrBool{
			Allows: true, Schema: new(trim(elem, withDefault(elements(values), elem, values), rulesAbove)),
		}
	}
	properties := props.Properties
	props.Properties = nil
	for key, property := range properties {
		if held := withDefault(members(values, key), property, values); len(held) > 0 || isMentioned(key, rulesAbove) {
			if props.Properties == nil {
				props.Properties = map[string]apiextensionsv1.JSONSchemaProps{}
			}
			props.Properties[key] = trim(property, held, rulesAbove)
		}
	}
	return props
}

var (
	stringLiteral = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`)
	oldSelf       = regexp.MustCompile(`(^|[^.\w])oldSelf\b`)
)

func runsOnCreate(rule apiextensionsv1.ValidationRule) bool {
	return rule.OptionalOldSelf != nil && *rule.OptionalOldSelf || !strings.Contains(rule.Rule, "oldSelf") ||
		!oldSelf.MatchString(stringLiteral.ReplaceAllString(rule.Rule, ""))
}

func hasRules(props apiextensionsv1.JSONSchemaProps) bool {
	for _, property := range props.Properties {
		if hasRules(property) {
			return true
		}
	}
	return len(props.XValidations) > 0 || slices.ContainsFunc(props.AllOf, hasRules) ||
		props.Items != nil && props.Items.Schema != nil && hasRules(*props.Items.Schema)
}

func isMentioned(key, rules string) bool {
	if rules == "" {
		return false
	}
	if strings.Contains(rules, key) {
		return true
	}
	if !strings.Contains(rules, "__") {
		return false
	}
	escaped, canBeNamed := cel.Escape(key)
	return canBeNamed && strings.Contains(rules, escaped)
}

// withDefault adds the value that the server may fill in below present parents.
func withDefault(values []any, props apiextensionsv1.JSONSchemaProps, parents []any) []any {
	var value any
	if len(parents) > 0 && props.Default != nil && json.Unmarshal(props.Default.Raw, &value) == nil {
		return append(values, value)
	}
	return values
}

func members(values []any, key string) []any {
	var found []any
	for _, value := range values {
		object, _ := value.(map[string]any)
		if member, present := object[key]; present {
			found = append(found, member)
		}
	}
	return found
}

func elements(values []any) []any {
	var found []any
	for _, value := range values {
		switch value := value.(type) {
		case []any:
			found = append(found, value...)
		case map[string]any:
			for _, member := range value {
				found = append(found, member)
			}
		}
	}
	return found
}
