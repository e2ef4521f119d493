package learn

import (
	"go/types"
	"slices"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// addUnencodedFields adds the fields that JSON lacks, mostly for their tag json:"-". A program keeps state of its own in them.
// It runs last, and takes only those whose type is at hand, so that such a field brings in no further package.
func (l *learner) addUnencodedFields() {
	for entry, structure := range l.structs {
		encoded := ownFields(structure)
		for i := range structure.NumFields() {
			field := structure.Field(i)
			if len(encoded) > 0 && encoded[0].Var == field {
				encoded = encoded[1:]
				continue
			}
			isReserved := field.Name() == goapi.MemoryField || slices.Contains(naming.ReservedInStruct, field.Name())
			if !field.Exported() || field.Embedded() || isReserved || !l.isMadeOfAvailable(field.Type()) {
				continue
			}
			learned := &goapi.Field{Name: field.Name(), Type: l.expr(field.Type(), nil, site{pos: field.Pos()}), OtherTags: otherTags(structure.Tag(i))}
			if len(encoded) > 0 && encoded[0].Exported() {
				learned.Before = encoded[0].Name()
			}
			if learned.Type != nil {
				entry.Unencoded = append(entry.Unencoded, learned)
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
