package serverrules

import (
	"maps"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/cel/common"
)

// checkUpdate returns why a server would refuse to replace one received object
// with another. It changes both.
func (k *Kind) checkUpdate(object, old map[string]any) field.ErrorList {
	if k.StatusSubresource {
		copyStatus(object, old)
	}
	metadata, oldMetadata := k.fillMetadataOfUpdate(object, old)
	pairs := k.correlate(object, old)
	errs := k.addListAndRuleErrors(slices.Concat(
		metavalidation.ValidateObjectMetaAccessorUpdate(metadata, oldMetadata, field.NewPath("metadata")),
		validation.ValidateCustomResourceUpdate(nil, object, old, k.schema.keywords, validation.WithRatcheting(pairs)),
		checkReplicas(object, k.SpecReplicas),
		k.checkScaleStatus(object),
		k.schema.checkEmbedded(object),
	), object, old, pairs)
	// The server also runs the checks of a creation on the metadata, apart from
	// those above. Both cover labels, annotations and owners.
	for _, err := range k.checkMetadata(metadata) {
		isRepeat := slices.ContainsFunc(errs, func(found *field.Error) bool { return found.Error() == err.Error() })
		if !isRepeat && err.Field != "metadata.name" && err.Field != "metadata.generateName" {
			errs = append(errs, err)
		}
	}
	return errs
}

// checkStatusUpdate is checkUpdate for the status subresource, which takes
// nothing but the status from the object sent.
func (k *Kind) checkStatusUpdate(sent, old map[string]any) field.ErrorList {
	object := maps.Clone(old)
	copyStatus(object, sent)
	pairs := k.correlate(object, old)
	var errs field.ErrorList
	status, isSet := object["status"]
	if props, isDeclared := k.schema.props.Properties["status"]; isSet && isDeclared {
		keywords, _, err := validation.NewSchemaValidator(&props)
		if err != nil {
			return field.ErrorList{field.InternalError(nil, err)}
		}
		errs = validation.ValidateCustomResourceUpdate(field.NewPath("status"), status, old["status"], keywords, validation.WithRatcheting(pairs.Key("status")))
	}
	return k.addListAndRuleErrors(append(errs, k.checkScaleStatus(object)...), object, old, pairs)
}

func copyStatus(to, from map[string]any) {
	delete(to, "status")
	if status, isSet := from["status"]; isSet {
		to["status"] = status
	}
}

// fillMetadataOfUpdate makes equal in both objects what only a server sets.
func (k *Kind) fillMetadataOfUpdate(object, old map[string]any) (metadata, oldMetadata metav1.Object) {
	// No finalizer may be added to an object that is being deleted.
	deleted := (&unstructured.Unstructured{Object: old}).GetDeletionTimestamp()
	metadata, oldMetadata = k.fillMetadata(object), k.fillMetadata(old)
	for _, each := range []metav1.Object{metadata, oldMetadata} {
		each.SetDeletionTimestamp(deleted)
		each.SetResourceVersion("1")
	}
	return metadata, oldMetadata
}

// correlate pairs each value with the one that it replaces. That is for
// ratcheting: an invalid value is let through if the update leaves it as it was.
func (k *Kind) correlate(object, old map[string]any) *common.CorrelatedObject {
	return common.NewCorrelatedObject(object, old, &model.Structural{Structural: k.schema.structural})
}

func (k *Kind) addListAndRuleErrors(errs field.ErrorList, object, old map[string]any, pairs *common.CorrelatedObject) field.ErrorList {
	// Once a stored object has one repeated list key, the server allows any.
	if len(k.schema.checkListKeys(old)) == 0 {
		errs = append(errs, k.schema.checkListKeys(object)...)
	}
	return k.schema.addBrokenRules(errs, nil, object, old, cel.WithRatcheting(pairs))
}
