// Package answer is the program that is built around generated packages. Objects
// go in; what Validate and Default make of each one comes out.
package answer

import (
	"bytes"
	"encoding/json"
	"errors"
	"log"
	"os"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Answer is what became of one object.
type Answer struct {
	// Undecodable says why the Go type cannot hold the object. The rest is then empty.
	Undecodable string
	// Encoded is the typed value as a client sends it, and Defaulted the same after Default.
	Encoded, Defaulted json.RawMessage
	Causes             []metav1.StatusCause
}

type kind interface {
	Validate() field.ErrorList
	Default()
}

// Main reads a JSON list of objects from one file, and prints a list of Answers.
func Main(addToScheme func(*runtime.Scheme) error) {
	scheme := runtime.NewScheme()
	check(addToScheme(scheme))
	input, err := os.ReadFile(os.Args[1])
	check(err)
	var objects []json.RawMessage
	check(json.Unmarshal(input, &objects))
	answers := make([]Answer, len(objects))
	for i, object := range objects {
		answers[i] = answer(scheme, object)
	}
	check(json.NewEncoder(os.Stdout).Encode(answers))
}

func answer(scheme *runtime.Scheme, object []byte) Answer {
	var typeMeta metav1.TypeMeta
	check(json.Unmarshal(object, &typeMeta))
	value, err := scheme.New(typeMeta.GroupVersionKind())
	check(err)
	if err := utiljson.Unmarshal(object, value); err != nil {
		return Answer{Undecodable: err.Error()}
	}
	result := Answer{Encoded: encode(value)}
	// Programs build objects without a kind, and leave it to the client.
	value.GetObjectKind().SetGroupVersionKind(new(metav1.TypeMeta).GroupVersionKind())
	before := encode(value)
	for _, err := range value.(kind).Validate() {
		result.Causes = append(result.Causes, metav1.StatusCause{Type: metav1.CauseType(err.Type), Field: err.Field, Message: err.ErrorBody()})
	}
	if !bytes.Equal(before, encode(value)) {
		check(errors.New("the object changed while it was validated"))
	}
	value.GetObjectKind().SetGroupVersionKind(typeMeta.GroupVersionKind())
	value.(kind).Default()
	result.Defaulted = encode(value)
	return result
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
