package types

import (
	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// definedCopyMethods emits the deep copy of a named list or map, or of a type that is declared
// as another module's. Its methods have the same receivers as those that controller-gen writes.
func definedCopyMethods(f *printer.File, decl *goapi.Decl) {
	underlying := decl.Target
	for underlying.Decl != nil && underlying.Decl.Target != nil {
		underlying = underlying.Decl.Target
	}
	if underlying.CanBeNil() || underlying.IsCollection || underlying.IsPlainList {
		collectionCopyMethods(f, decl)
		return
	}
	asTarget := func(name string) *jen.Statement {
		return jen.Parens(jen.Op("*").Add(printer.Hole(0))).Call(jen.Id(name))
	}
	f.StampAround(deepCopyInto(), func() {
		f.Stamp(printer.Statements(asTarget("in").Dot("DeepCopyInto").Call(asTarget("out"))), decl.Target.Source(f.Qualifier))
	}, decl.Name)
	f.Stamp(deepCopy(), decl.Name)
}

func collectionCopyMethods(f *printer.File, decl *goapi.Decl) {
	receiver := jen.Func().Params(jen.Id("in").Id(decl.Name))
	src, dst, copier := jen.Id("original"), jen.Id("result"), &fieldCopier{qualifier: f.Qualifier}
	stencil := printer.Declaration(
		jen.Comment("DeepCopyInto copies the receiver into out. The two then share no memory."),
		jen.Add(receiver).Id("DeepCopyInto").Params(jen.Id("out").Op("*").Id(decl.Name)).Block(
			jen.Var().List(src, dst).Add(printer.Hole(fieldHole)),
			jen.Add(src).Op("=").Add(printer.Hole(fieldHole)).Call(jen.Id("in")),
			copier.copyValue(dst, src, decl.Target, 0),
			jen.Op("*").Id("out").Op("=").Id(decl.Name).Call(dst),
		).Line(),
		jen.Comment("DeepCopy returns a copy that shares no memory with the receiver."),
		jen.Add(receiver).Id("DeepCopy").Params().Params(jen.Id("out").Id(decl.Name)).Block(
			jen.Id("in").Dot("DeepCopyInto").Call(jen.Op("&").Id("out")),
			jen.Return(jen.Id("out")),
		),
	)
	mapsPackage := ""
	if copier.clonesMap {
		mapsPackage = f.Qualifier("maps")
	}
	f.Stamp(stencil, decl.Target.Source(f.Qualifier), decl.Target.Innermost().Source(f.Qualifier), mapsPackage)
}
