package xrd_test

import (
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema/xrd"
)

const valid = `apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
spec:
  group: example.com
  names: {kind: XApp, plural: xapps}
  claimNames: {kind: App, plural: apps}
  versions:
  - name: v1
    referenceable: true
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              size: {type: integer}
`

func parse(t *testing.T, source string) *yaml.Node {
	t.Helper()
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(source), &document); err != nil {
		t.Fatal(err)
	}
	return yamltree.Normalize("x.yaml", &document, new(diag.List))
}

func TestFaultsAreNamedWithTheirLine(t *testing.T) {
	for _, test := range []struct{ old, new, want string }{
		{"", "", "[]"},
		{"io/v1", "io/v3", `x.yaml:1:1: a CompositeResourceDefinition has apiVersion "apiextensions.crossplane.io/v3"`},
		{"\nspec:", "\nother:", "x.yaml:1:1: the CompositeResourceDefinition has no spec"},
		{"io/v1", "io/v2", "x.yaml:6:15: spec.claimNames needs the scope LegacyCluster, and this XRD's is Namespaced"},
		{"  group:", "  scope: Global\n  group:", "it must be one of Namespaced, Cluster, LegacyCluster"},
		{"  group:", "  defaultCompositionUpdatePolicy: Never\n  group:", "x.yaml:4:35: spec.defaultCompositionUpdatePolicy is"},
		{"kind: App", "kind: XApp", "x.yaml:6:22: spec.claimNames.kind is XApp, as is the composite's"},
		{", plural: apps", "", "x.yaml:6:15: spec.claimNames.plural is missing"},
		{"example.com", "../up", `x.yaml:4:10: spec.group "../up" is not valid`},
		{"  versions:", "  other:", "spec.versions is empty"},
		{"referenceable: true", "referenceable: maybe", "x.yaml:9:20: referenceable is"},
		{"openAPIV3Schema", "openAPISchema", "x.yaml:8:5: the version has no schema.openAPIV3Schema, which Crossplane refuses"},
		{"type: integer", "type: array", "x.yaml:15:15: spec.size: array has no items"},
		{"size: {type: integer}", "- size", "x.yaml:15:15: properties is"},
		{"size:", "claimRef:", "x.yaml:15:15: warning: Crossplane replaces spec.claimRef with a field of its own"},
		{"          spec:", "          data:", `x.yaml:13:11: warning: Crossplane keeps only spec and status of an XRD's schema; leaving out "data"`},
		{"          spec:\n", "          spec:\n            default: {}\n", "x.yaml:14:13: warning: Crossplane ignores default on spec"},
	} {
		var diags diag.List
		for _, kind := range xrd.Decode("x.yaml", parse(t, strings.Replace(valid, test.old, test.new, 1)), &diags) {
			diags.Add(kind.Problems...)
		}
		if got := fmt.Sprint(diags.Sorted()); !strings.Contains(got, test.want) {
			t.Errorf("with %q for %q: got %s, want %s", test.new, test.old, got, test.want)
		}
	}
}

func TestAValueOfTheWrongSortIsReportedAnywhere(t *testing.T) {
	document := parse(t, valid)
	var visit func(node *yaml.Node)
	visit = func(node *yaml.Node) {
		for i, child := range node.Content {
			if node.Kind == yaml.MappingNode && (i%2 == 0 || node.Content[i-1].Value == "kind" && node == document) {
				continue
			}
			node.Content[i] = parse(t, "[[1]]")
			var diags diag.List
			for _, kind := range xrd.Decode("x.yaml", document, &diags) {
				diags.Add(kind.Problems...)
			}
			if !diags.HasErrors() {
				t.Errorf("a list in place of the value at %d:%d gives no error", child.Line, child.Column)
			}
			node.Content[i] = child
			visit(child)
		}
	}
	visit(document)
}
