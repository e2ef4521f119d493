package user

import (
	"encoding/json"
	"os"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/structured-merge-diff/v6/typed"

	"example.com/user/awkward/client/applyconfiguration"
)

// TestThroughConfigurations leaves the comparison to its caller, who has the schemas.
func TestThroughConfigurations(t *testing.T) {
	var objects []map[string]any
	if err := utiljson.Unmarshal(must(os.ReadFile("objects.json")), &objects); err != nil {
		t.Fatal(err)
	}
	var encoded []json.RawMessage
	for _, object := range objects {
		sent := &unstructured.Unstructured{Object: object}
		configuration := applyconfiguration.ForKind(sent.GroupVersionKind())
		if err := utiljson.Unmarshal(must(json.Marshal(object)), configuration); err != nil {
			t.Fatalf("%s: %v", sent.GetKind(), err)
		}
		if _, err := applyconfiguration.NewTypeConverter(runtime.NewScheme()).ObjectToTyped(sent, typed.AllowDuplicates); err != nil {
			t.Errorf("%s does not fit its merge schema: %v", sent.GetKind(), err)
		}
		encoded = append(encoded, must(json.Marshal(configuration)))
	}
	if err := os.WriteFile("encoded.json", must(json.Marshal(encoded)), 0o644); err != nil {
		t.Fatal(err)
	}
}
