package printer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"
)

// Lines are statements as gofmt leaves them, less the indentation of their block.
type Lines []string

// Block puts a header, such as "if done", and braces around some statements. With none, it returns none.
func Block(header string, body Lines) Lines {
	if len(body) == 0 {
		return nil
	}
	block := Lines{header + " {"}
	for _, line := range body {
		block = append(block, "\t"+line)
	}
	return append(block, "}")
}

// Assignment returns the statement that gives a variable a value. No string in the value may span lines.
func (f *File) Assignment(variable string, value jen.Code) Lines {
	source := strings.TrimPrefix(string(format(f.imports, jen.Var().Id("_").Op("=").Add(value))), "var _")
	return slices.Collect(strings.SplitSeq(variable+strings.TrimSuffix(source, "\n"), "\n"))
}

// Statements appends the Body of a stencil.
func (f *File) Statements(lines Lines) {
	for _, line := range lines {
		f.write("\t", line, "\n")
	}
}

// Function appends a function. signature is what follows the word func.
func (f *File) Function(doc []string, signature string, body Lines) {
	f.body = appendTopComment(append(f.body, '\n'), doc, nil)
	if len(body) == 0 {
		f.write("func ", signature, " {}\n")
		return
	}
	f.write(strings.Join(Block("func "+signature, body), "\n"), "\n")
}

// Text appends a constant that holds one line of text.
func (f *File) Text(doc []string, name, text string) {
	f.body = appendTopComment(append(f.body, '\n'), doc, nil)
	f.write("const ", name, " = ", fmt.Sprintf("%#q", text), "\n")
}
