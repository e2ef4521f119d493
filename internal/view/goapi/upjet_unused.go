package goapi

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
)

// unusedTypes declares the structs that a provider has and no field of its kinds leads
// to, such as those of a sensitive block. They yield to any other type of their name.
func (n *namer) unusedTypes(taken naming.Scope) {
	if !slices.ContainsFunc(n.pkg.Kinds, func(kind *Kind) bool { return kind.Facts != nil && len(kind.Facts.UnusedTypes) > 0 }) {
		return
	}
	byName := map[string]*Decl{}
	for decl := range n.pkg.Decls() {
		byName[decl.Name] = decl
	}
	recorded := map[*Decl][]config.UnusedField{}
	for _, kind := range n.pkg.Kinds {
		if kind.Facts == nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(kind.Facts.UnusedTypes)) {
			if byName[name] == nil && !taken[name] {
				byName[name] = emptyVariant(block{nodes: crossplane.Sections(kind.Schema)})
				byName[name].Name, byName[name].Doc = name, name+emptyVariantDoc
				kind.Nested = append(kind.Nested, byName[name])
				n.scope.Reserve(name)
			}
			if decl := byName[name]; decl != nil && decl.Doc == name+emptyVariantDoc {
				recorded[decl] = kind.Facts.UnusedTypes[name]
			}
		}
	}
	for decl, fields := range recorded {
		decl.Doc = decl.Name + " is declared by the provider, and no field of its kind leads to it."
		for _, field := range fields {
			if t := n.unusedFieldType(field.Type, byName); t != nil && t.CanBeNil() {
				decl.isPlainData = false
				decl.Fields = append(decl.Fields, &Field{Name: field.Name, Key: field.JSON, Type: t, Presence: OmitEmpty, ExtraTags: "tf:" + strconv.Quote(field.TF)})
			}
		}
	}
}

// unusedFieldType returns nil for a type that this package does not have.
func (n *namer) unusedFieldType(source string, byName map[string]*Decl) *Type {
	for _, form := range []TypeForm{Pointer, Slice, Map} {
		if elemSource, wraps := strings.CutPrefix(source, wrappers[form]); wraps {
			if elem := n.unusedFieldType(elemSource, byName); elem != nil {
				return &Type{Form: form, Elem: elem}
			}
			return nil
		}
	}
	switch name, isRuntimes := strings.CutPrefix(source, config.RuntimeQualifier); {
	case isRuntimes && n.Runtime != nil && n.Runtime.HasPartType(name):
		return ImportedType(n.Runtime.TypesPath, name)
	case slices.Contains([]string{"bool", "float64", "int64", "string"}, source):
		return BuiltinType(source)
	case source != "" && byName[source] != nil:
		return TypeOf(byName[source])
	default:
		return nil
	}
}
