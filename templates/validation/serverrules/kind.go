package serverrules

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/storage/names"
)

// Kind is what a CRD says of one of its versions. Its schema is parsed on first
// use, and it is safe for use by many goroutines.
type Kind struct {
	APIVersion, Name  string
	Namespaced        bool
	StatusSubresource bool
	// The paths of the scale subresource.
	SpecReplicas, StatusReplicas, LabelSelector string
	// Native is set for a built-in or aggregated kind. Each has its own rule for names, which its schema does not give.
	Native bool
	// OpenAPI is the schema, as JSON.
	OpenAPI string
	// SkipOptionalOldSelf is for a caller that cannot tell a creation from an
	// update. A rule with optionalOldSelf may allow one and refuse the other.
	SkipOptionalOldSelf bool
	// SkipMessageExpressions is for a caller that must not show values, which such an expression may quote.
	SkipMessageExpressions bool
	// OptionalStatus is for a caller that cannot set a status, even if the schema requires one.
	OptionalStatus bool
	// UnknownPaths is set if the kind's Go type remembers what its fields do not show.
	UnknownPaths func(runtime.Object) []string

	load    sync.Once
	loadErr error
	schema  *Schema
}

// prepare sets k.schema, once.
func (k *Kind) prepare() error {
	k.load.Do(func() {
		var written apiextensionsv1.JSONSchemaProps
		err := json.Unmarshal([]byte(k.OpenAPI), &written)
		if k.OptionalStatus {
			written.Required = slices.DeleteFunc(written.Required, func(key string) bool { return key == "status" })
		}
		if err == nil {
			k.schema, err = NewSchema(&written, true)
		}
		if err != nil {
			k.loadErr = fmt.Errorf("reading the schema of %s: %w", k.Name, err)
		} else if k.SkipOptionalOldSelf || k.SkipMessageExpressions {
			visitor := structuralschema.Visitor{Structural: k.adjustRules}
			visitor.Visit(k.schema.structural)
		}
	})
	return k.loadErr
}

func (k *Kind) adjustRules(node *structuralschema.Structural) (changed bool) {
	node.XValidations = slices.DeleteFunc(node.XValidations, func(rule apiextensionsv1.ValidationRule) bool {
		return k.SkipOptionalOldSelf && rule.OptionalOldSelf != nil && *rule.OptionalOldSelf
	})
	for i, rule := range node.XValidations {
		if k.SkipMessageExpressions && rule.MessageExpression != "" {
			node.XValidations[i].MessageExpression = ""
			if rule.Message == "" {
				// The expression's source says more than the rule alone.
				node.XValidations[i].Message = "failed rule: " + strings.TrimSpace(rule.Rule) + ", whose message is " + rule.MessageExpression
			}
		}
	}
	return true
}

// checkCreate returns why a server would refuse to create a received object, which it changes.
func (k *Kind) checkCreate(object map[string]any) field.ErrorList {
	if k.StatusSubresource {
		delete(object, "status")
	}
	errs := k.checkMetadata(k.fillMetadata(object))
	errs = slices.Concat(errs, k.schema.checkAllButRules(object), checkReplicas(object, k.SpecReplicas), k.checkScaleStatus(object))
	return k.schema.addBrokenRules(errs, nil, object, nil)
}

// fillMetadata overwrites the metadata that a server does not take from the object sent.
func (k *Kind) fillMetadata(object map[string]any) metav1.Object {
	metadata := &unstructured.Unstructured{Object: object}
	if !k.Namespaced {
		metadata.SetNamespace("")
	} else if metadata.GetNamespace() == "" {
		metadata.SetNamespace(metav1.NamespaceDefault)
	}
	if prefix := metadata.GetGenerateName(); prefix != "" && metadata.GetName() == "" {
		metadata.SetName(prefix[:min(len(prefix), names.MaxGeneratedNameLength)] + "xxxxx")
	}
	for _, key := range []string{"uid", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "managedFields"} {
		unstructured.RemoveNestedField(object, "metadata", key)
	}
	metadata.SetGeneration(1)
	return metadata
}

func (k *Kind) checkMetadata(metadata metav1.Object) field.ErrorList {
	checkName := metavalidation.NameIsDNSSubdomain
	if k.Native {
		checkName = nameFitsURL
	}
	return metavalidation.ValidateObjectMetaAccessor(metadata, k.Namespaced, checkName, field.NewPath("metadata"))
}

// nameFitsURL is the one rule that the names of all kinds follow.
func nameFitsURL(name string, isPrefix bool) []string {
	if strings.ContainsAny(name, "/%") || !isPrefix && (name == "." || name == "..") {
		return []string{`may not be "." or "..", nor contain "/" or "%"`}
	}
	return nil
}

func keysOfPath(path string) []string { return strings.Split(strings.TrimPrefix(path, "."), ".") }

// checkReplicas applies the range that the scale subresource implies.
func checkReplicas(object map[string]any, path string) field.ErrorList {
	if path == "" {
		return nil
	}
	var problem string
	replicas, _, err := unstructured.NestedInt64(object, keysOfPath(path)...)
	switch {
	case err != nil:
		problem = err.Error()
	case replicas < 0:
		problem = "should be a non-negative integer"
	case replicas > math.MaxInt32:
		problem = fmt.Sprint("should be less than or equal to ", math.MaxInt32)
	default:
		return nil
	}
	return field.ErrorList{field.Invalid(field.NewPath(path), replicas, problem)}
}

func (k *Kind) checkScaleStatus(object map[string]any) field.ErrorList {
	errs := checkReplicas(object, k.StatusReplicas)
	if k.LabelSelector != "" {
		if selector, _, err := unstructured.NestedString(object, keysOfPath(k.LabelSelector)...); err != nil {
			errs = append(errs, field.Invalid(field.NewPath(k.LabelSelector), selector, err.Error()))
		}
	}
	return errs
}
