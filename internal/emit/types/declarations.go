package types

import (
	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/goapi"
	"github.com/crdloom/crdloom/internal/printer"
)

func declaration(f *printer.File, decl *goapi.Decl, doc []string) {
	comment := printer.Comment{Doc: doc, Markers: decl.Markers}
	switch decl.Form {
	case goapi.Struct:
		f.Struct(comment, decl.Name, structFields(f, decl))
	case goapi.Enum:
		f.Type(comment, decl.Name, "string")
		enumConstants(f, decl)
	case goapi.Alias:
		f.Type(comment, decl.Name, "= "+decl.Target.Source(f.Qualifier))
		enumConstants(f, decl)
	}
}

func enumConstants(f *printer.File, decl *goapi.Decl) {
	if len(decl.Constants) == 0 {
		return
	}
	constants := make([]printer.Constant, len(decl.Constants))
	for i, constant := range decl.Constants {
		constants[i] = printer.Constant(*constant)
	}
	f.Constants([]string{"The values of " + decl.Name + " that the schema allows."}, decl.Name, constants)
}

func structFields(f *printer.File, decl *goapi.Decl) []printer.Field {
	fields := make([]printer.Field, 0, len(decl.Fields))
	for _, field := range decl.Fields {
		printed := printer.Field{
			Comment: printer.Comment{Doc: fieldDoc(field), Markers: field.Markers},
			Type:    field.Type.Source(f.Qualifier),
			Tag:     field.Tag(),
		}
		if !field.Embedded {
			printed.Name = field.Name
		}
		fields = append(fields, printed)
		if field.Flag != goapi.NoFlag {
			fields = append(fields, untaggedField(field.FlagName(), "bool", flagDoc(field)))
		}
	}
	if decl.Open {
		fields = append(fields, untaggedField(goapi.UnknownField, unknownType.Source(f.Qualifier),
			goapi.UnknownField+" keeps the keys that the schema allows and does not name."))
	}
	return fields
}

var unknownType = goapi.MapOf(goapi.JSON)

// untaggedField is read and written by the struct's own JSON methods.
func untaggedField(name, typeSource, doc string) printer.Field {
	return printer.Field{Comment: printer.Comment{Doc: []string{doc}}, Name: name, Type: typeSource, Tag: `json:"-"`}
}

func conditionMethods(f *printer.File, kind *goapi.Kind) {
	status, conditions := kind.Conditions()
	if conditions == nil {
		return
	}
	target := jen.Id("in").Dot(status.Name).Dot(conditions.Name)
	f.Add(
		jen.Comment("GetConditions returns status.conditions."),
		method(kind.Root.Name, "GetConditions").Params().Add(conditions.Type.Code()).Block(jen.Return(target)),
	)
	f.Add(
		jen.Comment("SetConditions replaces status.conditions."),
		method(kind.Root.Name, "SetConditions").Params(jen.Id("conditions").Add(conditions.Type.Code())).Block(
			jen.Add(target).Op("=").Id("conditions"),
		),
	)
}

func method(receiver, name string) *jen.Statement {
	return jen.Func().Params(jen.Id("in").Op("*").Id(receiver)).Id(name)
}
