// Package serverrules answers as a Kubernetes API server would, with the server's
// own libraries and no cluster. A schema and an object go in; the object as it
// would be stored comes out, or the reasons why it would be refused.
package serverrules

import (
	"context"
	"fmt"
	"slices"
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
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// Schema is an OpenAPI schema, in each form that the server's libraries take.
type Schema struct {
	props      *apiextensions.JSONSchemaProps
	structural *structuralschema.Structural
	keywords   validation.SchemaValidator
	// rules returns nil if there are no CEL rules. It compiles them on its first
	// call, since that is by far the largest cost.
	rules  func() *cel.Validator
	isRoot bool
}

// NewSchema prepares the schema of a whole kind, or of an object inside one.
func NewSchema(written *apiextensionsv1.JSONSchemaProps, isRoot bool) (*Schema, error) {
	s := &Schema{props: new(apiextensions.JSONSchemaProps), isRoot: isRoot}
	err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(written, s.props, nil)
	if err != nil {
		return nil, fmt.Errorf("converting the schema: %w", err)
	}
	if s.structural, err = structuralschema.NewStructural(s.props); err != nil {
		return nil, fmt.Errorf("the schema is not structural: %w", err)
	}
	if s.keywords, _, err = validation.NewSchemaValidator(s.props); err != nil {
		return nil, fmt.Errorf("preparing the schema: %w", err)
	}
	if err := defaulting.PruneDefaults(s.structural); err != nil {
		return nil, fmt.Errorf("preparing the schema's defaults: %w", err)
	}
	s.rules = sync.OnceValue(func() *cel.Validator { return cel.NewValidator(s.structural, isRoot, celconfig.PerCallLimit) })
	return s, nil
}

// Receive prunes and defaults an object in place, as a server does while it
// decodes. It returns the paths of the unknown fields that it pruned, and an
// error if the header of an embedded resource is malformed.
func (s *Schema) Receive(object map[string]any) (unknown []string, malformed *field.Error) {
	unknown = s.prune(object)
	malformed, inMetadata := objectmeta.CoerceWithOptions(nil, object, s.structural, false, objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
	defaulting.Default(object, s.structural)
	return append(unknown, inMetadata...), malformed
}

func (s *Schema) prune(object map[string]any) (unknown []string) {
	unknown = pruning.PruneWithOptions(object, s.structural, s.isRoot, structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	defaulting.PruneNonNullableNullsWithoutDefaults(object, s.structural)
	return unknown
}

// CheckKeywords returns where a received object breaks the OpenAPI keywords, such
// as type, required and pattern.
func (s *Schema) CheckKeywords(object map[string]any) field.ErrorList {
	return validation.ValidateCustomResource(nil, object, s.keywords)
}

// Check returns why the schema forbids creating a received object.
func (s *Schema) Check(object map[string]any) field.ErrorList {
	return WithoutNotice(s.addBrokenRules(s.checkAllButRules(object), nil, object, nil))
}

func (s *Schema) checkAllButRules(object map[string]any) field.ErrorList {
	return slices.Concat(s.CheckKeywords(object), s.checkEmbedded(object), s.checkListKeys(object))
}

func (s *Schema) checkListKeys(object map[string]any) field.ErrorList {
	return listtype.ValidateListSetsAndMaps(nil, s.structural, object)
}

// checkEmbedded calls objectmeta.Validate, which takes a context only from Kubernetes 1.37 on.
func (s *Schema) checkEmbedded(object map[string]any) field.ErrorList {
	switch validate := any(objectmeta.Validate).(type) {
	case func(context.Context, *field.Path, any, *structuralschema.Structural, bool) field.ErrorList:
		return validate(context.Background(), nil, object, s.structural, false)
	case func(*field.Path, any, *structuralschema.Structural, bool) field.ErrorList:
		return validate(nil, object, s.structural, false)
	default:
		return field.ErrorList{field.InternalError(nil, fmt.Errorf("cannot call a %T; generate this package with a newer crdloom", validate))}
	}
}

const rulesSkippedNotice = "some validation rules were not checked because the object was invalid; correct the existing errors to complete validation"

// addBrokenRules runs the CEL rules on a value, and adds their errors to those
// found so far. If one of those keeps the rules from running, it adds a notice.
func (s *Schema) addBrokenRules(errs field.ErrorList, at *field.Path, value, old any, options ...cel.Option) field.ErrorList {
	if !slices.ContainsFunc(errs, stopsRules) {
		broken, _ := s.rules().Validate(context.Background(), at, s.structural, value, old, celconfig.RuntimeCELCostBudget, options...)
		return append(errs, broken...)
	}
	if s.hasRules() {
		return append(errs, field.Invalid(nil, nil, rulesSkippedNotice))
	}
	return errs
}

// stopsRules reports whether an error breaks the types or the limits that CEL
// rules are compiled with.
func stopsRules(err *field.Error) bool {
	return slices.Contains([]field.ErrorType{
		field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong, field.ErrorTypeTooMany, field.ErrorTypeTypeInvalid,
	}, err.Type)
}

// hasRules looks at the schema, which is much cheaper than compiling it.
func (s *Schema) hasRules() (found bool) {
	visitor := structuralschema.Visitor{Structural: func(node *structuralschema.Structural) (changed bool) {
		found = found || len(node.XValidations) > 0
		return false
	}}
	visitor.Visit(s.structural)
	return found
}

// WithoutNotice removes the server's notice that it skipped the CEL rules, so
// that each error left is a fault of the object.
func WithoutNotice(errs field.ErrorList) field.ErrorList {
	return slices.DeleteFunc(errs, func(err *field.Error) bool { return err.Detail == rulesSkippedNotice })
}
