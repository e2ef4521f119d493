package gospell

import (
	"maps"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/goapi"
	"github.com/crdloom/crdloom/internal/printer"
)

// Example returns a Go file with a function that builds an object.
func Example(pkg *goapi.Package, kind *goapi.Kind, object map[string]any) string {
	w := &writer{pkg: pkg, file: printer.NewFile("example")}
	w.file.Alias(pkg.ImportPath, importName(pkg))
	root := goapi.TypeOf(kind.Root).Nilable()
	w.file.Add(jen.Func().Id("New" + kind.Root.Name).Params().Add(w.name(root)).Block(jen.Return(w.value(root, object, false))))
	if w.decodes {
		w.file.Add(jen.Func().Id("fromJSON").Types(jen.Id("T").Any()).Params(jen.Id("text").String()).Params(jen.Id("value").Id("T")).Block(
			jen.If(
				jen.Err().Op(":=").Qual("encoding/json", "Unmarshal").Call(jen.Index().Byte().Call(jen.Id("text")), jen.Op("&").Id("value")),
				jen.Err().Op("!=").Nil(),
			).Block(jen.Panic(jen.Err())),
			jen.Return(jen.Id("value")),
		))
	}
	return strings.TrimPrefix(string(w.file.Bytes()), printer.Header+"\n")
}

// importName follows Kubernetes' habit: cloudv1 for cloud.example.com/v1.
func importName(pkg *goapi.Package) string {
	first, _, _ := strings.Cut(pkg.Schema.Group, ".")
	return strings.TrimLeft(strings.ReplaceAll(first, "-", ""), "0123456789") + pkg.Name
}

type writer struct {
	pkg  *goapi.Package
	file *printer.File
	// decodes says that some value has no literal, and needs fromJSON.
	decodes bool
}

var lines = jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}

func (w *writer) name(t *goapi.Type) *jen.Statement {
	if key := keyOf(t); key != nil {
		return jen.Map(w.name(key)).Add(w.name(t.Elem))
	}
	if inner := t.Innermost(); inner.Form == goapi.Imported {
		w.file.Qualifier(inner.ImportPath)
	}
	return t.CodeFrom(w.pkg.ImportPath)
}

// value spells a JSON value as a t. In an element, a composite literal leaves
// out its type.
func (w *writer) value(t *goapi.Type, value any, isElement bool) *jen.Statement {
	held := t
	if t.Form == goapi.Pointer {
		held = t.Elem
	}
	if shape := underlying(t); value == nil && shape != nil && shape.CanBeNil() {
		return jen.Nil()
	}
	if body := w.composite(held, value); body != nil {
		switch {
		case isElement:
			return body
		case held != t:
			return jen.Op("&").Add(w.name(held), body)
		default:
			return w.name(held).Add(body)
		}
	}
	scalar, isUntyped := w.scalar(held, value)
	switch {
	case scalar == nil:
		w.decodes = true
		return jen.Id("fromJSON").Types(w.name(t)).Call(jsonText(value))
	case held == t:
		return scalar
	case isUntyped && !held.Is(goapi.String) && !held.Is(goapi.Bool):
		return jen.Qual("k8s.io/utils/ptr", "To").Types(w.name(held)).Call(scalar)
	default:
		return jen.Qual("k8s.io/utils/ptr", "To").Call(scalar)
	}
}

// composite returns the braces of a literal, or nil if t has none for the value.
func (w *writer) composite(t *goapi.Type, value any) *jen.Statement {
	shape := underlying(t)
	object, isObject := value.(map[string]any)
	list, isList := value.([]any)
	var elements []jen.Code
	switch {
	case t.Is(goapi.RawExtension) || t.Is(goapi.JSON):
		return jen.Values(jen.Id("Raw").Op(":").Index().Byte().Call(jsonText(value)))
	case shape == nil:
		return nil
	case shape.Form == goapi.Slice && isList:
		for _, item := range list {
			elements = append(elements, w.value(shape.Elem, item, true))
		}
		if len(list) <= 4 && shape.Elem.Form == goapi.Builtin {
			return jen.Values(elements...)
		}
	case shape.Form == goapi.Map && isObject:
		for _, key := range slices.Sorted(maps.Keys(object)) {
			elements = append(elements, jen.Lit(key).Op(":").Add(w.value(shape.Elem, object[key], true)))
		}
	case shape.Decl != nil && shape.Decl.Form == goapi.Struct && isObject:
		elements = w.fields(shape.Decl, maps.Clone(object))
	default:
		return nil
	}
	return jen.Custom(lines, elements...)
}

// fields spells the keys that a struct holds, and takes them out of rest.
func (w *writer) fields(decl *goapi.Decl, rest map[string]any) []jen.Code {
	var elements []jen.Code
	set := func(name string, value jen.Code) { elements = append(elements, jen.Id(name).Op(":").Add(value)) }
	own := maps.Clone(rest)
	maps.DeleteFunc(rest, func(key string, _ any) bool { return decl.Field(key) != nil })
	for _, field := range decl.Fields {
		value, isSet := own[field.Key]
		switch {
		case field.IsInline():
			if inlined := underlying(field.Type); inlined != nil && inlined.Decl != nil {
				if promoted := w.fields(inlined.Decl, rest); len(promoted) > 0 {
					set(field.Name, w.name(field.Type).Custom(lines, promoted...))
				}
			}
		case !isSet && field.Flag == goapi.AbsentFlag, isSet && value == nil && field.Flag == goapi.NullFlag:
			set(field.FlagName(), jen.True())
		case isSet && (value != nil || field.Type.Innermost().Is(goapi.JSON)):
			set(field.Name, w.value(field.Type, value, false))
		}
	}
	if decl.Open && len(rest) > 0 {
		set(goapi.UnknownField, w.value(goapi.MapOf(goapi.JSON), rest, false))
	}
	return elements
}
