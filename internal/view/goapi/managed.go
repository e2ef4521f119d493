package goapi

import (
	"maps"
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
)

// commonType returns the kind's declaration for one of Crossplane's common
// objects. Unlike other declarations, it has its name from the start.
func (b *builder) commonType(common *crossplane.Common, node *schema.Node) *Type {
	decl := b.shared[common.Name]
	if decl == nil {
		decl = b.declare(Struct, node)
		decl.Name, decl.Doc = common.Name, ""
		b.shared[common.Name] = decl
		b.fillStruct(decl)
		for _, field := range decl.Fields {
			if enum := field.Type.Innermost().Decl; enum != nil && enum.Form == Enum {
				enum.Name = common.Name + field.Name
			}
		}
	}
	// This may be an ordinary block that has only a name so far. It gets an alias
	// named after its path, which is the name of its struct once it gains a field.
	if common == crossplane.LocalReference && crossplane.VariantOf(node) != "" {
		b.declare(Alias, node).Target = TypeOf(decl)
	}
	return TypeOf(decl)
}

// shareNamedTypes finds the declarations that have their names from the start. It
// keeps the first of each name, as the package's, and points every use at it.
func shareNamedTypes(pkg *Package, diags *diag.List) {
	shared := map[string]*Decl{}
	for _, kind := range pkg.Kinds {
		kind.Nested = slices.DeleteFunc(kind.Nested, func(decl *Decl) bool {
			if decl.Name == "" {
				return false
			}
			if first := shared[decl.Name]; first == nil {
				shared[decl.Name] = decl
			} else if !slices.Contains(crossplane.CommonNames(), decl.Name) && !sameShape(first.Node, decl.Node) {
				diags.Errorf(decl.Node.Pos, "the facts file gives %s the type %s, as it does %s, which now has other fields; run gen migrate again",
					decl.Node.Path(), decl.Name, first.Node.Path())
			}
			return true
		})
	}
	for _, name := range slices.Sorted(maps.Keys(shared)) {
		pkg.Shared = append(pkg.Shared, shared[name])
	}
	redirect := func(t *Type) {
		if t = t.Innermost(); t.Decl != nil && t.Decl.Name != "" {
			t.Decl = shared[t.Decl.Name]
		}
	}
	for decl := range pkg.Decls() {
		if decl.Target != nil {
			redirect(decl.Target)
		}
		for _, field := range decl.Fields {
			redirect(field.Type)
		}
	}
}
