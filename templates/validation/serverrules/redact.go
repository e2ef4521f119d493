package serverrules

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// quotingDetails are the messages of the server's libraries that repeat a value,
// each with what to say instead. Only the first that matches applies.
var quotingDetails = []struct {
	detail      *regexp.Regexp
	replacement string
}{
	// A CEL rule that could not be evaluated. The cause comes first, and may quote its operands.
	{regexp.MustCompile(`(?s)^.* evaluating rule: `), "a missing or unfit value keeps this rule from being evaluated: "},
	{regexp.MustCompile(`(?s)^'.*': (call arguments did not match|no further validation rules)`), "$1"},
	// An error of type quotes the name of a type, and stays. One of format quotes the value.
	{regexp.MustCompile(` in body must be of type (array|boolean|integer|number|object|string|,)+: "[a-z]+"$`), "$0"},
	{regexp.MustCompile(`(?s)( in body must be of type [\w,-]+): ".*"$`), "$1"},
	// Metadata that cannot be decoded.
	{regexp.MustCompile(`(?s)^.*(cannot unmarshal \w+).* into Go (?:struct field|value of type) (.*)$`), "$1 into $2"},
	{regexp.MustCompile(`(?s)^parsing time .*`), "a time must be of the form 2006-01-02T15:04:05Z"},
	{regexp.MustCompile(`(?s)^(Only one reference can have Controller set to true).*`), "$1"},
	{regexp.MustCompile(`(?s)^unexpected GroupVersion string.*`), "must be <group>/<version> or <version>"},
	// A path of the scale subresource.
	{regexp.MustCompile(`(?s)^.* accessor error: .*, expected (.*)$`), "must be of type $1"},
}

// redact returns an error that does not repeat the refused value, which may be a secret.
func redact(err *field.Error, manifest map[string]any) *field.Error {
	redacted := field.Error{Type: err.Type, Field: err.Field, BadValue: field.OmitValueType{}, Detail: err.Detail}
	for _, quoting := range quotingDetails {
		if quoting.detail.MatchString(err.Detail) {
			redacted.Detail = quoting.detail.ReplaceAllString(err.Detail, quoting.replacement)
			break
		}
	}
	// The server points out a label by its value alone.
	if refused, isText := err.BadValue.(string); isText && err.Field == "metadata.labels" {
		metadata, _ := manifest["metadata"].(map[string]any)
		labels, _ := metadata["labels"].(map[string]any)
		var keys []string
		for key, value := range labels {
			if value == refused {
				keys = append(keys, key)
			}
		}
		if len(keys) > 0 {
			redacted.Field += "[" + slices.Min(keys) + "]"
		}
	}
	return &redacted
}

// Identify names the object of a manifest for an error: Queue shop/orders. It leaves
// out a name or namespace that is itself refused, here or by one of the faults.
func (k *Kind) Identify(manifest map[string]any, faults field.ErrorList) string {
	object := unstructured.Unstructured{Object: manifest}
	name, namespace := object.GetName(), object.GetNamespace()
	for _, fault := range slices.Concat(faults, k.checkMetadata(&metav1.ObjectMeta{Name: name, Namespace: namespace})) {
		switch {
		case fault.Field == "metadata.namespace":
			namespace = ""
		case fault.Field == "metadata.name", k.isOfRuleOnName(fault):
			name = ""
		}
	}
	switch {
	case name != "" && namespace != "":
		return k.Name + " " + namespace + "/" + name
	case namespace != "":
		return k.Name + " in " + namespace
	default:
		return strings.TrimSpace(k.Name + " " + name)
	}
}

// isOfRuleOnName reports whether a fault comes from a CEL rule that reads the object's name.
func (k *Kind) isOfRuleOnName(fault *field.Error) bool {
	if k.prepare() != nil {
		return false
	}
	for _, rule := range k.schema.structural.XValidations {
		if strings.Contains(rule.Rule, "metadata") && strings.Contains(fault.Detail, strings.TrimSpace(cmp.Or(rule.Message, rule.Rule))) {
			return true
		}
	}
	return fault.Field == "metadata" && len(k.schema.structural.Properties["metadata"].XValidations) > 0
}
