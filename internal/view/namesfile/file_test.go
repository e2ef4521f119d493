package namesfile

import (
	"fmt"
	"slices"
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
		widget := &goapi.Decl{
			Name: "String", For: text,
			KnownFields:    []*goapi.Field{{Key: text, Name: "N", Type: goapi.String}},
			KnownConstants: []*goapi.Constant{{Name: "Y", Value: text}},
		}
		widget.List = goapi.NewList("List", widget)
		file, diags := New(), new(diag.List)
		*file.Group(goapi.PathNaming, "example.com") = goapi.Choices{Kinds: map[string]*goapi.Decl{"v1/Widget": widget}, Types: []*goapi.Decl{widget}}
		read := Parse("names.yaml", file.Encode(), diags)
		if diags.HasErrors() {
			t.Fatalf("%v in:\n%s", diags.Sorted(), file.Encode())
		}
		got := read.Group(goapi.PathNaming, "example.com").Kinds["v1/Widget"]
		if field, constant := got.KnownFields[0], got.KnownConstants[0]; got.For != text || field.Key != text || constant.Value != text || constant.IsLiteral {
			t.Fatalf("got %q, %+v and %+v", got.For, field, constant)
		}
	})
}

func TestAnyMarkerReadsBack(t *testing.T) {
	seeded.Check(t, 300, func(t *rapid.T) {
		awkward := rapid.SampledFrom([]string{"", "a:", "a: b", "a #b", "'a': ''", `"\n"`, "{a: [1]}", "a\tb", "a\u2028b"})
		marker := rapid.Map(rapid.OneOf(awkward, rapid.String()), func(text string) string { return strings.TrimSpace("+default=" + text) })
		markers := rapid.SliceOfN(marker.Filter(IsMarker), 0, 3).Draw(t, "markers")
		fields := []*goapi.Field{{Key: "a", Name: "A", Type: goapi.String, AuthorsMarkers: append([]string{}, markers...)}, {Key: "b", Name: "B", Type: goapi.String}}
		file, diags := New(), new(diag.List)
		file.Packages["meta"] = &goapi.Package{AuthorsTypes: []*goapi.Decl{{Name: "Ref", KnownFields: fields}}}
		read := Parse("names.yaml", file.Encode(), diags)
		if diags.HasErrors() {
			t.Fatalf("%v in:\n%s", diags.Sorted(), file.Encode())
		}
		// A field without markers must stay apart from one that follows its CRD.
		got := read.Packages["meta"].AuthorsTypes[0].KnownFields
		if !slices.Equal(got[0].AuthorsMarkers, markers) || got[0].AuthorsMarkers == nil || got[1].AuthorsMarkers != nil {
			t.Fatalf("got %#v and %#v", got[0].AuthorsMarkers, got[1].AuthorsMarkers)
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

		types + "      a: {markers: +build ignore}":             `names.yaml:5:20: "+build ignore" is no marker`,
		types + "      a: {markers: +k8s:deepcopy-gen=true}":    "is no marker",
		types + `      a: {markers: ["+default=1\nvar X int"]}`: "is no marker",
	} {
		diags := new(diag.List)
		if Parse("names.yaml", []byte(content), diags); !diags.HasErrors() || !strings.Contains(fmt.Sprint(diags.Sorted()), want) {
			t.Errorf("%q gives %v, want %s", content, diags.Sorted(), want)
		}
	}
}
