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
	if name, holder := embeddedIn(kind, "status", runtime); name == "ProviderConfigStatus" || name == "ConditionedStatus" {
		f.Stamp(conditionsStencil(), kind.Root.Name, types(), holder)
		if name == "ProviderConfigStatus" {
			accessor("Users", "int64", holder, "status.users")
		}
	}
	if name, holder := embeddedIn(kind, "spec", runtime); name == "SecretStoreConfig" && !kind.HasField("GetStoreConfig") {
		f.Stamp(storeConfigStencil(), kind.Root.Name, types()+"."+name, "in."+holder)
	}
	if name, holder := embeddedIn(kind, "", runtime); strings.HasSuffix(name, "ProviderConfigUsage") {
		reference := "Reference"
		if name == "TypedProviderConfigUsage" {
			reference = "ProviderConfigReference"
		}
		accessor("ProviderConfigReference", types()+"."+reference, holder, "providerConfigRef")
		accessor("ResourceReference", types()+".TypedReference", holder, "resourceRef")
		f.Stamp(itemsStencil(), kind.List.Name, f.Qualifier(runtime.Module+"/pkg/resource")+".ProviderConfigUsage")
	}
}

// embeddedIn returns the runtime's type that a kind embeds in its spec or status, or
// in itself if key is "", with the Go fields that lead to it.
func embeddedIn(kind *goapi.Kind, key string, runtime *crossplane.Runtime) (name, holder string) {
	decl := kind.Root
	if key != "" {
		section := kind.Root.Field(key)
		if section == nil || section.Type.Form != goapi.Declared || section.Type.Struct() == nil {
			return "", ""
		}
		decl, holder = section.Type.Struct(), section.Name+"."
	}
	for _, field := range decl.Fields {
		if field.IsInline() && runtime.HasPackage(field.Type.ImportPath) {
			return field.Name, holder + field.Name
		}
	}
	return "", ""
}
