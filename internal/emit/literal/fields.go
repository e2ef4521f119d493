// Package literal spells objects and fields as a user of the generated Go types,
// or of k8s.io/api, would write them. A kind's Go view goes in; functions that build objects come
// out, and the selector and type of each field. Reference pages and gen convert
// both use it.
package literal

import (
	"sync"

	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// Place is a value inside a kind's struct. The zero Place is one that Go has no
// name for, such as the inside of a free-form value.
type Place struct {
	// Selector leads from the kind's struct to the value: Spec.Ports[0].Name.
	Selector string
	// Name is the last field of Selector.
	Name string
	Type *goapi.Type
	// pkg is that of the kind.
	pkg *goapi.Package
}

// Views returns a function that finds the Go view of a kind, for Root and for an Object: among the
// generated groups, or else in Kubernetes' own packages. Its results are nil for a kind that neither has.
func Views(groups []*goapi.Group) func(*schema.Kind) (*goapi.Package, *goapi.Kind) {
	generated := map[*schema.Kind]Object{}
	for _, pkg := range goapi.Packages(groups) {
		for _, kind := range pkg.Kinds {
			generated[kind.Schema] = Object{Package: pkg, Kind: kind}
		}
	}
	return func(kind *schema.Kind) (*goapi.Package, *goapi.Kind) {
		if kind.GoPackage != "" {
			return builtInView(kind)
		}
		return generated[kind].Package, generated[kind].Kind
	}
}

// Root returns the place of a kind's own struct.
func Root(pkg *goapi.Package, kind *goapi.Kind) Place {
	return Place{Type: goapi.TypeOf(kind.Root), pkg: pkg}
}

// Fields returns, by key, the places in the struct that p holds, directly or in
// lists and maps.
func (p Place) Fields() map[string]Place {
	selector := p.Selector
	t := Underlying(p.Type)
	for ; t != nil && t.Elem != nil; t = Underlying(t.Elem) {
		selector += [...]string{goapi.Slice: "[0]", goapi.Map: `["key"]`}[t.Form]
	}
	if t == nil || t.Decl == nil {
		return nil
	}
	if selector != "" {
		selector += "."
	}
	places := make(map[string]Place, len(t.Decl.Fields))
	p.addFields(places, t.Decl, selector)
	return places
}

// addFields adds a struct's own fields, then those of the structs that it inlines.
func (p Place) addFields(places map[string]Place, decl *goapi.Decl, selector string) {
	for _, field := range decl.Fields {
		if _, isTaken := places[field.Key]; !isTaken && !field.IsInline() {
			places[field.Key] = Place{Selector: selector + field.Name, Name: field.Name, Type: field.Type, pkg: p.pkg}
		}
	}
	for _, field := range decl.Fields {
		if inlined := inlinedStruct(field); inlined != nil {
			p.addFields(places, inlined, selector)
		}
	}
}

// inlinedStruct returns the struct whose fields are written in a field's place, if that is known.
func inlinedStruct(field *goapi.Field) *goapi.Decl {
	if !field.IsInline() {
		return nil
	}
	if shape := Underlying(field.Type.Innermost()); shape != nil {
		return shape.Decl
	}
	return nil
}

// DeclaredName returns the name of the generated type that the place holds, or "".
func (p Place) DeclaredName() string {
	if p.Type == nil || p.Type.Innermost().Form != goapi.Declared {
		return ""
	}
	return p.Type.Innermost().Decl.Name
}

// TypeName returns the place's type as the generated package writes it.
func (p Place) TypeName() string { return SeenFrom(p.pkg, p.Type).Source(qualifier) }

// SeenFrom returns a type as a package names it. A type that versions share is
// declared in one of them, and has an alias in the others.
func SeenFrom(pkg *goapi.Package, t *goapi.Type) *goapi.Type {
	return t.Mapped(func(named *goapi.Type) *goapi.Type {
		if alias := pkg.Aliases[named.Decl]; alias != nil {
			return goapi.TypeOf(alias)
		}
		return named
	}).SeenFrom(pkg)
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

// Underlying looks through aliases, defined types and the names of other packages. It returns
// nil for a type of which nothing is known.
func Underlying(t *goapi.Type) *goapi.Type {
	switch {
	case t == nil:
		return nil
	case t.Form == goapi.Imported && isCrossplane(t.ImportPath):
		return Underlying(crossplaneType(t))
	case t.Form == goapi.Imported:
		return kubernetesType(t)
	case t.Decl != nil && (t.Decl.Form == goapi.Alias || t.Decl.Form == goapi.Defined):
		return Underlying(t.Decl.Target)
	default:
		return t
	}
}

// withoutAliases returns the type that an alias stands for, which may have a constructor such as resource.MustParse.
func withoutAliases(t *goapi.Type) *goapi.Type {
	for t.Decl != nil && t.Decl.Form == goapi.Alias {
		t = t.Decl.Target
	}
	return t
}
