package crossplane

import (
	"encoding/json"
)

// A composite's fields have generated types, and Crossplane's interfaces ask for
// its own. Both have the same JSON, so the functions here convert through that.
// The interfaces return no errors. As with Crossplane's unstructured composites,
// a value that does not convert reads as zero, and is not written.

// getCompositeField returns what a field holds, or what it holds under some keys.
func getCompositeField[Value any](field any, keys ...string) (value Value) {
	for _, key := range keys {
		field = getCompositeField[map[string]json.RawMessage](field)[key]
	}
	convertCompositeField(field, &value)
	return value
}

// setCompositeField replaces a field, or what it holds under some keys.
func setCompositeField[Field any](value any, field *Field, keys ...string) {
	if len(keys) == 0 {
		convertCompositeField(value, field)
		return
	}
	object := getCompositeField[map[string]json.RawMessage](field)
	member := object[keys[0]]
	setCompositeField(value, &member, keys[1:]...)
	switch {
	case string(member) == "null":
		delete(object, keys[0])
	case object == nil:
		object = map[string]json.RawMessage{keys[0]: member}
	default:
		object[keys[0]] = member
	}
	convertCompositeField(object, field)
}

func convertCompositeField[Value any](from any, into *Value) {
	var converted Value
	if data, err := json.Marshal(from); err == nil && json.Unmarshal(data, &converted) == nil {
		*into = converted
	}
}
