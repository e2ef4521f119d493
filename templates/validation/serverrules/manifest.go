package serverrules

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// CheckManifest returns the fields of a manifest that a server does not know, and
// why else it would refuse to create it, both in a fixed order. No error shows a
// value. The manifest may hold Pending values, and is left as it is.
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
		errs = dropMalformedMetadata(received)
	case malformed != nil:
		errs = field.ErrorList{malformed}
	default:
		errs = k.checkCreate(received)
	}
	errs = WithoutNotice(errs)
	for i, err := range errs {
		errs[i] = redact(err, manifest)
	}
	slices.SortFunc(errs, func(a, b *field.Error) int { return strings.Compare(a.Error(), b.Error()) })
	errs = slices.CompactFunc(errs, func(a, b *field.Error) bool { return a.Error() == b.Error() })
	return k.schema.describeUnknown(manifest, append(inMetadata, unknown...)), errs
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

// dropMalformedMetadata removes each part of the metadata that a server cannot decode, such as a label that is a number.
func dropMalformedMetadata(object map[string]any) (errs field.ErrorList) {
	isMalformed := func(at *field.Path, metadata any) bool {
		_, err := receiveMetadata(map[string]any{"metadata": metadata})
		if err != nil {
			errs = append(errs, field.TypeInvalid(at, field.OmitValueType{}, err.Detail))
		}
		return err != nil
	}
	at := field.NewPath("metadata")
	metadata, isObject := object["metadata"].(map[string]any)
	if !isObject && isMalformed(at, object["metadata"]) {
		delete(object, "metadata")
	}
	maps.DeleteFunc(metadata, func(key string, value any) bool {
		if entries, isMap := value.(map[string]any); isMap && (key == "labels" || key == "annotations") {
			maps.DeleteFunc(entries, func(name string, entry any) bool {
				if _, isText := entry.(string); isText || entry == nil {
					return false
				}
				errs = append(errs, field.TypeInvalid(at.Child(key).Key(name), entry, "must be a string, so write it in quotes"))
				return true
			})
		}
		return isMalformed(at.Child(key), map[string]any{key: value})
	})
	return errs
}
