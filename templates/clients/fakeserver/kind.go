package fakeserver

import (
	"errors"
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured/unstructuredscheme"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

// Kind is what a CRD says of one of its versions.
type Kind struct {
	GVK               schema.GroupVersionKind
	Plural            string
	Namespaced        bool
	StatusSubresource bool
	// SelectableFields are spelled as in a field selector: spec.color.
	SelectableFields []string
	// MergeSchema is the part of the OpenAPI schema that server-side apply reads, as JSON.
	MergeSchema string

	parse     sync.Once
	parseErr  error
	converter managedfields.TypeConverter
}

func (k *Kind) resource() schema.GroupVersionResource {
	return k.GVK.GroupVersion().WithResource(k.Plural)
}

// fieldManager returns the code with which a server merges unstructured objects, and records who set each field.
func (k *Kind) fieldManager(subresource string) (*managedfields.FieldManager, error) {
	k.parse.Do(func() {
		var root spec.Schema
		if k.parseErr = json.Unmarshal([]byte(k.MergeSchema), &root); k.parseErr == nil {
			root.AddExtension("x-kubernetes-group-version-kind", []any{map[string]any{"group": k.GVK.Group, "version": k.GVK.Version, "kind": k.GVK.Kind}})
			k.converter, k.parseErr = managedfields.NewTypeConverter(map[string]*spec.Schema{"root": &root}, false)
		}
	})
	if k.parseErr != nil {
		return nil, fmt.Errorf("reading the schema of %v: %w", k.GVK, k.parseErr)
	}
	return managedfields.NewDefaultCRDFieldManager(k.converter, oneVersion{}, unstructuredscheme.NewUnstructuredDefaulter(),
		unstructuredscheme.NewUnstructuredCreator(), k.GVK, k.GVK.GroupVersion(), subresource, nil)
}

// oneVersion converts nothing, since each version of a kind is stored apart.
type oneVersion struct{}

func (oneVersion) ConvertToVersion(in runtime.Object, _ runtime.GroupVersioner) (runtime.Object, error) {
	return in, nil
}

func (oneVersion) Convert(_, _, _ any) error { return errors.ErrUnsupported }

func (oneVersion) ConvertFieldLabel(_ schema.GroupVersionKind, _, _ string) (string, string, error) {
	return "", "", errors.ErrUnsupported
}
