package apiserver

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// DefaultFault says why a schema's default breaks its OpenAPI keywords. It
// returns "" if it does not, or if the schema has other faults that hide the answer.
func DefaultFault(props apiextensionsv1.JSONSchemaProps) string {
	key, err := json.Marshal(props)
	if err != nil {
		return checkDefault(props)
	}
	fault, isKnown := defaultFaults.Load(string(key))
	if !isKnown {
		fault, _ = defaultFaults.LoadOrStore(string(key), checkDefault(props))
	}
	return fault.(string)
}

// defaultFaults has the answer for each schema's JSON, since the kinds of a provider repeat the same few defaults.
var defaultFaults sync.Map

func checkDefault(props apiextensionsv1.JSONSchemaProps) string {
	v, err := NewValidatorFor(map[string]any{}, holding("default", props), false)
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

// TakesDefault reports whether a server accepts what it fills in for a missing value, CEL rules included.
func TakesDefault(props apiextensionsv1.JSONSchemaProps) bool {
	v, err := NewValidatorFor(map[string]any{}, holding("value", props), false)
	return err != nil || len(v.Validate(map[string]any{})) == 0
}

// Accepts returns a test of single values. It passes none if the schema cannot be prepared.
func Accepts(props apiextensionsv1.JSONSchemaProps) func(value any) bool {
	v, err := NewValidator(holding("value", props), false)
	return func(value any) bool { return err == nil && len(v.Validate(map[string]any{"value": value})) == 0 }
}

// holding returns the schema of an object with one field, since a server validates only objects.
func holding(key string, props apiextensionsv1.JSONSchemaProps) apiextensionsv1.JSONSchemaProps {
	return apiextensionsv1.JSONSchemaProps{Type: "object", Properties: map[string]apiextensionsv1.JSONSchemaProps{key: props}}
}
