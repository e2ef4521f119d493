package types

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/viewtest"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

// filesOf writes files called 0.yaml, 1.yaml and so on, and returns their folder.
func filesOf(t *testing.T, contents ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i, content := range contents {
		testenv.WriteTree(t, dir, map[string]string{fmt.Sprintf("%d.yaml", i): content})
	}
	return dir
}

// pathModelOf returns the declarations that a new folder gets under --naming path.
func pathModelOf(t *testing.T, contents ...string) []*goapi.Group {
	t.Helper()
	return modelOf(t, goapi.PathNaming, contents...)
}

func modelOf(t *testing.T, naming string, contents ...string) []*goapi.Group {
	t.Helper()
	return viewtest.Groups(t, roundtrip.Load(t, filesOf(t, contents...)), config.Types{Naming: naming})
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
