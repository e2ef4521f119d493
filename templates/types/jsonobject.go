// Package types is copied, file by file, into the API packages that need it.
package types

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// jsonObject carries a struct's keys while its MarshalJSON or UnmarshalJSON
// method handles those that struct tags cannot. It keeps the first error.
type jsonObject struct {
	keys map[string]json.RawMessage
	err  error
}

// encodeJSONObject starts with what the struct's tags describe.
func encodeJSONObject[Tagged any](tagged Tagged) *jsonObject {
	object := new(jsonObject)
	var data []byte
	if data, object.err = json.Marshal(tagged); object.err == nil {
		object.err = json.Unmarshal(data, &object.keys)
	}
	return object
}

func writeJSONKey[Value any](object *jsonObject, key string, value Value) {
	if object.err == nil {
		object.keys[key], object.err = json.Marshal(value)
	}
}

// writeUnknownJSONKeys refuses a known key, which would hide a typed field.
func writeUnknownJSONKeys[Value any](object *jsonObject, unknown map[string]Value, known ...string) {
	for key, value := range unknown {
		if slices.Contains(known, key) && object.err == nil {
			object.err = fmt.Errorf("AdditionalProperties has the key %q, which has a field of its own; set that field", key)
		}
		writeJSONKey(object, key, value)
	}
}

func (o *jsonObject) writeNull(key string) {
	writeJSONKey(o, key, json.RawMessage("null"))
}

func omitJSONKeyIfZero[Value any](object *jsonObject, key string, value Value) {
	if reflect.ValueOf(value).IsZero() {
		delete(object.keys, key)
	}
}

func (o *jsonObject) bytes() ([]byte, error) {
	if o.err != nil {
		return nil, o.err
	}
	return json.Marshal(o.keys)
}

// decodeJSONObject replaces a struct with what its tags describe. Keys match
// with their case, as on an API server.
func decodeJSONObject[Tagged any](data []byte, tagged *Tagged) *jsonObject {
	object := new(jsonObject)
	if object.err = json.Unmarshal(data, &object.keys); object.err == nil {
		*tagged = *new(Tagged)
		object.err = utiljson.Unmarshal(data, tagged)
	}
	return object
}

func readJSONKey[Value any](object *jsonObject, key string, value *Value) {
	if data, found := object.keys[key]; found && object.err == nil {
		if err := utiljson.Unmarshal(data, value); err != nil {
			object.err = fmt.Errorf("%q: %w", key, err)
		}
	}
}

func readUnknownJSONKeys[Value any](object *jsonObject, unknown *map[string]Value, known ...string) {
	for key := range object.keys {
		if slices.Contains(known, key) {
			continue
		}
		if *unknown == nil {
			*unknown = map[string]Value{}
		}
		var value Value
		readJSONKey(object, key, &value)
		(*unknown)[key] = value
	}
}

func (o *jsonObject) isNull(key string) bool {
	return bytes.Equal(o.keys[key], []byte("null"))
}

// isAbsent is false in a struct that is null, which decodes to its zero value.
func (o *jsonObject) isAbsent(key string) bool {
	return o.keys != nil && (o.keys[key] == nil || o.isNull(key))
}
