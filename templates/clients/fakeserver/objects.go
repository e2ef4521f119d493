package fakeserver

import (
	"maps"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// withDefaults returns a copy of an object, after a call of its Default method if it has one.
func withDefaults(object runtime.Object) runtime.Object {
	object = object.DeepCopyObject()
	if defaulter, hasDefault := object.(interface{ Default() }); hasDefault {
		defaulter.Default()
	}
	return object
}

// validate calls the method that judges a write. old is nil for a creation. The name of a
// method ends in _ where the kind has a field with the plain name.
func validate(object, old runtime.Object, written part) (errs field.ErrorList) {
	if old == nil {
		if kind, validates := object.(interface{ Validate() field.ErrorList }); validates {
			return kind.Validate()
		}
		return nil
	}
	if written != statusPart {
		switch kind := object.(type) {
		case interface {
			ValidateUpdate(runtime.Object) field.ErrorList
		}:
			errs = kind.ValidateUpdate(old)
		case interface {
			ValidateUpdate_(runtime.Object) field.ErrorList
		}:
			errs = kind.ValidateUpdate_(old)
		}
	}
	if written != mainPart && len(errs) == 0 {
		switch kind := object.(type) {
		case interface {
			ValidateStatusUpdate(runtime.Object) field.ErrorList
		}:
			errs = kind.ValidateStatusUpdate(old)
		case interface {
			ValidateStatusUpdate_(runtime.Object) field.ErrorList
		}:
			errs = kind.ValidateStatusUpdate_(old)
		}
	}
	return errs
}

// encode returns an object as a client puts it on the wire.
func encode(object runtime.Object) (*unstructured.Unstructured, error) {
	data, err := json.Marshal(object)
	if err != nil {
		return nil, err
	}
	encoded := new(unstructured.Unstructured)
	if err := json.Unmarshal(data, &encoded.Object); err != nil {
		return nil, err
	}
	// controller-runtime writes a status that it has left out as null.
	if encoded.Object["status"] == nil {
		delete(encoded.Object, "status")
	}
	return encoded, nil
}

// decode returns an object of a kind's Go type, with its defaults.
func (s *Server) decode(kind *Kind, encoded *unstructured.Unstructured) (runtime.Object, error) {
	data, err := json.Marshal(encoded.Object)
	if err != nil {
		return nil, err
	}
	object, err := s.scheme.New(kind.GVK)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, object); err != nil {
		return nil, err
	}
	return withDefaults(object), nil
}

// without returns an object that lacks some root keys, and shares the other values.
func without(object *unstructured.Unstructured, keys ...string) *unstructured.Unstructured {
	rest := maps.Clone(object.Object)
	for _, key := range keys {
		delete(rest, key)
	}
	return &unstructured.Unstructured{Object: rest}
}

// copyField also removes the field where from lacks it.
func copyField(to, from *unstructured.Unstructured, path ...string) {
	unstructured.RemoveNestedField(to.Object, path...)
	if value, found, _ := unstructured.NestedFieldNoCopy(from.Object, path...); found {
		// This fails only for metadata that is no object, which decode reports.
		_ = unstructured.SetNestedField(to.Object, value, path...)
	}
}
