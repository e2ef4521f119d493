package clients

import (
	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// The holes of a setter's stencil.
const (
	receiverHole = iota
	methodHole
	fieldHole
	typeHole
	flagHole
)

func target() *jen.Statement { return jen.Id("b").Op(".").Add(printer.Hole(fieldHole)) }

func chained(name jen.Code, parameter jen.Code, body ...jen.Code) *jen.Statement {
	receiver := jen.Op("*").Add(printer.Hole(receiverHole))
	return jen.Func().Params(jen.Id("b").Add(receiver)).Add(name).Params(parameter).Add(receiver).Block(append(body, jen.Return(jen.Id("b")))...)
}

func setter(verb string, parameter jen.Code, body ...jen.Code) *printer.Stencil {
	return printer.Declaration(
		jen.Commentf("%s "+verb, printer.HoleText(methodHole), printer.HoleText(fieldHole)),
		chained(printer.Hole(methodHole), parameter, body...),
	)
}

// startIfGiven emits code that makes a nil field empty if the argument is not nil, so that empty and nil stay apart.
func startIfGiven(argument string, empty jen.Code) jen.Code {
	return jen.If(target().Op("==").Nil().Op("&&").Id(argument).Op("!=").Nil()).Block(target().Op("=").Add(empty))
}

var (
	emptyConstructor = printer.Declaration(
		jen.Commentf("%s starts an empty configuration.", printer.HoleText(methodHole)),
		jen.Func().Add(printer.Hole(methodHole)).Params().Op("*").Add(printer.Hole(receiverHole)).Block(
			jen.Return(jen.Op("&").Add(printer.Hole(receiverHole)).Values()),
		),
	)
	setAddress = setter("sets %s.", jen.Id("value").Add(printer.Hole(typeHole)), target().Op("=").Op("&").Id("value"))
	setValue   = setter("sets %s.", jen.Id("value").Add(printer.Hole(typeHole)), target().Op("=").Id("value"))
	// A pointer to a nil map would be sent as null.
	setCollection = setter("sets %s, or unsets it if the value is nil.", jen.Id("value").Add(printer.Hole(typeHole)),
		target().Op("=").Nil(),
		jen.If(jen.Id("value").Op("!=").Nil()).Block(target().Op("=").Op("&").Id("value")),
	)
	setNull = setter("sets %s to null.", jen.Null(),
		jen.List(target(), jen.Id("b").Op(".").Add(printer.Hole(flagHole))).Op("=").List(jen.Nil(), jen.True()))
	appendValues = setter("appends to %s.", jen.Id("values").Op("...").Add(printer.Hole(typeHole)),
		startIfGiven("values", jen.Index().Add(printer.Hole(typeHole)).Values()),
		target().Op("=").Append(target(), jen.Id("values").Op("...")),
	)
	appendConfigurations = setter("appends to %s. No value may be nil.", jen.Id("values").Op("...").Op("*").Add(printer.Hole(typeHole)),
		startIfGiven("values", jen.Index().Add(printer.Hole(typeHole)).Values()),
		jen.For(jen.List(jen.Id("_"), jen.Id("value")).Op(":=").Range().Id("values")).Block(
			target().Op("=").Append(target(), jen.Op("*").Id("value")),
		),
	)
	putEntries = setter("puts entries into %s.", jen.Id("entries").Add(printer.Hole(typeHole)),
		startIfGiven("entries", printer.Hole(typeHole).Values()),
		jen.For(jen.List(jen.Id("key"), jen.Id("value")).Op(":=").Range().Id("entries")).Block(
			target().Index(jen.Id("key")).Op("=").Id("value"),
		),
	)
)

// methods emits a configuration's setters and JSON methods. A field keeps its
// name, so beside a field WithRetry the setter of Retry is WithRetry_.
func (p *applyPackage) methods(f *printer.File, configuration *goapi.Decl) {
	members := naming.Scope{}
	for _, field := range configuration.Fields {
		members.Reserve(field.Name)
	}
	fields := configuration.Fields
	if configuration.Open {
		fields = append(fields[:len(fields):len(fields)], &goapi.Field{Name: goapi.UnknownField, Type: configuration.UnknownType})
	}
	for _, field := range fields {
		if field.Embedded && field.Type.Innermost().ImportPath == metaApplyPath {
			metaSetters(f, configuration, field, members)
			continue
		}
		stencil, argument := setterOf(field.Type)
		f.Stamp(stencil, configuration.Name, takeFreeName(members, "With"+field.Name), field.Name, p.source(f, argument))
	}
	for _, field := range fields {
		if field.Flag == goapi.NullFlag {
			suffix := map[bool]string{false: "_Null", true: "Null"}[field.PlainFlagName]
			f.Stamp(setNull, configuration.Name, takeFreeName(members, "With"+field.Name+suffix), field.Name, "", field.FlagName())
		}
	}
	if configuration.NeedsCodec() {
		p.options.Codec(f, configuration)
	}
}

func setterOf(t *goapi.Type) (stencil *printer.Stencil, argument *goapi.Type) {
	switch {
	case t.Form == goapi.Map:
		return putEntries, t
	case t.Form == goapi.Slice && isConfiguration(t.Elem):
		return appendConfigurations, t.Elem
	case t.Form == goapi.Slice:
		return appendValues, t.Elem
	case t.Form == goapi.Pointer && t.Elem.IsCollection:
		return setCollection, t.Elem
	case t.Form == goapi.Pointer && !isConfiguration(t.Elem):
		return setAddress, t.Elem
	default:
		return setValue, t
	}
}

// metaSetter is a setter of an embedded configuration, which is repeated so that
// a chain keeps its type.
type metaSetter struct {
	field    string
	argument *goapi.Type
}

var (
	typeMetaSetters   = []metaSetter{{"Kind", goapi.String}, {"APIVersion", goapi.String}}
	objectMetaSetters = []metaSetter{
		{"Name", goapi.String},
		{"GenerateName", goapi.String},
		{"Namespace", goapi.String},
		{"UID", goapi.PlainImported("k8s.io/apimachinery/pkg/types", "UID")},
		{"ResourceVersion", goapi.String},
		{"Generation", goapi.Int64},
		{"CreationTimestamp", goapi.Time},
		{"DeletionTimestamp", goapi.Time},
		{"DeletionGracePeriodSeconds", goapi.Int64},
		{"Labels", goapi.MapOf(goapi.String)},
		{"Annotations", goapi.MapOf(goapi.String)},
		{"OwnerReferences", goapi.SliceOf(goapi.ImportedType(metaApplyPath, "OwnerReference"+applySuffix).Nilable())},
		{"Finalizers", goapi.SliceOf(goapi.String)},
	}
)

// Hole 4 is the embedded configuration, 5 its setter, and 6 the "..." that spreads a list.
var passOn = setter("passes its argument on to %s.", jen.Id("value").Add(printer.Hole(typeHole)),
	jen.Id("b").Op(".").Add(printer.Hole(4)).Op(".").Add(printer.Hole(5)).Call(jen.Id("value"+printer.HoleText(6))),
)

func metaSetters(f *printer.File, configuration *goapi.Decl, embedded *goapi.Field, members naming.Scope) {
	setters, holder := typeMetaSetters, "TypeMeta"+applySuffix
	if !embedded.IsInline() {
		setters, holder = objectMetaSetters, "metadata()"
	}
	for _, s := range setters {
		argument, spread := s.argument.Source(f.Qualifier), ""
		if s.argument.Form == goapi.Slice {
			argument, spread = "..."+s.argument.Elem.Source(f.Qualifier), "..."
		}
		f.Stamp(passOn, configuration.Name, takeFreeName(members, "With"+s.field), embedded.Name, argument, holder, "With"+s.field, spread)
	}
}
