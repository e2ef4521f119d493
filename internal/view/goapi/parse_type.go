package goapi

import (
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
)

// replacement is a type that the config can name, and the schemas that it can hold.
type replacement struct {
	t *Type
	// holds is empty for a type that holds anything.
	holds []schema.Type
}

func replacements() map[string]replacement {
	holding := func(t *Type, holds ...schema.Type) replacement { return replacement{t, holds} }
	known := map[string]replacement{
		"bool":                 holding(Bool, schema.Boolean),
		"string":               holding(String, schema.String, schema.IntOrString),
		"[]byte":               holding(Bytes, schema.String),
		"json.Number":          holding(PlainImported("encoding/json", "Number"), schema.Integer, schema.Number),
		"time.Time":            holding(PlainImported("time", "Time"), schema.String),
		"metav1.Time":          holding(Time, schema.String),
		"metav1.MicroTime":     holding(PlainImported(MetaPath, "MicroTime"), schema.String),
		"metav1.Duration":      holding(Duration, schema.String),
		"metav1.Condition":     holding(Condition, schema.Struct, schema.FreeForm),
		"metav1.LabelSelector": holding(LabelSelector, schema.Struct, schema.FreeForm),
		"metav1.ObjectMeta":    holding(ObjectMeta, schema.Struct, schema.FreeForm),
		"intstr.IntOrString":   holding(IntOrString, schema.IntOrString, schema.Integer, schema.String),
		"resource.Quantity":    holding(Quantity, schema.IntOrString, schema.String),
		"runtime.RawExtension": holding(RawExtension, schema.Struct, schema.FreeForm, schema.Map),
		"apiextensionsv1.JSON": holding(JSON),
	}
	for name := range strings.FieldsSeq("int int8 int16 int32 int64 uint uint16 uint32 uint64 float32 float64") {
		known[name] = holding(BuiltinType(name), schema.Integer, schema.Number, schema.IntOrString)
	}
	return known
}

// ParseType reads the type that the config file gives a node.
func ParseType(source string, isPlainData bool, node *schema.Node) (*Type, error) {
	known := replacements()
	for name, candidate := range known {
		if source != name && source != candidate.t.ImportPath+"."+candidate.t.Name {
			continue
		}
		if len(candidate.holds) == 0 || node.Type == schema.Any || slices.Contains(candidate.holds, node.Type) {
			return candidate.t, nil
		}
		hint := ""
		if node.Elem != nil {
			hint = "; for its values, use the path " + node.Elem.Path()
		}
		return nil, fmt.Errorf("the Go type %s cannot hold %s, which is of type %s%s", source, node.Path(), node.Type, hint)
	}
	for form, sort := range map[TypeForm]schema.Type{Slice: schema.List, Map: schema.Map} {
		if elemSource, wraps := strings.CutPrefix(source, Wrappers[form]); wraps {
			return parseCollection(form, sort, elemSource, isPlainData, node)
		}
	}
	if strings.HasPrefix(source, "*") {
		return nil, fmt.Errorf("give the type %s without its *; an optional or nullable value becomes a pointer anyway", source)
	}
	dot := strings.LastIndex(source, ".")
	importPath, name := source[:max(dot, 0)], source[dot+1:]
	if !strings.Contains(importPath, "/") || module.CheckImportPath(importPath) != nil || !token.IsIdentifier(name) || !token.IsExported(name) {
		return nil, fmt.Errorf("unknown type %q; write another package's type with its import path, as in example.com/pkg.Type%s",
			source, diag.Suggest(source, slices.Collect(maps.Keys(known))))
	}
	return &Type{Form: Imported, ImportPath: importPath, Name: name, CopiesByAssignment: isPlainData}, nil
}

func parseCollection(form TypeForm, sort schema.Type, elemSource string, isPlainData bool, node *schema.Node) (*Type, error) {
	elemNode := node.Elem
	switch {
	case node.Type == sort:
	case node.Type == schema.Any, form == Map && (node.Type == schema.FreeForm || node.Type == schema.Struct):
		elemNode = new(schema.Node)
	default:
		return nil, fmt.Errorf("the Go type %s%s cannot hold %s, which is of type %s", Wrappers[form], elemSource, node.Path(), node.Type)
	}
	elem, err := ParseType(elemSource, isPlainData, elemNode)
	if err != nil {
		return nil, err
	}
	if elemNode.Nullable && !elem.Is(JSON) {
		elem = elem.Nilable()
	}
	return &Type{Form: form, Elem: elem}, nil
}
