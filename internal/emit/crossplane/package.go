// Package crossplane emits what makes an API package a Crossplane provider's. A
// package goes in; its type metadata and its managed resources' accessors,
// Terraformed methods and resolvers come out, and the methods of its composites.
package crossplane

import (
	"bytes"
	"path"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/templates"
)

// SchemeBuilder is a builder whose Register takes objects, as a provider's does.
func SchemeBuilder() jen.Code {
	return jen.Op("&").Qual("sigs.k8s.io/controller-runtime/pkg/scheme", "Builder").Values(
		jen.Id("GroupVersion").Op(":").Id("GroupVersion"),
		jen.Id("SchemeBuilder").Op(":").Qual(goapi.RuntimePath, "NewSchemeBuilder").Call(jen.Id("addKnownTypes")),
	)
}

// Package returns the files that a runtime adds to a package. validates says that its kinds have Validate.
func Package(pkg *goapi.Package, runtime *crossplane.Runtime, validates bool, diags *diag.List) []emit.File {
	file := func(name string, content []byte) emit.File {
		return emit.File{Path: path.Join(pkg.Dir, name), Content: content}
	}
	resolvers := parallel.Map(pkg.Kinds, func(kind *goapi.Kind) *resolver { return newResolver(pkg, kind, runtime, diags) })
	files := parallel.Map(resolvers, func(resolver *resolver) emit.File {
		kind, f := resolver.kind, printer.NewFile(pkg.Name)
		kindMetadata(f, kind)
		if kind.Envelope != nil {
			accessors(f, kind, runtime)
		} else {
			authorsAccessors(f, kind, runtime)
			providerConfig(f, kind, runtime)
		}
		extractors(f, kind)
		if isComposite(kind, diags) {
			composite(f, kind, runtime)
		}
		if validates {
			validateComposed(f, kind)
		}
		if kind.IsTerraformed() {
			terraformed(f, kind)
		}
		resolver.method(f)
		return file(kind.FileStem+"_crossplane.go", f.Bytes())
	})

	files = append(files, file("crossplane.go", groupMetadata(pkg)))
	template := func(name string, content []byte) { files = append(files, file(name, printer.Copy(content, pkg.Name))) }
	if slices.ContainsFunc(pkg.Kinds, func(kind *goapi.Kind) bool { return isComposite(kind, diags) }) {
		template("compositefields.go", templates.CompositeFields)
	}
	if slices.ContainsFunc(pkg.Kinds, (*goapi.Kind).IsTerraformed) {
		template("terraformed.go", templates.Terraformed)
		template("lateinit.go", templates.LateInit)
	}
	if slices.ContainsFunc(resolvers, func(r *resolver) bool { return len(r.body) > 0 }) {
		template("references.go", withImportsOf(runtime, templates.References))
	}
	if slices.ContainsFunc(resolvers, func(r *resolver) bool { return r.usesNamespaces }) {
		template("namespacedreferences.go", withImportsOf(runtime, templates.NamespacedReferences))
	}
	return files
}

func withImportsOf(runtime *crossplane.Runtime, template []byte) []byte {
	template = bytes.ReplaceAll(template, []byte(crossplane.V2.Module), []byte(runtime.Module))
	return bytes.ReplaceAll(template, []byte(crossplane.V2.TypesPath), []byte(runtime.TypesPath))
}

// method starts a method of the type in hole 0.
func method(name string) *jen.Statement {
	return jen.Func().Params(jen.Id("in").Op("*").Add(printer.Hole(0))).Id(name)
}
