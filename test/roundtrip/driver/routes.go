package driver

import (
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/cbor"
	"sigs.k8s.io/yaml"
)

// Route is one way from JSON into a Go value, and back.
type Route struct {
	Name   string
	Decode func(data []byte, into runtime.Object) error
	Encode func(runtime.Object) ([]byte, error)
}

// Routes are the ways that programs take.
var Routes = []Route{
	{
		Name:   "encoding/json",
		Decode: func(data []byte, into runtime.Object) error { return json.Unmarshal(data, into) },
		Encode: func(object runtime.Object) ([]byte, error) { return json.Marshal(object) },
	},
	{
		Name: "the unstructured converter",
		Decode: func(data []byte, into runtime.Object) error {
			var object unstructured.Unstructured
			if err := object.UnmarshalJSON(data); err != nil {
				return err
			}
			return runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, into)
		},
		Encode: func(object runtime.Object) ([]byte, error) {
			content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
			if err != nil {
				return nil, err
			}
			return json.Marshal(content)
		},
	},
	{
		Name:   "sigs.k8s.io/yaml",
		Decode: func(data []byte, into runtime.Object) error { return yaml.Unmarshal(data, into) },
		Encode: func(object runtime.Object) ([]byte, error) {
			data, err := yaml.Marshal(object)
			if err != nil {
				return nil, err
			}
			return yaml.YAMLToJSON(data)
		},
	},
	{
		Name: "CBOR",
		Decode: func(data []byte, into runtime.Object) error {
			var object unstructured.Unstructured
			if err := object.UnmarshalJSON(data); err != nil {
				return err
			}
			return sendAsCBOR(&object, into)
		},
		Encode: func(object runtime.Object) ([]byte, error) {
			var received unstructured.Unstructured
			if err := sendAsCBOR(object, &received); err != nil {
				return nil, err
			}
			return json.Marshal(received.Object)
		},
	},
}

// sendAsCBOR is the wire between a client and a server, which holds objects as unstructured.
func sendAsCBOR(from, into runtime.Object) error {
	scheme := runtime.NewScheme()
	scheme.AddKnownTypeWithName(from.GetObjectKind().GroupVersionKind(), into)
	serializer := cbor.NewSerializer(scheme, scheme)
	data, err := runtime.Encode(serializer, from)
	if err != nil {
		return err
	}
	return runtime.DecodeInto(serializer, data, into)
}

// Read decodes an object into the type that a scheme has for it.
func (r Route) Read(scheme *runtime.Scheme, data []byte) (runtime.Object, error) {
	var header runtime.TypeMeta
	if err := json.Unmarshal(data, &header); err != nil {
		return nil, err
	}
	object, err := scheme.New(header.GroupVersionKind())
	if err != nil {
		return nil, err
	}
	if err := r.Decode(data, object); err != nil {
		return nil, fmt.Errorf("decoding: %w", err)
	}
	return object, nil
}
