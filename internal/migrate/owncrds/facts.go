package owncrds

import (
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

const (
	schemaless = "+kubebuilder:validation:Schemaless"
	typeMarker = "+kubebuilder:validation:Type"
)

// facts are all that decides a schema. Each path, such as .rules[].name, has a set: its markers, "type string", "required".
type facts map[string]map[string]bool

// knownTypes are the types of Kubernetes that stand in for the authors', with what controller-gen makes of them.
var knownTypes = map[string][]string{
	goapi.RuntimePath + ".RawExtension": {"type object", "+kubebuilder:pruning:PreserveUnknownFields"},
	goapi.MetaPath + ".Duration":        {"type string"},
}

type factFinder struct {
	state
	facts facts
	// open are the types that are being described, which a recursive type meets again.
	open map[*types.TypeName]bool
}

// factsOf describes a type as the package from names it.
func (s state) factsOf(t types.Type, from *types.Package) facts {
	f := &factFinder{state: s, facts: facts{}, open: map[*types.TypeName]bool{}}
	f.value("", t, from)
	return f.facts
}

func (f *factFinder) add(path string, all ...string) {
	if f.facts[path] == nil {
		f.facts[path] = map[string]bool{}
	}
	for _, fact := range all {
		if stated, isType := statedType(fact); isType {
			fact = "type " + stated
		}
		if !gosource.IsRequirement(fact) {
			f.facts[path][fact] = true
		}
	}
}

func statedType(marker string) (name string, found bool) {
	name, found = strings.CutPrefix(marker, typeMarker)
	return strings.Trim(name, `:="`), found
}

func (f *factFinder) value(path string, t types.Type, from *types.Package) {
	switch t := t.(type) {
	case *types.Alias:
		// In its own package, controller-gen reads the markers only of a builtin type's alias.
		if _, isBuiltin := t.Rhs().(*types.Basic); isBuiltin || t.Obj().Pkg() != from {
			f.add(path, f.markers.Of(t.Obj())...)
		}
		f.value(path, t.Rhs(), t.Obj().Pkg())
	case *types.Named:
		f.named(path, t.Obj())
	case *types.Pointer:
		f.value(path, t.Elem(), from)
	case *types.Slice:
		if types.Identical(t.Elem(), types.Typ[types.Byte]) {
			f.add(path, "type string", "format byte")
			return
		}
		f.collection(path, "array", t.Elem(), from)
	case *types.Array:
		f.collection(path, "array", t.Elem(), from)
	case *types.Map:
		f.collection(path, "object", t.Elem(), from)
	case *types.Struct:
		f.structure(path, t)
	case *types.Basic:
		f.add(path, builtinFacts(t)...)
	default:
		f.add(path)
	}
}

func (f *factFinder) collection(path, schemaType string, elem types.Type, from *types.Package) {
	f.add(path, "type "+schemaType)
	f.value(path+"[]", elem, from)
}

func (f *factFinder) named(path string, name *types.TypeName) {
	markers, definition := f.markers.Of(name), f.markers.Definition(name)
	has := func(method string) bool {
		found, _, _ := types.LookupFieldOrMethod(name.Type(), true, nil, method)
		return found != nil
	}
	f.add(path, markers...)
	if slices.Contains(markers, "+k8s:enum") {
		f.add(path, enumFacts(name)...)
	}
	switch id := name.Type().String(); {
	case knownTypes[id] != nil:
		f.add(path, knownTypes[id]...)
	case definition == nil:
		f.add(path, "the schema of "+id)
	case f.open[name]:
	case has("MarshalJSON") && slices.ContainsFunc(markers, func(marker string) bool { return strings.HasPrefix(marker, typeMarker) }):
	case has("MarshalText") && !has("MarshalJSON"):
		f.add(path, "type string")
	default:
		f.open[name] = true
		f.value(path, definition, name.Pkg())
		delete(f.open, name)
	}
}

func (f *factFinder) structure(path string, structure *types.Struct) {
	f.add(path, "type object")
	for _, field := range schemaFields(structure) {
		at, markers := path, f.markers.Of(field.Var)
		if field.key != "" {
			at += "." + field.key
			if f.markers.IsRequired(field.Var, field.options) {
				f.add(at, "required")
			}
		}
		f.add(at, markers...)
		if !slices.Contains(markers, schemaless) {
			f.value(at, field.Type(), field.Pkg())
		}
	}
}

func builtinFacts(t *types.Basic) []string {
	switch kind := t.Kind(); {
	case kind == types.Int32 || kind == types.Uint32:
		return []string{"type integer", "format int32"}
	case kind == types.Int64 || kind == types.Uint64:
		return []string{"type integer", "format int64"}
	case t.Info()&types.IsInteger != 0:
		return []string{"type integer"}
	case t.Info()&types.IsFloat != 0:
		return []string{"type number"}
	case t.Info()&types.IsBoolean != 0:
		return []string{"type boolean"}
	default:
		return []string{"type " + t.Name()}
	}
}

// enumFacts lists the constants of a type, from which +k8s:enum takes its values.
func enumFacts(name *types.TypeName) (values []string) {
	scope := name.Pkg().Scope()
	for _, other := range scope.Names() {
		if constant, isConstant := scope.Lookup(other).(*types.Const); isConstant && types.Identical(constant.Type(), name.Type()) {
			values = append(values, "the value "+constant.Val().ExactString())
		}
	}
	return values
}

// schemaField is a field of a struct as controller-gen sees it. An inline one has no key.
type schemaField struct {
	*types.Var
	index   int
	key     string
	options []string
}

func schemaFields(structure *types.Struct) (fields []schemaField) {
	for i := range structure.NumFields() {
		tag, hasTag := reflect.StructTag(structure.Tag(i)).Lookup("json")
		parts := strings.Split(tag, ",")
		field := schemaField{structure.Field(i), i, parts[0], parts[1:]}
		if slices.Contains(field.options, "inline") {
			field.key = ""
		}
		if hasTag && tag != "-" {
			fields = append(fields, field)
		}
	}
	return fields
}
