package namesfile

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/seeded"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

func TestAnyKeyOrValueReadsBack(t *testing.T) {
	seeded.Check(t, 300, func(t *rapid.T) {
		awkward := rapid.SampledFrom([]string{"", "no", "null", "<<", "<a>", "a: b", "a:", "1", "*a", "# a", "\u0085", strings.Repeat("k", 2000)})
		text := rapid.OneOf(awkward, rapid.String()).Draw(t, "text")
		widget := &Type{
			Name: "String", List: "List",
			Fields:    []*Field{{Key: text, Name: "N", Type: &Expr{Form: goapi.Builtin, Name: "string"}}},
			Constants: []*Constant{{Name: "Y", Value: text, IsString: true}},
		}
		file, diags := New(), new(diag.List)
		file.Groups["example.com"] = &Group{Kinds: map[string]*Type{"v1/Widget": widget}, Types: []*Type{widget}}
		read := Parse("names.yaml", file.Encode(), diags)
		if diags.HasErrors() {
			t.Fatalf("%v in:\n%s", diags.Sorted(), file.Encode())
		}
		if got := read.Groups["example.com"].Kinds["v1/Widget"]; got.Fields[0].Key != text || *got.Constants[0] != (Constant{Pos: got.Constants[0].Pos, Name: "Y", Value: text, IsString: true}) {
			t.Fatalf("got %+v and %+v", got.Fields[0], got.Constants[0])
		}
	})
}

func TestFaultsNameTheirLine(t *testing.T) {
	const types = "version: 1\ngroups:\n  a.io:\n    types:\n"
	for content, want := range map[string]string{
		"":                          "names.yaml:1: the names file has no version",
		"version: 2":                "names.yaml:1:10: version 2 is not known",
		"version: 1\ngruops: {}":    `names.yaml:2:1: unknown key "gruops"; did you mean "groups"?`,
		"version: 1\r\n=======\r\n": "names.yaml:2: this is the marker of a merge conflict",
		"version: 1\ngroups: a: b":  "names.yaml:2: mapping values are not allowed",
		"version: 1\n---\na: b":     "names.yaml:3:1: a second document",

		types + "      a: {name: A}\n      a: {name: B}": `names.yaml:6:7: "a" is also on line 5`,
		types + "      Rule: {name: Rule}":               "to rename a type, edit its name",
		types + "      a: {name: lower}":                 `names.yaml:5:17: "lower" is no exported Go identifier`,
		types + "      a: {fields: {b: B}}":              "a field needs its Go name and its type",
		types + "      a: {fields: {b: B Rule}}":         `"Rule" is no type`,
		types + "      a: {unencoded: {B: bool}}":        "only a type under packages can have unencoded fields",
		types + "      a: {name: A, is: a}":              "a is made of itself",
	} {
		diags := new(diag.List)
		if Parse("names.yaml", []byte(content), diags); !diags.HasErrors() || !strings.Contains(fmt.Sprint(diags.Sorted()), want) {
			t.Errorf("%q gives %v, want %s", content, diags.Sorted(), want)
		}
	}
}
