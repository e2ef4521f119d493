// Package merge is copied into the internal package of apply configurations.
package merge

import (
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/kube-openapi/pkg/schemaconv"
	"k8s.io/kube-openapi/pkg/validation/spec"
	mergeschema "sigs.k8s.io/structured-merge-diff/v6/schema"
	"sigs.k8s.io/structured-merge-diff/v6/typed"
)

// Schemas say how server-side apply merges each kind.
type Schemas map[schema.GroupVersionKind]func() (typed.ParseableType, error)

// parseOnce reads an OpenAPI schema when it is first needed.
func parseOnce(openAPI string) func() (typed.ParseableType, error) {
	return sync.OnceValues(func() (typed.ParseableType, error) {
		var root spec.Schema
		if err := json.Unmarshal([]byte(openAPI), &root); err != nil {
			return typed.ParseableType{}, err
		}
		converted, err := schemaconv.ToSchemaFromOpenAPI(map[string]*spec.Schema{"root": &root}, false)
		if err != nil {
			return typed.ParseableType{}, err
		}
		parser := &typed.Parser{Schema: mergeschema.Schema{Types: converted.Types}}
		return parser.Type("root"), nil
	})
}

// prepare returns an object as it encodes, and its kind's schema.
func (s Schemas) prepare(kind schema.GroupVersionKind, object runtime.Object) (*unstructured.Unstructured, typed.ParseableType, error) {
	parse := s[kind]
	if parse == nil {
		return nil, typed.ParseableType{}, fmt.Errorf("no schema for %v", kind)
	}
	objectType, err := parse()
	if err != nil {
		return nil, objectType, fmt.Errorf("reading the schema of %v: %w", kind, err)
	}
	encoded := new(unstructured.Unstructured)
	encoded.Object, err = runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	return encoded, objectType, err
}

// Extract fills a configuration with the fields that a manager has applied.
func (s Schemas) Extract(kind schema.GroupVersionKind, object runtime.Object, manager, subresource string, into any) error {
	encoded, objectType, err := s.prepare(kind, object)
	if err != nil {
		return err
	}
	return managedfields.ExtractInto(encoded, objectType, manager, into, subresource)
}

// TypeConverter returns a converter for objects of a scheme.
func (s Schemas) TypeConverter(scheme *runtime.Scheme) managedfields.TypeConverter {
	return typeConverter{TypeConverter: managedfields.NewDeducedTypeConverter(), schemas: s, scheme: scheme}
}

// typeConverter embeds another for the way back, which needs no schema.
type typeConverter struct {
	managedfields.TypeConverter
	schemas Schemas
	scheme  *runtime.Scheme
}

func (c typeConverter) ObjectToTyped(object runtime.Object, options ...typed.ValidationOptions) (*typed.TypedValue, error) {
	kinds, _, err := c.scheme.ObjectKinds(object)
	if err != nil {
		return nil, err
	}
	encoded, objectType, err := c.schemas.prepare(kinds[0], object)
	if err != nil {
		return nil, err
	}
	return objectType.FromUnstructured(encoded.Object, options...)
}
