// Package types emits an API package: structs, enums, deep copies, the JSON
// methods that struct tags cannot replace, and scheme registration.
package types

import (
	"encoding/json"
	"path"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/goapi"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/printer"
	"github.com/crdloom/crdloom/templates"
)

// Options say what a package has besides its types.
type Options struct {
	// SchemeBuilder, if set, replaces the usual declaration of that variable. It
	// must have an AddToScheme method, and may call addKnownTypes.
	SchemeBuilder jen.Code
	// Originals make some declarations aliases of others of the same shape.
	Originals map[*goapi.Decl]*goapi.Decl
}

// Package returns the files of one package.
func Package(pkg *goapi.Package, options Options) []emit.File {
	shared := newSharing(options.Originals)
	files := parallel.FlatMap(pkg.Kinds, func(kind *goapi.Kind) []emit.File {
		own := declarationFiles(pkg, shared, kind.FileStem+"_", kind, kind.Decls())
		for i := range own {
			own[i].Kind = kind.Schema.Name
		}
		return own
	})
	// A kind has no underscore in its name, so no kind has these files.
	files = append(files, declarationFiles(pkg, shared, "package_shared_", nil, pkg.Shared)...)
	files = append(files, file(pkg, "doc.go", docFile(pkg).Bytes()), file(pkg, "register.go", registerFile(pkg, options).Bytes()))
	if slices.ContainsFunc(slices.Collect(pkg.Decls()), (*goapi.Decl).NeedsCodec) {
		files = append(files, file(pkg, "jsonobject.go", printer.Copy(templates.JSONObject, pkg.Name)))
	}
	if slices.ContainsFunc(pkg.Kinds, func(kind *goapi.Kind) bool { return hasTwoListKinds(pkg, kind) }) {
		files = append(files, file(pkg, "listkind.go", printer.Copy(templates.ListKind, pkg.Name)))
	}
	return files
}

// Footprint returns all that Package takes from a kind's schema for files other
// than the kind's own. The cache keeps those files while it stays the same.
func Footprint(kind *goapi.Kind) []byte {
	footprint := strconv.AppendBool(nil, slices.ContainsFunc(kind.Decls(), (*goapi.Decl).NeedsCodec))
	for _, decl := range kind.Shapes {
		props := decl.Node.Props()
		props.Description = decl.Doc
		// A schema that was read from JSON values always encodes.
		encoded, _ := json.Marshal(props)
		footprint = append(append(footprint, decl.Name...), encoded...)
	}
	return footprint
}

func file(pkg *goapi.Package, name string, content []byte) emit.File {
	return emit.File{Path: path.Join(pkg.Dir, name), Content: content}
}

// declarationFiles emits decls and their methods. kind is nil for shared ones.
func declarationFiles(pkg *goapi.Package, shared sharing, prefix string, kind *goapi.Kind, decls []*goapi.Decl) []emit.File {
	types, copies, codecs := printer.NewFile(pkg.Name), printer.NewFile(pkg.Name), printer.NewFile(pkg.Name)
	for _, decl := range decls {
		printed := shared.printed(decl)
		doc := typeDoc(printed, shared.isShared[decl])
		if kind != nil && decl == kind.List {
			doc = []string{decl.Name + " is a list of " + kind.Root.Name + " objects."}
		}
		declaration(types, printed, doc)
		if printed.Form != goapi.Struct {
			continue
		}
		deepCopyMethods(copies, printed, kind != nil && (decl == kind.Root || decl == kind.List))
		if printed.NeedsCodec() {
			CodecMethods(codecs, printed)
		}
	}
	if kind != nil {
		conditionMethods(types, kind)
		if hasTwoListKinds(pkg, kind) {
			listObjectKind(types, kind)
		}
	}
	var files []emit.File
	for i, part := range []*printer.File{types, copies, codecs} {
		if !part.IsEmpty() {
			files = append(files, file(pkg, prefix+[]string{"types.go", "deepcopy.go", "json.go"}[i], part.Bytes()))
		}
	}
	return files
}

func docFile(pkg *goapi.Package) *printer.File {
	f := printer.NewFile(pkg.Name)
	f.PackageDoc([]string{"Package " + pkg.Name + " holds the types of the API " + pkg.Schema.Group + "/" + pkg.Schema.Name + "."}, pkg.Markers)
	return f
}
