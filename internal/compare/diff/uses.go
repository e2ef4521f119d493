package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// use is a place in the old schemas that a Go identifier stands for. Its path is empty for a whole kind.
type use struct {
	Resource
	path string
}

func usesOfKinds(kinds []*schema.Kind) (uses []use) {
	for _, kind := range kinds {
		uses = append(uses, use{Resource: resourceOf(kind)})
	}
	return uses
}

func kindsOf(pkg *goapi.Package) (kinds []*schema.Kind) {
	for _, kind := range pkg.Kinds {
		kinds = append(kinds, kind.Schema)
	}
	return kinds
}

// usesOf returns the places of a type, a constant, or a member such as Type.Field.
func (s *surface) usesOf(identifier string) (uses []use) {
	name, member, _ := strings.Cut(identifier, ".")
	decl, kinds := cmp.Or(s.decls[name], s.constants[name].enum), kindsOf(s.pkg)
	if decl == nil {
		return usesOfKinds(kinds)
	}
	if kind := s.kinds[decl]; kind != nil {
		kinds = []*schema.Kind{kind.Schema}
	}
	decl = cmp.Or(goapi.TypeOf(decl).WithoutAliases().Decl, decl)
	field := slices.IndexFunc(decl.Fields, func(field *goapi.Field) bool { return field.Name == member })
	for _, node := range decl.Uses {
		root, path := node, node.Path()
		for root.Parent != nil {
			root = root.Parent
		}
		if field >= 0 {
			path = schema.JoinPath(path, decl.Fields[field].Key)
		}
		// Other versions may share the type, and have changes of their own.
		i := slices.IndexFunc(s.pkg.Kinds, func(kind *goapi.Kind) bool { return kind.Schema.Schema == root })
		if i >= 0 && (field < 0 || node.Property(decl.Fields[field].Key) != nil) {
			uses = append(uses, use{resourceOf(s.pkg.Kinds[i].Schema), path})
		}
	}
	if len(uses) == 0 {
		return usesOfKinds(kinds)
	}
	return uses
}
