package terraform

import (
	"strconv"
	"sync"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/view/tfapi"
)

// Package returns the files of the data sources that share a folder.
func Package(sources []*tfapi.DataSource, importPath string, speller *naming.Speller) []emit.File {
	structs := nameStructs(sources, speller)
	return parallel.FlatMap(sources, func(source *tfapi.DataSource) []emit.File {
		stem := source.Folder + "/" + source.DataStem
		return []emit.File{
			{Path: source.Folder + "/" + source.FileStem + "_manifest.go", Content: dataSourceFile(source, structs, importPath)},
			{Path: stem + ".attributes.json", Content: attributesFile(source)},
			{Path: stem + ".openapi.json", Content: openAPIFile(source.Kind)},
		}
	})
}

// The holes of the stencils below, in the order of Stamp's arguments.
const (
	typeHole = iota
	stemHole
	suffixHole
	kindHole
	datasourceHole
	runtimeHole
	contextHole
	embedHole
	headerHole
)

func dataSourceFile(source *tfapi.DataSource, structs structNames, importPath string) []byte {
	f := printer.NewFile(source.Package)
	holes := []string{
		source.GoName, source.DataStem, strconv.Quote("_" + source.ShortName), source.Kind.APIVersion() + " " + source.Kind.Name,
		f.Qualifier(datasourcePath), f.Qualifier(importPath + "/" + runtimeFolder), f.Qualifier("context"), f.Qualifier("embed"),
		strconv.Quote(source.Kind.APIVersion()) + ", " + strconv.Quote(source.Kind.Name),
	}
	for _, stencil := range dataSourceStencils() {
		f.Stamp(stencil, holes...)
	}
	dataStruct(f, source, structs)
	for _, stencil := range codecStencils() {
		f.Stamp(stencil, holes...)
	}
	if !source.Strict {
		nestedStructs(f, source.Root, structs)
	}
	return f.Bytes()
}

// typeNameWith returns the name of the data source's type, with a prefix and a suffix.
func typeNameWith(before, after string) *jen.Statement {
	return jen.Id(before + printer.HoleText(typeHole) + after)
}

var dataSourceStencils = sync.OnceValue(func() []*printer.Stencil {
	name, stem := printer.HoleText(typeHole), printer.HoleText(stemHole)
	framework := func(id string) *jen.Statement { return printer.Hole(datasourceHole).Dot(id) }
	method := func(id, doc, ctx, request string, body jen.Code) *printer.Stencil {
		return printer.Declaration(jen.Comment(id+" "+doc), jen.Func().Params(typeNameWith("*", "")).Id(id).Params(
			jen.Id(ctx).Add(printer.Hole(contextHole)).Dot("Context"),
			jen.Id(request).Add(framework(id+"Request")),
			jen.Id("response").Op("*").Add(framework(id+"Response"))).Block(body))
	}
	delegate := func(id, doc string) *printer.Stencil {
		return method(id, doc, "ctx", "request", typeNameWith("kind", "").Dot(id).Call(jen.Id("ctx"), jen.Id("request"), jen.Id("response")))
	}
	return []*printer.Stencil{
		printer.Declaration(jen.Comment("//go:embed "+stem+".attributes.json "+stem+".openapi.json"),
			jen.Var().Add(typeNameWith("files", "")).Add(printer.Hole(embedHole)).Dot("FS")),
		printer.Declaration(jen.Var().Add(typeNameWith("kind", "")).Op("=").Add(printer.Hole(runtimeHole)).Dot("NewKind").Call(printer.Hole(headerHole), typeNameWith("files", ""), jen.Id(`"`+stem+`"`))),
		printer.Declaration(jen.Comment(name+" is the data source that writes a "+printer.HoleText(kindHole)+"."), jen.Type().Id(name).Struct()),
		printer.Declaration(jen.Var().Id("_").Add(framework("DataSourceWithValidateConfig")).Op("=").Parens(typeNameWith("*", "")).Call(jen.Nil())),
		printer.Declaration(jen.Comment("New"+name+" returns the data source."),
			jen.Func().Add(typeNameWith("New", "")).Params().Add(framework("DataSource")).Block(jen.Return(typeNameWith("&", "").Values()))),
		method("Metadata", "returns the name of the data source.", "_", "request",
			jen.Id("response").Dot("TypeName").Op("=").Id("request").Dot("ProviderTypeName").Op("+").Add(printer.Hole(suffixHole))),
		method("Schema", "returns its attributes.", "_", "_", jen.Id("response").Dot("Schema").Op("=").Add(typeNameWith("kind", "")).Dot("Schema").Call()),
		delegate("ValidateConfig", "reports what an API server would refuse, as far as values are known."),
		delegate("Read", "checks the configuration, and sets yaml and json."),
		printer.Declaration(jen.Comment("Kind returns what the provider's functions check objects of this kind with."),
			jen.Func().Params(typeNameWith("*", "")).Id("Kind").Params().Op("*").Add(printer.Hole(runtimeHole)).Dot("Kind").Block(jen.Return(typeNameWith("kind", "")))),
	}
})

var codecStencils = sync.OnceValue(func() []*printer.Stencil {
	return []*printer.Stencil{
		printer.Declaration(jen.Comment("MarshalJSON writes the manifest as Read does, without checking it."),
			jen.Func().Params(jen.Id("data").Add(typeNameWith("", "Data"))).Id("MarshalJSON").Params().Params(jen.Index().Byte(), jen.Error()).Block(
				jen.Return(typeNameWith("kind", "").Dot("Marshal").Call(jen.Id("data"))))),
		printer.Declaration(jen.Comment("UnmarshalJSON reads a manifest, less what the data source does not take."),
			jen.Func().Params(jen.Id("data").Add(typeNameWith("*", "Data"))).Id("UnmarshalJSON").Params(jen.Id("text").Index().Byte()).Params(jen.Err().Error()).Block(
				jen.List(jen.Id("data").Dot("ApiVersion"), jen.Id("data").Dot("Kind"), jen.Err()).Op("=").Add(typeNameWith("kind", "")).Dot("Unmarshal").Call(jen.Id("text"), jen.Id("data")),
				jen.Return(jen.Err()))),
	}
})
