package getters

import (
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/view/viewtest"
)

func TestWhatAnUnsetFieldGives(t *testing.T) {
	for schema, want := range map[string]string{
		`{type: string}`:                                               `""`,
		`{type: string, default: "a\"b"}`:                              `"a\"b"`,
		`{type: string, enum: [x], default: x}`:                        "WidgetAX",
		`{type: integer, default: 3}`:                                  "3",
		`{type: integer, default: three}`:                              "decodeDefault[int64](`\"three\"`)",
		`{type: array, items: {type: string}}`:                         "nil",
		`{type: string, format: date-time}`:                            "metav1.Time{}",
		`{type: object, default: {}, properties: {b: {type: string}}}`: "decodeDefault[*WidgetA](`{}`)",
	} {
		source := string(Package(viewtest.Package(t, "a: "+schema), new(diag.List))[0].Content)
		if _, getter, _ := strings.Cut(source, ") GetA() "); !strings.Contains(strings.Split(getter, "\n")[2]+"\n", "return "+want+"\n") {
			t.Errorf("%s: want %s in:\n%s", schema, want, getter)
		}
	}
}
