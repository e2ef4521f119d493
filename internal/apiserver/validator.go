// Package apiserver answers as a Kubernetes API server would, with the server's
// own libraries and no cluster: a schema and a value go in, field errors come out.
package apiserver

import (
	"context"
	"fmt"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// Validator checks objects against one schema.
type Validator struct {
	structural *structuralschema.Structural
	openAPI    validation.SchemaValidator
	// rules are compiled on first use, since that is by far the largest cost.
	rules  func() *cel.Validator
	isRoot bool
}

// NewValidator prepares the schema of a whole kind, or of an object inside one.
func NewValidator(props apiextensionsv1.JSONSchemaProps, isRoot bool) (*Validator, error) {
	var internal apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&props, &internal, nil); err != nil {
		return nil, fmt.Errorf("converting the schema: %w", err)
	}
	structural, err := structuralschema.NewStructural(&internal)
	if err != nil {
		return nil, fmt.Errorf("the schema is not structural: %w", err)
	}
	openAPI, _, err := validation.NewSchemaValidator(&internal)
	if err != nil {
		return nil, fmt.Errorf("preparing the schema: %w", err)
	}
	rules := sync.OnceValue(func() *cel.Validator { return cel.NewValidator(structural, isRoot, celconfig.PerCallLimit) })
	return &Validator{structural: structural, openAPI: openAPI, rules: rules, isRoot: isRoot}, nil
}

// Stored returns a copy of an object as the server would store it, pruned and
// defaulted, and the paths of the unknown fields that were pruned.
func (v *Validator) Stored(object map[string]any) (stored map[string]any, pruned []string) {
	stored = runtime.DeepCopyJSON(object)
	pruned = pruning.PruneWithOptions(stored, v.structural, v.isRoot, structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	defaulting.PruneNonNullableNullsWithoutDefaults(stored, v.structural)
	defaulting.Default(stored, v.structural)
	return stored, pruned
}

// Validate returns why the server would refuse to create an object, its root
// metadata aside. As on the server, CEL rules run once all else is right.
func (v *Validator) Validate(object map[string]any) field.ErrorList {
	ctx := context.Background()
	stored, _ := v.Stored(object)
	errs := validation.ValidateCustomResource(nil, stored, v.openAPI)
	errs = append(errs, objectmeta.Validate(ctx, nil, stored, v.structural, false)...)
	errs = append(errs, listtype.ValidateListSetsAndMaps(nil, v.structural, stored)...)
	if len(errs) > 0 {
		return errs
	}
	errs, _ = v.rules().Validate(ctx, nil, v.structural, stored, nil, celconfig.RuntimeCELCostBudget)
	return errs
}
