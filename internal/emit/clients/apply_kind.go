package clients

import (
	"bytes"
	"path"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/templates"
)

const (
	schemasFolder     = ApplyFolder + "/internal"
	objectMetaField   = "ObjectMeta" + applySuffix
	managedFieldsPath = "k8s.io/apimachinery/pkg/util/managedfields"
)

func (p *applyPackage) kindConfiguration(f *printer.File, k *goapi.Kind) {
	p.declaration(f, k.Root)
	p.kindConstructor(f, k)
	p.extractFunctions(f, k)
	identityMethods(f, p.configurations[k.Root].Name)
	p.methods(f, p.configurations[k.Root])
}

// identify sets the kind and the name of the configuration b.
func identify(k *goapi.Kind, name, namespace jen.Code) jen.Code {
	statements := jen.Id("b").Dot("TypeMeta" + applySuffix).Dot("WithAPIVersion").Call(jen.Lit(k.Schema.APIVersion())).Dot("WithKind").Call(jen.Lit(k.Schema.Name))
	statements.Line().Id("b").Dot("metadata").Call().Dot("WithName").Call(name)
	if k.Schema.Namespaced {
		statements.Dot("WithNamespace").Call(namespace)
	}
	return statements
}

func (p *applyPackage) kindConstructor(f *printer.File, k *goapi.Kind) {
	name, configuration := p.functions[k.Root.Name], p.configurations[k.Root].Name
	parameters := jen.Id("name")
	if k.Schema.Namespaced {
		parameters.Op(",").Id("namespace")
	}
	f.Add(
		jen.Commentf("%s starts the configuration of one object.", name),
		jen.Func().Id(name).Params(parameters.String()).Op("*").Id(configuration).Block(
			jen.Id("b").Op(":=").New(jen.Id(configuration)),
			identify(k, jen.Id("name"), jen.Id("namespace")),
			jen.Return(jen.Id("b")),
		),
	)
}

func (p *applyPackage) extractFunctions(f *printer.File, k *goapi.Kind) {
	api, from := f.Qualifier(p.api.ImportPath), p.functions[extractKey(k, "From")]
	object, manager := jen.Id("object"), jen.Id("fieldManager")
	function := func(name string, texts ...jen.Code) *jen.Statement {
		return jen.Func().Id(name).Params(jen.Add(object).Op("*").Id(api).Dot(k.Root.Name), jen.List(texts...).String()).
			Params(jen.Op("*").Id(p.configurations[k.Root].Name), jen.Error())
	}
	shorthand := func(suffix, subresource, doc string) {
		name := p.functions[extractKey(k, suffix)]
		f.Add(jen.Comment(name+doc), function(name, manager).Block(jen.Return(jen.Id(from).Call(object, manager, jen.Lit(subresource)))))
	}
	shorthand("", "", " returns what a manager has applied to an object, to be changed and applied again.")
	if k.Schema.HasStatusSubresource {
		shorthand("Status", "status", " returns what a manager has applied to an object's status.")
	}
	f.Add(
		jen.Commentf("%s returns what a manager has applied through a subresource.", from),
		function(from, manager, jen.Id("subresource")).Block(
			jen.Id("b").Op(":=").New(jen.Id(p.configurations[k.Root].Name)),
			jen.Id("kind").Op(":=").Id(api).Dot("GroupVersion").Dot("WithKind").Call(jen.Lit(k.Schema.Name)),
			jen.If(
				jen.Err().Op(":=").Qual(path.Join(p.options.ImportPath, schemasFolder), "Kinds").Dot("Extract").
					Call(jen.Id("kind"), object, manager, jen.Id("subresource"), jen.Id("b")),
				jen.Err().Op("!=").Nil(),
			).Block(jen.Return(jen.Nil(), jen.Err())),
			identify(k, jen.Add(object).Dot("Name"), jen.Add(object).Dot("Namespace")),
			jen.Return(jen.Id("b"), jen.Nil()),
		),
	)
}

// identityMethods are what client-go and controller-runtime ask of a configuration.
func identityMethods(f *printer.File, configuration string) {
	method := func(name string) *jen.Statement {
		return jen.Func().Params(jen.Id("b").Op("*").Id(configuration)).Id(name).Params()
	}
	f.Add(jen.Comment("IsApplyConfiguration marks a whole object's configuration."), method("IsApplyConfiguration").Block())
	for _, field := range []string{"Name", "Namespace"} {
		f.Add(
			jen.Commentf("Get%s returns nil if none is set.", field),
			method("Get"+field).Op("*").String().Block(jen.Return(jen.Id("b").Dot("metadata").Call().Dot(field))),
		)
	}
	embedded := jen.Id("b").Dot(objectMetaField)
	f.Add(method("metadata").Op("*").Qual(metaApplyPath, objectMetaField).Block(
		jen.If(jen.Add(embedded).Op("==").Nil()).Block(jen.Add(embedded).Op("=").Qual(metaApplyPath, "ObjectMeta").Call()),
		jen.Return(embedded),
	))
}

// ApplyRootFiles returns the files that cover all kinds: ForKind, NewTypeConverter and the table of merge schemas.
func ApplyRootFiles(groups []*goapi.Group, options Options) []emit.File {
	n := newNames(groups, options)
	anyConfiguration, mergeSchemas := jen.Qual(goapi.RuntimePath, applySuffix), templates.MergeSchemas
	if options.Release.Before(FirstCurrentMerge) {
		// That release also brought the interface that all configurations implement.
		anyConfiguration, mergeSchemas = jen.Any(), bytes.ReplaceAll(mergeSchemas, []byte("merge-diff/v6/"), []byte("merge-diff/v4/"))
	}
	root, schemas := printer.NewFile("applyconfiguration"), printer.NewFile("internal")
	root.PackageDoc([]string{"Package applyconfiguration knows the apply configurations in the folders below it."}, nil)
	schemas.PackageDoc([]string{"Package internal says how server-side apply merges each kind."}, nil)
	aliases := naming.Scope{}
	for _, v := range n.versions {
		root.Alias(path.Join(n.importPath, ApplyFolder, v.Dir), takeFreeName(aliases, n.alias(v)+"apply"))
	}
	var cases []jen.Code
	for _, k := range n.kinds {
		configuration := jen.Qual(path.Join(n.importPath, ApplyFolder, n.versions[k.version].Dir), k.Root.Name+applySuffix)
		cases = append(cases, jen.Case(groupVersionKind(k.Kind)).Block(jen.Return(jen.Op("&").Add(configuration).Values())))
	}
	schemas.Add(jen.Comment("Kinds has the schema of every kind. The other files add them."), jen.Var().Id("Kinds").Op("=").Id("Schemas").Values())
	root.Add(
		jen.Comment("ForKind returns an empty configuration of a kind, or nil if the kind is unknown."),
		jen.Func().Id("ForKind").Params(jen.Id("kind").Qual(goapi.SchemaPath, "GroupVersionKind")).Add(anyConfiguration).Block(
			jen.Switch(jen.Id("kind")).Block(cases...), jen.Return(jen.Nil()),
		),
	)
	root.Add(
		jen.Comment("NewTypeConverter lets a fake client merge applied objects as an API server does."),
		jen.Func().Id("NewTypeConverter").Params(jen.Id("scheme").Op("*").Qual(goapi.RuntimePath, "Scheme")).Qual(managedFieldsPath, "TypeConverter").Block(
			jen.Return(jen.Qual(path.Join(n.importPath, schemasFolder), "Kinds").Dot("TypeConverter").Call(jen.Id("scheme"))),
		),
	)
	return []emit.File{
		file(ApplyFolder, "kinds.go", root.Bytes()),
		file(schemasFolder, "kinds.go", schemas.Bytes()),
		file(schemasFolder, "schemas.go", printer.Copy(mergeSchemas, "internal")),
	}
}
