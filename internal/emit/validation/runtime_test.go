package validation

import (
	"reflect"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/crdloom/crdloom/templates/validation/serverrules"
)

func TestDefaultDropsUnknownKeysUnlessTheTypeKeepsThem(t *testing.T) {
	for keeps, want := range map[bool]map[string]any{false: {"size": int64(1)}, true: {"size": int64(1), "newer": "kept"}} {
		kind := &serverrules.Kind{
			APIVersion: "example.com/v1", Name: "Widget", KeepsUnknown: keeps,
			OpenAPI: `{"type": "object", "properties": {"spec": {"type": "object", "properties": {"size": {"type": "integer", "default": 1}}}}}`,
		}
		var got unstructured.Unstructured
		changed := kind.DecodeDefaulted(&unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"newer": "kept"}}}, &got)
		if !changed || !reflect.DeepEqual(got.Object["spec"], want) {
			t.Errorf("with KeepsUnknown %v, got %v", keeps, got.Object)
		}
	}
}
