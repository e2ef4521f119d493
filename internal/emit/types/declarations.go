package types

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

func declaration(f *printer.File, decl *goapi.Decl, doc []string) {
	comment := printer.Comment{Doc: doc, Markers: decl.Markers}
	switch decl.Form {
	case goapi.Struct:
		if decl.Target != nil {
			f.Type(comment, decl.Name, decl.Target.Source(f.Qualifier))
			return
		}
		f.Struct(comment, decl.Name, structFields(f, decl))
	case goapi.Defined:
		f.Type(comment, decl.Name, decl.Target.Source(f.Qualifier))
		enumConstants(f, decl)
	case goapi.Enum:
		f.Type(comment, decl.Name, "string")
		enumConstants(f, decl)
	case goapi.Alias:
		f.Type(comment, decl.Name, "= "+decl.Target.Source(f.Qualifier))
		enumConstants(f, decl)
	}
}

func enumConstants(f *printer.File, decl *goapi.Decl) {
	doc := "The values of " + decl.Name + " that the schema allows."
	if len(decl.Node.Enum) == 0 {
		doc = "The values of " + decl.Name + " that have a name."
	}
	constants(f, doc, decl.Name, decl.Constants)
}

// packageConstants emits a block for each type that they have.
func packageConstants(f *printer.File, values []*goapi.Constant) {
	byType := map[string][]*goapi.Constant{}
	for _, constant := range values {
		typeName := ""
		if constant.Type != nil {
			typeName = constant.Type.Source(f.Qualifier)
		}
		if constant.Type != nil && constant.Type.Is(duration) {
			constant = &goapi.Constant{Name: constant.Name, Value: inLargestUnit(constant.Value, f.Qualifier("time")), IsLiteral: true}
		}
		byType[typeName] = append(byType[typeName], constant)
	}
	for _, typeName := range slices.Sorted(maps.Keys(byType)) {
		constants(f, "These are kept from the package that this one replaces.", typeName, byType[typeName])
	}
}

var duration = goapi.PlainImported("time", "Duration")

// inLargestUnit writes a number of nanoseconds as a person would.
func inLargestUnit(value, timePackage string) string {
	nanoseconds, _ := strconv.ParseInt(value, 10, 64)
	units := []time.Duration{time.Hour, time.Minute, time.Second, time.Millisecond}
	for i, name := range []string{"Hour", "Minute", "Second", "Millisecond"} {
		if unit := units[i].Nanoseconds(); nanoseconds != 0 && nanoseconds%unit == 0 {
			return fmt.Sprintf("%d * %s.%s", nanoseconds/unit, timePackage, name)
		}
	}
	return value
}

func constants(f *printer.File, doc, typeName string, values []*goapi.Constant) {
	if len(values) == 0 {
		return
	}
	printed := make([]printer.Constant, len(values))
	for i, constant := range values {
		printed[i] = printer.Constant{Name: constant.Name, Value: constant.Value, IsLiteral: constant.IsLiteral}
	}
	f.Constants([]string{doc}, typeName, printed)
}

func structFields(f *printer.File, decl *goapi.Decl) []printer.Field {
	fields := make([]printer.Field, 0, len(decl.Fields))
	for _, field := range decl.Fields {
		printed := printer.Field{
			Comment: printer.Comment{Doc: fieldDoc(field), Markers: field.Markers},
			Type:    field.WrittenType().SeenFrom(decl.Package).Source(f.Qualifier),
			Tag:     field.Tag(),
		}
		if !field.Embedded {
			printed.Name = field.Name
		}
		fields = append(append(fields, unencodedFields(f, decl, field)...), printed)
		if field.Flag != goapi.NoFlag {
			fields = append(fields, untaggedField(field.FlagName(), "bool", flagDoc(field)))
		}
	}
	fields = append(fields, unencodedFields(f, decl, nil)...)
	if decl.Open {
		open := untaggedField(goapi.UnknownField, decl.UnknownType.Source(f.Qualifier), goapi.UnknownField+" keeps the keys that the schema allows and does not name.")
		open.Tag = goapi.UnknownFieldTag
		fields = append(fields, open)
	}
	if decl.Remembers {
		fields = append(fields, memoryField(decl))
	}
	return fields
}

// unencodedFields returns those that stand before a field, or at the end of the struct if next is nil.
func unencodedFields(f *printer.File, decl *goapi.Decl, next *goapi.Field) (fields []printer.Field) {
	for _, field := range decl.Unencoded {
		i := slices.IndexFunc(decl.Fields, func(other *goapi.Field) bool { return other.Name == field.Before })
		if i < 0 && next == nil || i >= 0 && decl.Fields[i] == next {
			printed := untaggedField(field.Name, field.Type.Source(f.Qualifier), field.Name+" is no part of the JSON, so a cluster never sees it.")
			printed.Tag = strings.Join(append([]string{printed.Tag}, field.OtherTags...), " ")
			fields = append(fields, printed)
		}
	}
	return fields
}

// untaggedField is one that encoding/json passes over. The struct's own JSON methods may read and write it.
func untaggedField(name, typeSource, doc string) printer.Field {
	return printer.Field{Comment: printer.Comment{Doc: []string{doc}}, Name: name, Type: typeSource, Tag: `json:"-"`}
}

func method(receiver, name string) *jen.Statement {
	return jen.Func().Params(jen.Id("in").Op("*").Id(receiver)).Id(name)
}
