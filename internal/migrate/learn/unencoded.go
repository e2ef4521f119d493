package learn

import (
	"go/types"
	"reflect"
	"slices"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// addUnencodedFields adds the fields that are tagged json:"-", in which a program keeps state of its own.
// It runs last, and takes only those whose type is at hand, so that such a field brings in no further package.
func (l *learner) addUnencodedFields() {
	for name, entry := range l.entries {
		structure, isStruct := name.Type().Underlying().(*types.Struct)
		if !isStruct || entry.Target != nil || l.isKnown[entry] {
			continue
		}
		for i := range structure.NumFields() {
			field := structure.Field(i)
			isReserved := field.Name() == goapi.MemoryField || slices.Contains(naming.ReservedInStruct, field.Name())
			if reflect.StructTag(structure.Tag(i)).Get("json") != "-" || !field.Exported() || field.Embedded() || isReserved || !l.isMadeOfAvailable(field.Type()) {
				continue
			}
			if e := l.expr(field.Type(), nil, site{pos: field.Pos()}); e != nil {
				entry.Unencoded = append(entry.Unencoded, &goapi.Field{Name: field.Name(), Type: e})
			}
		}
	}
}

func (l *learner) isMadeOfAvailable(t types.Type) bool {
	switch t := t.(type) {
	case *types.Map:
		return l.isAvailable(t.Key()) && l.isMadeOfAvailable(t.Elem())
	case *types.Pointer:
		return l.isMadeOfAvailable(t.Elem())
	case *types.Slice:
		return l.isMadeOfAvailable(t.Elem())
	case *types.Alias:
		// An alias may be one more entry to learn.
		return l.entries[t.Obj()] != nil
	case *types.Basic:
		return t.Kind() != types.Invalid
	default:
		return l.isAvailable(t)
	}
}
