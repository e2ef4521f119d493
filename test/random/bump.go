package random

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// This file makes small schemas that are dense in keywords, and changes them. Keys and values are
// drawn from a few, so that random values often meet a limit. A server refuses some of the schemas.

var (
	fewKeys    = []string{"a", "b", "c", "d"}
	fewTexts   = []any{"", "a", "b", "ab", "abc", "1", "A b", "10.0.0.1", "2024-01-01"}
	fewNumbers = []any{int64(-1), int64(0), int64(1), int64(2), int64(3), int64(4), int64(6), int64(1 << 40), 0.5, 1.5, -0.5, 2.25}
)

// Dense returns a schema that nests at most depth levels.
func (s *Source) Dense(depth int) Props {
	props := s.denseType(depth)
	for range s.IntN(4) {
		s.changeKeyword(&props)
	}
	return props
}

// DenseObject is Dense for an object with declared fields.
func (s *Source) DenseObject(depth int) Props {
	props := Props{Type: "object", Properties: map[string]Props{}}
	for range 1 + s.IntN(3) {
		props.Properties[pick(s, fewKeys...)] = s.Dense(depth - 1)
	}
	return props
}

func (s *Source) denseType(depth int) Props {
	switch choice := s.IntN(10); {
	case depth <= 0 || choice < 4:
		return pick(s, Props{Type: "string"}, Props{Type: "string"}, Props{Type: "integer"}, Props{Type: "integer"}, Props{Type: "number"}, Props{Type: "boolean"},
			Props{XIntOrString: true}, Props{XPreserveUnknownFields: new(true)}, Props{Type: "object", XPreserveUnknownFields: new(true)},
			Props{Type: "object", AdditionalProperties: &apiextensionsv1.JSONSchemaPropsOrBool{Allows: true}})
	case choice < 8:
		return s.DenseObject(depth)
	case choice == 8:
		return Props{Type: "array", Items: &apiextensionsv1.JSONSchemaPropsOrArray{Schema: new(s.Dense(depth - 1))}}
	default:
		return Props{Type: "object", AdditionalProperties: &apiextensionsv1.JSONSchemaPropsOrBool{Allows: true, Schema: new(s.Dense(depth - 1))}}
	}
}

// Change makes one change to a schema, or to one below it.
func (s *Source) Change(props *Props) {
	key := pick(s, fewKeys...)
	switch child, isDeclared := props.Properties[key]; {
	case isDeclared && !s.oneIn(4):
		s.Change(&child)
		props.Properties[key] = child
	case props.Items != nil && s.oneIn(2):
		s.Change(props.Items.Schema)
	case props.AdditionalProperties != nil && props.AdditionalProperties.Schema != nil && s.oneIn(2):
		s.Change(props.AdditionalProperties.Schema)
	case isDeclared && s.oneIn(3):
		delete(props.Properties, key)
	case !isDeclared && (props.Properties != nil || props.XPreserveUnknownFields != nil) && s.oneIn(2):
		props.Properties = maps.Collect(maps.All(props.Properties))
		props.Properties[key] = s.Dense(1)
	case s.oneIn(10):
		other := s.denseType(1)
		props.Type, props.XIntOrString, props.XPreserveUnknownFields = other.Type, other.XIntOrString, other.XPreserveUnknownFields
		if s.oneIn(2) || other.Type != "object" && other.XPreserveUnknownFields == nil {
			props.Properties, props.Items, props.AdditionalProperties = other.Properties, other.Items, other.AdditionalProperties
		}
	default:
		s.changeKeyword(props)
	}
}

// orNone returns a pointer to one of some values, or nil.
func orNone[Value any](s *Source, values ...Value) *Value {
	if s.oneIn(4) {
		return nil
	}
	return new(pick(s, values...))
}

func (s *Source) denseJSON(props *Props) apiextensionsv1.JSON {
	text, _ := json.Marshal(s.DenseValue(props))
	return apiextensionsv1.JSON{Raw: text}
}

func (s *Source) changeKeyword(props *Props) {
	switch s.IntN(12) {
	case 0, 1:
		props.Nullable = !props.Nullable
	case 2, 3, 4:
		// A default has no key with a null, which a server would drop only on a later write.
		if value := s.denseJSON(props); !bytes.Contains(value.Raw, []byte(":null")) {
			props.Default = orNone(s, value)
		}
	case 5:
		props.XValidations = append(slices.Clone(props.XValidations[:s.IntN(len(props.XValidations)+1)]), s.rules(props)...)
	case 6:
		branches := func() []Props { return []Props{s.branch(props), s.branch(props)}[:s.IntN(3)] }
		pick(s, func() { props.AnyOf = branches() }, func() { props.AllOf = branches() }, func() { props.Not = orNone(s, s.branch(props)) },
			func() { props.OneOf = append(slices.Clone(props.OneOf), branches()...) })()
	case 7:
		switch props.Type {
		case "object":
			pick(s, func() { props.XPreserveUnknownFields = orNone(s, true) }, func() { props.XEmbeddedResource = !props.XEmbeddedResource })()
		case "array":
			props.XListType, props.XListMapKeys = orNone(s, "set", "atomic", "map"), nil
			if props.XListType != nil && *props.XListType == "map" {
				props.XListMapKeys = props.Items.Schema.Required
			}
		}
	default:
		s.changeLimit(props, props)
	}
}

// changeLimit changes a keyword that a branch may have too. typed is the schema that gives the type.
func (s *Source) changeLimit(props, typed *Props) {
	count := func() *int64 { return orNone[int64](s, 0, 1, 2, 3) }
	number := func() *float64 { return orNone(s, -1, 0, 1, 1.5, 2, 3) }
	enum := func() {
		props.Enum = []apiextensionsv1.JSON{s.denseJSON(typed), s.denseJSON(typed), s.denseJSON(typed)}[:s.IntN(4)]
	}
	ofTexts := []func(){
		enum, func() { props.MinLength = count() }, func() { props.MaxLength = count() },
		func() { props.Pattern = pick(s, "", "a", "^a", "^[ab]*$", "^[a-c]+$", "^(a|b)$", `^\w*$`) },
		func() { props.Format = pick(s, "", "ipv4", "date", "url", "password") },
	}
	ofNumbers := []func(){
		enum, func() { props.MultipleOf = orNone(s, 0.25, 0.5, 1, 2, 3, 6) }, func() { props.Format = pick(s, "", "int32", "int64", "double") },
		func() { props.Minimum = number(); props.ExclusiveMinimum = props.Minimum != nil && s.oneIn(3) },
		func() { props.Maximum = number(); props.ExclusiveMaximum = props.Maximum != nil && s.oneIn(3) },
	}
	required := func() {
		props.Required = slices.Compact([]string{pick(s, fewKeys...), pick(s, fewKeys...)}[:s.IntN(3)])
	}
	ofObjects := []func(){required, required, func() { props.MinProperties = count() }, func() { props.MaxProperties = count() }}
	changes := map[string][]func(){
		"string": ofTexts, "integer": ofNumbers, "number": ofNumbers, "boolean": {enum}, "object": ofObjects, "": slices.Concat(ofTexts, ofNumbers, ofObjects),
		"array": {func() { props.MinItems = count() }, func() { props.MaxItems = count() }},
	}
	pick(s, changes[typed.Type]...)()
}

func (s *Source) branch(of *Props) Props {
	var branch Props
	key := pick(s, fewKeys...)
	if field, isDeclared := of.Properties[key]; isDeclared && s.oneIn(2) {
		branch.Properties = map[string]Props{key: s.branch(&field)}
	} else {
		s.changeLimit(&branch, of)
	}
	return branch
}

func (s *Source) rules(props *Props) (rules apiextensionsv1.ValidationRules) {
	for range s.IntN(3) {
		rules = append(rules, apiextensionsv1.ValidationRule{Rule: s.condition("self", props, 2)})
	}
	return rules
}

// condition returns a CEL expression on a value with a schema.
func (s *Source) condition(value string, props *Props, depth int) string {
	inner := func() string { return "(" + s.condition(value, props, depth-1) + ")" }
	if depth > 0 && s.oneIn(2) {
		return pick(s, inner()+" && "+inner(), inner()+" || "+inner(), "!"+inner(), inner()+" ? "+inner()+" : true", inner()+" == "+inner(),
			"["+inner()+", "+inner()+"].filter(x, x).size() <= 1")
	}
	switch {
	case len(props.Properties) > 0:
		key := pick(s, slices.Sorted(maps.Keys(props.Properties))...)
		has, onField := "has("+value+"."+key+")", s.condition(value+"."+key, new(props.Properties[key]), depth)
		return pick(s, has, "!"+has, onField, "!"+has+" || ("+onField+")", has+" && ("+onField+")")
	case props.Type == "array":
		item := "i" + pick(s, fewKeys...)
		return value + pick(s, ".all(", ".exists(", ".exists_one(") + item + ", " + s.condition(item, props.Items.Schema, depth) + ")"
	case props.Type == "string":
		return value + pick(s, " == 'a'", " != 'b'", " in ['a', 'ab']", ".size() < 2")
	case props.Type == "integer":
		return value + pick(s, " > 0", " != 2", " <= 3")
	default:
		return pick(s, "true", "true", value+" == "+value)
	}
}

// DenseValue returns a value that mostly has the type of a schema, and may well break its other keywords.
func (s *Source) DenseValue(props *Props) any {
	switch {
	case props.Nullable && s.oneIn(4) || s.oneIn(12):
		return nil
	case len(props.Enum) > 0:
		var value any
		_ = utiljson.Unmarshal(pick(s, props.Enum...).Raw, &value)
		return value
	}
	anything := &Props{XPreserveUnknownFields: new(true)}
	valueType := props.Type
	if props.XIntOrString {
		valueType = pick(s, "string", "integer")
	} else if valueType == "" {
		valueType = pick(s, "string", "string", "number", "number", "boolean", "array", "object")
	}
	switch valueType {
	case "string":
		return pick(s, fewTexts...)
	case "integer":
		return pick(s, fewNumbers[:8]...)
	case "number":
		return pick(s, fewNumbers...)
	case "boolean":
		return s.oneIn(2)
	case "array":
		items := make([]any, s.IntN(4))
		for i := range items {
			items[i] = s.DenseValue(anything)
			if props.Items != nil {
				items[i] = s.DenseValue(props.Items.Schema)
			}
		}
		return items
	default:
		return s.denseFields(props, anything)
	}
}

func (s *Source) denseFields(props, anything *Props) map[string]any {
	object := map[string]any{}
	for _, key := range fewKeys {
		switch field, isDeclared := props.Properties[key]; {
		case !slices.Contains(props.Required, key) && (s.oneIn(3) || !isDeclared && s.oneIn(2)):
		case isDeclared:
			object[key] = s.DenseValue(&field)
		case props.AdditionalProperties != nil && props.AdditionalProperties.Schema != nil:
			object[key] = s.DenseValue(props.AdditionalProperties.Schema)
		case props.AdditionalProperties != nil || props.XPreserveUnknownFields != nil:
			object[key] = s.DenseValue(anything)
		}
	}
	if props.XEmbeddedResource {
		object["apiVersion"], object["kind"], object["metadata"] = "v1", "ConfigMap", map[string]any{"name": "inner"}
	}
	return object
}
