package types

import (
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// sharing says which declarations are printed as aliases of which others.
type sharing struct {
	originals map[*goapi.Decl]*goapi.Decl
	isShared  map[*goapi.Decl]bool
}

func newSharing(originals map[*goapi.Decl]*goapi.Decl) sharing {
	s := sharing{originals: originals, isShared: map[*goapi.Decl]bool{}}
	for _, original := range originals {
		s.isShared[original] = true
	}
	return s
}

// printed returns a declaration as it is to be printed. Fields name the
// original of their type, since controller-gen loses markers on an alias.
func (s sharing) printed(decl *goapi.Decl) *goapi.Decl {
	if len(s.originals) == 0 {
		return decl
	}
	if original := s.originals[decl]; original != nil {
		return &goapi.Decl{Form: goapi.Alias, Name: decl.Name, Target: goapi.TypeOf(original), Constants: decl.Constants}
	}
	printed := *decl
	printed.Fields = make([]*goapi.Field, len(decl.Fields))
	for i, field := range decl.Fields {
		printed.Fields[i] = new(*field)
		printed.Fields[i].Type = s.original(field.Type)
	}
	return &printed
}

func (s sharing) original(t *goapi.Type) *goapi.Type {
	switch {
	case t.Elem != nil:
		return &goapi.Type{Form: t.Form, Elem: s.original(t.Elem)}
	case s.originals[t.Decl] != nil:
		return goapi.TypeOf(s.originals[t.Decl])
	default:
		return t
	}
}
