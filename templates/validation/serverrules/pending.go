package serverrules

import (
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Pending stands in a manifest for a value that Terraform does not know until
// apply. A value with no Pending inside it is called settled.
type Pending struct{}

// PendingKeys is the key, with a Pending value, of an object that may gain more
// keys. No configuration can spell it, since it is not UTF-8.
const PendingKeys = "\xff"

// HasPending reports whether anything in a value waits for apply.
func HasPending(value any) bool {
	switch value := value.(type) {
	case Pending:
		return true
	case []any:
		return slices.ContainsFunc(value, HasPending)
	case map[string]any:
		for _, item := range value {
			if HasPending(item) {
				return true
			}
		}
	}
	return false
}

// copyObject returns a deep copy that has a replacement for each Pending value.
func copyObject(object map[string]any, replacement any) map[string]any {
	copied := make(map[string]any, len(object))
	for key, item := range object {
		copied[key] = copyValue(item, replacement)
	}
	return copied
}

func copyValue(value, replacement any) any {
	switch value := value.(type) {
	case Pending:
		return replacement
	case []any:
		copied := make([]any, len(value))
		for i, item := range value {
			copied[i] = copyValue(item, replacement)
		}
		return copied
	case map[string]any:
		return copyObject(value, replacement)
	default:
		return value
	}
}

// checkSettledParts is checkCreate for an object with Pending values. It reports
// only what is wrong whatever those turn out to be.
func (k *Kind) checkSettledParts(object map[string]any) field.ErrorList {
	k.schema.prune(object)
	defaulting.Default(object, k.schema.structural)
	if k.StatusSubresource {
		delete(object, "status")
	}
	errs := k.checkSettledMetadata(object["metadata"])
	if replicas, found, _ := unstructured.NestedFieldNoCopy(object, keysOfPath(k.SpecReplicas)...); found && !HasPending(replicas) {
		errs = append(errs, checkReplicas(object, k.SpecReplicas)...)
	}
	return append(errs, k.schema.checkMembers(nil, object)...)
}

func (k *Kind) checkSettledMetadata(value any) field.ErrorList {
	written, isObject := value.(map[string]any)
	if !isObject {
		return nil
	}
	// Null is valid for a namespace, and for the value of a label or annotation.
	metadata := copyObject(written, nil)
	if HasPending(written["name"]) || written["name"] == nil && HasPending(written["generateName"]) {
		metadata["name"] = "pending"
	}
	for _, key := range []string{"finalizers", "ownerReferences"} {
		if list, isList := written[key].([]any); isList {
			metadata[key] = slices.DeleteFunc(slices.Clone(list), HasPending)
		}
	}
	holder := map[string]any{"metadata": metadata}
	if _, malformed := receiveMetadata(holder); malformed != nil {
		return dropMalformedMetadata(holder)
	}
	return k.checkMetadata(k.fillMetadata(holder))
}

// checkPart checks the largest settled parts of a value below the root. A nil
// Schema allows anything.
func (s *Schema) checkPart(at *field.Path, value any) (errs field.ErrorList) {
	if s == nil {
		return nil
	}
	if !HasPending(value) {
		return s.checkSettled(at, value)
	}
	switch value := value.(type) {
	case []any:
		if limit := s.props.MaxItems; limit != nil && int64(len(value)) > *limit {
			errs = append(errs, field.TooMany(at, len(value), int(*limit)))
		}
		for i, item := range value {
			errs = append(errs, s.items().checkPart(at.Index(i), item)...)
		}
	case map[string]any:
		errs = s.checkMembers(at, value)
	}
	return errs
}

func (s *Schema) checkMembers(at *field.Path, object map[string]any) (errs field.ErrorList) {
	for _, key := range s.props.Required {
		if _, isSet := object[key]; !isSet && object[PendingKeys] == nil {
			errs = append(errs, field.Required(at.Child(key), ""))
		}
	}
	for key, value := range object {
		errs = append(errs, s.property(key).checkPart(at.Child(key), value)...)
	}
	return errs
}

func (s *Schema) checkSettled(at *field.Path, value any) field.ErrorList {
	// The server's functions start at an object. With the whole path as its one
	// key, their messages read as they do for a whole manifest.
	key := at.String()
	keywords, _, err := validation.NewSchemaValidator(&apiextensions.JSONSchemaProps{
		Type: "object", Properties: map[string]apiextensions.JSONSchemaProps{key: *s.props},
	})
	if err != nil {
		return field.ErrorList{field.InternalError(at, err)}
	}
	holder := Schema{keywords: keywords, structural: &structuralschema.Structural{Properties: map[string]structuralschema.Structural{key: *s.structural}}}
	return s.addBrokenRules(holder.checkAllButRules(map[string]any{key: value}), at, value, nil)
}

// items returns the schema of a list's items, or nil.
func (s *Schema) items() *Schema {
	if s == nil || s.structural.Items == nil {
		return nil
	}
	return s.child(s.props.Items.Schema, s.structural.Items, func(rules *cel.Validator) *cel.Validator { return rules.Items })
}

// property returns the schema of what an object has at a key, or nil.
func (s *Schema) property(key string) *Schema {
	if s == nil {
		return nil
	}
	if structural, isListed := s.structural.Properties[key]; isListed {
		props := s.props.Properties[key]
		return s.child(&props, &structural, func(rules *cel.Validator) *cel.Validator {
			if own, found := rules.Properties[key]; found {
				return &own
			}
			return nil
		})
	}
	values := s.structural.AdditionalProperties
	if values == nil || values.Structural == nil {
		return nil
	}
	return s.child(s.props.AdditionalProperties.Schema, values.Structural, func(rules *cel.Validator) *cel.Validator { return rules.AdditionalProperties })
}

// child returns a part of a schema, for checkPart. It shares the compiled rules of the whole.
func (s *Schema) child(props *apiextensions.JSONSchemaProps, structural *structuralschema.Structural, pick func(*cel.Validator) *cel.Validator) *Schema {
	return &Schema{props: props, structural: structural, rules: func() *cel.Validator {
		if rules := s.rules(); rules != nil {
			return pick(rules)
		}
		return nil
	}}
}
