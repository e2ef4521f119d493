package types

import (
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/view/goapi"
)

// maxNestedLoops is how many lists and maps inside each other are copied by nested loops.
const maxNestedLoops = 8

// copyAtAnyDepth copies a field. Each nested loop repeats the indexes above it and
// the type below it, so the code grows with the square of the depth. A deeper
// type gets one short function for each level instead.
func (c *fieldCopier) copyAtAnyDepth(dst, src jen.Code, t *goapi.Type) jen.Code {
	var levels []*goapi.Type
	for level := t; level.Elem != nil; level = level.Elem {
		levels = append(levels, level)
	}
	if len(levels) <= maxNestedLoops {
		return c.copyValue(dst, src, t, 0)
	}
	slices.Reverse(levels)
	typeAt := func(i int) *jen.Statement { return jen.Id("level" + strconv.Itoa(i+1)) }
	copyAt := func(i int) *jen.Statement { return jen.Id("copy" + strconv.Itoa(i+1)) }
	in, out := jen.Id("in"), jen.Id("out")
	unlessNil := func(statements ...jen.Code) jen.Code { return jen.If(jen.Add(in).Op("!=").Nil()).Block(statements...) }
	var statements []jen.Code
	for i, level := range levels {
		var definition, body jen.Code
		switch {
		case i == 0:
			definition, body = c.typeCode(level), c.copyValue(out, in, level, 0)
		case level.Form == goapi.Pointer:
			definition = jen.Op("*").Add(typeAt(i - 1))
			body = unlessNil(jen.Add(out).Op("=").New(typeAt(i-1)), jen.Op("*").Add(out).Op("=").Add(copyAt(i-1)).Call(jen.Op("*").Add(in)))
		default:
			definition = jen.Index().Add(typeAt(i - 1))
			if level.Form == goapi.Map {
				definition = jen.Map(jen.String()).Add(typeAt(i - 1))
			}
			body = unlessNil(
				jen.Add(out).Op("=").Make(typeAt(i), jen.Len(in)),
				jen.For(jen.Id("key").Op(":=").Range().Add(in)).Block(
					jen.Add(out).Index(jen.Id("key")).Op("=").Add(copyAt(i-1)).Call(jen.Add(in).Index(jen.Id("key"))),
				),
			)
		}
		statements = append(statements,
			jen.Type().Add(typeAt(i)).Op("=").Add(definition),
			copyAt(i).Op(":=").Func().Params(jen.Add(in, typeAt(i))).Params(jen.Add(out, typeAt(i))).Block(body, jen.Return(out)),
		)
	}
	return jen.Block(append(statements, jen.Add(dst).Op("=").Add(copyAt(len(levels)-1)).Call(src))...)
}
