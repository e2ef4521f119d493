package literal

import (
	_ "embed" // for kubernetesDefinitions
	"path"
	"strings"
	"sync"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// kubernetesDefinitions describe the type of each built-in kind, and all that those hold, but for the
// types with a JSON form of their own. Linking the packages would make gen a fifth larger.
//
//go:embed kubernetes.txt
var kubernetesDefinitions string

// kubernetesTypes are by import path and name. Each is parsed when it is first needed.
var kubernetesTypes = sync.OnceValue(func() map[[2]string]func() *goapi.Type {
	types, current := map[[2]string]func() *goapi.Type{}, ""
	for line := range strings.Lines(kubernetesDefinitions) {
		switch name, definition, _ := strings.Cut(strings.TrimSpace(line), " "); name {
		case "", "#":
		case "package":
			current = definition
		default:
			importPath := current
			types[[2]string{importPath, name}] = sync.OnceValue(func() *goapi.Type { return parseDefinition(name, definition, importPath) })
		}
	}
	return types
})

// kubernetesType returns the definition of one of Kubernetes' types, or nil.
func kubernetesType(t *goapi.Type) *goapi.Type {
	if definition := kubernetesTypes()[[2]string{t.ImportPath, t.Name}]; definition != nil {
		return definition()
	}
	return nil
}

// builtInView returns the Go view of a kind whose type is Kubernetes' own, or nils if our release lacks the type.
func builtInView(kind *schema.Kind) (*goapi.Package, *goapi.Kind) {
	target := goapi.ImportedType(kind.GoPackage, kind.Name)
	if kubernetesType(target) == nil {
		return nil, nil
	}
	parent, version := path.Split(kind.GoPackage)
	pkg := &goapi.Package{Schema: &schema.Version{Group: path.Base(parent)}, Name: version, ImportPath: kind.GoPackage}
	return pkg, &goapi.Kind{Schema: kind, Base: kind.Name, Root: &goapi.Decl{Form: goapi.Alias, Name: kind.Name, Package: pkg, Target: target}}
}

// union spells the braces of a type in a CRD's schema that holds either another schema or something
// else, such as that of items. It returns nil for any other type, and for a value that is no schema.
func (w *writer) union(t *goapi.Type, value any, at origin) *jen.Statement {
	if _, isSchema := value.(map[string]any); !isSchema || t.ImportPath != goapi.APIExtensionsPath || !strings.HasPrefix(t.Name, "JSONSchemaPropsOr") {
		return nil
	}
	var fields []jen.Code
	if t.Name == "JSONSchemaPropsOrBool" {
		fields = append(fields, jen.Id("Allows").Op(":").True())
	}
	held := goapi.PointerTo(goapi.ImportedType(t.ImportPath, "JSONSchemaProps"))
	return jen.Custom(lines, append(fields, jen.Id("Schema").Op(":").Add(w.value(held, value, at, false)))...)
}
