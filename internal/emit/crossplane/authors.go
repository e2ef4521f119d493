package crossplane

import (
	"slices"

	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// authorsAccessors is accessors for a kind whose Go gen migrate has learned. Its fields
// decide, and not its schema: the authors may have written their own in place of the runtime's.
func authorsAccessors(f *printer.File, kind *goapi.Kind, runtime *crossplane.Runtime) {
	if !kind.Root.IsAuthors {
		return
	}
	spec, specHolder := embeddedIn(kind, "spec", runtime)
	status, statusHolder := embeddedIn(kind, "status", runtime)
	isRuntimeSpec := slices.Contains(spec.InlineKeys, "providerConfigRef")
	if !isManagedStatus(status) || !isRuntimeSpec && !kind.Schema.IsManaged() {
		return
	}
	f.Stamp(conditionsStencil(), kind.Root.Name, f.Qualifier(runtime.TypesPath), statusHolder)
	envelope, section := runtime.Cluster, kind.Root.Field("spec")
	if runtime.Namespaced != nil && spec.Name == runtime.Namespaced.Spec.Name {
		envelope = runtime.Namespaced
	}
	formerProvider := crossplane.Accessor{Name: "ProviderReference", Wrapper: "*", Package: runtime.TypesPath, Type: "Reference", Keys: []string{"spec", "providerRef"}}
	for _, accessor := range append(runtime.ManagedAccessors(envelope), formerProvider) {
		key, holder := accessor.Keys[1], specHolder
		if own := section.Type.Struct().Field(key); own != nil && own.Name == accessor.Name && section.Type.Form == goapi.Declared && hasTypeOf(own, accessor, runtime) {
			holder = section.Name
		} else if !slices.Contains(spec.InlineKeys, key) {
			continue
		}
		f.Stamp(accessorStencil(), kind.Root.Name, accessor.Name, typeOf(f, accessor), holder, "spec."+key)
	}
	// Only with the runtime's spec is a kind sure to be a resource.Managed.
	if isRuntimeSpec && kind.List.Field("items").Type.Elem.Form != goapi.Pointer {
		f.Stamp(itemsStencil(), kind.List.Name, f.Qualifier(runtime.Module+"/pkg/resource")+".Managed")
	}
}

func isManagedStatus(embedded goapi.Field) bool {
	return embedded.Name == crossplane.V1.Cluster.Status.Name || embedded.Name == crossplane.V2.Cluster.Status.Name
}

func hasTypeOf(field *goapi.Field, accessor crossplane.Accessor, runtime *crossplane.Runtime) bool {
	held := field.Type.WithoutPointer()
	return runtime.Owns(held.ImportPath) && held.Name == accessor.Type && (field.Type.Form == goapi.Pointer) == (accessor.Wrapper == "*")
}
