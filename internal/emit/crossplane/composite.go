package crossplane

import (
	"strconv"
	"strings"
	"sync"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// In these two, hole 0 is the kind, 1 the accessor's name, 2 its type and 3 the
// field's path. 4 is the Go field that holds the value, with the keys inside it.
var (
	compositeAccessorStencil = sync.OnceValue(func() *printer.Stencil {
		name := printer.HoleText(1)
		return printer.Declaration(
			jen.Commentf("Get%s returns a copy of %s.", name, printer.HoleText(3)),
			method("Get"+name).Params().Add(printer.Hole(2)).Block(
				jen.Return(jen.Id("getCompositeField").Index(printer.Hole(2)).Call(printer.Hole(4))),
			).Line(),
			jen.Commentf("Set%s replaces %s.", name, printer.HoleText(3)),
			method("Set"+name).Params(jen.Id("value").Add(printer.Hole(2))).Block(
				jen.Id("setCompositeField").Call(jen.Id("value"), jen.Op("&").Add(printer.Hole(4))),
			),
		)
	})
	absentAccessorStencil = sync.OnceValue(func() *printer.Stencil {
		name := printer.HoleText(1)
		return printer.Declaration(
			jen.Commentf("Get%s returns the zero value, since this kind has no %s.", name, printer.HoleText(3)),
			method("Get"+name).Params().Params(jen.Id("zero").Add(printer.Hole(2))).Block(jen.Return(jen.Id("zero"))).Line(),
			jen.Commentf("Set%s does nothing: an API server would drop the field.", name),
			method("Set"+name).Params(printer.Hole(2)).Block(),
		)
	})
)

// Its holes are the kind, the runtime's types package and the Go field of the conditions.
var compositeConditionsStencil = sync.OnceValue(func() *printer.Stencil {
	condition := printer.Hole(1).Dot("Condition")
	load := jen.Id("status").Op(":=").Add(printer.Hole(1)).Dot("ConditionedStatus").Values(
		jen.Id("Conditions").Op(":").Id("getCompositeField").Index(jen.Index().Add(condition)).Call(printer.Hole(2)),
	)
	return printer.Declaration(
		jen.Comment("GetCondition returns the condition of this type, with the status Unknown if there is none."),
		method("GetCondition").Params(jen.Id("conditionType").Add(printer.Hole(1)).Dot("ConditionType")).Add(condition).Block(
			load, jen.Return(jen.Id("status").Dot("GetCondition").Call(jen.Id("conditionType"))),
		).Line(),
		jen.Comment("SetConditions adds conditions, in place of any of the same types."),
		method("SetConditions").Params(jen.Id("conditions").Op("...").Add(condition)).Block(
			load, jen.Id("status").Dot("SetConditions").Call(jen.Id("conditions").Op("...")),
			jen.Id("setCompositeField").Call(jen.Id("status").Dot("Conditions"), jen.Op("&").Add(printer.Hole(2))),
		),
	)
})

// isComposite reports whether a kind is a composite or a claim that can have the
// runtime's methods. It warns of one that cannot.
func isComposite(kind *goapi.Kind, diags *diag.List) bool {
	settings := kind.Schema.CompositionSettings()
	if settings == nil {
		return false
	}
	var obstacle string
	switch _, conditions := kind.Conditions(); {
	case memberOf(kind, settings.Find("compositionRef").Keys()) == "" || memberOf(kind, conditionKeys) == "":
		obstacle = "its spec or status is no generated struct, or it has no status.conditions"
	case conditions != nil:
		obstacle = "its conditions are metav1.Condition, so it has another SetConditions"
	default:
		return true
	}
	diags.Warnf(kind.Schema.Pos, "%s does not get the methods of a Crossplane composite: %s", kind.Schema.Names, obstacle)
	return false
}

var conditionKeys = []string{"status", "conditions"}

// composite gives a kind the methods of resource.Composite or resource.CompositeClaim.
// Its fields keep their own types, so the methods convert.
func composite(f *printer.File, kind *goapi.Kind, runtime *crossplane.Runtime) {
	f.Stamp(compositeConditionsStencil(), kind.Root.Name, f.Qualifier(runtime.TypesPath), memberOf(kind, conditionKeys))
	for _, accessor := range runtime.CompositeAccessors(kind.Schema) {
		if kind.HasField("Get"+accessor.Name) || kind.HasField("Set"+accessor.Name) {
			continue
		}
		stencil, field := absentAccessorStencil(), ""
		if kind.Schema.Schema.Find(accessor.Keys...) != nil {
			stencil, field = compositeAccessorStencil(), memberOf(kind, accessor.Keys)
			for _, key := range accessor.Keys[2:] {
				field += ", " + strconv.Quote(key)
			}
		}
		f.Stamp(stencil, kind.Root.Name, accessor.Name, typeOf(f, accessor), strings.Join(accessor.Keys, "."), field)
	}
}

// memberOf returns the Go expression for the field of spec or status that keys start with, or "".
func memberOf(kind *goapi.Kind, keys []string) string {
	if holder := kind.Root.Field(keys[0]); holder == nil || holder.Type.Form != goapi.Declared {
		return ""
	}
	return section(kind, keys[0], keys[1]).source
}

// Its holes are the kind and the package of field errors.
var validateComposedStencil = sync.OnceValue(func() *printer.Stencil {
	in, fault := func(name string) *jen.Statement { return jen.Id("in").Dot(name) }, jen.Id("fault").Dot("Field")
	return printer.Declaration(
		jen.Comment("ValidateComposed is Validate for a resource that a composition function returns."),
		jen.Comment("It may have no name yet, since Crossplane makes one."),
		method("ValidateComposed").Params().Add(printer.Hole(1)).Dot("ErrorList").Block(
			jen.If(in("Name").Op("!=").Lit("").Op("||").Add(in("GenerateName")).Op("!=").Lit("")).Block(jen.Return(in("Validate").Call())),
			jen.Id("named").Op(":=").Op("*").Id("in"),
			jen.Id("named").Dot("GenerateName").Op("=").Lit("composed-"),
			jen.Var().Id("faults").Add(printer.Hole(1)).Dot("ErrorList"),
			jen.For(jen.List(jen.Id("_"), jen.Id("fault")).Op(":=").Range().Id("named").Dot("Validate").Call()).Block(
				jen.If(jen.Add(fault).Op("!=").Lit("metadata.name").Op("&&").Add(fault).Op("!=").Lit("metadata.generateName")).Block(
					jen.Id("faults").Op("=").Append(jen.Id("faults"), jen.Id("fault")),
				),
			),
			jen.Return(jen.Id("faults")),
		),
	)
})

func validateComposed(f *printer.File, kind *goapi.Kind) {
	if !kind.HasField("ValidateComposed") {
		f.Stamp(validateComposedStencil(), kind.Root.Name, f.Qualifier("k8s.io/apimachinery/pkg/util/validation/field"))
	}
}
