package crossplane

import (
	"sync"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/goapi"
	"github.com/crdloom/crdloom/internal/printer"
)

// specMember is a field of the runtime's spec type that has a getter and a setter.
type specMember struct {
	key, field string
	// The field's type in the cluster-scoped and in the namespaced spec.
	cluster, namespaced string
	isPointer           bool
}

var specMembers = []specMember{
	{"deletionPolicy", "DeletionPolicy", "DeletionPolicy", "", false},
	{"managementPolicies", "ManagementPolicies", "ManagementPolicies", "ManagementPolicies", false},
	{"providerConfigRef", "ProviderConfigReference", "Reference", "ProviderConfigReference", true},
	{"publishConnectionDetailsTo", "PublishConnectionDetailsTo", "PublishConnectionDetailsTo", "", true},
	{"writeConnectionSecretToRef", "WriteConnectionSecretToReference", "SecretReference", "LocalSecretReference", true},
}

// Its holes are the kind, the field, its type, the way to its struct, and its key.
var accessorStencil = sync.OnceValue(func() *printer.Stencil {
	name, field := printer.HoleText(1), jen.Id("in").Dot(printer.HoleText(3)).Dot(printer.HoleText(1))
	return printer.Declaration(
		jen.Commentf("Get%s returns spec.%s.", name, printer.HoleText(4)),
		method("Get"+name).Params().Add(printer.Hole(2)).Block(jen.Return(field)).Line(),
		jen.Commentf("Set%s replaces spec.%s.", name, printer.HoleText(4)),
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

// Its holes are the list and the runtime's resource package.
var itemsStencil = sync.OnceValue(func() *printer.Stencil {
	items, listed := jen.Index().Add(printer.Hole(1)).Dot("Managed"), jen.Id("in").Dot("Items")
	return printer.Declaration(
		jen.Comment("GetItems returns pointers to the list's items."),
		method("GetItems").Params().Add(items).Block(
			jen.Id("items").Op(":=").Make(items, jen.Len(listed)),
			jen.For(jen.Id("i").Op(":=").Range().Add(listed)).Block(jen.Id("items").Index(jen.Id("i")).Op("=").Op("&").Add(listed).Index(jen.Id("i"))),
			jen.Return(jen.Id("items")),
		),
	)
})

// accessors name the embedded types, since a CRD's own field can hide one of theirs.
func accessors(f *printer.File, kind *goapi.Kind) {
	envelope := kind.Envelope
	types := f.Qualifier(envelope.Runtime.TypesPath)
	f.Stamp(conditionsStencil(), kind.Root.Name, types, kind.Root.Field("status").Name+"."+envelope.Status.Type.Name)
	for _, member := range specMembers {
		if !envelope.Spec.Has(member.key) {
			continue
		}
		t := types + "." + member.cluster
		if envelope.IsNamespaced() {
			t = types + "." + member.namespaced
		}
		if member.isPointer {
			t = "*" + t
		}
		f.Stamp(accessorStencil(), kind.Root.Name, member.field, t, kind.Root.Field("spec").Name+"."+envelope.Spec.Type.Name, member.key)
	}
	f.Stamp(itemsStencil(), kind.List.Name, f.Qualifier(envelope.Runtime.Module+"/pkg/resource"))
}
