package crossplane

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// extractorsFolder has one hook for each of a provider's own extractor functions. No
// group has this folder by default, since a group has a dot in its name.
const extractorsFolder = "extractors"

func hookType() jen.Code {
	return jen.Func().Params(jen.Id("target").Op("*").Qual(goapi.MetaPath+"/unstructured", "Unstructured")).String()
}

// SharedExtractors returns the package of the hooks that serve all kinds, if there is any.
func SharedExtractors(packages []*goapi.Package) []emit.File {
	served := referencesByHook(packages)
	if len(served) == 0 {
		return nil
	}
	f := printer.NewFile(extractorsFolder)
	f.PackageDoc([]string{
		"Package " + extractorsFolder + " has the hooks that compute what some references copy from their targets.",
		`Set them before ResolveReferences is called. Each returns "" while its target is not ready.`,
	}, nil)
	for _, name := range slices.Sorted(maps.Keys(served)) {
		f.Add(jen.Commentf("%s returns the value for %s.", name, summaryOf(served[name])), jen.Var().Id(name).Add(hookType()))
	}
	return []emit.File{{Path: path.Join(extractorsFolder, "extractors.go"), Content: f.Bytes()}}
}

// referencesByHook lists, in order, the references that each shared hook serves.
func referencesByHook(packages []*goapi.Package) map[string][]string {
	served := map[string][]string{}
	for _, pkg := range packages {
		for _, kind := range pkg.Kinds {
			for _, link := range linksOf(kind) {
				if link.Extractor != "" && link.IsConfigured() {
					// A field's path has no line break: a key with one is quoted in it.
					served[link.SharedExtractor] = append(served[link.SharedExtractor], fmt.Sprintf("%s of %s", link.Field.Path(), kind.Schema.Names))
				}
			}
		}
	}
	return served
}

func summaryOf(references []string) string {
	if len(references) == 1 {
		return references[0]
	}
	return references[0] + " and " + diag.Counted(len(references)-1, "other reference")
}

// extractors declares the hooks with which one kind can do without the shared ones.
func extractors(f *printer.File, kind *goapi.Kind) {
	if len(linksOf(kind)) == 0 {
		return
	}
	var hooks []jen.Code
	for _, name := range kind.Facts.Extractors() {
		hooks = append(hooks, jen.Commentf("%s returns the value for %s.", name, strings.Join(fieldsUsing(kind, name), " and ")), jen.Id(name).Add(hookType()))
	}
	if hooks == nil {
		return
	}
	f.Add(
		jen.Commentf("%s are for this kind alone. One that is set wins over its hook in the package %s.", kind.ExtractorsName(), extractorsFolder),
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
