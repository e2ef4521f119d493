package serverrules

// Only the generator uses this file. It is not copied into output.

import (
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Outcome is what a server makes of an object that it is asked to create.
type Outcome struct {
	// Object is pruned and defaulted, even if it has faults.
	Object map[string]any
	// Unknown are the fields that were pruned. kubectl has the server refuse those.
	Unknown []UnknownField
	// Faults are the reasons for a refusal, in no order.
	Faults field.ErrorList
}

// SetSchema stands in for the field OpenAPI. Call it before any other method.
func (k *Kind) SetSchema(props *apiextensionsv1.JSONSchemaProps) {
	k.load.Do(func() { k.schema, k.loadErr = NewSchema(props, true) })
}

// Create answers for a manifest, which it leaves as it is.
func (k *Kind) Create(manifest map[string]any) Outcome {
	outcome := Outcome{Object: copyObject(manifest, nil)}
	if err := k.prepare(); err != nil {
		outcome.Faults = field.ErrorList{field.InternalError(nil, err)}
		return outcome
	}
	inMetadata, malformedMetadata := receiveMetadata(outcome.Object)
	var malformed field.ErrorList
	if malformedMetadata != nil {
		malformed = dropMalformedMetadata(outcome.Object)
		inMetadata, _ = receiveMetadata(outcome.Object)
	}
	unknown, malformedEmbedded := k.schema.Receive(outcome.Object)
	if malformedEmbedded != nil {
		malformed = append(malformed, malformedEmbedded)
	}
	outcome.Unknown = k.schema.describeUnknown(manifest, append(inMetadata, unknown...))
	// A server stops at what it cannot decode. Going on shows the object's other faults.
	others := slices.DeleteFunc(k.schema.withSkippedRules(k.checkCreate(outcome.Object), outcome.Object), func(other *field.Error) bool {
		return slices.ContainsFunc(malformed, func(err *field.Error) bool { return strings.HasPrefix(other.Field+".", err.Field+".") })
	})
	outcome.Faults = slices.Concat(malformed, others)
	return outcome
}

// AcceptMetadata returns a shallow copy of a manifest with the metadata that a
// server would store, and whether that has no fault. It needs no schema.
func (k *Kind) AcceptMetadata(manifest map[string]any) (map[string]any, bool) {
	object := maps.Clone(manifest)
	unknown, malformed := receiveMetadata(object)
	return object, object["metadata"] != nil && len(unknown) == 0 && malformed == nil && len(k.checkMetadata(k.fillMetadata(object))) == 0
}

// AcceptsScale reports whether a received object has what the scale subresource needs. It needs no schema.
func (k *Kind) AcceptsScale(object map[string]any) bool {
	return len(checkReplicas(object, k.SpecReplicas))+len(k.checkScaleStatus(object)) == 0
}

// withSkippedRules adds the broken CEL rules that a server would report only once the other
// errors are mended. A rule that cannot be evaluated is left out, since those errors are the likely cause.
func (s *Schema) withSkippedRules(errs field.ErrorList, object map[string]any) field.ErrorList {
	count := len(errs)
	if errs = WithoutNotice(errs); len(errs) == count {
		return errs
	}
	return append(errs, slices.DeleteFunc(s.addBrokenRules(nil, nil, object, nil), failedToEvaluate)...)
}

func failedToEvaluate(err *field.Error) bool {
	return strings.Contains(err.Detail, " evaluating rule: ") || strings.Contains(err.Detail, "call arguments did not match")
}

// StoreAs does to a received object what a server without a conversion webhook does when it
// stores the object as another version, and reads it back.
func (k *Kind) StoreAs(storage *Kind, object map[string]any) {
	if k.prepare() == nil && storage.prepare() == nil {
		_, _ = storage.schema.Receive(object)
		k.schema.prune(object)
	}
}
