// Package jsonschema emits JSON Schemas for editors and kubeconform. The model goes in; one
// file for each served version of a kind comes out.
//
// A server drops nulls and fills in defaults before it validates, and a JSON Schema sees the
// manifest as it is written. So these schemas are not the CRD's own: they accept what kubectl could create.
package jsonschema

import (
	"bytes"
	"encoding/json"
	"path"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
)

// Path returns where a kind's schema is, in the layout of kubeconform and the public CRD catalog.
func Path(kind schema.Names) string {
	return strings.ToLower(path.Join(kind.Group, kind.Name+"_"+kind.Version+".json"))
}

// Files returns the schemas of an API's kinds.
func Files(api *schema.API, diags *diag.List) []emit.File {
	var served []*schema.Kind
	owners := map[string]*schema.Kind{}
	for kind := range api.Kinds() {
		name := Path(kind.Names)
		switch owner := owners[name]; {
		case !kind.Served:
			diags.Detailf(kind.Pos, "%s is not served, and gets no schema", kind)
		case owner != nil:
			diags.Errorf(kind.Pos, "%s and %s (%s) would both be written to %s; leave one out with --exclude", kind, owner, owner.Pos, name)
		default:
			served, owners[name] = append(served, kind), kind
		}
	}
	if len(served) == 0 {
		diags.Errorf(diag.Position{}, "no selected version of any kind is served, so there is no schema to write; set served: true on one")
	}
	return parallel.Map(served, func(kind *schema.Kind) emit.File {
		var content bytes.Buffer
		encoder := json.NewEncoder(&content)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(ofKind(kind)); err != nil {
			diags.Errorf(kind.Pos, "cannot write the schema of %s as JSON: %v", kind, err)
		}
		return emit.File{Path: Path(kind.Names), Content: content.Bytes()}
	})
}
