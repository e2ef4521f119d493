package types

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/pipeline"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

var defaults = config.Types{Module: "example.com/api", Naming: "path", Crossplane: "none"}

// jobOf reads files called 0.yaml, 1.yaml and so on from memory.
func jobOf(contents ...string) *pipeline.Job {
	job := &pipeline.Job{Config: new(config.Config), Diags: new(diag.List)}
	for i, content := range contents {
		job.Files = append(job.Files, source.File{Name: fmt.Sprintf("%d.yaml", i), Read: func() ([]byte, error) { return []byte(content), nil }})
	}
	return job
}

func modelOf(t *testing.T, contents ...string) []*goapi.Group {
	t.Helper()
	job := jobOf(contents...)
	groups := job.Model(defaults)
	if job.Diags.HasErrors() {
		t.Fatal(job.Diags.Sorted())
	}
	return groups
}

// crdOf returns a CRD of example.com/v1, given the inside of its root schema.
func crdOf(kind, root string) string {
	return `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {group: example.com, scope: Namespaced,
  names: {kind: ` + kind + `, plural: ` + strings.ToLower(kind) + `s},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, ` + root + `}}}]}}`
}

// withSpec is crdOf, given the inside of spec's properties.
func withSpec(kind, properties string) string {
	return crdOf(kind, `properties: {spec: {type: object, properties: {`+properties+`}}}`)
}

// identifiers maps each thing that a schema names to its Go identifier.
func identifiers(groups []*goapi.Group) map[string]string {
	names := map[string]string{}
	for _, group := range groups {
		for _, pkg := range group.Packages {
			for _, kind := range pkg.Kinds {
				prefix := kind.Schema.Version + "/" + kind.Schema.Name + " "
				names[prefix+"list"] = kind.List.Name
				for _, decl := range append([]*goapi.Decl{kind.Root}, kind.Nested...) {
					names[prefix+"type "+decl.Node.Path()] = decl.Name
					for _, constant := range decl.Constants {
						names[prefix+"constant "+decl.Node.Path()+"="+constant.Value] = constant.Name
					}
					for _, field := range decl.Fields {
						if field.Node != nil {
							names[prefix+"field "+field.Node.Path()] = field.Name
						}
					}
				}
			}
		}
	}
	return names
}
