// Package example makes up manifests. A kind goes in; a small object
// that an API server would accept comes out, or the nearest that was found, with
// the reasons why a server would refuse it. Make gives the required fields, and
// ForReaders adds a few main ones where nothing is required.
package example

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/checker"
)

// Make returns a small object of a kind, always the same one, and the errors
// that remain in it. It has a status only where the schema requires one. Its
// numbers are int64 and float64.
func Make(kind *schema.Kind) (map[string]any, field.ErrorList) {
	return Repair(kind.Schema, smallest(kind), checker.New(kind, checker.Options{}).ErrorsOfOne)
}

// smallest returns the required fields and a spec, before any repair.
func smallest(kind *schema.Kind) map[string]any {
	object := Draft(kind, nil)
	if spec := kind.Schema.Property("spec"); spec != nil && object["spec"] == nil && len(kind.Schema.OneOf) == 0 {
		object["spec"] = valueOf(spec, nil, 0)
	}
	if kind.HasStatusSubresource {
		delete(object, "status")
	}
	return object
}

// Draft returns a small object of a kind that has a value at the end of a route. It has not been held to the CEL rules.
func Draft(kind *schema.Kind, route Route) map[string]any {
	var branches []*schema.Node
	if len(route) > 0 {
		branches = append(branches, route.requirement())
	}
	object, _ := valueOf(kind.Schema, branches, 0).(map[string]any)
	if object == nil {
		object = map[string]any{}
	}
	metadata := map[string]any{"name": valueOf(nameNode(kind.Schema), nil, 0)}
	if kind.Namespaced {
		metadata["namespace"] = "default"
	}
	object["apiVersion"], object["kind"], object["metadata"] = kind.APIVersion(), kind.Name, metadata
	return object
}

// Value makes up a value for a node that also has the keywords of some
// branches. Different variants give different values where they can.
func Value(node *schema.Node, variant int, branches ...*schema.Node) any {
	return valueOf(node, branches, variant)
}

// nameNode returns the schema of metadata.name, which few kinds declare.
func nameNode(resource *schema.Node) *schema.Node {
	if name := resource.Find("metadata", "name"); name != nil {
		return name
	}
	return &schema.Node{Role: schema.Property, Key: "name", Type: schema.String, Constraints: new(schema.Constraints)}
}
