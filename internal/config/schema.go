package config

import (
	"encoding/json"
	"reflect"
)

// jsonSchema is the part of JSON Schema, draft 7, that the config needs.
type jsonSchema struct {
	Schema        string                 `json:"$schema,omitempty"`
	Title         string                 `json:"title,omitempty"`
	Description   string                 `json:"description,omitempty"`
	Type          string                 `json:"type"`
	Enum          any                    `json:"enum,omitempty"`
	Required      []string               `json:"required,omitempty"`
	MinProperties int                    `json:"minProperties,omitempty"`
	MaxProperties int                    `json:"maxProperties,omitempty"`
	Properties    map[string]*jsonSchema `json:"properties,omitempty"`
	Items         *jsonSchema            `json:"items,omitempty"`
	// AdditionalProperties is false, or the schema of a map's values.
	AdditionalProperties any `json:"additionalProperties,omitempty"`
}

// Schema returns the JSON Schema of crdloom.yaml, derived from the same tags
// that Decode reads.
func Schema() ([]byte, error) {
	root := schemaOf(reflect.TypeFor[Config]())
	root.Schema, root.Title = "http://json-schema.org/draft-07/schema#", FileName
	root.Properties["version"].Enum = []int{Version}
	target := root.Properties["targets"].Items
	target.MinProperties, target.MaxProperties = 1, 1
	encoded, err := json.MarshalIndent(root, "", "  ")
	return append(encoded, '\n'), err
}

func schemaOf(t reflect.Type) *jsonSchema {
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return schemaOf(t.Elem())
	case kind == reflect.Slice:
		return &jsonSchema{Type: "array", Items: schemaOf(t.Elem())}
	case kind == reflect.Map:
		return &jsonSchema{Type: "object", AdditionalProperties: schemaOf(t.Elem())}
	case kind == reflect.Bool:
		return &jsonSchema{Type: "boolean"}
	case kind == reflect.Int:
		return &jsonSchema{Type: "integer"}
	case kind == reflect.Struct && t != reflect.TypeFor[Text]():
		return structSchema(t)
	default:
		return &jsonSchema{Type: "string"}
	}
}

func structSchema(t reflect.Type) *jsonSchema {
	object := &jsonSchema{Type: "object", Properties: map[string]*jsonSchema{}, AdditionalProperties: false}
	for _, key := range keysOf(t) {
		property := schemaOf(key.field.Type)
		property.Description = key.field.Tag.Get("doc")
		if key.enum != nil {
			property.Enum = key.enum
			property.Description += " The default is " + key.enum[0] + "."
		}
		if key.required {
			object.Required = append(object.Required, key.name)
		}
		object.Properties[key.name] = property
	}
	return object
}
