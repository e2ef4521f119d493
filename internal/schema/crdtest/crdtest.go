// Package crdtest makes models from short CRDs. Only tests import it.
package crdtest

import (
	"cmp"
	"fmt"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/schema"
)

// CRD is a namespaced CRD with one version. The zero value is an example.com/v1 Widget with no fields.
type CRD struct {
	Group, Kind, Version string
	// Root has the keywords of the schema beside its type, and Subresources the
	// keys of subresources, both in YAML's flow style.
	Root, Subresources string
}

// API returns the model of one CRD, which is in a file called crd.yaml.
func API(tb testing.TB, crd CRD) *schema.API {
	tb.Helper()
	text := fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  spec: {group: %s, scope: Namespaced, names: {kind: %s, plural: things}, versions: [
    {name: %s, served: true, storage: true, subresources: {%s}, schema: {openAPIV3Schema: {type: object, %s}}}]}}`,
		cmp.Or(crd.Group, "example.com"), cmp.Or(crd.Kind, "Widget"), cmp.Or(crd.Version, "v1"), crd.Subresources, crd.Root)
	var diags diag.List
	var kinds []*schema.Kind
	source.Documents("crd.yaml", []byte(text), &diags, func(document *yaml.Node) { kinds = schema.Decode("crd.yaml", document, &diags) })
	api := schema.Merge(kinds, schema.Filter{}, &diags)
	if len(kinds) != 1 || diags.HasErrors() {
		tb.Fatalf("%.2000s: %v", text, diags.Sorted())
	}
	return api
}
