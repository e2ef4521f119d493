package printer

import (
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"
)

// A Stencil is code that went through gofmt once, with holes for the names that
// differ between its uses. A hole must not stand where its width moves other
// lines: before an aligned comment, or as a key in a literal of several lines.
// Package names go in through holes too.
type Stencil struct {
	// pieces alternate between fixed text and a hole's number.
	pieces []string
}

const (
	holeMark = "ʘ"
	bodyHole = "body"
)

// Hole stands for the argument of Stamp at this index, which is below 10.
func Hole(index int) *jen.Statement { return jen.Id(HoleText(index)) }

// HoleText is Hole for use inside a comment.
func HoleText(index int) string { return holeMark + strconv.Itoa(index) + holeMark }

// Body stands, as a statement of a function, for what StampAround puts there.
func Body() *jen.Statement { return jen.Id(holeMark + bodyHole + holeMark) }

// Declaration makes a stencil of one top-level declaration, as File.Add takes it.
func Declaration(parts ...jen.Code) *Stencil {
	text := "\n" + string(format(jen.NewFile("p"), parts...))
	const body = holeMark + bodyHole + holeMark
	return &Stencil{strings.Split(strings.Replace(text, "\t"+body+"\n", body, 1), holeMark)}
}

// Statements makes a stencil for the Body of a Declaration.
func Statements(statements ...jen.Code) *Stencil {
	text := string(format(jen.NewFile("p"), jen.Func().Id("_").Params().Block(statements...)))
	return &Stencil{strings.Split(strings.TrimSuffix(strings.TrimPrefix(text, "func _() {\n"), "}\n"), holeMark)}
}

// Stamp appends a stencil, with its holes filled by arguments.
func (f *File) Stamp(stencil *Stencil, arguments ...string) {
	f.StampAround(stencil, nil, arguments...)
}

// StampAround is Stamp for a Declaration with a Body, which body fills by stamping.
func (f *File) StampAround(stencil *Stencil, body func(), arguments ...string) {
	for i, piece := range stencil.pieces {
		switch {
		case i%2 == 0:
			f.body = append(f.body, piece...)
		case piece == bodyHole:
			body()
		default:
			f.body = append(f.body, arguments[piece[0]-'0']...)
		}
	}
}
