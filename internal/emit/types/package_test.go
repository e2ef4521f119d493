package types

import (
	"path"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/view/viewtest"
)

func filesOf(t *testing.T, properties string) map[string]string {
	files := map[string]string{}
	for _, file := range Package(viewtest.Package(t, properties), Options{}) {
		files[path.Base(file.Path)] = string(file.Content)
	}
	return files
}

func TestANestedStructHasJSONMethodsOnlyWhereTagsFallShort(t *testing.T) {
	for properties, needsMethods := range map[string]bool{
		`a: {type: string}`:                             false,
		`"a,b": {type: string}`:                         true,
		`a: {type: string, nullable: true, default: x}`: true,
	} {
		files := filesOf(t, properties)
		if hasMethods := strings.Contains(files["widget_types.go"], "WidgetSpec) MarshalJSON"); hasMethods != needsMethods {
			t.Errorf("%s: JSON methods: %v", properties, hasMethods)
		}
	}
}

func TestADescriptionCannotBecomeAMarker(t *testing.T) {
	if source := filesOf(t, `a: {type: string, description: "+optional"}`)["widget_types.go"]; !strings.Contains(source, `// \+optional`) {
		t.Error(source)
	}
}
