package literal

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/view/comments"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// File is a Go file of functions that each build an object.
type File struct {
	file *printer.File
	// decodes says that some value has no literal, and needs fromJSON.
	decodes bool
}

// Object is a manifest, with the Go types of its kind.
type Object struct {
	Package *goapi.Package
	Kind    *goapi.Kind
	Value   map[string]any
	// Comments may be nil.
	Comments *comments.Tree
}

// Misfit is a value that its Go type cannot hold, such as "90d" for a metav1.Duration.
// The function that has it panics, unless the value is rounded or lacking.
type Misfit struct {
	Path, TypeName string
	// RoundedTo is set for a number or a quantity that the type holds only roughly.
	RoundedTo string
	// IsLacking says that the struct TypeName has no field for the value, which is left out.
	IsLacking bool
}

// Misfits returns the values that a function would not give back.
func (o Object) Misfits() []Misfit {
	w := &writer{File: NewFile("scratch"), pkg: o.Package}
	w.body(o)
	return w.misfits
}

// NewFile starts a file of the named package.
func NewFile(pkg string) *File { return &File{file: printer.NewFile(pkg)} }

// Add appends a function that returns the object. doc may be empty.
func (f *File) Add(name, doc string, object Object) {
	f.file.Alias(object.Package.ImportPath, importName(object.Package))
	w := &writer{File: f, pkg: object.Package}
	function := jen.Func().Id(name).Params().Add(w.name(object.pointer())).Block(w.body(object))
	if doc == "" {
		f.file.Add(function)
	} else {
		f.file.Add(jen.Comment(doc), function)
	}
}

func (o Object) pointer() *goapi.Type { return goapi.TypeOf(o.Kind.Root).Nilable() }

// body spells the statement that returns an object.
func (w *writer) body(object Object) *jen.Statement {
	// The manifest's own heading goes inside, where gofmt does not rewrite it.
	body := commented(object.Comments.Heading())
	if path := unheldPath(object); path != "" {
		return body.Add(commented([]string{"No Go field holds " + path + ", so only decoding can set it."})).Return(w.decoded(object.pointer(), object.Value))
	}
	return body.Return(w.value(object.pointer(), object.Value, origin{comments: object.Comments.WithoutHeading()}, false))
}

// Source finishes the file. It is not marked as generated, since it is the user's to edit.
func (f *File) Source() string {
	if f.decodes {
		f.file.Add(jen.Func().Id("fromJSON").Types(jen.Id("T").Any()).Params(jen.Id("text").String()).Params(jen.Id("value").Id("T")).Block(
			jen.If(
				jen.Err().Op(":=").Qual("encoding/json", "Unmarshal").Call(jen.Index().Byte().Call(jen.Id("text")), jen.Op("&").Id("value")),
				jen.Err().Op("!=").Nil(),
			).Block(jen.Panic(jen.Err())),
			jen.Return(jen.Id("value")),
		))
	}
	return strings.TrimPrefix(string(f.file.Bytes()), printer.Header+"\n")
}

// importName follows Kubernetes' habit: cloudv1 for cloud.example.com/v1.
func importName(pkg *goapi.Package) string {
	first, _, _ := strings.Cut(pkg.Schema.Group, ".")
	return strings.TrimLeft(strings.ReplaceAll(first, "-", ""), "0123456789") + pkg.Name
}

// commented starts a statement or an element with comment lines above it.
func commented(lines []string) *jen.Statement {
	statement := jen.Null()
	for _, line := range lines {
		// gofmt would take this for a build constraint, and move it to the top of the file.
		if strings.HasPrefix(strings.TrimSpace(line), "+build") {
			line = `\` + line
		}
		statement.Comment("// " + line).Line()
	}
	return statement
}
