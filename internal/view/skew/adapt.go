package skew

import (
	"net/url"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// Adapt gives each kind its Codec. It changes no name and no type. Markers must be
// added afterwards, since controller-gen reads those of a struct with JSON methods differently.
func Adapt(packages []*goapi.Package, options config.Types) {
	// Crossplane v1 builds only on libraries from before omitzero.
	isForOldLibraries := ReleaseOf(options).Before(FirstWithOmitZero) || options.Crossplane == "v1"
	for _, pkg := range packages {
		for _, kind := range pkg.Kinds {
			kind.Root.IsForOldLibraries = isForOldLibraries
			if options.KeepUnknown {
				addMemory(kind)
			}
		}
		if isForOldLibraries {
			preferOmitEmpty(pkg)
		}
	}
}

// addMemory also reaches B, if the kind is declared as "type A B", since B declares the fields.
func addMemory(kind *goapi.Kind) {
	keys := listKeys(kind.Schema.Schema)
	kind.Root.Remembers, kind.Root.ListKeys = true, keys
	for target := kind.Root.Target; target != nil && target.Decl != nil && !target.Decl.Remembers; target = target.Decl.Target {
		target.Decl.Remembers, target.Decl.ListKeys = true, keys
	}
}

// listKeys says what identifies the items of each list, unless that is their name.
func listKeys(root *schema.Node) string {
	byPath := url.Values{}
	root.Walk(func(node *schema.Node) bool {
		if node.Type != schema.List {
			return true
		}
		keys := node.ListMapKeys
		if len(keys) == 0 && node.Key == "conditions" && node.Elem.Property("type") != nil && node.Elem.Property("status") != nil {
			keys = []string{"type"}
		}
		for _, key := range node.ListMapKeys {
			// A spec that a program builds may leave out what the server has filled in.
			if property := node.Elem.Property(key); property != nil && property.Default != nil {
				keys = append(slices.Clip(keys), key+"="+string(property.Default))
			}
		}
		if len(keys) > 1 || len(keys) == 1 && keys[0] != "name" {
			byPath[strings.Join(node.Keys(), ".")] = keys
		}
		return true
	})
	return byPath.Encode()
}

// preferOmitEmpty tags pointers with the option that old libraries know.
func preferOmitEmpty(pkg *goapi.Package) {
	for decl := range pkg.Decls() {
		for _, field := range decl.Fields {
			field.KeepsEmpty = false
		}
	}
}
