package serverrules

// Only the generator uses this file. It is not copied into output.

import (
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
	unknown, malformed := k.schema.Receive(outcome.Object)
	outcome.Unknown = k.schema.describeUnknown(manifest, append(inMetadata, unknown...))
	switch {
	case malformedMetadata != nil:
		outcome.Faults = field.ErrorList{malformedMetadata}
	case malformed != nil:
		outcome.Faults = field.ErrorList{malformed}
	default:
		outcome.Faults = k.schema.withSkippedRules(k.checkCreate(outcome.Object), outcome.Object)
	}
	return outcome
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
