// Package providertest makes small Crossplane providers. Only tests import it.
package providertest

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/xrd"
)

// Schemas for the properties of a Managed.
const (
	Text      = `{type: string}`
	Reference = `type: object, required: [name], properties: {name: {type: string}, policy: {type: object, properties: {resolve: {type: string}}}}`
	Secret    = `{type: object, required: [key, name, namespace], properties: {key: {type: string}, name: {type: string}, namespace: {type: string}}}`
)

// Managed is a cluster-scoped managed resource at v1. The zero value is a Server in compute.sky.example.com.
type Managed struct {
	Group, Kind, Categories string
	// ForProvider and AtProvider are properties, in YAML's flow style.
	ForProvider, AtProvider string
}

// CRD returns the resource's CRD.
func (m Managed) CRD() string {
	kind := cmp.Or(m.Kind, "Server")
	return fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {
  group: %s, scope: Cluster, names: {kind: %s, plural: %ss, categories: [%s]},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, required: [spec], properties: {
    spec: {type: object, required: [forProvider], properties: {forProvider: {type: object, properties: {%s}}}},
    status: {type: object, properties: {atProvider: {type: object, properties: {%s}},
      conditions: {type: array, items: {type: object, required: [lastTransitionTime, reason, status, type], properties: {
        lastTransitionTime: {type: string, format: date-time}, reason: {type: string}, status: {type: string}, type: {type: string}}}}}}}}}}]}}`,
		cmp.Or(m.Group, "compute.sky.example.com"), kind, strings.ToLower(kind), m.Categories, m.ForProvider, m.AtProvider)
}

// XRD returns the definition of a composite App whose spec has these properties.
func XRD(spec string) string {
	return `{apiVersion: apiextensions.crossplane.io/v2, kind: CompositeResourceDefinition, spec: {
  group: platform.example.com, names: {kind: App, plural: apps}, versions: [{name: v1, served: true, referenceable: true,
    schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {` + spec + `}}}}}}]}}`
}

// API returns the model of some CRDs and XRDs.
func API(tb testing.TB, filter schema.Filter, documents ...string) *schema.API {
	tb.Helper()
	diags := new(diag.List)
	var kinds []*schema.Kind
	for _, text := range documents {
		source.Documents("crd.yaml", []byte(text), diags, func(document *yaml.Node) {
			if xrd.Is(document) {
				kinds = append(kinds, xrd.Decode("crd.yaml", document, diags)...)
			} else {
				kinds = append(kinds, schema.Decode("crd.yaml", document, diags)...)
			}
		})
	}
	api := schema.Merge(kinds, filter, diags)
	if diags.HasErrors() {
		tb.Fatal(Messages(diags))
	}
	return api
}

// Config loads a config with these keys under crossplane. files are pairs of a name and a content, to put beside it.
func Config(tb testing.TB, keys string, files ...string) *config.Config {
	tb.Helper()
	dir, diags := tb.TempDir(), new(diag.List)
	files = append(files, config.FileName, "{version: 1, crossplane: {"+keys+"}}")
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(filepath.Join(dir, files[i]), []byte(files[i+1]), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	loaded := config.Load(filepath.Join(dir, config.FileName), diags)
	if diags.HasErrors() {
		tb.Fatal(Messages(diags))
	}
	return loaded
}

// WithFacts is Config with a facts file that has these kinds.
func WithFacts(tb testing.TB, keys, kinds string) *config.Config {
	tb.Helper()
	return Config(tb, "facts: facts.yaml, "+keys, "facts.yaml", "{version: 1, kinds: {"+kinds+"}}")
}

// Messages returns the diagnostics, one to a line.
func Messages(diags *diag.List) string {
	var lines strings.Builder
	for _, diagnostic := range diags.Sorted() {
		lines.WriteString(diagnostic.String() + "\n")
	}
	return lines.String()
}
