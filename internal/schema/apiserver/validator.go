// Package apiserver answers as a Kubernetes API server would, with no cluster: a
// schema and a value go in, field errors come out. It runs the same code that
// generated Validate methods and Terraform providers get a copy of.
package apiserver

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdloom/crdloom/templates/validation/serverrules"
)

// Validator checks objects against one schema. It never changes them.
type Validator struct{ schema *serverrules.Schema }

// NewValidator prepares the schema of a whole kind, or of an object inside one.
func NewValidator(props apiextensionsv1.JSONSchemaProps, isRoot bool) (*Validator, error) {
	schema, err := serverrules.NewSchema(&props, isRoot)
	if err != nil {
		return nil, err
	}
	return &Validator{schema}, nil
}

// Stored returns a copy of an object as the server would store it, pruned and
// defaulted, and the paths of the unknown fields that were pruned.
func (v *Validator) Stored(object map[string]any) (stored map[string]any, pruned []string) {
	stored = runtime.DeepCopyJSON(object)
	pruned, _ = v.schema.Receive(stored)
	return stored, pruned
}

// Validate returns why the server would refuse to create an object, its root metadata aside.
func (v *Validator) Validate(object map[string]any) field.ErrorList {
	stored := runtime.DeepCopyJSON(object)
	if _, malformed := v.schema.Receive(stored); malformed != nil {
		return field.ErrorList{malformed}
	}
	return v.schema.Check(stored)
}
