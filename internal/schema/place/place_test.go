package place_test

import (
	"fmt"
	"testing"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema/crdtest"
	"github.com/crdloom/crdloom/internal/schema/place"
)

func TestFindTakesEverySpellingOfAPath(t *testing.T) {
	kind := crdtest.API(t, crdtest.CRD{Root: `properties: {tls.mode: {type: string},
  m: {type: object, additionalProperties: {type: object, properties: {b: {type: string}, c: {type: array, items: {type: string}}}}}}`}).Groups[0].Versions[0].Kinds[0]
	const manifest = `m:
  a:
    c: [p,
      q]
  a.b: {}
  "0": {}
  x[1]: {}
  "": {b: p}
`
	root := place.Root("f", yamltree.NewSpan("f", []byte(manifest)).Parse(new(diag.List))[0], kind.Schema)
	for path, want := range map[string]string{
		"m.a.b":     `5 m["a.b"] m{}`,
		"m[a.b]":    `5 m["a.b"] m{}`,
		`m["a.b"]`:  `5 m["a.b"] m{}`,
		"m[a].b":    "2 m.a.b m{}.b",
		"m.a.b.b":   `5 m["a.b"].b m{}.b`,
		".m.a.c[1]": "4 m.a.c[1] m{}.c[]",
		"m.a.c[7]":  "3 m.a.c[7] m{}.c[]",
		"m.[0]":     "6 m.0 m{}",
		"m.x[1]":    `7 m["x[1]"] m{}`,
		"m..b":      `8 m[""].b m{}.b`,
		"tls.mode":  `1 ["tls.mode"] ["tls.mode"]`,
		"other.x":   "1 other.x other.x",
	} {
		if at := root.Find(path); fmt.Sprint(at.Pos.Line, " ", at.Path, " ", at.SchemaPath) != want {
			t.Errorf("%s is at line %d, %s, %s; want %s", path, at.Pos.Line, at.Path, at.SchemaPath, want)
		}
	}
}
