// Package validation emits Validate and ValidateUpdate. A package's kinds
// go in; their methods come out, with each kind's schema and the code that applies it.
package validation

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/templates"
)

// Package returns the files that --validation adds to a package.
func Package(pkg *goapi.Package, diags *diag.List) []emit.File {
	runtimePath := pkg.PathOf(templates.ServerRulesFolder)
	return parallel.Map(pkg.Kinds, func(kind *goapi.Kind) emit.File {
		openAPI, err := compactSchema(kind.Schema)
		if err != nil {
			diags.Errorf(kind.Schema.Pos, "%s: --validation cannot write the schema as JSON: %v", kind.Schema.Name, err)
		}
		f := printer.NewFile(pkg.Name)
		rules := "rulesOf" + kind.Root.Name
		validateMethod(f, kind, rules)
		updateMethods(f, kind, rules, diags)
		rulesVariable(f, kind, rules, openAPI, runtimePath)
		return emit.File{Path: path.Join(pkg.Dir, kind.FileStem+"_validation.go"), Content: f.Bytes()}
	})
}

// compactSchema returns the schema as one line of JSON, without its prose.
func compactSchema(kind *schema.Kind) (string, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(kind.Schema.ValidationProps())
	return string(bytes.TrimSpace(text.Bytes())), err
}

const fieldPath = "k8s.io/apimachinery/pkg/util/validation/field"

func method(kind *goapi.Kind, name string, parameters ...jen.Code) *jen.Statement {
	return jen.Func().Params(jen.Id("in").Op("*").Id(kind.Root.Name)).Id(name).Params(parameters...)
}

func validateMethod(f *printer.File, kind *goapi.Kind, rules string) {
	f.Add(
		jen.Comment("Validate returns why an API server would refuse to create the object. As on"),
		jen.Comment("the server, defaults count; the object itself is left as it is."),
		method(kind, "Validate").Qual(fieldPath, "ErrorList").Block(jen.Return(jen.Id(rules).Dot("Validate").Call(jen.Id("in")))),
	)
}

func updateMethods(f *printer.File, kind *goapi.Kind, rules string, diags *diag.List) {
	add := func(usual, summary, detail string) {
		// These names are not reserved, so a root field that has one keeps it.
		name := kind.Root.FreeName(usual)
		if name != usual {
			diags.Warnf(kind.Schema.Pos, "%s has a field called %s, so the method is called %s", kind.Schema.Name, usual, name)
		}
		f.Add(
			jen.Comment(name+" "+summary), jen.Comment(detail),
			method(kind, name, jen.Id("old").Qual("k8s.io/apimachinery/pkg/runtime", "Object")).Qual(fieldPath, "ErrorList").Block(
				jen.Return(jen.Id(rules).Dot(usual).Call(jen.Id("in"), jen.Id("old")))),
		)
	}
	add("ValidateUpdate", "returns why an API server would refuse to replace old with the",
		"object. Rules on oldSelf run, and most invalid values pass if they are unchanged.")
	if kind.Schema.HasStatusSubresource {
		add("ValidateStatusUpdate", "is ValidateUpdate for the status subresource, which takes",
			"nothing from the object but its status.")
	}
}

func rulesVariable(f *printer.File, goKind *goapi.Kind, name, openAPI, runtimePath string) {
	kind := goKind.Schema
	f.Add(jen.Var().Id(name).Op("=").Qual(runtimePath, "Kind").CustomFunc(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, func(fields *jen.Group) {
		set := func(field string, value jen.Code) { fields.Id(field).Op(":").Add(value) }
		// A literal, unlike a call, lets the linker drop the schemas of unused kinds.
		set("APIVersion", jen.Lit(kind.APIVersion()))
		set("Name", jen.Lit(kind.Name))
		set("Namespaced", jen.Lit(kind.Namespaced))
		set("StatusSubresource", jen.Lit(kind.HasStatusSubresource))
		if kind.Native {
			set("Native", jen.True())
		}
		if goKind.Root.Remembers {
			set("UnknownPaths", jen.Qual(goKind.Root.Package.PathOf(goapi.CodecFolder), "UnknownPaths"))
		}
		if scale := kind.Scale; scale != nil {
			set("SpecReplicas", jen.Lit(scale.SpecReplicasPath))
			set("StatusReplicas", jen.Lit(scale.StatusReplicasPath))
			set("LabelSelector", jen.Lit(scale.LabelSelectorPath))
		}
		set("OpenAPI", jen.Id(fmt.Sprintf("%#q", openAPI)))
	}))
}
