package types

import (
	"path"
	"slices"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/templates"
)

const typeMetaFolder = "internal/typemeta"

// TypeMetaPackage returns the package that hides kinds from controller-gen. A
// target has it once, unless it is made with --make-crds.
func TypeMetaPackage() []emit.File {
	// The file with the alias sorts first, so it wins where build tags are not read, as in gen migrate's type check.
	return printer.CopyPackage(templates.TypeMeta, "typemeta", typeMetaFolder, "typemeta.go", "typemeta_controllergen.go")
}

// HiddenTypeMeta returns the TypeMeta of that package, in the output folder with this import path.
func HiddenTypeMeta(importPath string) *goapi.Type {
	return goapi.PlainImported(path.Join(importPath, typeMetaFolder), goapi.TypeMeta.Name)
}

// withTypeMeta returns a declaration that embeds typeMeta in place of Kubernetes'
// own, if controller-gen would take it for a kind. typeMeta may be nil.
func withTypeMeta(decl *goapi.Decl, typeMeta *goapi.Type) *goapi.Decl {
	embedded := func(t *goapi.Type) int {
		return slices.IndexFunc(decl.Fields, func(field *goapi.Field) bool { return field.Embedded && field.Type.Is(t) })
	}
	at := embedded(goapi.TypeMeta)
	if typeMeta == nil || at < 0 || embedded(goapi.ObjectMeta) < 0 {
		return decl
	}
	changed := *decl
	changed.Fields = slices.Clone(decl.Fields)
	changed.Fields[at] = new(*decl.Fields[at])
	changed.Fields[at].Type = typeMeta
	return &changed
}
