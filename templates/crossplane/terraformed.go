// Package crossplane is copied, file by file, into the API packages that need it.
package crossplane

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
)

// The functions here read and write tf tags as upjet's parser does. Importing
// that would bring in Terraform's plugin SDK.

// terraformField is a struct's field that Terraform knows.
type terraformField struct {
	name, goName string
	omitEmpty    bool
	value        reflect.Value
}

// terraformFields returns false for a value that is no block, and is converted as JSON.
func terraformFields(value reflect.Value) (fields []terraformField, isBlock bool) {
	if value.Kind() != reflect.Struct {
		return nil, false
	}
	for i := range value.NumField() {
		field := value.Type().Field(i)
		tag, tagged := field.Tag.Lookup("tf")
		if isBlock = isBlock || tagged; tagged && tag != "-" {
			name, omitEmpty := strings.CutSuffix(tag, ",omitempty")
			fields = append(fields, terraformField{name, field.Name, omitEmpty, value.Field(i)})
		}
	}
	return fields, isBlock
}

func isTerraformCollection(value reflect.Value) bool {
	return value.Kind() == reflect.Map || value.Kind() == reflect.Slice && value.Type().Elem().Kind() != reflect.Uint8
}

// toTerraform returns a section of a resource under Terraform's names.
func toTerraform(section any) (map[string]any, error) {
	encoded, err := encodeTerraform(reflect.ValueOf(section))
	if attributes, isObject := encoded.(map[string]any); isObject || err != nil {
		return attributes, err
	}
	return map[string]any{}, nil
}

func encodeTerraform(value reflect.Value) (encoded any, err error) {
	fields, isBlock := terraformFields(value)
	switch kind := value.Kind(); {
	case (kind == reflect.Pointer || isTerraformCollection(value)) && value.IsNil():
		return nil, nil
	case kind == reflect.Pointer:
		return encodeTerraform(value.Elem())
	case isBlock:
		attributes := make(map[string]any, len(fields))
		for _, field := range fields {
			if field.omitEmpty && (field.value.IsZero() || isTerraformCollection(field.value) && field.value.Len() == 0) {
				continue
			}
			if attributes[field.name], err = encodeTerraform(field.value); err != nil {
				return nil, fmt.Errorf("%s: %w", field.name, err)
			}
		}
		return attributes, nil
	case kind == reflect.Map:
		entries := make(map[string]any, value.Len())
		for key, entry := range value.Seq2() {
			if entries[key.String()], err = encodeTerraform(entry); err != nil {
				return nil, err
			}
		}
		return entries, nil
	case isTerraformCollection(value):
		items := make([]any, value.Len())
		for i := range items {
			if items[i], err = encodeTerraform(value.Index(i)); err != nil {
				return nil, err
			}
		}
		return items, nil
	default:
		err = recodeTerraformScalar(value.Interface(), &encoded)
		return encoded, err
	}
}

func recodeTerraformScalar(from, into any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// fromTerraform sets the fields that attributes has keys for, in the section that into points to.
func fromTerraform(attributes map[string]any, into any) error {
	data, err := json.Marshal(attributes)
	if err != nil {
		return err
	}
	return decodeTerraform(data, reflect.ValueOf(into).Elem())
}

func decodeTerraform(data json.RawMessage, into reflect.Value) error {
	fields, isBlock := terraformFields(into)
	switch kind := into.Kind(); {
	case string(data) == "null" && !isBlock:
		into.SetZero()
		return nil
	case kind == reflect.Pointer:
		if into.IsNil() {
			into.Set(reflect.New(into.Type().Elem()))
		}
		return decodeTerraform(data, into.Elem())
	case isBlock:
		return decodeTerraformBlock(data, fields)
	case kind == reflect.Map:
		return decodeTerraformMap(data, into)
	case isTerraformCollection(into):
		return decodeTerraformList(data, into)
	default:
		return json.Unmarshal(data, into.Addr().Interface())
	}
}

func decodeTerraformBlock(data json.RawMessage, fields []terraformField) error {
	var attributes map[string]json.RawMessage
	if err := json.Unmarshal(data, &attributes); err != nil {
		return err
	}
	for _, field := range fields {
		if attribute, found := attributes[field.name]; found {
			if err := decodeTerraform(attribute, field.value); err != nil {
				return fmt.Errorf("%s: %w", field.name, err)
			}
		}
	}
	return nil
}

func decodeTerraformMap(data json.RawMessage, into reflect.Value) error {
	var entries map[string]json.RawMessage
	if err := json.Unmarshal(data, &entries); err != nil {
		return err
	}
	into.Set(reflect.MakeMapWithSize(into.Type(), len(entries)))
	for key, entry := range entries {
		decoded := reflect.New(into.Type().Elem()).Elem()
		if err := decodeTerraform(entry, decoded); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		into.SetMapIndex(reflect.ValueOf(key), decoded)
	}
	return nil
}

// decodeTerraformList decodes into the items that are there, which keeps their references.
func decodeTerraformList(data json.RawMessage, into reflect.Value) error {
	var items []json.RawMessage
	if err := json.Unmarshal(data, &items); err != nil {
		return err
	}
	decoded := reflect.MakeSlice(into.Type(), len(items), len(items))
	reflect.Copy(decoded, into)
	for i, item := range items {
		if err := decodeTerraform(item, decoded.Index(i)); err != nil {
			return fmt.Errorf("item %d: %w", i, err)
		}
	}
	into.Set(decoded)
	return nil
}

// mergedTerraformParameters returns forProvider, filled from initProvider if asked.
func mergedTerraformParameters(forProvider, initProvider func() (map[string]any, error), merge bool) (map[string]any, error) {
	parameters, err := forProvider()
	if err != nil || !merge {
		return parameters, err
	}
	initial, err := initProvider()
	if err != nil {
		return nil, err
	}
	fillTerraformValue(parameters, initial)
	return parameters, nil
}

// fillTerraformValue sets what value lacks from fallback. Lists pair up by position.
func fillTerraformValue(value, fallback any) any {
	switch value := value.(type) {
	case nil:
		return fallback
	case map[string]any:
		entries, _ := fallback.(map[string]any)
		for key, entry := range entries {
			value[key] = fillTerraformValue(value[key], entry)
		}
	case []any:
		items, _ := fallback.([]any)
		for i := range min(len(value), len(items)) {
			value[i] = fillTerraformValue(value[i], items[i])
		}
	}
	return value
}

// terraformID returns the attribute id of a section, or "".
func terraformID(section any) string {
	fields, _ := terraformFields(reflect.Indirect(reflect.ValueOf(section)))
	for _, field := range fields {
		if id := reflect.Indirect(field.value); field.name == "id" && id.IsValid() {
			return fmt.Sprint(id)
		}
	}
	return ""
}
