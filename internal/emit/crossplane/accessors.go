package crossplane

import (
	"sync"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// Its holes are the kind, the field, its type, the way to its struct, and its path.
var accessorStencil = sync.OnceValue(func() *printer.Stencil {
	name, field := printer.HoleText(1), jen.Id("in").Dot(printer.HoleText(3)).Dot(printer.HoleText(1))
	return printer.Declaration(
		jen.Commentf("Get%s returns %s.", name, printer.HoleText(4)),
		method("Get"+name).Params().Add(printer.Hole(2)).Block(jen.Return(field)).Line(),
		jen.Commentf("Set%s replaces %s.", name, printer.HoleText(4)),
		method("Set"+name).Params(jen.Id("value").Add(printer.Hole(2))).Block(jen.Add(field).Op("=").Id("value")),
	)
})

// Its holes are the kind, the runtime's types package and the way to its status type.
var conditionsStencil = sync.OnceValue(func() *printer.Stencil {
	status, condition := jen.Id("in").Dot(printer.HoleText(2)), printer.Hole(1).Dot("Condition")
	return printer.Declaration(
		jen.Comment("GetCondition returns the condition of this type, with the status Unknown if there is none."),
		method("GetCondition").Params(jen.Id("conditionType").Add(printer.Hole(1)).Dot("ConditionType")).Add(condition).Block(
			jen.Return(jen.Add(status).Dot("GetCondition").Call(jen.Id("conditionType"))),
		).Line(),
		jen.Comment("SetConditions adds conditions, in place of any of the same types."),
		method("SetConditions").Params(jen.Id("conditions").Op("...").Add(condition)).Block(
			jen.Add(status).Dot("SetConditions").Call(jen.Id("conditions").Op("...")),
		),
	)
})

// Its holes are the list and the interface of its items.
var itemsStencil = sync.OnceValue(func() *printer.Stencil {
	items, listed := jen.Index().Add(printer.Hole(1)), jen.Id("in").Dot("Items")
	return printer.Declaration(
		jen.Comment("GetItems returns pointers to the list's items."),
		method("GetItems").Params().Add(items).Block(
			jen.Id("items").Op(":=").Make(items, jen.Len(listed)),
			jen.For(jen.Id("i").Op(":=").Range().Add(listed)).Block(jen.Id("items").Index(jen.Id("i")).Op("=").Op("&").Add(listed).Index(jen.Id("i"))),
			jen.Return(jen.Id("items")),
		),
	)
})

// accessors emits a managed resource's getters and setters. They go through the
// embedded type by name, since a field of the CRD could hide one of that type's.
func accessors(f *printer.File, kind *goapi.Kind, runtime *crossplane.Runtime) {
	envelope := kind.Envelope
	types := f.Qualifier(runtime.TypesPath)
	f.Stamp(conditionsStencil(), kind.Root.Name, types, kind.Root.Field("status").Name+"."+envelope.Status.Name)
	for _, accessor := range runtime.ManagedAccessors(envelope) {
		f.Stamp(accessorStencil(), kind.Root.Name, accessor.Name, typeOf(f, accessor), kind.Root.Field("spec").Name+"."+envelope.Spec.Name, "spec."+accessor.Keys[1])
	}
	f.Stamp(itemsStencil(), kind.List.Name, f.Qualifier(runtime.Module+"/pkg/resource")+".Managed")
}

func typeOf(f *printer.File, accessor crossplane.Accessor) string {
	if accessor.Package == "" {
		return accessor.Wrapper + accessor.Type
	}
	return accessor.Wrapper + f.Qualifier(accessor.Package) + "." + accessor.Type
}
