package learn

import (
	"cmp"
	"go/types"

	"github.com/crdloom/crdloom/internal/gosource"
)

// reach has the types whose values some code can encode or decode.
type reach struct {
	names  []*types.TypeName
	isSeen map[types.Type]bool
}

// reachedBy follows the type of each expression. Code that registers a package's kinds, and
// has no value of any of them, can only meet them through a scheme. It then reaches them all.
func (l *Learned) reachedBy(code []gosource.Checked) []*types.TypeName {
	r, isRegistered := &reach{isSeen: map[types.Type]bool{}}, map[*types.Package]bool{}
	for _, folder := range code {
		for _, expression := range folder.Info.Types {
			r.add(expression.Type)
		}
		for _, object := range folder.Info.Uses {
			if pkg := object.Pkg(); pkg != nil && cmp.Or(l.Renames[pkg.Path()][object.Name()], object.Name()) == "AddToScheme" {
				isRegistered[pkg] = true
			}
		}
	}
	for _, name := range r.names {
		if isObject(name) {
			delete(isRegistered, name.Pkg())
		}
	}
	for _, kind := range l.kinds {
		if named, isNamed := types.Unalias(kind).(*types.Named); isNamed && isRegistered[named.Obj().Pkg()] {
			r.add(kind)
		}
	}
	return r.names
}

func (r *reach) add(t types.Type) {
	if t == nil || r.isSeen[t] {
		return
	}
	r.isSeen[t] = true
	if named, isNamed := t.(interface{ Obj() *types.TypeName }); isNamed && named.Obj().Pkg() != nil {
		r.names = append(r.names, named.Obj())
	}
	switch t := t.(type) {
	case *types.Alias:
		r.add(t.Rhs())
	case *types.Named:
		r.add(t.Underlying())
	case *types.Struct:
		for _, field := range jsonFields(t) {
			r.add(field.Type())
		}
	case *types.Tuple:
		for result := range t.Variables() {
			r.add(result.Type())
		}
	case *types.Map:
		r.add(t.Key())
		r.add(t.Elem())
	case interface{ Elem() types.Type }:
		r.add(t.Elem())
	}
}
