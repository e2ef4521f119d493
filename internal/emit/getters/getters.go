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
	"github.com/crdloom/crdloom/internal/schema/crossplane"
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
	case kind != nil && decl == kind.List && (kind.Envelope != nil || embedsManagedSpec(kind) || slices.ContainsFunc(kind.Root.Fields, isProviderConfigUsage)):
		return []string{"GetItems"}
	case kind != nil && decl == kind.Root:
		return slices.Concat(naming.ReservedInKind, compositeMethods)
	case slices.ContainsFunc(decl.Fields, func(f *goapi.Field) bool { return f.Embedded && f.Type.Innermost().Form == goapi.Imported }):
		return []string{"GetObjectKind", "GetObjectMeta", "GetListMeta", "GetCondition", "GetObservedGeneration"}
	default:
		return nil
	}
}

// embedsManagedSpec finds the managed resources among the authors' kinds, which have no Envelope.
func embedsManagedSpec(kind *goapi.Kind) bool {
	spec := kind.Root.Field("spec")
	return spec != nil && spec.Type.Struct() != nil && slices.ContainsFunc(spec.Type.Struct().Fields, func(field *goapi.Field) bool {
		return crossplane.RuntimeWith(field.Type.ImportPath) != nil && slices.Contains(field.InlineKeys, "providerConfigRef")
	})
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
	// holder names the struct that has it, and isNil tests the pointers on the way there.
	holder, isNil string
	depth         int
}

// getters also covers promoted fields, since a promoted method panics on a nil receiver.
func (w *writer) getters(f *printer.File, decl *goapi.Decl, otherMethods []string) {
	// depths has, for each name, how deeply the fields with that name are embedded.
	fields, depths := []reachable{}, map[string][]int{}
	var collect func(holder *goapi.Decl, selector, isNil string, depth int)
	collect = func(holder *goapi.Decl, selector, isNil string, depth int) {
		for _, field := range holder.Fields {
			if !field.Embedded || !field.IsInline() && field.Type.Struct() != nil {
				fields = append(fields, reachable{field, selector, isNil, depth})
			}
		}
		for _, field := range slices.Concat(holder.Fields, holder.Unencoded) {
			depths[field.Name] = append(depths[field.Name], depth)
			if field.Flag != goapi.NoFlag {
				depths[field.FlagName()] = append(depths[field.FlagName()], depth)
			}
		}
		for _, field := range holder.Fields {
			if embedded, inner := field.Type.Struct(), selector+"."+field.Name; field.IsInline() && embedded != nil && field.Type.CanBeNil() {
				collect(embedded, inner, isNil+" || "+inner+" == nil", depth+1)
			} else if field.IsInline() && embedded != nil {
				collect(embedded, inner, isNil, depth+1)
			}
		}
	}
	collect(decl, "in", "in == nil", 0)
	for _, field := range fields {
		// Go promotes only the least deeply embedded field of a name, and none at a tie.
		rivals := slices.Sorted(slices.Values(depths[field.Name]))
		isPromoted := rivals[0] == field.depth && (len(rivals) == 1 || rivals[1] > field.depth)
		if name := "Get" + field.Name; isPromoted && depths[name] == nil && !slices.Contains(otherMethods, name) {
			w.getter(f, decl, field)
		}
	}
}

func (w *writer) getter(f *printer.File, decl *goapi.Decl, field reachable) {
	// A promoted field may be another package's.
	t, value := field.Type.SeenFrom(w.pkg), field.holder+"."+field.Name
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
	value := field.holder + "." + field.Name
	if result != value {
		w.usesTemplate, result = true, "valueOrZero("+value+")"
	}
	return result, field.isNil + " || " + value + " == nil && !" + field.holder + "." + field.FlagName()
}
