package share

import (
	"testing"

	"github.com/crdloom/crdloom/internal/view/viewtest"
)

func TestOnlyEqualShapesShare(t *testing.T) {
	originals := Originals(viewtest.Package(t, `
		a: {type: object, properties: {x: {type: string}}},
		b: {type: object, description: Other words., properties: {x: {type: string}}},
		c: {type: object, required: [x], properties: {x: {type: string}}}`))
	if len(originals) != 1 {
		t.Fatalf("%d declarations are aliases, want 1", len(originals))
	}
	for alias, original := range originals {
		if alias.Name != "WidgetB" || original.Name != "WidgetA" {
			t.Errorf("%s is an alias of %s", alias.Name, original.Name)
		}
	}
}
