package serverrules

import (
	"fmt"
	"reflect"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Validate returns why a server would refuse to create an object.
func (k *Kind) Validate(object runtime.Object) field.ErrorList {
	received, err := k.receive(object)
	if err != nil {
		return field.ErrorList{err}
	}
	return k.checkCreate(received)
}

// ValidateUpdate returns why a server would refuse to replace old with object.
func (k *Kind) ValidateUpdate(object, old runtime.Object) field.ErrorList {
	return k.validatePair(object, old, k.checkUpdate)
}

// ValidateStatusUpdate returns why a server would refuse to give old the status of object.
func (k *Kind) ValidateStatusUpdate(object, old runtime.Object) field.ErrorList {
	return k.validatePair(object, old, k.checkStatusUpdate)
}

func (k *Kind) validatePair(object, old runtime.Object, check func(object, old map[string]any) field.ErrorList) field.ErrorList {
	if reflect.TypeOf(old) != reflect.TypeOf(object) || reflect.ValueOf(old).IsNil() {
		return field.ErrorList{field.InternalError(nil, fmt.Errorf("the old object must be a %T that is not nil; got a %T", object, old))}
	}
	received, fault := k.receive(object)
	if fault != nil {
		return field.ErrorList{fault}
	}
	stored, err := k.send(old)
	if err != nil {
		return field.ErrorList{field.InternalError(nil, fmt.Errorf("the old object: %w", err))}
	}
	// A server prunes and defaults what it reads from storage too, but never refuses it.
	_, _ = k.schema.Receive(stored)
	return check(received, stored)
}

// DecodeDefaulted decodes object, with its defaults, into an empty one. It
// reports false if there is nothing to change, or the object cannot be sent.
func (k *Kind) DecodeDefaulted(object, empty runtime.Object) bool {
	sent, err := k.send(object)
	if err != nil {
		return false
	}
	received := runtime.DeepCopyJSON(sent)
	if k.KeepsUnknown {
		defaulting.PruneNonNullableNullsWithoutDefaults(received, k.schema.structural)
		defaulting.Default(received, k.schema.structural)
	} else if _, malformed := k.schema.Receive(received); malformed != nil {
		return false
	}
	if reflect.DeepEqual(sent, received) {
		return false
	}
	data, err := json.Marshal(received)
	return err == nil && json.Unmarshal(data, empty) == nil
}

// send returns an object as a client puts it on the wire.
func (k *Kind) send(object runtime.Object) (map[string]any, error) {
	if err := k.prepare(); err != nil {
		return nil, err
	}
	data, err := json.Marshal(object)
	if err != nil {
		return nil, err
	}
	var content map[string]any
	if err := json.Unmarshal(data, &content); err != nil {
		return nil, err
	}
	content["apiVersion"], content["kind"] = k.APIVersion, k.Name
	return content, nil
}

// receive returns an object as a server has it after decoding.
func (k *Kind) receive(object runtime.Object) (map[string]any, *field.Error) {
	content, err := k.send(object)
	if err != nil {
		return nil, field.InternalError(nil, err)
	}
	_, malformed := k.schema.Receive(content)
	return content, malformed
}
