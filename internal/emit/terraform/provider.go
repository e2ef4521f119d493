// Package terraform emits a Terraform provider. The Terraform view of the kinds
// goes in; Go packages, the data that they embed, docs and examples come out.
//
// Data sources share one runtime package, copied from the templates, and differ
// only in data. That keeps a provider of many kinds quick to build and to start.
package terraform

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"text/template"

	"github.com/dave/jennifer/jen"
	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/view/tfapi"
	"github.com/crdloom/crdloom/templates"
)

// Requirements are module versions with which the output is known to build.
var Requirements = []string{
	"github.com/hashicorp/terraform-plugin-framework@v1.19.0",
	"go.yaml.in/yaml/v3@v3.0.6",
	"k8s.io/apiextensions-apiserver@v0.37.2",
}

// The files for publishing a provider. A user may have written their own.
const (
	ReleaseConfig    = ".goreleaser.yaml"
	RegistryManifest = "terraform-registry-manifest.json"
)

const (
	goVersion      = "1.26"
	runtimeFolder  = "internal/manifest"
	datasourcePath = "github.com/hashicorp/terraform-plugin-framework/datasource"
	typesPath      = "github.com/hashicorp/terraform-plugin-framework/types"
)

// overview is what the templates are filled with.
type overview struct {
	*tfapi.Provider
	ImportPath, GoVersion string
	Requirements          []string
	Sources               []listedSource
	// ListsSources is false if a table of them would make the index page too large.
	ListsSources bool
	// Examples has a configuration that calls each function, by its name.
	Examples map[string]string
	// Warning is a paragraph on unknown keys. SchemaAlone is one on built-in kinds, if there are any.
	Warning, SchemaAlone string
}

type listedSource struct {
	*tfapi.Names
	Kind, APIVersion string
}

// Provider returns the files that belong to no single data source. The examples
// of the functions take the object.
func Provider(provider *tfapi.Provider, importPath string, object map[string]any) []emit.File {
	facts := overview{
		Provider: provider, ImportPath: importPath, GoVersion: goVersion, Requirements: Requirements,
		ListsSources: true, Examples: functionExamples(provider, object), Warning: warning(""),
	}
	if provider.Strict {
		facts.Warning = "To refuse unknown keys, data sources take their objects untyped. Editors therefore complete only the top level; each page lists the rest."
	}
	for _, kind := range provider.Kinds {
		facts.Sources = append(facts.Sources, listedSource{provider.Names(kind), kind.Name, kind.APIVersion()})
		if kind.Native {
			facts.SchemaAlone = schemaAlone
		}
	}
	pages := template.Must(template.ParseFS(templates.Terraform, "terraform/*.tmpl"))
	fill := func(name string) []byte {
		var text bytes.Buffer
		mustSucceed(pages.ExecuteTemplate(&text, name, facts))
		return bytes.ReplaceAll(text.Bytes(), []byte("\r\n"), []byte("\n"))
	}
	// The Registry lists every page beside the index in any case.
	facts.ListsSources = len(fill("index.md.tmpl")) <= pageLimit
	var functions []emit.File
	for _, name := range slices.Sorted(maps.Keys(facts.Examples)) {
		functions = append(functions,
			emit.File{Path: "docs/functions/" + name + ".md", Content: fill(name + ".md.tmpl")},
			emit.File{Path: "examples/functions/" + name + "/function.tf", Content: []byte(facts.Examples[name])})
	}
	return slices.Concat(functions, []emit.File{
		{Path: "README.md", Content: fill("README.md.tmpl")},
		{Path: ReleaseConfig, Content: fill("goreleaser.yaml.tmpl")},
		{Path: RegistryManifest, Content: fill("terraform-registry-manifest.json.tmpl")},
		{Path: "docs/index.md", Content: fill("index.md.tmpl")},
		{Path: "examples/provider/provider.tf", Content: fill("provider.tf.tmpl")},
		{Path: "examples/functions/objects/objects.yaml", Content: asYAML(object)},
		{Path: "main.go", Content: append([]byte(printer.Header+"\n"), fill("main.go.tmpl")...)},
		{Path: "datasources/all.go", Content: constructorList(facts)},
	}, fixedPackages(importPath), packageDocs(facts.Sources))
}

func functionExamples(provider *tfapi.Provider, object map[string]any) map[string]string {
	call := strings.ReplaceAll(provider.FunctionCall(object), "\n", "\n  ")
	example := func(name, call string) string {
		return fmt.Sprintf("locals {\n  %[1]s = %[2]s\n}\n\noutput %[1]q {\n  value = local.%[1]s\n}\n", name, call)
	}
	return map[string]string{
		"manifest": example("manifest", call),
		"object":   example("object", strings.Replace(call, "::manifest(", "::object(", 1)),
		"objects":  example("objects", "provider::"+provider.Name+`::objects(file("${path.module}/objects.yaml"))`),
	}
}

func asYAML(object map[string]any) []byte {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	mustSucceed(errors.Join(encoder.Encode(object), encoder.Close()))
	return text.Bytes()
}

// fixedPackages returns the Go code that is the same in every provider.
func fixedPackages(importPath string) []emit.File {
	var files []emit.File
	for _, folder := range []string{"datasources", runtimeFolder, "internal/mirror"} {
		from := "terraform/" + path.Base(folder)
		entries, err := templates.Terraform.ReadDir(from)
		mustSucceed(err)
		for _, entry := range entries {
			file := printer.CopyPackage(templates.Terraform, from, folder, entry.Name())[0]
			file.Content = bytes.ReplaceAll(file.Content, []byte(`"`+templates.TerraformImportPath+"/"), []byte(`"`+importPath+"/"))
			files = append(files, file)
		}
	}
	return append(files, printer.CopyPackage(templates.ServerRulesPackage, templates.ServerRulesSource, templates.ServerRulesFolder,
		"schema.go", "kind.go", "manifest.go", "nulls.go", "pending.go", "redact.go", "unknownfields.go")...)
}

func constructorList(facts overview) []byte {
	f := printer.NewFile("datasources")
	f.PackageDoc([]string{"Package datasources lists every generated data source, for a provider to serve."}, nil)
	constructors := jen.Index().Func().Params().Qual(datasourcePath, "DataSource")
	f.Add(
		jen.Comment("All returns the constructor of every data source."),
		jen.Func().Id("All").Params().Add(constructors).Block(jen.Return(constructors.Clone().ValuesFunc(func(list *jen.Group) {
			for _, source := range facts.Sources {
				importPath := facts.ImportPath + "/" + source.Folder
				f.Alias(importPath, source.Package)
				list.Line().Qual(importPath, "New"+source.GoName)
			}
			list.Line()
		}))))
	return f.Bytes()
}

func packageDocs(sources []listedSource) []emit.File {
	var files []emit.File
	seen := map[string]bool{}
	for _, source := range sources {
		if !seen[source.Folder] {
			seen[source.Folder] = true
			f := printer.NewFile(source.Package)
			f.PackageDoc([]string{"Package " + source.Package + " has the manifest data sources of " + source.APIVersion + "."}, nil)
			files = append(files, emit.File{Path: source.Folder + "/doc.go", Content: f.Bytes()})
		}
	}
	return files
}

// mustSucceed is for what only a fault of this package can make fail.
func mustSucceed(err error) {
	if err != nil {
		panic(fmt.Errorf("terraform: %w", err))
	}
}
