package release

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// surface lists what a caller can use of some packages, one fact to a line. A
// change breaks no caller if every line of the older listing is in the newer.
type surface struct {
	// prefix is cut from import paths.
	prefix string
	// publicNames are the exported aliases of types that internal packages declare.
	publicNames map[*types.TypeName]*types.TypeName
	lines       []string
}

func surfaceOf(prefix string, packages ...*types.Package) []string {
	s := &surface{prefix: prefix, publicNames: map[*types.TypeName]*types.TypeName{}}
	var exported []types.Object
	for _, pkg := range packages {
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() && !isInternal(pkg) {
				exported = append(exported, object)
			}
		}
	}
	for _, object := range exported {
		alias, isType := object.(*types.TypeName)
		if named, isNamed := types.Unalias(object.Type()).(*types.Named); isType && isNamed && isInternal(named.Obj().Pkg()) {
			s.publicNames[named.Obj()] = alias
		}
	}
	for _, object := range exported {
		s.addObject(object)
	}
	slices.Sort(s.lines)
	return slices.Compact(s.lines)
}

func isInternal(pkg *types.Package) bool {
	return pkg != nil && strings.Contains(pkg.Path()+"/", "/internal/")
}

func (s *surface) add(words ...string) { s.lines = append(s.lines, strings.Join(words, " ")) }

func (s *surface) addObject(object types.Object) {
	name := s.name(object)
	switch object := object.(type) {
	case *types.Const:
		s.add(name, "const", s.spell(object.Type()), "=", object.Val().ExactString())
	case *types.Func:
		s.add(name, s.spell(object.Type()))
	case *types.Var:
		s.add(name, "var", s.spell(object.Type()))
		// The fields of a variable are in reach even if its type has no exported name.
		if named, isNamed := object.Type().(*types.Named); isNamed && !named.Obj().Exported() {
			s.addType(name, named)
		}
	case *types.TypeName:
		if same := s.spell(object.Type()); same != name {
			s.add(name, "=", same)
		} else {
			s.addType(name, object.Type())
		}
	}
}

func (s *surface) addType(name string, t types.Type) {
	if structure, isStruct := t.Underlying().(*types.Struct); isStruct {
		s.add(name, "struct")
		// A promoted field would not do in place of one of these: no literal can name it.
		for field := range structure.Fields() {
			if field.Exported() {
				s.add(name+"."+field.Name(), map[bool]string{false: "field", true: "embedded"}[field.Embedded()], s.spell(field.Type()))
			}
		}
	} else {
		// An interface is one line, since a new method breaks those who implement it.
		s.add(name, "type", s.spell(t.Underlying()))
	}
	if types.IsInterface(t) {
		return
	}
	if types.Comparable(t) {
		s.add(name, "comparable")
	}
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		// The embedded field of a dependency stands for the methods that it brings.
		if function := method.Obj(); function.Exported() && strings.HasPrefix(function.Pkg().Path(), s.prefix) {
			s.add(name+"."+function.Name(), "method", s.spell(function.Type()))
			if types.NewMethodSet(t).Lookup(nil, function.Name()) != nil {
				s.add(name+"."+function.Name(), "method of a value too")
			}
		}
	}
}

func (s *surface) name(object types.Object) string {
	if object.Pkg() == nil {
		return object.Name()
	}
	return strings.TrimLeft(strings.TrimPrefix(object.Pkg().Path(), s.prefix)+"."+object.Name(), "./")
}

// spell writes a type without aliases and without the names of parameters.
func (s *surface) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if public := s.publicNames[t.Obj()]; public != nil {
			return s.name(public)
		}
		if t.TypeArgs().Len() > 0 {
			return s.name(t.Obj()) + "[" + joined(slices.Collect(t.TypeArgs().Types()), s.spell) + "]"
		}
		return s.name(t.Obj())
	case *types.Pointer:
		return "*" + s.spell(t.Elem())
	case *types.Slice:
		return "[]" + s.spell(t.Elem())
	case *types.Map:
		return "map[" + s.spell(t.Key()) + "]" + s.spell(t.Elem())
	case *types.Signature:
		variadic := map[bool]string{true: "..."}[t.Variadic()]
		return fmt.Sprintf("func(%s%s) (%s)", s.spellTuple(t.Params()), variadic, s.spellTuple(t.Results()))
	case *types.Struct:
		return "struct{" + joined(slices.Collect(t.Fields()), func(f *types.Var) string { return f.Name() + " " + s.spell(f.Type()) }) + "}"
	case *types.Interface:
		return "interface{" + joined(slices.Collect(t.Methods()), func(m *types.Func) string { return m.Name() + " " + s.spell(m.Type()) }) + "}"
	default:
		return t.String()
	}
}

func (s *surface) spellTuple(tuple *types.Tuple) string {
	return joined(slices.Collect(tuple.Variables()), func(v *types.Var) string { return s.spell(v.Type()) })
}

func joined[T any](items []T, spell func(T) string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = spell(item)
	}
	return strings.Join(words, ", ")
}
