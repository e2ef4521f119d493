package editor

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"
)

// Omitted is a key in a view. It marks what Go has and does not write: a zero
// struct, or an empty map or list that is not nil.
const Omitted = "(omitted)"

// view returns all that an object's Go fields say, as JSON. It makes the object forget the rest.
func view(object runtime.Object) ([]byte, error) {
	root := reflect.ValueOf(object).Elem()
	if memory := root.FieldByName("Unknown_Fields"); memory.IsValid() {
		memory.SetZero()
	}
	written, err := asJSON(root)
	if err := errors.Join(err, addOmitted(place{value: root, history: &History{}}, written)); err != nil {
		return nil, err
	}
	return json.Marshal(written)
}

func asJSON(value reflect.Value) (written any, err error) {
	data, err := json.Marshal(value.Addr().Interface())
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err = decoder.Decode(&written)
	return written, err
}

func addOmitted(p place, written any) error {
	var errs []error
	for i, child := range p.children() {
		switch written := written.(type) {
		case []any:
			errs = append(errs, addOmitted(child, written[i]))
		case map[string]any:
			if _, isWritten := written[child.key]; !isWritten {
				errs = append(errs, addTo(written, child))
			}
			errs = append(errs, addOmitted(child, written[child.key]))
		}
	}
	return errors.Join(errs...)
}

func addTo(object map[string]any, omitted place) error {
	switch value := omitted.value; value.Kind() {
	case reflect.Map, reflect.Slice:
		if !value.IsNil() {
			object[omitted.key] = map[string]any{Omitted: nil}
		}
	case reflect.Struct:
		zero, err := asJSON(value)
		if fields, isObject := zero.(map[string]any); isObject {
			fields[Omitted], object[omitted.key] = nil, fields
		}
		return err
	}
	return nil
}
