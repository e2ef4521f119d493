package validation

import (
	"context"
	"fmt"
	"slices"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// validateEmbedded calls objectmeta.Validate, which takes a context only from Kubernetes 1.37 on.
func validateEmbedded(ctx context.Context, object any, structural *structuralschema.Structural) field.ErrorList {
	switch validate := any(objectmeta.Validate).(type) {
	case func(context.Context, *field.Path, any, *structuralschema.Structural, bool) field.ErrorList:
		return validate(ctx, nil, object, structural, false)
	case func(*field.Path, any, *structuralschema.Structural, bool) field.ErrorList:
		return validate(nil, object, structural, false)
	default:
		return field.ErrorList{field.InternalError(nil, fmt.Errorf("cannot call a %T; generate this package with a newer crdloom", validate))}
	}
}

// stopsCEL reports whether an error breaks the types or the limits that CEL
// rules were compiled with.
func stopsCEL(err *field.Error) bool {
	return slices.Contains([]field.ErrorType{
		field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong, field.ErrorTypeTooMany, field.ErrorTypeTypeInvalid,
	}, err.Type)
}
