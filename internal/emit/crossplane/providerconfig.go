package crossplane

import (
	"strings"
	"sync"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// Its holes are the kind, the type of the configuration, and its Go field.
var storeConfigStencil = sync.OnceValue(func() *printer.Stencil {
	return printer.Declaration(
		jen.Comment("GetStoreConfig returns the settings of the secret store."),
		method("GetStoreConfig").Params().Add(printer.Hole(1)).Block(jen.Return(printer.Hole(2))),
	)
})

// providerConfig gives a ProviderConfig, its usage and a StoreConfig the methods of
// their interfaces. It knows them by the runtime's types that they embed.
func providerConfig(f *printer.File, kind *goapi.Kind, runtime *crossplane.Runtime) {
	types := func() string { return f.Qualifier(runtime.TypesPath) }
	accessor := func(name, goType, holder, path string) {
		if !kind.HasField("Get"+name) && !kind.HasField("Set"+name) {
			f.Stamp(accessorStencil(), kind.Root.Name, name, goType, holder, path)
		}
	}
	if status, holder := embeddedIn(kind, "status", runtime); status.Name == "ProviderConfigStatus" || status.Name == "ConditionedStatus" {
		f.Stamp(conditionsStencil(), kind.Root.Name, types(), holder)
		if status.Name == "ProviderConfigStatus" {
			accessor("Users", "int64", holder, "status.users")
		}
	}
	if spec, holder := embeddedIn(kind, "spec", runtime); spec.Name == "SecretStoreConfig" && !kind.HasField("GetStoreConfig") {
		f.Stamp(storeConfigStencil(), kind.Root.Name, types()+"."+spec.Name, "in."+holder)
	}
	if usage, holder := embeddedIn(kind, "", runtime); strings.HasSuffix(usage.Name, "ProviderConfigUsage") {
		reference := "Reference"
		if usage.Name == "TypedProviderConfigUsage" {
			reference = "ProviderConfigReference"
		}
		accessor("ProviderConfigReference", types()+"."+reference, holder, "providerConfigRef")
		accessor("ResourceReference", types()+".TypedReference", holder, "resourceRef")
		f.Stamp(itemsStencil(), kind.List.Name, f.Qualifier(runtime.Module+"/pkg/resource")+".ProviderConfigUsage")
	}
}

// embeddedIn returns the field by which a kind embeds one of the runtime's types in its spec or status, or
// in itself if key is "", with the Go fields that lead to it. Both are zero if there is none.
func embeddedIn(kind *goapi.Kind, key string, runtime *crossplane.Runtime) (embedded goapi.Field, holder string) {
	decl := kind.Root
	if key != "" {
		section := kind.Root.Field(key)
		if section == nil || section.Type.Form != goapi.Declared || section.Type.Struct() == nil {
			return goapi.Field{}, ""
		}
		decl, holder = section.Type.Struct(), section.Name+"."
	}
	for _, field := range decl.Fields {
		if field.IsInline() && runtime.Owns(field.Type.ImportPath) {
			return *field, holder + field.Name
		}
	}
	return goapi.Field{}, ""
}
