// Package getters is copied into the API packages whose getters call it.
package getters

import "encoding/json"

// decodeDefault returns a fresh copy of a schema's default, or the zero value if
// the default breaks its own schema.
func decodeDefault[Value any](data string) Value {
	var value, zero Value
	if json.Unmarshal([]byte(data), &value) != nil {
		return zero
	}
	return value
}

// valueOrZero is for a field that is null on purpose, and so gets no default.
func valueOrZero[Value any](pointer *Value) (value Value) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
