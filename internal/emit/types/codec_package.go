package types

import (
	"sync"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/skew"
	"github.com/crdloom/crdloom/templates"
)

// CodecPackage returns the package that reads and writes every struct with a
// goapi.Codec. A target has it once.
func CodecPackage() []emit.File {
	return printer.CopyPackage(templates.JSONCodec, "jsoncodec", skew.CodecFolder, "plan.go", "encode.go", "decode.go", "scan.go")
}

// usesJSONObject reports whether a struct's methods call templates.JSONObject.
func usesJSONObject(decl *goapi.Decl) bool { return decl.Codec == nil && decl.NeedsCodec() }

// In these stencils, hole 0 is the type and hole 1 the package jsoncodec.
func marshalStencil(doc string) func() *printer.Stencil {
	return sync.OnceValue(func() *printer.Stencil {
		return printer.Declaration(
			jen.Comment(doc),
			jen.Func().Params(jen.Id("in").Add(printer.Hole(0))).Id("MarshalJSON").Params().Params(jen.Index().Byte(), jen.Error()).Block(
				jen.Return(printer.Hole(1).Dot("Marshal").Call(jen.Op("&").Id("in"))),
			),
		)
	})
}

var (
	marshalAll       = marshalStencil("MarshalJSON also writes what struct tags cannot describe.")
	marshalOmitsZero = marshalStencil("MarshalJSON leaves out unset fields, which apimachinery before v0.34 would write as null.")
	unmarshalAll     = sync.OnceValue(func() *printer.Stencil {
		return printer.Declaration(
			jen.Comment("UnmarshalJSON also reads what struct tags cannot describe."),
			method(printer.HoleText(0), "UnmarshalJSON").Params(jen.Id("data").Index().Byte()).Error().Block(
				jen.Return(printer.Hole(1).Dot("Unmarshal").Call(jen.Id("data"), jen.Id("in"))),
			),
		)
	})
)

func codecPackageMethods(f *printer.File, decl *goapi.Decl) {
	codec := f.Qualifier(decl.Codec.ImportPath)
	if decl.Codec.Unmarshals || decl.KeepsUnknown() {
		f.Stamp(marshalAll(), decl.Name, codec)
	} else {
		f.Stamp(marshalOmitsZero(), decl.Name, codec)
	}
	if decl.Codec.Unmarshals {
		f.Stamp(unmarshalAll(), decl.Name, codec)
	}
}

// withCodecField ends a struct's fields with the one for the keys of a newer CRD.
// An open struct ends in such a field already, which only needs its tag.
func withCodecField(fields []printer.Field, decl *goapi.Decl) []printer.Field {
	if decl.Codec == nil || !decl.Open && !decl.KeepsUnknown() {
		return fields
	}
	if !decl.Open {
		fields = append(fields, untaggedField(goapi.NewerKeysField, "string", goapi.NewerKeysField+" keeps the keys of a newer CRD, as a JSON object."))
	}
	last := &fields[len(fields)-1]
	if skew.HasTerraformTags(decl) {
		last.Tag += ` tf:"-"`
	}
	last.Tag += ` crdloom:"unknown"`
	return fields
}
