package serverrules

import (
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// CheckManifest returns the fields of a manifest that a server does not know, and
// why else it would refuse to create it, both in a fixed order. The manifest may
// hold Pending values, and is left as it is.
func (k *Kind) CheckManifest(manifest map[string]any) ([]UnknownField, field.ErrorList) {
	if err := k.prepare(); err != nil {
		return nil, field.ErrorList{field.InternalError(nil, err)}
	}
	received := copyObject(manifest, nil)
	inMetadata, malformedMetadata := receiveMetadata(received)
	unknown, malformed := k.schema.Receive(received)

	var errs field.ErrorList
	switch {
	case HasPending(manifest):
		errs = k.checkSettledParts(copyObject(manifest, Pending{}))
	case malformedMetadata != nil:
		errs = field.ErrorList{malformedMetadata}
	case malformed != nil:
		errs = field.ErrorList{malformed}
	default:
		errs = k.checkCreate(received)
	}
	slices.SortStableFunc(errs, func(a, b *field.Error) int { return strings.Compare(a.Error(), b.Error()) })
	return k.schema.describeUnknown(manifest, append(inMetadata, unknown...)), WithoutNotice(errs)
}

// receiveMetadata is Schema.Receive for an object's own metadata, which no schema describes.
func receiveMetadata(object map[string]any) (unknown []string, malformed *field.Error) {
	metadata, found, unknown, err := objectmeta.GetObjectMetaWithOptions(object, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err == nil && found {
		err = objectmeta.SetObjectMeta(object, metadata)
	}
	if err != nil {
		return nil, field.Invalid(field.NewPath("metadata"), field.OmitValueType{}, err.Error())
	}
	return unknown, nil
}
