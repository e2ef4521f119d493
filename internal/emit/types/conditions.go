package types

import (
	"bytes"
	"slices"
	"sync"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit/literal"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/schema"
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

// The holes of a conditionShape's stencil. clockHole is the package time, or metav1.
const (
	holderHole = iota
	listHole
	findHole
	setHole
	itemHole
	typeHole
	reflectHole
	slicesHole
	clockHole
)

// conditionShape describes the fields of a goapi.ConditionList's item. Lists of one shape share a stencil.
type conditionShape struct {
	typeField, statusField string
	// timeField is "" if there is no lastTransitionTime. That is a metav1.Time unless timeIsText.
	timeField string

	typeIsPointer, statusNeedsDeepEqual, timeIsPointer, timeIsText bool
}

var conditionStencils sync.Map

// conditionListMethods emits the methods that find and set one of a struct's own conditions.
func conditionListMethods(f *printer.File, holder *goapi.Decl, list goapi.ConditionList) {
	shape := conditionShape{
		typeField: list.Type.Name, typeIsPointer: list.Type.Type.CanBeNil(),
		statusField: list.Status.Name, statusNeedsDeepEqual: !list.Status.Type.IsPlainData(),
	}
	clock := ""
	if list.Time != nil {
		shape.timeField, shape.timeIsPointer, shape.timeIsText = list.Time.Name, list.Time.Type.CanBeNil(), list.Time.Type.Innermost().Is(goapi.String)
		if shape.timeIsText {
			clock = f.Qualifier("time")
		} else {
			clock = f.Qualifier(goapi.MetaPath)
		}
	}
	known, found := conditionStencils.Load(shape)
	if !found {
		known, _ = conditionStencils.LoadOrStore(shape, printer.Declaration(shape.findMethod().Line().Line().Add(shape.setMethod())))
	}
	stencil, _ := known.(*printer.Stencil)
	item, typeOfType := list.Field.Type.Elem, list.Type.Type.WithoutPointer().SeenFrom(holder.Package)
	defaults := conditionDefaults(f, holder.Package, item.Struct())
	f.StampAround(stencil, func() { f.Statements(defaults) }, holder.Name, list.Field.Name, list.Find, list.Set, item.Source(f.Qualifier), typeOfType.Source(f.Qualifier),
		f.Qualifier("reflect"), f.Qualifier("slices"), clock)
}

// conditionDefaults gives a new condition the defaults that a stored one has, or the two would never be equal.
func conditionDefaults(f *printer.File, pkg *goapi.Package, item *goapi.Decl) (lines printer.Lines) {
	for _, field := range item.Fields {
		differs := func(use *schema.Node) bool {
			return use.Default == nil || !bytes.Equal(use.Default, field.Node.Default)
		}
		if field.Node == nil || !field.Type.CanBeNil() || field.Flag != goapi.NoFlag || slices.ContainsFunc(field.Uses, differs) {
			continue
		}
		if literal.IsExact(field.Type, field.Node.Default) {
			value, _ := literal.Inside(f, pkg, field.Type, field.Node.Default)
			lines = append(lines, printer.Block("if condition."+field.Name+" == nil", f.Assignment("condition."+field.Name, value))...)
		}
	}
	return lines
}

func conditionList() *jen.Statement { return jen.Id("in").Dot(printer.HoleText(listHole)) }

func oldCondition() *jen.Statement { return conditionList().Index(jen.Id("i")) }

func isEqual(a, b jen.Code, isDeep bool) *jen.Statement {
	if isDeep {
		return printer.Hole(reflectHole).Dot("DeepEqual").Call(a, b)
	}
	return jen.Add(a).Op("==").Add(b)
}

func (s conditionShape) findMethod() *jen.Statement {
	name := printer.HoleText(findHole)
	matches := jen.Id("condition").Dot(s.typeField).Op("==").Id("conditionType")
	if s.typeIsPointer {
		matches = jen.Id("condition").Dot(s.typeField).Op("!=").Nil().Op("&&").Op("*").Add(matches)
	}
	doc := jen.Commentf("%s returns the item of %s that has this type, or nil.", name, printer.HoleText(listHole)).Line()
	return doc.Add(method(printer.HoleText(holderHole), name)).Params(jen.Id("conditionType").Add(printer.Hole(typeHole))).Op("*").Add(printer.Hole(itemHole)).Block(
		jen.If(jen.Id("in").Op("==").Nil()).Block(jen.Return(jen.Nil())),
		jen.For(jen.List(jen.Id("i"), jen.Id("condition")).Op(":=").Range().Add(conditionList())).Block(
			jen.If(matches).Block(jen.Return(jen.Op("&").Add(oldCondition()))),
		),
		jen.Return(jen.Nil()),
	)
}

// setMethod does not call the other method, since a user may have declared their own in its place.
func (s conditionShape) setMethod() *jen.Statement {
	name, condition := printer.HoleText(setHole), jen.Id("condition")
	doc := jen.Commentf("%s replaces the item of %s that has the same type, or else adds one.", name, printer.HoleText(listHole)).Line().
		Comment("It reports whether that changed anything.").Line()
	hasSameType := jen.Func().Params(jen.Id("old").Add(printer.Hole(itemHole))).Bool().Block(
		jen.Return(isEqual(jen.Id("old").Dot(s.typeField), jen.Id("condition").Dot(s.typeField), s.typeIsPointer)),
	)
	settleTime := jen.Null()
	if s.timeField != "" {
		doc.Commentf("%s stays while the status does. Otherwise it is now, unless it is given.", s.timeField).Line()
		settleTime = s.settleTime()
	}
	return doc.Add(method(printer.HoleText(holderHole), name)).Params(jen.Add(condition, printer.Hole(itemHole))).Params(jen.Id("changed").Bool()).Block(
		printer.Body(),
		jen.Id("i").Op(":=").Add(printer.Hole(slicesHole)).Dot("IndexFunc").Call(conditionList(), hasSameType),
		settleTime,
		jen.If(jen.Id("i").Op("<").Lit(0)).Block(
			conditionList().Op("=").Append(conditionList(), condition),
			jen.Return(jen.True()),
		),
		jen.Id("changed").Op("=").Op("!").Add(printer.Hole(reflectHole)).Dot("DeepEqual").Call(oldCondition(), condition),
		oldCondition().Op("=").Add(condition),
		jen.Return(jen.Id("changed")),
	)
}

// settleTime follows meta.SetStatusCondition.
func (s conditionShape) settleTime() *jen.Statement {
	given := func() *jen.Statement { return jen.Id("condition").Dot(s.timeField) }
	isUnset, now := given().Dot("IsZero").Call(), printer.Hole(clockHole).Dot("Now").Call()
	if s.timeIsText {
		isUnset, now = given().Op("==").Lit(""), now.Dot("UTC").Call().Dot("Format").Call(printer.Hole(clockHole).Dot("RFC3339"))
	}
	setNow := []jen.Code{given().Op("=").Add(now)}
	if s.timeIsPointer {
		setNow = []jen.Code{jen.Id("now").Op(":=").Add(now), given().Op("=").Op("&").Id("now")}
	}
	if s.timeIsPointer && s.timeIsText {
		isUnset = given().Op("==").Nil()
	}
	hasSameStatus := isEqual(oldCondition().Dot(s.statusField), jen.Id("condition").Dot(s.statusField), s.statusNeedsDeepEqual)
	return jen.If(jen.Id("i").Op(">=").Lit(0).Op("&&").Add(hasSameStatus)).Block(
		given().Op("=").Add(oldCondition().Dot(s.timeField)),
	).Else().If(isUnset).Block(setNow...)
}
