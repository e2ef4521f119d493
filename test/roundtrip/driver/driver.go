// Package driver is linked with generated packages. Objects come in on stdin,
// and what each way through the generated types makes of them goes to stdout.
package driver

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"
)

// Outcome is what one route made of one object.
type Outcome struct {
	Route  string
	Object json.RawMessage `json:",omitempty"`
	Error  string
}

// Serve reads a JSON list of objects, and writes a list with the answer for each.
func Serve[Answer any](addToScheme func(*runtime.Scheme) error, answer func(scheme *runtime.Scheme, objects []json.RawMessage, i int) Answer) {
	scheme := runtime.NewScheme()
	var objects []json.RawMessage
	if err := errors.Join(addToScheme(scheme), json.NewDecoder(os.Stdin).Decode(&objects)); err != nil {
		log.Fatal(err)
	}
	answers := make([]Answer, len(objects))
	for i := range objects {
		answers[i] = answer(scheme, objects, i)
	}
	if err := json.NewEncoder(os.Stdout).Encode(answers); err != nil {
		log.Fatal(err)
	}
}

// Main serves a list of outcomes for each object, or its Defaults.
func Main(addToScheme func(*runtime.Scheme) error) {
	if os.Args[len(os.Args)-1] == DefaultsMode {
		Serve(addToScheme, defaultsOf)
	} else {
		Serve(addToScheme, outcomesOf)
	}
}

func outcomesOf(scheme *runtime.Scheme, objects []json.RawMessage, i int) (outcomes []Outcome) {
	for _, route := range Routes {
		outcome := Outcome{Route: route.Name}
		var err error
		if outcome.Object, err = route.travel(scheme, objects[i]); err != nil {
			outcome.Error = err.Error()
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

// travel decodes an object and encodes a deep copy of it. It then changes all
// of the copy, and sees that the original stayed as it was.
func (r Route) travel(scheme *runtime.Scheme, data []byte) ([]byte, error) {
	original, err := r.Read(scheme, data)
	if err != nil {
		return nil, err
	}
	copied := original.DeepCopyObject()
	encoded, err := r.Encode(copied)
	if err != nil {
		return nil, fmt.Errorf("encoding: %w", err)
	}
	scramble(reflect.ValueOf(copied))
	if after, err := r.Encode(original); err != nil || !bytes.Equal(after, encoded) {
		return nil, errors.Join(errors.New("changing the deep copy changed the original"), err)
	}
	return encoded, nil
}

// scramble changes, in place, everything that can be reached from a value.
func scramble(value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer:
		if !value.IsNil() {
			scramble(value.Elem())
		}
	case reflect.Struct:
		for field, member := range value.Fields() {
			if field.IsExported() {
				scramble(member)
			}
		}
		value.SetZero()
	case reflect.Slice:
		for i := range value.Len() {
			scramble(value.Index(i))
		}
		value.SetZero()
	case reflect.Map:
		for _, entry := range value.Seq2() {
			addressable := reflect.New(entry.Type()).Elem()
			addressable.Set(entry)
			scramble(addressable)
		}
		if !value.IsNil() {
			value.SetMapIndex(reflect.ValueOf("scrambled").Convert(value.Type().Key()), reflect.Zero(value.Type().Elem()))
		}
	case reflect.String:
		value.SetString(value.String() + "!")
	case reflect.Bool:
		value.SetBool(!value.Bool())
	case reflect.Int32, reflect.Int64:
		value.SetInt(^value.Int())
	case reflect.Uint8:
		value.SetUint(value.Uint() ^ 1)
	case reflect.Float64:
		value.SetFloat(-value.Float() - 1)
	default:
		value.SetZero()
	}
}
