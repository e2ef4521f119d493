package clients

import (
	"bytes"
	"errors"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/templates"
)

const fakeClientsetFile = "clientset/fake/clientset_generated.go"

// withPluralTracker makes the fake's constructors use templates.PluralTracker.
func withPluralTracker(source []byte) ([]byte, error) {
	const anchor = "cs := &Clientset{tracker: o}"
	if !bytes.Contains(source, []byte(anchor)) {
		return source, errors.New("it no longer has " + anchor)
	}
	return bytes.ReplaceAll(source, []byte(anchor), []byte("o = pluralTracker{ObjectTracker: o, kinds: resourceKinds}\n"+anchor)), nil
}

func fakeFiles(packages []*goapi.Package) []emit.File {
	var entries []jen.Code
	for _, pkg := range packages {
		for _, k := range pkg.Kinds {
			entries = append(entries, groupVersionAnd(k, "Resource", k.Schema.Plural).Op(":").Lit(k.Schema.Name))
		}
	}
	f := printer.NewFile("fake")
	f.Add(jen.Var().Id("resourceKinds").Op("=").Map(jen.Qual(goapi.SchemaPath, "GroupVersionResource")).String().Custom(onePerLine, entries...))
	const folder = Folder + "/clientset/fake"
	return []emit.File{file(folder, "resources.go", f.Bytes()), file(folder, "tracker.go", printer.Copy(templates.PluralTracker, "fake"))}
}

var onePerLine = jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}

// groupVersionAnd is the braces of a GroupVersionKind or a GroupVersionResource.
func groupVersionAnd(k *goapi.Kind, field, value string) *jen.Statement {
	return jen.Values(jen.Id("Group").Op(":").Lit(k.Schema.Group), jen.Id("Version").Op(":").Lit(k.Schema.Version), jen.Id(field).Op(":").Lit(value))
}
