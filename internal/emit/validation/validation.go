// Package validation emits Validate and Default. A package's kinds go in; their
// methods come out, with each kind's schema and the code that applies it.
package validation

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/goapi"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/printer"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/templates"
)

// Package returns the files that --validation adds to a package.
func Package(pkg *goapi.Package, diags *diag.List) []emit.File {
	files := parallel.Map(pkg.Kinds, func(kind *goapi.Kind) emit.File {
		openAPI, err := compactSchema(kind.Schema)
		if err != nil {
			diags.Errorf(kind.Schema.Pos, "%s: --validation cannot write the schema as JSON: %v", kind.Schema.Name, err)
		}
		f := printer.NewFile(pkg.Name)
		rules := "rulesOf" + kind.Root.Name
		validateMethod(f, kind, rules)
		defaultMethod(f, kind, rules)
		rulesVariable(f, kind.Schema, rules, openAPI)
		return emit.File{Path: path.Join(pkg.Dir, kind.FileStem+"_validation.go"), Content: f.Bytes(), Kind: kind.Schema.Name}
	})
	return append(files,
		emit.File{Path: path.Join(pkg.Dir, "serverrules.go"), Content: printer.Copy(templates.ServerRules, pkg.Name)},
		emit.File{Path: path.Join(pkg.Dir, "serverchecks.go"), Content: printer.Copy(templates.ServerChecks, pkg.Name)},
	)
}

// compactSchema returns the schema as one line of JSON, without its prose.
func compactSchema(kind *schema.Kind) (string, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(kind.Schema.ValidationProps())
	return string(bytes.TrimSpace(text.Bytes())), err
}

func method(kind *goapi.Kind, name string) *jen.Statement {
	return jen.Func().Params(jen.Id("in").Op("*").Id(kind.Root.Name)).Id(name).Params()
}

func validateMethod(f *printer.File, kind *goapi.Kind, rules string) {
	f.Add(
		jen.Comment("Validate returns why an API server would refuse to create the object. As on"),
		jen.Comment("the server, defaults count; the object itself is left as it is."),
		method(kind, "Validate").Qual("k8s.io/apimachinery/pkg/util/validation/field", "ErrorList").Block(
			jen.Return(jen.Id(rules).Dot("validate").Call(jen.Id("in"))),
		),
	)
}

func defaultMethod(f *printer.File, kind *goapi.Kind, rules string) {
	metas := func(object string) *jen.Statement {
		return jen.List(jen.Id(object).Dot("TypeMeta"), jen.Id(object).Dot("ObjectMeta"))
	}
	f.Add(
		jen.Comment("Default fills in the schema's defaults and drops what it does not know, as an"),
		jen.Comment("API server would."),
		method(kind, "Default").Block(
			jen.Var().Id("out").Id(kind.Root.Name),
			jen.If(jen.Id(rules).Dot("decodeDefaulted").Call(jen.Id("in"), jen.Op("&").Id("out"))).Block(
				metas("out").Op("=").Add(metas("in")),
				jen.Op("*").Id("in").Op("=").Id("out"),
			),
		),
	)
}

func rulesVariable(f *printer.File, kind *schema.Kind, name, openAPI string) {
	f.Add(jen.Var().Id(name).Op("=").Id("serverRules").CustomFunc(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, func(fields *jen.Group) {
		set := func(field string, value jen.Code) { fields.Id(field).Op(":").Add(value) }
		// A literal, unlike a call, lets the linker drop the schemas of unused kinds.
		set("kind", jen.Qual(goapi.SchemaPath, "GroupVersionKind").Values(
			jen.Id("Group").Op(":").Lit(kind.Group), jen.Id("Version").Op(":").Lit(kind.Version), jen.Id("Kind").Op(":").Lit(kind.Name),
		))
		set("namespaced", jen.Lit(kind.Namespaced))
		set("statusSubresource", jen.Lit(kind.HasStatusSubresource))
		if scale := kind.Scale; scale != nil {
			set("specReplicas", jen.Lit(scale.SpecReplicasPath))
			set("statusReplicas", jen.Lit(scale.StatusReplicasPath))
			set("labelSelector", jen.Lit(scale.LabelSelectorPath))
		}
		set("openAPI", jen.Id(fmt.Sprintf("%#q", openAPI)))
	}))
}
