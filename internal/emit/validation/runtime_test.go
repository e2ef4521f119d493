package validation

import (
	"reflect"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/crdloom/crdloom/templates/validation/serverrules"
)

func TestDefaultDropsOnlyTheUnknownKeysThatAreNotRemembered(t *testing.T) {
	kind := &serverrules.Kind{
		APIVersion: "example.com/v1", Name: "Widget",
		UnknownPaths: func(runtime.Object) []string { return []string{"spec.newer"} },
		OpenAPI:      `{"type": "object", "properties": {"spec": {"type": "object", "properties": {"size": {"type": "integer", "default": 1}}}}}`,
	}
	var got unstructured.Unstructured
	changed := kind.DecodeDefaulted(&unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"newer": "kept", "onlyInGo": 1}}}, &got)
	if want := map[string]any{"size": int64(1), "newer": "kept"}; !changed || !reflect.DeepEqual(got.Object["spec"], want) {
		t.Errorf("got %v", got.Object)
	}
}
