// Package getters emits Get methods that are safe on nil. A package's Go view goes
// in; a file of getters for each kind, and one for shared types, come out.
package getters

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/templates"
)

// Package returns the getters of one package.
func Package(pkg *goapi.Package, diags *diag.List) (files []emit.File) {
	w := &writer{pkg: pkg, diags: diags}
	add := func(prefix string, kind *goapi.Kind, decls []*goapi.Decl) {
		f := printer.NewFile(pkg.Name)
		for _, decl := range decls {
			if decl.Form == goapi.Struct {
				w.getters(f, decl, otherMethods(decl, kind))
			}
		}
		if !f.IsEmpty() {
			files = append(files, emit.File{Path: path.Join(pkg.Dir, prefix+"getters.go"), Content: f.Bytes()})
		}
	}
	for _, kind := range pkg.Kinds {
		add(kind.FileStem+"_", kind, kind.Decls())
	}
	add(pkg.SharedFilePrefix, nil, pkg.Shared)
	if w.usesTemplate {
		files = append(files, emit.File{Path: path.Join(pkg.Dir, "getters.go"), Content: printer.Copy(templates.Getters, pkg.Name)})
	}
	return files
}

// otherMethods lists the methods that a struct has from other flags, or from the types that it embeds.
func otherMethods(decl *goapi.Decl, kind *goapi.Kind) []string {
	switch {
	case kind != nil && decl == kind.List && (kind.Envelope != nil || slices.ContainsFunc(kind.Root.Fields, isProviderConfigUsage)):
		return []string{"GetItems"}
	case kind != nil && decl == kind.Root:
		return slices.Concat(naming.ReservedInKind, compositeMethods)
	case slices.ContainsFunc(decl.Fields, func(f *goapi.Field) bool { return f.Embedded && f.Type.Innermost().Form == goapi.Imported }):
		return []string{"GetObjectKind", "GetObjectMeta", "GetListMeta", "GetCondition", "GetObservedGeneration"}
	default:
		return nil
	}
}

func isProviderConfigUsage(field *goapi.Field) bool {
	return field.IsInline() && strings.HasSuffix(field.Name, "ProviderConfigUsage")
}

// compositeMethods are those that a composite or a claim gets under --crossplane.
var compositeMethods = []string{
	"GetCompositionSelector", "GetCompositionReference", "GetCompositionRevisionReference", "GetCompositionRevisionSelector",
	"GetCompositionUpdatePolicy", "GetCompositeDeletePolicy", "GetResourceReference", "GetResourceReferences", "GetClaimReference",
	"GetEnvironmentConfigReferences", "GetConnectionDetailsLastPublishedTime", "GetObservedGeneration",
}

type writer struct {
	pkg   *goapi.Package
	diags *diag.List
	// usesTemplate says that some getter calls templates.Getters.
	usesTemplate bool
}

// The holes of getterStencil.
const (
	structHole = iota
	fieldHole
	docHole
	resultTypeHole
	isUnsetHole
	fallbackHole
	resultHole
)

var getterStencil = sync.OnceValue(func() *printer.Stencil {
	name := "Get" + printer.HoleText(fieldHole)
	return printer.Declaration(
		jen.Comment(name+" returns "+printer.HoleText(docHole)),
		jen.Func().Params(jen.Id("in").Op("*").Add(printer.Hole(structHole))).Id(name).Params().Add(printer.Hole(resultTypeHole)).Block(
			jen.If(printer.Hole(isUnsetHole)).Block(jen.Return(printer.Hole(fallbackHole))),
			jen.Return(printer.Hole(resultHole)),
		),
	)
})

// reachable is a field of a struct, or of one that it embeds.
type reachable struct {
	*goapi.Field
	// isNil tests the pointers on the way to it.
	isNil string
}

// getters also covers promoted fields, since a promoted method panics on a nil receiver.
func (w *writer) getters(f *printer.File, decl *goapi.Decl, otherMethods []string) {
	fields, isTaken := []reachable{}, map[string]bool{}
	var collect func(holder *goapi.Decl, isNil string)
	collect = func(holder *goapi.Decl, isNil string) {
		for _, field := range holder.Fields {
			if !isTaken[field.Name] && (!field.Embedded || !field.IsInline() && field.Type.Struct() != nil) {
				fields = append(fields, reachable{field, isNil})
			}
			isTaken[field.Name], isTaken[field.FlagName()] = true, true
		}
		for _, field := range holder.Unencoded {
			isTaken[field.Name] = true
		}
		for _, field := range holder.Fields {
			if embedded := field.Type.Struct(); field.IsInline() && embedded != nil && field.Type.CanBeNil() {
				collect(embedded, isNil+" || in."+field.Name+" == nil")
			} else if field.IsInline() && embedded != nil {
				collect(embedded, isNil)
			}
		}
	}
	collect(decl, "in == nil")
	for _, field := range fields {
		if name := "Get" + field.Name; !isTaken[name] && !slices.Contains(otherMethods, name) {
			w.getter(f, decl, field)
		}
	}
}

func (w *writer) getter(f *printer.File, decl *goapi.Decl, field reachable) {
	// A promoted field may be another package's.
	t, value := field.Type.SeenFrom(w.pkg), "in."+field.Name
	result, isUnset := value, field.isNil
	fallback := w.defaultOf(decl, field.Field)
	switch {
	case t.Form == goapi.Pointer && isScalar(t.Elem, field.Node):
		t, result, isUnset = t.Elem, "*"+value, isUnset+" || "+value+" == nil"
	case !t.CanBeNil() && !isScalar(t, field.Node) && !isCollection(t):
		// A pointer lets the next getter be called on the result.
		t, result, fallback = t.Nilable(), "&"+value, nil
	case fallback != nil && (t.CanBeNil() || isCollection(t)):
		isUnset += " || " + value + " == nil"
	case fallback != nil && field.Presence != goapi.Always && underlying(t).Form == goapi.Builtin:
		isUnset += " || " + value + " == " + zeroOf(f, t)
	}
	doc, otherwise := field.Name+". It is safe on nil.", zeroOf(f, t)
	if fallback != nil {
		doc, otherwise = field.Name+", or the schema's default if it is not set.", w.literal(f, t, fallback)
		if field.Flag == goapi.NullFlag {
			doc = field.Name + ", or the schema's default if it is not set and not null."
			result, isUnset = w.unlessNull(field, result)
		}
	}
	f.Stamp(getterStencil(), decl.Name, field.Name, doc, t.Source(f.Qualifier), isUnset, otherwise, result)
}

// unlessNull returns the result and the test for a field whose explicit null is not defaulted.
func (w *writer) unlessNull(field reachable, result string) (string, string) {
	value := "in." + field.Name
	if result != value {
		w.usesTemplate, result = true, "valueOrZero("+value+")"
	}
	return result, field.isNil + " || " + value + " == nil && !in." + field.FlagName()
}
