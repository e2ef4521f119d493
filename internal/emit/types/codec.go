package types

import (
	"io/fs"
	"path"
	"strconv"
	"sync"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/templates"
)

// CodecPackage returns the package that all JSON methods call. A target has it once.
func CodecPackage() []emit.File {
	// Reading embedded files cannot fail.
	names, _ := fs.Glob(templates.JSONCodec, "jsoncodec/*.go")
	for i, name := range names {
		names[i] = path.Base(name)
	}
	return printer.CopyPackage(templates.JSONCodec, "jsoncodec", goapi.CodecFolder, names...)
}

// In these stencils, hole 0 is the type and hole 1 the package jsoncodec. Hole 2 is the method's
// name, 3 the function that it calls, and 4 the rest of its comment.
var (
	marshalStencil = sync.OnceValue(func() *printer.Stencil {
		return printer.Declaration(
			jen.Comment(printer.HoleText(2)+" "+printer.HoleText(4)),
			jen.Func().Params(jen.Id("in").Add(printer.Hole(0))).Add(printer.Hole(2)).Params().Params(jen.Index().Byte(), jen.Error()).Block(
				jen.Return(printer.Hole(1).Dot(printer.HoleText(3)).Call(jen.Op("&").Id("in"))),
			),
		)
	})
	unmarshalStencil = sync.OnceValue(func() *printer.Stencil {
		return printer.Declaration(
			jen.Comment(printer.HoleText(2)+" "+printer.HoleText(4)),
			method(printer.HoleText(0), printer.HoleText(2)).Params(jen.Id("data").Index().Byte()).Error().Block(
				jen.Return(printer.Hole(1).Dot(printer.HoleText(3)).Call(jen.Id("data"), jen.Id("in"))),
			),
		)
	})
	unknownPathsStencil = sync.OnceValue(func() *printer.Stencil {
		return printer.Declaration(
			jen.Comment(printer.HoleText(2)+" lists what was read and no field shows: unknown keys, and values"),
			jen.Comment("that their field cannot hold. A path looks like spec.ports[0].banana."),
			method(printer.HoleText(0), printer.HoleText(2)).Params().Index().String().Block(
				jen.Return(printer.Hole(1).Dot("UnknownPaths").Call(jen.Id("in"))),
			),
		)
	})
)

// CodecMethods emits the JSON methods of a struct that NeedsCodec.
func CodecMethods(f *printer.File, decl *goapi.Decl) {
	codec := f.Qualifier(decl.Package.PathOf(goapi.CodecFolder))
	writes, reads := "also writes what struct tags cannot describe.", "also reads what struct tags cannot describe."
	if decl.Remembers {
		writes, reads = "writes all that has not changed as it was read.", "also remembers what the fields would not write back."
	} else if decl.IsForOldLibraries && !decl.NeedsDecoder() {
		writes = "leaves out unset fields, which apimachinery before v0.34 would write as null."
	}
	f.Stamp(marshalStencil(), decl.Name, codec, "MarshalJSON", "Marshal", writes)
	if decl.NeedsDecoder() {
		f.Stamp(unmarshalStencil(), decl.Name, codec, "UnmarshalJSON", "Unmarshal", reads)
	}
	if decl.Remembers && decl.IsForOldLibraries {
		const doc = "is for apimachinery before v0.34, which would not call the JSON method."
		f.Stamp(marshalStencil(), decl.Name, codec, decl.FreeName("MarshalCBOR"), "MarshalCBOR", doc)
		f.Stamp(unmarshalStencil(), decl.Name, codec, decl.FreeName("UnmarshalCBOR"), "UnmarshalCBOR", doc)
	}
}

func unknownPathsMethod(f *printer.File, kind *goapi.Kind) {
	if root := kind.Root; root.Remembers {
		f.Stamp(unknownPathsStencil(), root.Name, f.Qualifier(root.Package.PathOf(goapi.CodecFolder)), root.FreeName("UnknownPaths"))
	}
}

func memoryField(decl *goapi.Decl) printer.Field {
	tag := `json:"-" crdloom:"memory"`
	if decl.ListKeys != "" {
		tag += " listKeys:" + strconv.Quote(decl.ListKeys)
	}
	doc := []string{
		goapi.MemoryField + " remembers where the JSON that was read differs from what the other",
		`fields would write, so that it can be written back. Set it to "" to forget that.`,
	}
	return printer.Field{Comment: printer.Comment{Doc: doc}, Name: goapi.MemoryField, Type: "string", Tag: tag}
}
