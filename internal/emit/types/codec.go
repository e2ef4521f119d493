package types

import (
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// CodecMethods emits MarshalJSON and UnmarshalJSON for a struct that NeedsCodec.
// They call the package jsoncodec, or else the functions of templates.JSONObject.
func CodecMethods(f *printer.File, decl *goapi.Decl) {
	if decl.Codec != nil {
		codecPackageMethods(f, decl)
		return
	}
	marshalJSON(f, decl)
	if decl.NeedsDecoder() {
		unmarshalJSON(f, decl)
	}
}

func marshalJSON(f *printer.File, decl *goapi.Decl) {
	object := jen.Id("object")
	body := []jen.Code{
		jen.Type().Id("tagged").Id(decl.Name),
		jen.Add(object).Op(":=").Id("encodeJSONObject").Call(jen.Id("tagged").Call(jen.Id("in"))),
	}
	for _, field := range decl.Fields {
		key, value := jen.Lit(field.Key), jen.Id("in").Dot(field.Name)
		if !field.FitsTag() {
			write := jen.Id("writeJSONKey").Call(object, key, value)
			if field.Presence != goapi.Always {
				write = jen.If(jen.Add(value).Op("!=").Nil()).Block(write)
			}
			body = append(body, write)
		}
		body = append(body, adjustments(field)...)
		switch flag := jen.Id("in").Dot(field.FlagName()); field.Flag {
		case goapi.NullFlag:
			body = append(body, jen.If(flag.Op("&&").Add(value).Op("==").Nil()).Block(jen.Add(object).Dot("writeNull").Call(key)))
		case goapi.AbsentFlag:
			body = append(body, jen.If(flag).Block(jen.Id("omitJSONKeyIfZero").Call(object, key, value)))
		case goapi.NoFlag:
		}
	}
	if decl.Open {
		body = append(body, jen.Id("writeUnknownJSONKeys").Call(withKnownKeys(decl, object, jen.Id("in").Dot(goapi.UnknownField))...))
	}
	f.Add(
		jen.Comment("MarshalJSON also writes what struct tags cannot describe."),
		jen.Func().Params(jen.Id("in").Id(decl.Name)).Id("MarshalJSON").Params().Params(jen.Index().Byte(), jen.Error()).Block(
			append(body, jen.Return(jen.Add(object).Dot("bytes").Call()))...,
		),
	)
}

// adjustments emits what a field's KeptLists and OmittedWithoutName ask for.
func adjustments(field *goapi.Field) (statements []jen.Code) {
	object, in := jen.Id("object"), func(name string) *jen.Statement { return jen.Id("in").Dot(name) }
	for _, key := range slices.Sorted(maps.Keys(field.KeptLists)) {
		list := in(field.Name).Dot(field.KeptLists[key])
		statements = append(statements, jen.If(jen.Add(list).Op("!=").Nil()).Block(jen.Id("writeJSONKey").Call(object, jen.Lit(key), list)))
	}
	if field.OmittedWithoutName {
		statements = append(statements, jen.If(in("Name").Op("==").Lit("").Op("&&").Add(in("GenerateName")).Op("==").Lit("")).Block(
			jen.Id("omitJSONKeyIfZero").Call(object, jen.Lit("metadata"), in("ObjectMeta")),
			jen.Id("omitJSONKeyIfZero").Call(object, jen.Lit(field.Key), in(field.Name)),
		))
	}
	return statements
}

func unmarshalJSON(f *printer.File, decl *goapi.Decl) {
	object := jen.Id("object")
	body := []jen.Code{
		jen.Type().Id("tagged").Id(decl.Name),
		jen.Add(object).Op(":=").Id("decodeJSONObject").Call(jen.Id("data"), jen.Parens(jen.Op("*").Id("tagged")).Call(jen.Id("in"))),
	}
	for _, field := range decl.Fields {
		if !field.FitsTag() {
			body = append(body, jen.Id("readJSONKey").Call(object, jen.Lit(field.Key), jen.Op("&").Id("in").Dot(field.Name)))
		}
		if field.Flag != goapi.NoFlag {
			test := map[goapi.Flag]string{goapi.NullFlag: "isNull", goapi.AbsentFlag: "isAbsent"}[field.Flag]
			body = append(body, jen.Id("in").Dot(field.FlagName()).Op("=").Add(object).Dot(test).Call(jen.Lit(field.Key)))
		}
	}
	if decl.Open {
		body = append(body, jen.Id("readUnknownJSONKeys").Call(withKnownKeys(decl, object, jen.Op("&").Id("in").Dot(goapi.UnknownField))...))
	}
	f.Add(
		jen.Comment("UnmarshalJSON also reads what struct tags cannot describe."),
		method(decl.Name, "UnmarshalJSON").Params(jen.Id("data").Index().Byte()).Error().Block(
			append(body, jen.Return(jen.Add(object).Dot("err")))...,
		),
	)
}

// withKnownKeys appends every key that has a field, those of inline fields too.
func withKnownKeys(decl *goapi.Decl, arguments ...jen.Code) []jen.Code {
	known := map[string]bool{}
	for _, property := range decl.Node.Properties {
		known[property.Key] = true
	}
	addFieldKeys(known, decl)
	if decl.Node.Role == schema.Root || decl.Node.EmbeddedResource {
		known["apiVersion"], known["kind"], known["metadata"] = true, true, true
	}
	for _, key := range slices.Sorted(maps.Keys(known)) {
		arguments = append(arguments, jen.Lit(key))
	}
	return arguments
}

// addFieldKeys adds the keys of a struct's fields. Its Node may lack some, which only other places have.
func addFieldKeys(keys map[string]bool, decl *goapi.Decl) {
	for _, field := range decl.Fields {
		if !field.IsInline() {
			keys[field.Key] = true
		} else if embedded := field.Type.Struct(); embedded != nil {
			addFieldKeys(keys, embedded)
		}
	}
}
