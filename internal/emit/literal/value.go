package literal

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/comments"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// writer spells values of one package's types.
type writer struct {
	*File
	pkg     *goapi.Package
	misfits []Misfit
	// isInside says that the code is for a file of pkg.
	isInside bool
	// isInexact says that some value would not be written as it was given.
	isInexact bool
}

// origin is where a value stands in its manifest.
type origin struct {
	path     string
	comments *comments.Tree
}

func (o origin) key(key string) origin {
	return origin{schema.JoinPath(o.path, key), o.comments.Key(key)}
}
func (o origin) item(i int) origin {
	return origin{fmt.Sprintf("%s[%d]", o.path, i), o.comments.Item(i)}
}
func (o origin) comment() []string { return o.comments.Lines() }

var lines = jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}

func (w *writer) name(t *goapi.Type) *jen.Statement {
	t = SeenFrom(w.pkg, t)
	// Source is called for its effect: it registers each import under its usual name.
	t.Source(w.file.Qualifier)
	if w.isInside {
		return t.Code()
	}
	return t.QualifiedCode()
}

// value spells a JSON value as Go of type t. As an element of a list or map, a composite literal leaves out its type.
func (w *writer) value(t *goapi.Type, value any, at origin, isElement bool) *jen.Statement {
	held := t.WithoutPointer()
	if shape := Underlying(t); value == nil && shape != nil && shape.CanBeNil() {
		return jen.Nil()
	}
	if body := w.composite(held, value, at); body != nil {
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
	if rounded := roundedBy(held, value); rounded != "" {
		w.note(held, Misfit{Path: at.path, RoundedTo: rounded})
	}
	switch {
	case scalar == nil:
		if isKnownScalar(held) || isOtherSort(held, value) {
			w.note(held, Misfit{Path: at.path})
		}
		return w.decoded(t, value)
	case held == t:
		return scalar
	case isUntyped && !held.Is(goapi.String) && !held.Is(goapi.Bool):
		return jen.Qual("k8s.io/utils/ptr", "To").Types(w.name(held)).Call(scalar)
	default:
		return jen.Qual("k8s.io/utils/ptr", "To").Call(scalar)
	}
}

// note records a value that does not fit the type t.
func (w *writer) note(t *goapi.Type, misfit Misfit) {
	misfit.TypeName = SeenFrom(w.pkg, t).Source(qualifier)
	w.misfits = append(w.misfits, misfit)
}

// isOtherSort reports whether one of Kubernetes' structs, or a collection, is given a value of another sort.
func isOtherSort(t *goapi.Type, value any) bool {
	_, isObject := value.(map[string]any)
	_, isList := value.([]any)
	shape := Underlying(t)
	switch {
	case shape == nil || value == nil:
		return false
	case shape.Form == goapi.Slice:
		return !isList
	default:
		return !isObject && (shape.Form == goapi.Map || t.Form == goapi.Imported && shape.Decl != nil)
	}
}

// decoded spells a value as a call that decodes its JSON.
func (w *writer) decoded(t *goapi.Type, value any) *jen.Statement {
	w.decodes = true
	return jen.Id("fromJSON").Types(w.name(t)).Call(jsonText(value))
}

// composite returns the braces of a literal, or nil if t has none for the value.
func (w *writer) composite(t *goapi.Type, value any, at origin) *jen.Statement {
	shape := Underlying(t)
	object, isObject := value.(map[string]any)
	list, isList := value.([]any)
	var elements []jen.Code
	switch {
	case withoutAliases(t).Is(goapi.RawExtension) || withoutAliases(t).Is(goapi.JSON):
		return jen.Values(jen.Id("Raw").Op(":").Index().Byte().Call(jsonText(value)))
	case shape == nil:
		return w.union(t, value, at)
	case shape.Form == goapi.Slice && isList:
		isShort := len(list) <= 4 && shape.Elem.Form == goapi.Builtin
		for i, item := range list {
			elements = append(elements, commented(at.item(i).comment()).Add(w.value(shape.Elem, item, at.item(i), true)))
			isShort = isShort && len(at.item(i).comment()) == 0
		}
		if isShort {
			return jen.Values(elements...)
		}
	case shape.Form == goapi.Map && isObject && hasTextKeys(shape):
		for _, key := range slices.Sorted(maps.Keys(object)) {
			elements = append(elements, commented(at.key(key).comment()).Lit(key).Op(":").Add(w.value(shape.Elem, object[key], at.key(key), true)))
		}
	case shape.Decl != nil && shape.Decl.Form == goapi.Struct && isObject:
		if inlinesUnknownType(shape.Decl) && !hasEveryKey(shape, object) {
			return nil
		}
		rest := maps.Clone(object)
		elements = w.fields(shape.Decl, rest, at)
		if len(rest) > 0 && !shape.Decl.Open {
			w.isInexact = true
			w.note(t, Misfit{Path: at.key(slices.Min(slices.Collect(maps.Keys(rest)))).path, IsLacking: true})
		}
	default:
		return nil
	}
	return jen.Custom(lines, elements...)
}

// hasTextKeys is false of a map whose keys are numbers or structs, as some hand-written ones are.
func hasTextKeys(t *goapi.Type) bool {
	key := Underlying(t.Key)
	return t.Key == nil || key != nil && (key.Is(goapi.String) || key.Decl != nil && key.Decl.Form == goapi.Enum)
}

// inlinesUnknownType reports whether some of a struct's fields may have no name here.
func inlinesUnknownType(decl *goapi.Decl) bool {
	return slices.ContainsFunc(decl.Fields, func(field *goapi.Field) bool {
		inlined := inlinedStruct(field)
		return field.IsInline() && (inlined == nil || inlinesUnknownType(inlined))
	})
}

func hasEveryKey(t *goapi.Type, object map[string]any) bool {
	places := Place{Type: t}.Fields()
	for key := range object {
		if _, found := places[key]; !found {
			return false
		}
	}
	return true
}

// fields spells the keys that a struct holds, and takes them out of rest.
func (w *writer) fields(decl *goapi.Decl, rest map[string]any, at origin) []jen.Code {
	var elements []jen.Code
	set := func(comment []string, name string, value jen.Code) {
		elements = append(elements, commented(comment).Id(name).Op(":").Add(value))
	}
	own := maps.Clone(rest)
	for _, field := range decl.Fields {
		if !field.IsInline() {
			delete(rest, field.Key)
		}
	}
	for _, field := range decl.Fields {
		value, isSet := own[field.Key]
		inner := at.key(field.Key)
		w.isInexact = w.isInexact || !field.IsInline() && !writesBack(field, value, isSet)
		switch {
		case field.IsInline():
			if promoted := w.inlined(field, rest, at); promoted != nil {
				set(nil, field.Name, promoted)
			}
		case !isSet && field.Flag == goapi.AbsentFlag, isSet && value == nil && field.Flag == goapi.NullFlag:
			set(inner.comment(), field.FlagName(), jen.True())
		case isSet && (value != nil || field.Type.Innermost().Is(goapi.JSON)):
			set(inner.comment(), field.Name, w.value(field.Type, value, inner, false))
		}
	}
	if decl.Open && len(rest) > 0 {
		set(nil, goapi.UnknownField, w.value(decl.UnknownType, rest, at, false))
	}
	return elements
}

// inlined spells an embedded struct, or returns nil if rest has none of its keys.
func (w *writer) inlined(field *goapi.Field, rest map[string]any, at origin) jen.Code {
	decl := inlinedStruct(field)
	if decl == nil {
		return nil
	}
	promoted := w.fields(decl, rest, at)
	switch {
	case len(promoted) == 0:
		return nil
	case field.Type.Form == goapi.Pointer:
		return jen.Op("&").Add(w.name(field.Type.Elem)).Custom(lines, promoted...)
	default:
		return w.name(field.Type).Custom(lines, promoted...)
	}
}
