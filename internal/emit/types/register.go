package types

import (
	"path"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

func registerFile(pkg *goapi.Package, options Options) *printer.File {
	builder := options.SchemeBuilder
	if builder == nil {
		builder = jen.Qual(goapi.RuntimePath, "NewSchemeBuilder").Call(jen.Id("addKnownTypes"))
	}
	f := printer.NewFile(pkg.Name)
	f.Add(jen.Var().Defs(
		jen.Comment("GroupVersion is the group and version of this package's kinds."),
		jen.Id("GroupVersion").Op("=").Qual(goapi.SchemaPath, "GroupVersion").Values(
			jen.Id("Group").Op(":").Lit(pkg.Schema.Group), jen.Id("Version").Op(":").Lit(pkg.Schema.Name),
		).Line(),
		jen.Comment("SchemeGroupVersion is GroupVersion, under the name that generated clients use."),
		jen.Id("SchemeGroupVersion").Op("=").Id("GroupVersion").Line(),
		jen.Comment("SchemeBuilder collects what AddToScheme registers."),
		jen.Id("SchemeBuilder").Op("=").Add(builder).Line(),
		jen.Comment("AddToScheme registers this package's kinds."),
		jen.Id("AddToScheme").Op("=").Id("SchemeBuilder").Dot("AddToScheme"),
	))
	if pkg.HasResourceFunc() {
		f.Add(
			jen.Comment("Resource qualifies a resource's name with this package's group."),
			jen.Func().Id("Resource").Params(jen.Id("resource").String()).Qual(goapi.SchemaPath, "GroupResource").Block(
				jen.Return(jen.Id("GroupVersion").Dot("WithResource").Call(jen.Id("resource")).Dot("GroupResource").Call()),
			),
		)
	}
	f.Add(jen.Func().Id("addKnownTypes").Params(schemeParameter()).Error().BlockFunc(func(body *jen.Group) {
		register := func(name string, decl *goapi.Decl) {
			body.Id("scheme").Dot("AddKnownTypeWithName").Call(withKind(name), jen.Op("&").Id(decl.Name).Values())
		}
		hasTwoListKinds := withTwoListKinds(pkg)
		for _, kind := range pkg.Kinds {
			register(kind.Schema.Name, kind.Root)
			register(kind.Schema.ListKind, kind.List)
			if hasTwoListKinds[kind] {
				register(kind.Schema.Name+"List", kind.List)
			}
		}
		if slices.ContainsFunc(pkg.Kinds, func(kind *goapi.Kind) bool { return slices.Contains(optionKinds, kind.Schema.Name) }) {
			optionsBesideKinds(body)
		} else {
			body.Qual(goapi.MetaPath, "AddToGroupVersion").Call(jen.Id("scheme"), jen.Id("GroupVersion"))
		}
		body.Return(jen.Nil())
	}))
	return f
}

// optionKinds are what metav1.AddToGroupVersion registers in a group. It panics
// if the group has a kind of that name itself.
var optionKinds = []string{"WatchEvent", "ListOptions", "GetOptions", "DeleteOptions", "CreateOptions", "UpdateOptions", "PatchOptions"}

// optionsBesideKinds registers those of optionKinds whose names are still free.
func optionsBesideKinds(body *jen.Group) {
	body.Comment("metav1.AddToGroupVersion would panic, since a kind here has the name of one of its types.")
	for _, name := range optionKinds {
		body.If(jen.Op("!").Id("scheme").Dot("Recognizes").Call(withKind(name))).Block(
			jen.Id("scheme").Dot("AddKnownTypes").Call(jen.Id("GroupVersion"), jen.Op("&").Qual(goapi.MetaPath, name).Values()),
		)
	}
	body.Qual(goapi.MetaPath, "AddToGroupVersion").Call(
		jen.Id("scheme"), jen.Qual(goapi.SchemaPath, "GroupVersion").Values(jen.Id("Version").Op(":").Lit("v1")),
	)
}

func schemeParameter() jen.Code { return jen.Id("scheme").Op("*").Qual(goapi.RuntimePath, "Scheme") }

func withKind(name string) jen.Code {
	return jen.Id("GroupVersion").Dot("WithKind").Call(jen.Lit(name))
}

// withTwoListKinds returns the kinds whose list is registered as <Kind>List besides its listKind.
func withTwoListKinds(pkg *goapi.Package) map[*goapi.Kind]bool {
	isRegistered, kinds := map[string]bool{}, map[*goapi.Kind]bool{}
	for _, kind := range pkg.Kinds {
		isRegistered[kind.Schema.Name], isRegistered[kind.Schema.ListKind] = true, true
	}
	for _, kind := range pkg.Kinds {
		if !isRegistered[kind.Schema.Name+"List"] {
			kinds[kind] = true
		}
	}
	return kinds
}

func listObjectKind(f *printer.File, kind *goapi.Kind) {
	conventional := kind.Schema.Name + "List"
	f.Add(
		jen.Commentf("GetObjectKind reports %s, which controller-runtime needs. On the wire the kind is %s.", conventional, kind.Schema.ListKind),
		method(kind.List.Name, "GetObjectKind").Params().Qual(goapi.SchemaPath, "ObjectKind").Block(
			jen.Return(jen.Id("conventionalListKind").Values(jen.Op("&").Id("in").Dot("TypeMeta"), withKind(conventional))),
		),
	)
}

const (
	// RootFile is the name of the file that Root returns.
	RootFile = "addtoscheme.go"
	// NamesNotice in that file tells a later run that there must be a names file, even if the folder's list is lost.
	NamesNotice = "The names of their types are kept in a names file."
)

// Root returns the file of the package in the target's folder, which registers
// all the others. It needs only their names and places.
func Root(name string, packages []*goapi.Package) emit.File {
	f := printer.NewFile(name)
	f.PackageDoc([]string{"Package " + name + " registers the API packages in the folders below it.", NamesNotice}, nil)
	aliases := make([]string, len(packages))
	claims := make([]naming.Claim, len(packages))
	for i, pkg := range packages {
		aliases[i] = naming.Package(strings.ReplaceAll(path.Dir(pkg.Dir), "_", "") + "_" + pkg.Name)
		claims[i] = naming.Claim{Name: &aliases[i], Fallbacks: func() ([]string, string) { return nil, pkg.Dir }}
	}
	naming.Scope{}.NoneKeeps(claims)

	adders := make([]jen.Code, len(packages))
	for i, pkg := range packages {
		f.Alias(pkg.ImportPath, aliases[i])
		adders[i] = jen.Qual(pkg.ImportPath, "AddToScheme")
	}
	f.Add(
		jen.Comment("AddToScheme registers every kind of every group and version."),
		jen.Func().Id("AddToScheme").Params(schemeParameter()).Error().Block(
			jen.Id("builder").Op(":=").Qual(goapi.RuntimePath, "NewSchemeBuilder").
				Custom(jen.Options{Open: "(", Close: ")", Separator: ",", Multi: true}, adders...),
			jen.Return(jen.Id("builder").Dot("AddToScheme").Call(jen.Id("scheme"))),
		),
	)
	return emit.File{Path: RootFile, Content: f.Bytes()}
}
