// Package validation is copied into the API packages that have Validate methods.
package validation

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	schemavalidation "k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/storage/names"
)

// serverRules do to one kind what an API server does when it creates an object.
type serverRules struct {
	kind              schema.GroupVersionKind
	namespaced        bool
	statusSubresource bool
	// The paths of the scale subresource.
	specReplicas, statusReplicas, labelSelector string
	// openAPI is the kind's schema, as JSON.
	openAPI string

	load       sync.Once
	loadErr    error
	structural *structuralschema.Structural
	values     schemavalidation.SchemaValidator
	// cel compiles the rules on its first call, so that Default never pays for them.
	cel func() *cel.Validator
}

func (r *serverRules) parse() error {
	var external apiextensionsv1.JSONSchemaProps
	var internal apiextensions.JSONSchemaProps
	err := json.Unmarshal([]byte(r.openAPI), &external)
	if err == nil {
		err = apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&external, &internal, nil)
	}
	if err == nil {
		r.values, _, err = schemavalidation.NewSchemaValidator(&internal)
	}
	if err == nil {
		r.structural, err = structuralschema.NewStructural(&internal)
	}
	if err != nil {
		return fmt.Errorf("reading the schema of %s: %w", r.kind.Kind, err)
	}
	r.cel = sync.OnceValue(func() *cel.Validator { return cel.NewValidator(r.structural, true, celconfig.PerCallLimit) })
	return defaulting.PruneDefaults(r.structural)
}

// send returns an object as a client puts it on the wire.
func (r *serverRules) send(object runtime.Object) (map[string]any, error) {
	if r.load.Do(func() { r.loadErr = r.parse() }); r.loadErr != nil {
		return nil, r.loadErr
	}
	data, err := json.Marshal(object)
	if err != nil {
		return nil, err
	}
	var content map[string]any
	if err := json.Unmarshal(data, &content); err != nil {
		return nil, err
	}
	content["apiVersion"], content["kind"] = r.kind.ToAPIVersionAndKind()
	return content, nil
}

// receive prunes and defaults, as the server does while it decodes.
func (r *serverRules) receive(content map[string]any) *field.Error {
	pruning.Prune(content, r.structural, true)
	defaulting.PruneNonNullableNullsWithoutDefaults(content, r.structural)
	if err := objectmeta.Coerce(nil, content, r.structural, false, false); err != nil {
		return err
	}
	defaulting.Default(content, r.structural)
	return nil
}

// decodeDefaulted decodes object, with its defaults, into an empty one. It
// reports false if there is nothing to change, or the object cannot be sent.
func (r *serverRules) decodeDefaulted(object, empty runtime.Object) bool {
	sent, err := r.send(object)
	if err != nil {
		return false
	}
	received := runtime.DeepCopyJSON(sent)
	if r.receive(received) != nil || reflect.DeepEqual(sent, received) {
		return false
	}
	data, err := json.Marshal(received)
	return err == nil && json.Unmarshal(data, empty) == nil
}

func (r *serverRules) validate(object runtime.Object) field.ErrorList {
	content, err := r.send(object)
	if err != nil {
		return field.ErrorList{field.InternalError(nil, err)}
	}
	if err := r.receive(content); err != nil {
		return field.ErrorList{err}
	}
	created := &unstructured.Unstructured{Object: content}
	r.prepareForCreate(created)

	ctx := context.Background()
	errs := slices.Concat(
		metavalidation.ValidateObjectMetaAccessor(created, r.namespaced, metavalidation.NameIsDNSSubdomain, field.NewPath("metadata")),
		schemavalidation.ValidateCustomResource(nil, content, r.values),
		r.validateScale(content),
		validateEmbedded(ctx, content, r.structural),
		listtype.ValidateListSetsAndMaps(nil, r.structural, content),
	)
	switch rules := r.cel(); {
	case rules == nil:
		return errs
	case slices.ContainsFunc(errs, stopsCEL):
		const notChecked = "some validation rules were not checked because the object was invalid; correct the existing errors to complete validation"
		return append(errs, field.Invalid(nil, nil, notChecked))
	default:
		broken, _ := rules.Validate(ctx, nil, r.structural, content, nil, celconfig.RuntimeCELCostBudget)
		return append(errs, broken...)
	}
}

// prepareForCreate overwrites what the server does not take from the client.
func (r *serverRules) prepareForCreate(object *unstructured.Unstructured) {
	if r.statusSubresource {
		delete(object.Object, "status")
	}
	if !r.namespaced {
		object.SetNamespace("")
	} else if object.GetNamespace() == "" {
		object.SetNamespace(metav1.NamespaceDefault)
	}
	if prefix := object.GetGenerateName(); prefix != "" && object.GetName() == "" {
		object.SetName(prefix[:min(len(prefix), names.MaxGeneratedNameLength)] + "xxxxx")
	}
	for _, key := range []string{"uid", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "managedFields"} {
		unstructured.RemoveNestedField(object.Object, "metadata", key)
	}
	object.SetGeneration(1)
}

func (r *serverRules) validateScale(content map[string]any) (errs field.ErrorList) {
	keys := func(path string) []string { return strings.Split(strings.TrimPrefix(path, "."), ".") }
	for _, path := range []string{r.specReplicas, r.statusReplicas} {
		if path == "" {
			continue
		}
		switch replicas, _, err := unstructured.NestedInt64(content, keys(path)...); {
		case err != nil:
			errs = append(errs, field.Invalid(field.NewPath(path), replicas, err.Error()))
		case replicas < 0:
			errs = append(errs, field.Invalid(field.NewPath(path), replicas, "should be a non-negative integer"))
		case replicas > math.MaxInt32:
			errs = append(errs, field.Invalid(field.NewPath(path), replicas, fmt.Sprint("should be less than or equal to ", math.MaxInt32)))
		}
	}
	if r.labelSelector != "" {
		if selector, _, err := unstructured.NestedString(content, keys(r.labelSelector)...); err != nil {
			errs = append(errs, field.Invalid(field.NewPath(r.labelSelector), selector, err.Error()))
		}
	}
	return errs
}
