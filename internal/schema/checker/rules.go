package checker

import (
	"maps"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"

	"github.com/crdloom/crdloom/internal/schema"
)

// headerSchemas are apiVersion, kind and metadata, as the rules of a root see them.
var headerSchemas = (&model.Structural{Structural: new(structuralschema.Structural)}).WithTypeAndObjectMeta().Properties()

// prepareRules also makes the shortcut a schema by which the server's code turns JSON into CEL
// values. The server's own copies all properties of an object each time that a rule reads one.
func (s *shortcut) prepareRules() {
	n := s.node
	for _, rule := range n.Rules {
		program := compiledRule(rule.Rule)
		if program == nil || !program.usesOldSelf || rule.RunsWithoutOldSelf() {
			s.programs = append(s.programs, program)
		}
	}
	s.Structural = &model.Structural{Structural: &structuralschema.Structural{
		Generic:         structuralschema.Generic{Type: n.Type.OpenAPI(), Nullable: n.Nullable},
		ValueValidation: &structuralschema.ValueValidation{Format: n.Format},
		Extensions: structuralschema.Extensions{
			XIntOrString: n.Type == schema.IntOrString, XPreserveUnknownFields: n.Type == schema.Any, XListType: &n.ListType, XListMapKeys: n.ListMapKeys,
		},
	}}
	if len(s.properties) > 0 || n.Role == schema.Root {
		s.celProperties = make(map[string]common.Schema, len(s.properties))
	}
	for key, property := range s.properties {
		s.celProperties[key] = property
	}
	if n.Role == schema.Root {
		maps.Copy(s.celProperties, headerSchemas)
	}
}

// These complete common.Schema. A rule reads only values that accept has seen, so their shortcuts are prepared.

func (s *shortcut) Properties() map[string]common.Schema { return s.celProperties }
func (s *shortcut) Items() common.Schema                 { return s.elem.prepared() }
func (s *shortcut) AdditionalProperties() common.SchemaOrBool {
	if s.elem == nil {
		return nil
	}
	return mapValues{s.elem.prepared()}
}

type mapValues struct{ elem *shortcut }

func (m mapValues) Schema() common.Schema { return m.elem }
func (mapValues) Allows() bool            { return true }

func (s *shortcut) rulesHoldFor(value any, budget *float64) bool {
	if len(s.programs) == 0 {
		return true
	}
	self, size := &activation{common.UnstructuredToVal(value, s)}, sizeOf(value)
	for _, program := range s.programs {
		if program == nil {
			return false
		}
		cost := program.costFor(size)
		if *budget -= cost; cost > celconfig.PerCallLimit || *budget < 0 || !program.isTrue(self) {
			return false
		}
	}
	return true
}
