// Package gospell spells fields and objects as a user of the generated Go types
// would write them. A kind's Go view goes in; selectors, type names and the
// source of an example come out.
package gospell

import (
	"sync"

	"github.com/crdloom/crdloom/internal/goapi"
	"github.com/crdloom/crdloom/internal/printer"
)

// Place is a value inside a kind's struct. The zero Place is one that Go has no
// name for, such as the inside of a free-form value.
type Place struct {
	// Selector leads from the kind's struct to the value: Spec.Ports[0].Name.
	Selector string
	Type     *goapi.Type
}

// Root returns the place of a kind's own struct.
func Root(kind *goapi.Kind) Place { return Place{Type: goapi.TypeOf(kind.Root)} }

// Field returns the place of a key in the struct that p holds, directly or in
// lists and maps.
func (p Place) Field(key string) Place {
	selector := p.Selector
	t := underlying(p.Type)
	for ; t != nil && t.Elem != nil; t = underlying(t.Elem) {
		selector += map[goapi.TypeForm]string{goapi.Slice: "[0]", goapi.Map: `["key"]`}[t.Form]
	}
	field := fieldOf(t, key)
	if field == nil {
		return Place{}
	}
	if selector != "" {
		selector += "."
	}
	return Place{Selector: selector + field.Name, Type: field.Type}
}

// TypeName returns the place's type as the generated package writes it.
func (p Place) TypeName() string {
	if key := keyOf(p.Type); key != nil {
		return "map[" + key.Source(qualifier) + "]" + p.Type.Elem.Source(qualifier)
	}
	return p.Type.Source(qualifier)
}

var qualifiers sync.Map

func qualifier(importPath string) string {
	known, _ := qualifiers.Load(importPath)
	name, isKnown := known.(string)
	if !isKnown {
		name = printer.NewFile("example").Qualifier(importPath)
		qualifiers.Store(importPath, name)
	}
	return name
}

// fieldOf finds a key among a struct's own fields, then among those it inlines.
func fieldOf(t *goapi.Type, key string) *goapi.Field {
	if t == nil || t.Decl == nil {
		return nil
	}
	if field := t.Decl.Field(key); field != nil {
		return field
	}
	for _, field := range t.Decl.Fields {
		if field.IsInline() {
			if promoted := fieldOf(underlying(field.Type), key); promoted != nil {
				return promoted
			}
		}
	}
	return nil
}

// underlying looks through aliases and the names of other packages. It returns
// nil for a type of which nothing is known.
func underlying(t *goapi.Type) *goapi.Type {
	switch {
	case t == nil:
		return nil
	case t.Form == goapi.Imported && isCrossplane(t.ImportPath):
		return underlying(crossplaneType(t))
	case t.Form == goapi.Imported:
		return kubernetesTypes()[t.ImportPath+"."+t.Name]
	case t.Decl != nil && t.Decl.Form == goapi.Alias:
		return underlying(t.Decl.Target)
	default:
		return t
	}
}
