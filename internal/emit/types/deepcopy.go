package types

import (
	"slices"
	"strconv"
	"sync"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// In the three method stencils, hole 0 is the type and hole 1 the runtime package.
var deepCopyInto = sync.OnceValue(func() *printer.Stencil {
	return printer.Declaration(
		jen.Comment("DeepCopyInto copies the receiver into out. The two then share no memory."),
		method(printer.HoleText(0), "DeepCopyInto").Params(jen.Id("out").Op("*").Add(printer.Hole(0))).Block(
			jen.Op("*").Id("out").Op("=").Op("*").Id("in"),
			printer.Body(),
		),
	)
})

var deepCopy = sync.OnceValue(func() *printer.Stencil {
	return printer.Declaration(
		jen.Comment("DeepCopy returns a copy that shares no memory with the receiver."),
		method(printer.HoleText(0), "DeepCopy").Params().Op("*").Add(printer.Hole(0)).Block(
			jen.If(jen.Id("in").Op("==").Nil()).Block(jen.Return(jen.Nil())),
			jen.Id("out").Op(":=").New(printer.Hole(0)),
			jen.Id("in").Dot("DeepCopyInto").Call(jen.Id("out")),
			jen.Return(jen.Id("out")),
		),
	)
})

var deepCopyObject = sync.OnceValue(func() *printer.Stencil {
	return printer.Declaration(
		jen.Comment("DeepCopyObject implements runtime.Object."),
		method(printer.HoleText(0), "DeepCopyObject").Params().Add(printer.Hole(1)).Dot("Object").Block(
			jen.If(jen.Id("in").Op("==").Nil()).Block(jen.Return(jen.Nil())),
			jen.Return(jen.Id("in").Dot("DeepCopy").Call()),
		),
	)
})

func deepCopyMethods(f *printer.File, decl *goapi.Decl, isObject bool) {
	f.StampAround(deepCopyInto(), func() {
		for _, field := range slices.Concat(decl.Fields, decl.Unencoded) {
			copyField(f, field.Name, field.Type)
		}
		if decl.Open {
			copyField(f, goapi.UnknownField, decl.UnknownType)
		}
	}, decl.Name)
	f.Stamp(deepCopy(), decl.Name)
	if isObject {
		f.Stamp(deepCopyObject(), decl.Name, f.Qualifier(goapi.RuntimePath))
	}
}

// The holes of a field's stencil.
const (
	fieldHole = iota
	innermostHole
	mapsHole
)

// fieldCopier is the statement for all fields whose types differ only in the innermost name.
type fieldCopier struct {
	stencil *printer.Stencil
	// A package must be imported only if the statement uses it.
	namesInnermost, clonesMap bool
	// qualifier is set for a type with named map keys, whose statement no other field shares.
	qualifier func(importPath string) string
}

var fieldCopiers sync.Map

func copyField(f *printer.File, name string, t *goapi.Type) {
	if t.IsPlainData() {
		return
	}
	copier := copierFor(t, f.Qualifier)
	var innermost, mapsPackage string
	if copier.namesInnermost {
		innermost = t.Innermost().Source(f.Qualifier)
	}
	if copier.clonesMap {
		mapsPackage = f.Qualifier("maps")
	}
	f.Stamp(copier.stencil, name, innermost, mapsPackage)
}

func copierFor(t *goapi.Type, qualifier func(string) string) *fieldCopier {
	var shape []byte
	for wrapper := t; wrapper != nil; wrapper = wrapper.Elem {
		if wrapper.Key != nil || wrapper.IsCollection || wrapper.IsPlainList {
			return newFieldCopier(t, qualifier)
		}
		shape = append(shape, byte(wrapper.Form))
	}
	key := string(strconv.AppendBool(shape, t.Innermost().IsPlainData()))
	known, found := fieldCopiers.Load(key)
	if !found {
		known, _ = fieldCopiers.LoadOrStore(key, newFieldCopier(t, nil))
	}
	copier, _ := known.(*fieldCopier)
	return copier
}

func newFieldCopier(t *goapi.Type, qualifier func(string) string) *fieldCopier {
	copier, field := &fieldCopier{qualifier: qualifier}, printer.HoleText(fieldHole)
	copier.stencil = printer.Statements(copier.copyAtAnyDepth(jen.Id("out").Dot(field), jen.Id("in").Dot(field), t))
	return copier
}

// copyValue copies src, which is not plain data, to the addressable dst. Where
// src is nil, so is dst already.
func (c *fieldCopier) copyValue(dst, src jen.Code, t *goapi.Type, depth int) jen.Code {
	var statements []jen.Code
	switch t.Form {
	case goapi.Pointer:
		statements = []jen.Code{jen.Add(dst).Op("=").New(c.typeCode(t.Elem)), jen.Add(src).Dot("DeepCopyInto").Call(dst)}
		if t.Elem.IsPlainData() {
			statements[1] = jen.Op("*").Add(dst).Op("=").Op("*").Add(src)
		} else if t.Elem.CanBeNil() || t.Elem.IsCollection || t.Elem.IsPlainList {
			statements[1] = c.copyValue(jen.Parens(jen.Op("*").Add(dst)), jen.Parens(jen.Op("*").Add(src)), t.Elem, depth)
		}
	case goapi.Slice:
		statements = []jen.Code{c.allocate(dst, src, t), c.copyItems(dst, src, t.Elem, depth)}
	case goapi.Map:
		if t.Elem.IsPlainData() {
			c.clonesMap = true
			statements = []jen.Code{jen.Add(dst).Op("=").Add(printer.Hole(mapsHole)).Dot("Clone").Call(src)}
		} else {
			statements = []jen.Code{c.allocate(dst, src, t), c.copyEntries(dst, src, t.Elem, depth)}
		}
	default:
		statements = []jen.Code{jen.Add(src).Dot("DeepCopyInto").Call(jen.Op("&").Add(dst))}
		if t.IsPlainList {
			return jen.Add(dst).Op("=").Append(jen.Add(src).Index(jen.Empty(), jen.Lit(0), jen.Lit(0)), jen.Add(src).Op("..."))
		} else if !t.IsCollection {
			return statements[0]
		}
	}
	return jen.If(jen.Add(src).Op("!=").Nil()).Block(statements...)
}

func (c *fieldCopier) allocate(dst, src jen.Code, t *goapi.Type) jen.Code {
	return jen.Add(dst).Op("=").Make(c.typeCode(t), jen.Len(src))
}

func (c *fieldCopier) copyItems(dst, src jen.Code, item *goapi.Type, depth int) jen.Code {
	if item.IsPlainData() {
		return jen.Copy(dst, src)
	}
	i := local("i", depth)
	return jen.For(jen.Add(i).Op(":=").Range().Add(src)).Block(c.copyValue(jen.Add(dst).Index(i), jen.Add(src).Index(i), item, depth+1))
}

func (c *fieldCopier) copyEntries(dst, src jen.Code, valueType *goapi.Type, depth int) jen.Code {
	key, value, copied := local("key", depth), local("value", depth), local("copied", depth)
	return jen.For(jen.List(key, value).Op(":=").Range().Add(src)).Block(
		jen.Var().Add(copied, c.typeCode(valueType)),
		c.copyValue(copied, value, valueType, depth+1),
		jen.Add(dst).Index(key).Op("=").Add(copied),
	)
}

func local(name string, depth int) jen.Code {
	if depth > 0 {
		name += strconv.Itoa(depth + 1)
	}
	return jen.Id(name)
}

func (c *fieldCopier) typeCode(t *goapi.Type) jen.Code {
	c.namesInnermost = true
	switch t.Form {
	case goapi.Pointer:
		return jen.Op("*").Add(c.typeCode(t.Elem))
	case goapi.Slice:
		return jen.Index().Add(c.typeCode(t.Elem))
	case goapi.Map:
		if t.Key != nil {
			return jen.Map(jen.Id(t.Key.Source(c.qualifier))).Add(c.typeCode(t.Elem))
		}
		return jen.Map(jen.String()).Add(c.typeCode(t.Elem))
	default:
		return printer.Hole(innermostHole)
	}
}
