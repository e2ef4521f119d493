package types

import (
	"sync"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// conditionMethods emits a kind's accessors for a []metav1.Condition.
func conditionMethods(f *printer.File, kind *goapi.Kind) {
	status, conditions := kind.Conditions()
	if conditions == nil {
		return
	}
	target := jen.Id("in").Dot(status.Name).Dot(conditions.Name)
	f.Add(
		jen.Comment("GetConditions returns status.conditions."),
		method(kind.Root.Name, "GetConditions").Params().Add(conditions.Type.Code()).Block(jen.Return(target)),
	)
	f.Add(
		jen.Comment("SetConditions replaces status.conditions."),
		method(kind.Root.Name, "SetConditions").Params(jen.Id("conditions").Add(conditions.Type.Code())).Block(
			jen.Add(target).Op("=").Id("conditions"),
		),
	)
}

// The holes of the stencils for a goapi.ConditionList.
const (
	holderHole = iota
	listHole
	findHole
	setHole
	itemHole
	typeOfTypeHole
	typeHole
	statusHole
	timeHole
	reflectHole
	metaHole
	timePackageHole
)

// conditionShape is all that the methods of a goapi.ConditionList depend on, besides names.
type conditionShape struct {
	typeIsPointer, statusIsPointer bool
	// hasTime says that there is a lastTransitionTime. It is a metav1.Time unless timeIsText.
	hasTime, timeIsPointer, timeIsText bool
}

var conditionStencils sync.Map

// conditionListMethods emits the methods that find and set one of a struct's own conditions.
func conditionListMethods(f *printer.File, holder *goapi.Decl, list goapi.ConditionList) {
	shape := conditionShape{typeIsPointer: list.Type.Type.CanBeNil(), statusIsPointer: !list.Status.Type.IsPlainData()}
	var timeName, metaPackage, timePackage string
	if list.Time != nil {
		timeName, shape.hasTime, shape.timeIsPointer = list.Time.Name, true, list.Time.Type.CanBeNil()
		if shape.timeIsText = list.Time.Type.Innermost().Is(goapi.String); shape.timeIsText {
			timePackage = f.Qualifier("time")
		} else {
			metaPackage = f.Qualifier(goapi.MetaPath)
		}
	}
	known, found := conditionStencils.Load(shape)
	if !found {
		known, _ = conditionStencils.LoadOrStore(shape, printer.Declaration(shape.findMethod().Line().Line().Add(shape.setMethod())))
	}
	stencil, _ := known.(*printer.Stencil)
	typeOfType := list.Type.Type.WithoutPointer().SeenFrom(holder.Package)
	f.Stamp(stencil, holder.Name, list.Field.Name, list.Find, list.Set, list.Field.Type.Elem.Source(f.Qualifier), typeOfType.Source(f.Qualifier),
		list.Type.Name, list.Status.Name, timeName, f.Qualifier("reflect"), metaPackage, timePackage)
}

func fieldOf(value string, hole int) *jen.Statement { return jen.Id(value).Dot(printer.HoleText(hole)) }

func (s conditionShape) findMethod() *jen.Statement {
	name := printer.HoleText(findHole)
	matches := fieldOf("condition", typeHole).Op("==").Id("conditionType")
	if s.typeIsPointer {
		matches = fieldOf("condition", typeHole).Op("!=").Nil().Op("&&").Op("*").Add(matches)
	}
	return jen.Commentf("%s returns the item of %s that has this type, or nil.", name, printer.HoleText(listHole)).Line().
		Add(method(printer.HoleText(holderHole), name)).Params(jen.Id("conditionType").Add(printer.Hole(typeOfTypeHole))).Op("*").Add(printer.Hole(itemHole)).Block(
		jen.If(jen.Id("in").Op("==").Nil()).Block(jen.Return(jen.Nil())),
		jen.For(jen.List(jen.Id("i"), jen.Id("condition")).Op(":=").Range().Add(fieldOf("in", listHole))).Block(
			jen.If(matches).Block(jen.Return(jen.Op("&").Add(fieldOf("in", listHole)).Index(jen.Id("i")))),
		),
		jen.Return(jen.Nil()),
	)
}

func (s conditionShape) setMethod() *jen.Statement {
	name, existing := printer.HoleText(setHole), jen.Id("existing")
	doc := jen.Commentf("%s replaces the item of %s that has the same type, or else adds one.", name, printer.HoleText(listHole)).Line().
		Comment("It reports whether that changed anything.").Line()
	body := s.findExisting()
	if s.hasTime {
		doc.Commentf("%s stays while the status does. Otherwise it is now, unless it is given.", printer.HoleText(timeHole)).Line()
		body = append(body, s.settleTime())
	}
	return doc.Add(method(printer.HoleText(holderHole), name)).Params(jen.Id("condition").Add(printer.Hole(itemHole))).Params(jen.Id("changed").Bool()).Block(append(body,
		jen.If(jen.Add(existing).Op("==").Nil()).Block(
			fieldOf("in", listHole).Op("=").Append(fieldOf("in", listHole), jen.Id("condition")),
			jen.Return(jen.True()),
		),
		jen.Id("changed").Op("=").Op("!").Add(printer.Hole(reflectHole)).Dot("DeepEqual").Call(jen.Op("*").Add(existing), jen.Id("condition")),
		jen.Op("*").Add(existing).Op("=").Id("condition"),
		jen.Return(jen.Id("changed")),
	)...)
}

func (s conditionShape) findExisting() []jen.Code {
	find := fieldOf("in", findHole)
	if !s.typeIsPointer {
		return []jen.Code{jen.Id("existing").Op(":=").Add(find.Call(fieldOf("condition", typeHole)))}
	}
	return []jen.Code{
		jen.Var().Id("existing").Op("*").Add(printer.Hole(itemHole)),
		jen.If(fieldOf("condition", typeHole).Op("!=").Nil()).Block(jen.Id("existing").Op("=").Add(find.Call(jen.Op("*").Add(fieldOf("condition", typeHole))))),
	}
}

// settleTime follows meta.SetStatusCondition.
func (s conditionShape) settleTime() jen.Code {
	given := func() *jen.Statement { return fieldOf("condition", timeHole) }
	hasSameStatus := fieldOf("existing", statusHole).Op("==").Add(fieldOf("condition", statusHole))
	if s.statusIsPointer {
		hasSameStatus = printer.Hole(reflectHole).Dot("DeepEqual").Call(fieldOf("existing", statusHole), fieldOf("condition", statusHole))
	}
	isUnset, now := given().Dot("IsZero").Call(), printer.Hole(metaHole).Dot("Now").Call()
	if s.timeIsText {
		isUnset, now = given().Op("==").Lit(""), printer.Hole(timePackageHole).Dot("Now").Call().Dot("UTC").Call().Dot("Format").Call(printer.Hole(timePackageHole).Dot("RFC3339"))
	}
	setNow := []jen.Code{given().Op("=").Add(now)}
	if s.timeIsPointer {
		setNow = []jen.Code{jen.Id("now").Op(":=").Add(now), given().Op("=").Op("&").Id("now")}
	}
	if s.timeIsPointer && s.timeIsText {
		isUnset = given().Op("==").Nil()
	}
	return jen.If(jen.Id("existing").Op("!=").Nil().Op("&&").Add(hasSameStatus)).Block(
		given().Op("=").Add(fieldOf("existing", timeHole)),
	).Else().If(isUnset).Block(setNow...)
}
