package jsoncodec

import (
	"encoding/json"
	"reflect"
)

// Default gives a kind its defaults by way of its JSON, as a server does. That is for
// an object whose fields do not show all that it would write. openAPI need have only
// the schemas that lead to a default. An object that cannot be encoded is left as it is.
func Default[Kind any](in *Kind, openAPI string) {
	var root schemaDefaults
	data, err := json.Marshal(in)
	if err != nil || json.Unmarshal([]byte(openAPI), &root) != nil {
		return
	}
	content := anyOf(data)
	if !root.fillInside(content) {
		return
	}
	var out Kind
	if data, err = json.Marshal(content); err != nil || json.Unmarshal(data, &out) != nil {
		return
	}
	// Metadata has no defaults, and JSON would round its times.
	before, after := reflect.ValueOf(in).Elem(), reflect.ValueOf(&out).Elem()
	if metadata := planOfStruct(before.Type()).byKey["metadata"]; metadata != nil {
		metadata.in(after).Set(metadata.in(before))
	}
	*in = out
}

type schemaDefaults struct {
	Default              json.RawMessage
	Nullable             bool
	Properties           map[string]*schemaDefaults
	Items                *schemaDefaults
	AdditionalProperties *schemaDefaults
}

// fill returns a value with its defaults, and whether it has gained any.
func (s *schemaDefaults) fill(value any, isPresent bool) (any, bool) {
	if s == nil {
		return value, false
	}
	isUnset := s.Default != nil && (!isPresent || value == nil && !s.Nullable)
	if isUnset {
		value = anyOf(s.Default)
	}
	return value, s.fillInside(value) || isUnset
}

func (s *schemaDefaults) fillInside(value any) (hasGained bool) {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			if filled, isChanged := s.Items.fill(item, true); isChanged {
				value[i], hasGained = filled, true
			}
		}
	case map[string]any:
		fillKey := func(key string, schema *schemaDefaults) {
			entry, isPresent := value[key]
			if filled, isChanged := schema.fill(entry, isPresent); isChanged {
				value[key], hasGained = filled, true
			}
		}
		for key := range value {
			fillKey(key, s.AdditionalProperties)
		}
		for key, property := range s.Properties {
			fillKey(key, property)
		}
	}
	return hasGained
}
