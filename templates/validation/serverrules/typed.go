package serverrules

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Validate returns why a server would refuse to create an object.
func (k *Kind) Validate(object runtime.Object) field.ErrorList {
	received, unknown, err := k.receive(object)
	if err != nil {
		return field.ErrorList{err}
	}
	return append(k.checkCreate(received), unknownFieldErrors(unknown)...)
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
	received, unknown, fault := k.receive(object)
	if fault != nil {
		return field.ErrorList{fault}
	}
	stored, err := k.send(old)
	if err != nil {
		return field.ErrorList{field.InternalError(nil, fmt.Errorf("the old object: %w", err))}
	}
	// A server prunes and defaults what it reads from storage too, but never refuses it.
	pruned, _ := k.schema.Receive(stored)
	if len(unknown) > 0 {
		unknown = withoutStored(unknown, k.rememberedAmong(pruned, old))
	}
	return append(check(received, stored), unknownFieldErrors(unknown)...)
}

// withoutStored leaves out the paths that the old object has too. Those came from a
// server, whose CRD may be newer. Indices do not count, since an item may have moved.
func withoutStored(paths, stored []string) []string {
	wasStored := sets.New[string]()
	for _, path := range stored {
		wasStored.Insert(listIndex.ReplaceAllString(path, ""))
	}
	return slices.DeleteFunc(paths, func(path string) bool { return wasStored.Has(listIndex.ReplaceAllString(path, "")) })
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

// rememberedAmong returns the pruned paths that an object was decoded with, and all such in its metadata.
// Any other is of a Go field that the CRD lacks, which a program may well leave at its zero value.
func (k *Kind) rememberedAmong(pruned []string, object runtime.Object) []string {
	if k.UnknownPaths == nil {
		return nil
	}
	isPruned := sets.New(pruned...)
	return slices.DeleteFunc(k.UnknownPaths(object), func(path string) bool {
		return !isPruned.Has(path) && !strings.HasPrefix(path, "metadata.")
	})
}

// unknownFieldErrors are those of a server under strict field validation, as kubectl asks for.
func unknownFieldErrors(paths []string) (errs field.ErrorList) {
	for _, path := range paths {
		errs = append(errs, field.Forbidden(field.NewPath(path), "unknown field"))
	}
	return errs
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

// receive returns an object as a server has it after decoding, and the paths of its unknown keys.
func (k *Kind) receive(object runtime.Object) (content map[string]any, unknown []string, fault *field.Error) {
	content, err := k.send(object)
	if err != nil {
		return nil, nil, field.InternalError(nil, err)
	}
	pruned, malformed := k.schema.Receive(content)
	return content, k.rememberedAmong(pruned, object), malformed
}
