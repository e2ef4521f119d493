// Package example makes up and checks manifests. A kind goes in; a small object
// that an API server would accept comes out, or the nearest that was found, with
// the reasons why a server would refuse it.
package example

import (
	"cmp"
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/apiserver"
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
	return repair(NewChecker(kind), object)
}

// nameNode returns the schema of metadata.name, which few kinds declare.
func nameNode(resource *schema.Node) *schema.Node {
	if name := resource.Find("metadata", "name"); name != nil {
		return name
	}
	return &schema.Node{Role: schema.Property, Key: "name", Type: schema.String, Constraints: new(schema.Constraints)}
}

// Checker validates objects of one kind.
type Checker struct {
	kind  *schema.Kind
	props apiextensionsv1.JSONSchemaProps
}

// NewChecker prepares a kind's schema.
func NewChecker(kind *schema.Kind) *Checker {
	props := kind.Schema.ValidationProps()
	if status, declared := props.Properties["status"]; declared && kind.HasStatusSubresource {
		status.Default = nil
		props.Properties["status"] = status
	}
	return &Checker{kind: kind, props: props}
}

// Check returns why a server would refuse to create an object under kubectl's
// strict field validation, in a fixed order.
func (c *Checker) Check(object map[string]any) field.ErrorList {
	validator, err := apiserver.NewValidatorFor(object, c.props, true)
	if err != nil {
		return field.ErrorList{field.InternalError(nil, err)}
	}
	errs := c.checkMetadata(object)
	_, pruned := validator.Stored(object)
	for _, path := range pruned {
		errs = append(errs, field.Forbidden(field.NewPath(path), "unknown field"))
	}
	if c.kind.HasStatusSubresource {
		object = maps.Clone(object)
		delete(object, "status")
	}
	errs = append(errs, validator.Validate(object)...)
	slices.SortStableFunc(errs, func(a, b *field.Error) int {
		return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Detail, b.Detail))
	})
	return errs
}

func (c *Checker) checkMetadata(object map[string]any) field.ErrorList {
	path := field.NewPath("metadata")
	metadata, found, unknown, err := objectmeta.GetObjectMetaWithOptions(object, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		return field.ErrorList{field.Invalid(path, field.OmitValueType{}, err.Error())}
	}
	if !found {
		return field.ErrorList{field.Required(path, "an object needs a name")}
	}
	// kubectl and the server fill these in.
	metadata.Namespace = cmp.Or(metadata.Namespace, "default")
	if !c.kind.Namespaced {
		metadata.Namespace = ""
	}
	if metadata.Name == "" && metadata.GenerateName != "" {
		metadata.Name = metadata.GenerateName + "x"
	}
	errs := validation.ValidateObjectMeta(metadata, c.kind.Namespaced, validation.NameIsDNSSubdomain, path)
	for _, name := range unknown {
		errs = append(errs, field.Forbidden(field.NewPath(name), "unknown field"))
	}
	return errs
}
