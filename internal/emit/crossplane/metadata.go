package crossplane

import (
	"strconv"
	"sync"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit/printer"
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
