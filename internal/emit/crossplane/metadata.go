package crossplane

import (
	"strconv"
	"sync"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

var groupStencil = sync.OnceValue(func() *printer.Stencil {
	return printer.Declaration(
		jen.Comment("The group and version of this package's kinds."),
		jen.Const().Defs(jen.Id("CRDGroup").Op("=").Add(printer.Hole(0)), jen.Id("CRDVersion").Op("=").Add(printer.Hole(1))).Line(),
		jen.Comment("CRDGroupVersion is GroupVersion, under the name that providers use."),
		jen.Var().Id("CRDGroupVersion").Op("=").Id("GroupVersion"),
	)
})

func groupMetadata(pkg *goapi.Package) []byte {
	f := printer.NewFile(pkg.Name)
	f.Stamp(groupStencil(), strconv.Quote(pkg.Schema.Group), strconv.Quote(pkg.Schema.Name))
	return f.Bytes()
}

// Every name starts with the same hole, so the alignment holds whatever fills it.
var kindStencil = sync.OnceValue(func() *printer.Stencil {
	name := func(suffix string) *jen.Statement { return jen.Id(printer.HoleText(0) + suffix) }
	return printer.Declaration(
		jen.Comment("The names of the kind "+printer.HoleText(0)+"."),
		jen.Var().Defs(
			name("_Kind").Op("=").Add(printer.Hole(1)),
			name("_GroupKind").Op("=").Add(name("_GroupVersionKind")).Dot("GroupKind").Call().Dot("String").Call(),
			name("_KindAPIVersion").Op("=").Add(name("_Kind")).Op("+").Lit(".").Op("+").Id("CRDGroupVersion").Dot("String").Call(),
			name("_GroupVersionKind").Op("=").Id("CRDGroupVersion").Dot("WithKind").Call(name("_Kind")),
		),
	)
})

func kindMetadata(f *printer.File, kind *goapi.Kind) {
	f.Stamp(kindStencil(), kind.Base, strconv.Quote(kind.Schema.Name))
}

// encodesItself reports whether a kind needs marshalJSON.
func encodesItself(kind *goapi.Kind, runtime *crossplane.Runtime) bool {
	return runtime == crossplane.V1 && !kind.Root.NeedsCodec()
}

var marshalStencil = sync.OnceValue(func() *printer.Stencil {
	in := func(field string) jen.Code { return jen.Id("in").Dot(field) }
	return printer.Declaration(
		jen.Comment("MarshalJSON makes the unstructured converter of an older apimachinery honour omitzero."),
		jen.Func().Params(jen.Id("in").Add(printer.Hole(0))).Id("MarshalJSON").Params().Params(jen.Index().Byte(), jen.Error()).Block(
			jen.Type().Id("tagged").Add(printer.Hole(0)),
			jen.Return(jen.Add(printer.Hole(1)).Dot("Marshal").Call(jen.Struct(
				jen.Add(printer.Hole(2)).Dot("TypeMeta"),
				jen.Id("Metadata").Id("encodedObjectMeta").Tag(map[string]string{"json": "metadata"}),
				jen.Id("tagged"),
			).Values(
				in("TypeMeta"), jen.Id("encodedObjectMeta").Values(in("ObjectMeta"), in("CreationTimestamp")), jen.Id("tagged").Call(jen.Id("in")),
			))),
		),
	)
})

// marshalJSON emits MarshalJSON for the kind alone. On a block, upjet's parser would call it instead of reading the tf tags.
func marshalJSON(f *printer.File, kind *goapi.Kind) {
	f.Stamp(marshalStencil(), kind.Root.Name, f.Qualifier("encoding/json"), f.Qualifier(goapi.MetaPath))
}
