package driver

import (
	"encoding/json"
	"errors"
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// DefaultsMode is the argument that makes Main answer with Defaults.
const DefaultsMode = "defaults"

// Defaults is what Default makes of one object.
type Defaults struct {
	// Fields is what the object's fields alone write, as if a program had built it.
	Fields json.RawMessage
	// Read is the object after Default, and Built is Fields after Default.
	Read, Built json.RawMessage
	Error       string
}

type defaulter interface {
	runtime.Object
	Default()
}

var asAClientReads = Route{Decode: func(data []byte, into runtime.Object) error { return utiljson.Unmarshal(data, into) }}

func defaultsOf(scheme *runtime.Scheme, objects []json.RawMessage, i int) (answer Defaults) {
	read, err := asAClientReads.Read(scheme, objects[i])
	if err == nil {
		built := read.DeepCopyObject().(defaulter)
		if memory := reflect.ValueOf(built).Elem().FieldByName("Unknown_Fields"); memory.IsValid() {
			memory.SetZero()
		}
		var errs [3]error
		answer.Fields, errs[0] = json.Marshal(built)
		answer.Read, errs[1] = defaulted(read.(defaulter))
		answer.Built, errs[2] = defaulted(built)
		err = errors.Join(errs[:]...)
	}
	if err != nil {
		answer.Error = err.Error()
	}
	return answer
}

func defaulted(object defaulter) (json.RawMessage, error) {
	object.Default()
	once := object.DeepCopyObject()
	if object.Default(); !reflect.DeepEqual(once, object) {
		return nil, errors.New("a second Default changed the object")
	}
	return json.Marshal(object)
}
