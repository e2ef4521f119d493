// Package types emits an API package: structs, enums, deep copies, the JSON
// methods that struct tags cannot replace, and scheme registration.
package types

import (
	"path"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/templates"
)

// Options say what a package has besides its types.
type Options struct {
	// SchemeBuilder, if set, replaces the usual declaration of that variable. It
	// must have an AddToScheme method, and may call addKnownTypes.
	SchemeBuilder jen.Code
	// TypeMeta, if set, is what kinds embed in place of metav1.TypeMeta. See HiddenTypeMeta.
	TypeMeta *goapi.Type
}

// Package returns the files of one package.
func Package(pkg *goapi.Package, options Options) []emit.File {
	hasTwoListKinds := withTwoListKinds(pkg)
	files := parallel.FlatMap(pkg.Kinds, func(kind *goapi.Kind) []emit.File {
		return declarationFiles(pkg, options.TypeMeta, kind.FileStem+"_", kind, kind.Decls(), hasTwoListKinds[kind])
	})
	files = append(files, declarationFiles(pkg, options.TypeMeta, pkg.SharedFilePrefix, nil, pkg.Shared, false)...)
	files = append(files, file(pkg, "doc.go", docFile(pkg).Bytes()))
	if pkg.Schema != nil {
		files = append(files, file(pkg, "register.go", registerFile(pkg, options).Bytes()))
	}
	if len(hasTwoListKinds) > 0 {
		files = append(files, file(pkg, "listkind.go", printer.Copy(templates.ListKind, pkg.Name)))
	}
	return files
}

func file(pkg *goapi.Package, name string, content []byte) emit.File {
	return emit.File{Path: path.Join(pkg.Dir, name), Content: content}
}

// declarationFiles emits decls and their methods. kind is nil for shared ones.
func declarationFiles(pkg *goapi.Package, typeMeta *goapi.Type, prefix string, kind *goapi.Kind, decls []*goapi.Decl, hasTwoListKinds bool) []emit.File {
	types, copies := printer.NewFile(pkg.Name), printer.NewFile(pkg.Name)
	for _, decl := range decls {
		doc := typeDoc(decl)
		if kind != nil && decl == kind.List {
			doc = []string{decl.Name + " is a list of " + kind.Root.Name + " objects."}
		}
		declaration(types, withTypeMeta(decl, typeMeta), doc)
		if decl.Form == goapi.Defined && !decl.Target.IsPlainData() {
			definedCopyMethods(copies, decl)
		}
		if decl.Form != goapi.Struct {
			continue
		}
		deepCopyMethods(copies, decl, kind != nil && (decl == kind.Root || decl == kind.List))
	}
	for _, decl := range decls {
		if decl.Form == goapi.Struct && decl.NeedsCodec() {
			CodecMethods(types, decl)
		}
		for _, list := range decl.ConditionLists() {
			conditionListMethods(types, decl, list)
		}
	}
	if kind != nil {
		unknownPathsMethod(types, kind)
		conditionMethods(types, kind)
		if hasTwoListKinds {
			listObjectKind(types, kind)
		}
	}
	var files []emit.File
	for i, part := range []*printer.File{types, copies} {
		if !part.IsEmpty() {
			files = append(files, file(pkg, prefix+[]string{"types.go", "deepcopy.go"}[i], part.Bytes()))
		}
	}
	return files
}

func docFile(pkg *goapi.Package) *printer.File {
	f := printer.NewFile(pkg.Name)
	subject := "types that the API packages share"
	if pkg.Schema != nil {
		subject = "the types of the API " + pkg.Schema.Group + "/" + pkg.Schema.Name
	}
	f.PackageDoc([]string{"Package " + pkg.Name + " holds " + subject + "."}, pkg.Markers)
	packageConstants(f, pkg.Constants)
	return f
}
