// Package jsonschema emits JSON Schemas for editors and kubeconform. The model goes in; one
// file for each version of a kind comes out.
//
// A server drops nulls and fills in defaults before it validates, and a JSON Schema sees the
// manifest as it is written. So these schemas are not the CRD's own: they accept what kubectl could create.
package jsonschema

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
)

// Path returns where a kind's schema is, in the layout of kubeconform and the public CRD catalog.
// kubeconform takes the start of an apiVersion for the group, which for the core group is v1.
func Path(kind schema.Names) string {
	group, _, _ := strings.Cut(kind.APIVersion(), "/")
	return strings.ToLower(path.Join(group, kind.Name+"_"+kind.Version+".json"))
}

// Files returns the schemas of an API's kinds.
func Files(api *schema.API, diags *diag.List) []emit.File {
	kinds, owners := slices.Collect(api.Kinds()), map[string]*schema.Kind{}
	for _, kind := range kinds {
		name := Path(kind.Names)
		if owner := owners[name]; owner != nil {
			diags.Errorf(kind.Pos, "%s and %s (%s) would both be written to %s; leave one out of the inputs", kind, owner, owner.Pos, name)
		}
		owners[name] = kind
	}
	return parallel.Map(kinds, func(kind *schema.Kind) emit.File {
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
