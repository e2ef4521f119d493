package apiserver

import (
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// DefaultFault says why a schema's default breaks its OpenAPI keywords. It
// returns "" if it does not, or if the schema has other faults that hide the answer.
func DefaultFault(props apiextensionsv1.JSONSchemaProps) string {
	holder := apiextensionsv1.JSONSchemaProps{Type: "object", Properties: map[string]apiextensionsv1.JSONSchemaProps{"default": props}}
	v, err := NewValidatorFor(map[string]any{}, holder, false)
	if err != nil {
		return ""
	}
	stored, _ := v.Stored(map[string]any{})
	errs := v.schema.CheckKeywords(stored)
	if len(errs) == 0 {
		return ""
	}
	// The validator lists them in the order of a map.
	return slices.MinFunc(errs, func(a, b *field.Error) int { return strings.Compare(a.Error(), b.Error()) }).Error()
}
