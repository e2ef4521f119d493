package clients

import (
	"bytes"
	"errors"
	"fmt"
	"go/format"
	"path"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/skew"
	"github.com/crdloom/crdloom/templates"
)

const (
	fakeServerFolder  = "internal/fakeserver"
	fakeClientsetFile = "clientset/fake/clientset_generated.go"
	// trackerFolder cannot hold a group's package, since that is always in a folder for its version.
	trackerFolder = "faketracker"
)

// FakeOptions say which fakes a target has.
type FakeOptions struct {
	// ImportPath is that of the target's folder.
	ImportPath string
	// Release is that of the user's client-go.
	Release skew.Release
	// Clientset adds the fake clientset's constructors, and Tracker the tracker for controller-runtime's fake.
	Clientset, Tracker bool
}

// FakeFiles returns the fakes, and the server in memory that is behind both.
func FakeFiles(packages []*goapi.Package, options FakeOptions) []emit.File {
	var files []emit.File
	if options.Clientset {
		files = append(files, printer.CopyPackage(templates.Fakes, "clients/fake", Folder+"/clientset/fake", "constructors.go.txt")...)
	}
	// The server is written for the trackers and actions of the client-go that clients need.
	if options.Tracker && !options.Release.Before(LeastRelease) {
		forOtherKinds := "managed.go.txt"
		if options.Release.Before(firstFakeWithApply) {
			forOtherKinds = "plain.go.txt"
		}
		files = append(files, printer.CopyPackage(templates.Fakes, "clients/faketracker", trackerFolder, "faketracker.go.txt", forOtherKinds)...)
	}
	if len(files) == 0 {
		return nil
	}
	for i, front := range files {
		files[i].Content = bytes.Replace(front.Content, []byte(templates.FakeServerImport), []byte(path.Join(options.ImportPath, fakeServerFolder)), 1)
	}
	files = append(files, printer.CopyPackage(templates.Fakes, "clients/fakeserver", fakeServerFolder,
		"server.go", "kind.go", "objects.go", "write.go", "select.go", "reactor.go", "tracker.go")...)
	return append(files, fakeKindsFile(packages))
}

func fakeKindsFile(packages []*goapi.Package) emit.File {
	var kinds []jen.Code
	for _, pkg := range packages {
		for _, k := range pkg.Kinds {
			kinds = append(kinds, fakeKind(k))
		}
	}
	f := printer.NewFile("fakeserver")
	f.Add(jen.Comment("Kinds are all the generated ones."), jen.Var().Id("Kinds").Op("=").Index().Op("*").Id("Kind").Custom(onePerLine, kinds...))
	return file(fakeServerFolder, "kinds.go", f.Bytes())
}

func fakeKind(k *goapi.Kind) jen.Code {
	return jen.CustomFunc(onePerLine, func(fields *jen.Group) {
		set := func(field string, value jen.Code) { fields.Id(field).Op(":").Add(value) }
		set("GVK", groupVersionKind(k))
		set("Plural", jen.Lit(k.Schema.Plural))
		set("Namespaced", jen.Lit(k.Schema.Namespaced))
		set("StatusSubresource", jen.Lit(k.Schema.HasStatusSubresource))
		var selectable []jen.Code
		for _, jsonPath := range k.Schema.SelectableFields {
			selectable = append(selectable, jen.Lit(strings.TrimPrefix(jsonPath, ".")))
		}
		if len(selectable) > 0 {
			set("SelectableFields", jen.Index().String().Values(selectable...))
		}
		// A reused type may write a field that the CRD lacks, which must not fail the write.
		set("MergeSchema", jen.Id(fmt.Sprintf("%#q", mergeSchemaJSON(k, true))))
	})
}

// withoutConstructors takes those out of the generators' fake clientset, since FakeFiles has ours.
func withoutConstructors(source []byte) ([]byte, error) {
	formatted, err := format.Source(source)
	if err != nil {
		return source, err
	}
	files := []emit.File{{Content: formatted}}
	if !dropDeclaration(`func NewSimpleClientset\(|func NewClientset\(`).apply(files, "") {
		return source, errors.New("it no longer has NewClientset")
	}
	return files[0].Content, nil
}

var onePerLine = jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}

func groupVersionKind(k *goapi.Kind) *jen.Statement {
	return jen.Qual(goapi.SchemaPath, "GroupVersionKind").Values(
		jen.Id("Group").Op(":").Lit(k.Schema.Group), jen.Id("Version").Op(":").Lit(k.Schema.Version), jen.Id("Kind").Op(":").Lit(k.Schema.Name))
}
