// Package example makes up manifests. A kind goes in; a small object
// that an API server would accept comes out, or the nearest that was found, with
// the reasons why a server would refuse it.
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
	object, _ := valueOf(kind.Schema, nil, 0).(map[string]any)
	if object == nil {
		object = map[string]any{}
	}
	if spec := kind.Schema.Property("spec"); spec != nil && object["spec"] == nil && len(kind.Schema.OneOf) == 0 {
		object["spec"] = valueOf(spec, nil, 0)
	}
	if kind.HasStatusSubresource {
		delete(object, "status")
	}
	metadata := map[string]any{"name": valueOf(nameNode(kind.Schema), nil, 0)}
	if kind.Namespaced {
		metadata["namespace"] = "default"
	}
	object["apiVersion"], object["kind"], object["metadata"] = kind.APIVersion(), kind.Name, metadata
	check := checker.New(kind, checker.Options{}).CheckOne
	return repair(kind.Schema, object, func(object map[string]any) field.ErrorList { return check(object).Errors() })
}

// nameNode returns the schema of metadata.name, which few kinds declare.
func nameNode(resource *schema.Node) *schema.Node {
	if name := resource.Find("metadata", "name"); name != nil {
		return name
	}
	return &schema.Node{Role: schema.Property, Key: "name", Type: schema.String, Constraints: new(schema.Constraints)}
}
