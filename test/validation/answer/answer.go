// Package answer is the program that is built around generated packages. Objects
// go in; what Validate, ValidateUpdate and Default make of each one comes out.
package answer

import (
	"bytes"
	"encoding/json"
	"errors"
	"log"
	"os"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Question is an object to create or, if there is an old one, to replace that with.
type Question struct {
	Object, Old map[string]any
	// OfStatus says that the update goes to the status subresource.
	OfStatus bool
}

// Answer is what became of one object.
type Answer struct {
	// Undecodable says why the Go type cannot hold the object. The rest is then empty.
	Undecodable string
	// Encoded is the typed value as a client sends it, and Defaulted the same after Default.
	Encoded, Defaulted json.RawMessage
	Causes             []metav1.StatusCause
	// These are set for an update.
	EncodedOld   json.RawMessage
	UpdateCauses []metav1.StatusCause
}

type kind interface {
	Validate() field.ErrorList
	ValidateUpdate(old runtime.Object) field.ErrorList
	Default()
}

// Main reads a JSON list of Questions from one file, and prints a list of Answers.
func Main(addToScheme func(*runtime.Scheme) error) {
	scheme := runtime.NewScheme()
	check(addToScheme(scheme))
	input, err := os.ReadFile(os.Args[1])
	check(err)
	var questions []struct {
		Object, Old json.RawMessage
		OfStatus    bool
	}
	check(json.Unmarshal(input, &questions))
	answers := make([]Answer, len(questions))
	for i, question := range questions {
		answers[i] = answer(scheme, question.Object, question.Old, question.OfStatus)
	}
	check(json.NewEncoder(os.Stdout).Encode(answers))
}

func answer(scheme *runtime.Scheme, object, oldObject []byte, ofStatus bool) Answer {
	var typeMeta metav1.TypeMeta
	check(json.Unmarshal(object, &typeMeta))
	value, err := scheme.New(typeMeta.GroupVersionKind())
	check(err)
	old := value.DeepCopyObject()
	if err := errors.Join(utiljson.Unmarshal(object, value), utiljson.Unmarshal(oldObject, old)); err != nil {
		return Answer{Undecodable: err.Error()}
	}
	result := Answer{Encoded: encode(value)}
	// Programs build objects without a kind, and leave it to the client.
	value.GetObjectKind().SetGroupVersionKind(new(metav1.TypeMeta).GroupVersionKind())
	before := encode(value)
	result.Causes = causes(value.(kind).Validate())
	if string(oldObject) != "null" {
		result.EncodedOld, result.UpdateCauses = encode(old), causes(validateUpdate(value, old, ofStatus))
	}
	if !bytes.Equal(before, encode(value)) {
		check(errors.New("the object changed while it was validated"))
	}
	value.GetObjectKind().SetGroupVersionKind(typeMeta.GroupVersionKind())
	value.(kind).Default()
	result.Defaulted = encode(value)
	return result
}

func validateUpdate(value, old runtime.Object, ofStatus bool) field.ErrorList {
	if !ofStatus {
		return value.(kind).ValidateUpdate(old)
	}
	// The method has an underscore where a field has its name.
	method := reflect.ValueOf(value).MethodByName("ValidateStatusUpdate")
	if !method.IsValid() {
		method = reflect.ValueOf(value).MethodByName("ValidateStatusUpdate_")
	}
	return method.Interface().(func(runtime.Object) field.ErrorList)(old)
}

func causes(errs field.ErrorList) (all []metav1.StatusCause) {
	for _, err := range errs {
		all = append(all, metav1.StatusCause{Type: metav1.CauseType(err.Type), Field: err.Field, Message: err.ErrorBody()})
	}
	return all
}

func encode(value runtime.Object) json.RawMessage {
	data, err := json.Marshal(value)
	check(err)
	return data
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
