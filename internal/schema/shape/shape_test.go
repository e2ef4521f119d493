package shape

import (
	"testing"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crdtest"
)

func TestObjects(t *testing.T) {
	members := Members{"name": Scalar(schema.String, "").Required(), "tags": Collection(schema.List, Scalar(schema.String)).Optional()}
	const name, tags = "name: {type: string}", "tags: {type: array, items: {type: string, format: uuid}}"
	for keywords, want := range map[string][2]bool{
		"required: [name], properties: {" + name + ", " + tags + "}":                                     {true, true},
		"required: [name], properties: {" + name + "}":                                                   {true, false},
		"properties: {" + tags + "}":                                                                     {},
		"required: [name], properties: {" + name + ", other: {type: string}}":                            {},
		"required: [name], properties: {name: {type: string, nullable: true}}":                           {},
		"required: [name], properties: {name: {type: string, format: date}}":                             {},
		"required: [name], properties: {" + name + "}, x-kubernetes-preserve-unknown-fields: true":       {},
		"required: [name], properties: {" + name + ", tags: {type: array, items: {type: integer}}}":      {},
		"required: [name, tags], properties: {" + name + ", tags: {type: array, items: {type: string}}}": {},
	} {
		api := crdtest.API(t, crdtest.CRD{Root: "properties: {spec: {type: object, " + keywords + "}}"})
		node := api.Groups[0].Versions[0].Kinds[0].Schema.Find("spec")
		if got := [2]bool{Within(members, "name")(node), Exactly(members)(node)}; got != want {
			t.Errorf("%s: within and exactly are %v, want %v", keywords, got, want)
		}
	}
}
