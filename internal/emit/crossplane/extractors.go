package crossplane

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// extractors declares the hooks that stand for a provider's own extractor functions.
func extractors(f *printer.File, kind *goapi.Kind) {
	var hooks []jen.Code
	for _, name := range kind.Facts.Extractors() {
		// A field's path has no line break: a key with one is quoted in it.
		hooks = append(hooks,
			jen.Commentf("%s returns the value for %s.", name, strings.Join(fieldsUsing(kind, name), " and ")),
			jen.Id(name).Func().Params(jen.Id("target").Op("*").Qual(goapi.MetaPath+"/unstructured", "Unstructured")).String(),
		)
	}
	if hooks == nil {
		return
	}
	f.Add(
		jen.Commentf("%s compute the values that some references copy from their targets.", kind.ExtractorsName()),
		jen.Comment(`Set them before ResolveReferences is called. Each returns "" while its target is not ready.`),
		jen.Var().Id(kind.ExtractorsName()).Struct(hooks...),
	)
}

// fieldsUsing returns the paths of the fields that an extractor fills.
func fieldsUsing(kind *goapi.Kind, extractor string) []string {
	var paths []string
	for _, link := range kind.Facts.Links {
		if link.Extractor == extractor {
			paths = append(paths, crossplane.FieldPath(link.Field))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
