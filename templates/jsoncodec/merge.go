package jsoncodec

import (
	"bytes"
	"encoding/json"
	"reflect"
)

// mergedIfPartial lets a program decode a fragment, such as {"status":{"phase":"Ready"}}, over a
// kind that it has filled, as encoding/json allows. It returns any other text as it is.
func mergedIfPartial(data []byte, object reflect.Value) ([]byte, error) {
	if planOfStruct(object.Type()).memory == nil || !isFragment(data) || object.IsZero() {
		return data, nil
	}
	current, err := marshal(object, 0)
	if err != nil {
		return nil, err
	}
	return json.Marshal(mergePatch(anyOf(current), anyOf(data)))
}

// isFragment reports whether data is a JSON object with no apiVersion, kind or name.
func isFragment(data []byte) bool {
	s := scanner{data: data}
	if s.peek() != '{' {
		return false
	}
	for more := s.open('}'); more; more = s.next('}') {
		key := string(s.key())
		if key == "apiVersion" || key == "kind" {
			return false
		}
		if value := s.skip(); key == "metadata" && identity(value, []string{"name"}) != "" {
			return false
		}
	}
	s.end()
	return s.err == nil
}

// mergePatch is that of RFC 7386.
func mergePatch(target, patch any) any {
	changes, isObject := patch.(map[string]any)
	if !isObject {
		return patch
	}
	merged, _ := target.(map[string]any)
	if merged == nil {
		merged = map[string]any{}
	}
	for key, change := range changes {
		if change == nil {
			delete(merged, key)
		} else {
			merged[key] = mergePatch(merged[key], change)
		}
	}
	return merged
}

// anyOf decodes valid JSON, and keeps every digit of a number.
func anyOf(data []byte) (value any) {
	reader := json.NewDecoder(bytes.NewReader(data))
	reader.UseNumber()
	_ = reader.Decode(&value)
	return value
}
