package pathnames

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// unusedType is a struct that a provider has and no field of its kinds leads to, such
// as that of a sensitive block. The facts file remembers it, so the graph need not.
type unusedType struct {
	pkg    *goapi.Package
	kind   *goapi.Kind
	name   string
	fields []config.UnusedField
}

// listUnused reserves the names of a package's unused types. One is dropped if another type has
// its name, unless that type is an emptyVariant, which then gets the unused type's fields.
func (n *namer) listUnused(taken naming.Scope) {
	isEmptyVariant := map[string]bool{}
	for _, t := range n.blocks {
		if t.For != "" {
			isEmptyVariant[t.Name] = len(t.Places) == 0
		}
	}
	for _, kind := range n.pkg.Kinds {
		if kind.Facts == nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(kind.Facts.UnusedTypes)) {
			if isEmpty, isBlock := isEmptyVariant[name]; isEmpty || !isBlock && !taken[name] {
				n.unused = append(n.unused, unusedType{n.pkg, kind, name, kind.Facts.UnusedTypes[name]})
				n.scope.Reserve(name)
			}
		}
	}
}

func (c *policy) declareUnused() {
	declared := map[*goapi.Package]map[string]*goapi.Decl{}
	for _, unused := range c.unused {
		if declared[unused.pkg] == nil {
			declared[unused.pkg] = map[string]*goapi.Decl{}
			for decl := range unused.pkg.Decls() {
				declared[unused.pkg][decl.Name] = decl
			}
		}
		if declared[unused.pkg][unused.name] == nil {
			node := &schema.Node{Role: schema.Branch, Parent: unused.kind.Schema.Schema, Type: schema.Struct, Constraints: new(schema.Constraints)}
			decl := &goapi.Decl{Name: unused.name, Package: unused.pkg, Node: node}
			declared[unused.pkg][unused.name], unused.kind.Nested = decl, append(unused.kind.Nested, decl)
		}
	}
	for _, unused := range c.unused {
		decl := declared[unused.pkg][unused.name]
		if decl.Form != goapi.Struct {
			continue
		}
		decl.Doc, decl.Fields = decl.Name+" is declared by the provider, and no field of its kind leads to it.", nil
		for _, field := range unused.fields {
			if t := c.unusedFieldType(field.Type, declared[unused.pkg]); t != nil && t.CanBeNil() {
				decl.Fields = append(decl.Fields, &goapi.Field{
					Name: field.Name, Key: field.JSON, Type: t, Presence: goapi.OmitEmpty, ExtraTags: "tf:" + strconv.Quote(field.TF),
				})
			}
		}
		decl.Finish()
	}
}

// unusedFieldType returns nil for a type that the package does not have.
func (c *policy) unusedFieldType(source string, byName map[string]*goapi.Decl) *goapi.Type {
	for _, form := range []goapi.TypeForm{goapi.Pointer, goapi.Slice, goapi.Map} {
		if elemSource, wraps := strings.CutPrefix(source, goapi.Wrappers[form]); wraps {
			if elem := c.unusedFieldType(elemSource, byName); elem != nil {
				return &goapi.Type{Form: form, Elem: elem}
			}
			return nil
		}
	}
	switch name, isRuntimeType := strings.CutPrefix(source, config.RuntimeQualifier); {
	case isRuntimeType && c.Runtime != nil && c.Runtime.HasPartType(name):
		return goapi.ImportedType(c.Runtime.TypesPath, name)
	case slices.Contains([]string{"bool", "float64", "int64", "string"}, source):
		return goapi.BuiltinType(source)
	case byName[source] != nil:
		return goapi.TypeOf(byName[source]).WithoutAliases()
	default:
		return nil
	}
}
