// Package terraform emits a Terraform provider. The Terraform view of the kinds
// goes in; Go packages, the data that they embed, docs and examples come out.
//
// Data sources share one runtime package, copied from the templates, and differ
// only in data. That keeps a provider of many kinds quick to build and to start.
package terraform

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"text/template"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/printer"
	"github.com/crdloom/crdloom/internal/tfapi"
	"github.com/crdloom/crdloom/templates"
)

// Requirements are module versions with which the output is known to build.
var Requirements = []string{
	"github.com/hashicorp/terraform-plugin-framework@v1.19.0",
	"go.yaml.in/yaml/v3@v3.0.6",
	"k8s.io/apiextensions-apiserver@v0.37.2",
}

const (
	goVersion      = "1.26"
	runtimeFolder  = "internal/manifest"
	datasourcePath = "github.com/hashicorp/terraform-plugin-framework/datasource"
	typesPath      = "github.com/hashicorp/terraform-plugin-framework/types"
)

// overview is what the templates are filled with.
type overview struct {
	Name, Address, ImportPath, GoVersion string
	Requirements                         []string
	Sources                              []listedSource
}

type listedSource struct {
	*tfapi.Names
	Kind, APIVersion string
}

// Provider returns the files that belong to no single data source.
func Provider(provider *tfapi.Provider, importPath string) []emit.File {
	facts := overview{
		Name: provider.Name, Address: "terraform.local/local/" + provider.Name,
		ImportPath: importPath, GoVersion: goVersion, Requirements: Requirements,
	}
	for _, kind := range provider.Kinds {
		facts.Sources = append(facts.Sources, listedSource{provider.Names(kind), kind.Name, kind.APIVersion()})
	}
	pages := template.Must(template.ParseFS(templates.Terraform, "terraform/*.tmpl"))
	fill := func(name string) []byte {
		var text bytes.Buffer
		mustSucceed(pages.ExecuteTemplate(&text, name, facts))
		return bytes.ReplaceAll(text.Bytes(), []byte("\r\n"), []byte("\n"))
	}
	files := []emit.File{
		{Path: "README.md", Content: fill("README.md.tmpl")},
		{Path: "docs/index.md", Content: fill("index.md.tmpl")},
		{Path: "examples/provider/provider.tf", Content: fill("provider.tf.tmpl")},
		{Path: "main.go", Content: append([]byte(printer.Header+"\n"), fill("main.go.tmpl")...)},
		{Path: "datasources/all.go", Content: constructorList(facts)},
		copied("terraform/server.go.txt", "datasources"),
		{Path: path.Join(runtimeFolder, "serverchecks.go"), Content: printer.Copy(templates.ServerChecks, path.Base(runtimeFolder))},
	}
	runtime, err := fs.Glob(templates.Terraform, "terraform/manifest/*.go.txt")
	mustSucceed(err)
	for _, name := range runtime {
		files = append(files, copied(name, runtimeFolder))
	}
	return append(files, packageDocs(facts.Sources)...)
}

// copied returns a template with its package comment, which printer.Copy would drop.
func copied(name, folder string) emit.File {
	text, err := templates.Terraform.ReadFile(name)
	mustSucceed(err)
	return emit.File{
		Path:    folder + "/" + strings.TrimSuffix(path.Base(name), ".txt"),
		Content: append([]byte(printer.Header+"\n"), bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))...),
	}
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
