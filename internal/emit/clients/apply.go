package clients

import (
	"path"
	"slices"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

const (
	applySuffix   = "ApplyConfiguration"
	metaApplyPath = "k8s.io/client-go/applyconfigurations/meta/v1"
)

// ApplyOptions say what apply configurations need to know of a package's types.
type ApplyOptions struct {
	// ImportPath is that of the target's folder.
	ImportPath string
	// Codec emits the JSON methods of a struct that NeedsCodec.
	Codec func(*printer.File, *goapi.Decl)
}

// applyPackage is the apply configurations of one API package.
type applyPackage struct {
	api     *goapi.Package
	options ApplyOptions
	// configurations mirror the structs of api, with every field optional.
	configurations map[*goapi.Decl]*goapi.Decl
	// functions has the names of constructors by type, and of Extract functions by extractKey.
	functions map[string]string
}

// ApplyFiles returns a package's apply configurations, and the schemas by which they merge.
func ApplyFiles(pkg *goapi.Package, options ApplyOptions) []emit.File {
	p := newApplyPackage(pkg, options)
	folder := path.Join(ApplyFolder, pkg.Dir)
	files := parallel.Map(pkg.Kinds, func(k *goapi.Kind) emit.File {
		f := p.newFile()
		p.kindConfiguration(f, k)
		p.nestedConfigurations(f, k.Nested)
		return file(folder, k.FileStem+"_apply.go", f.Bytes())
	})
	shared := p.newFile()
	subject := "the types that the API packages share"
	if pkg.Schema != nil {
		subject, files = pkg.Schema.Group+"/"+pkg.Schema.Name, append(files, mergeSchemasFile(pkg))
	}
	shared.PackageDoc([]string{"Package " + pkg.Name + " builds server-side apply requests for " + subject + "."}, nil)
	p.nestedConfigurations(shared, pkg.Shared)
	return append(files, file(folder, "package.go", shared.Bytes()))
}

// KindFunctions are the functions of a kind's configuration that depend on its scope and subresources.
type KindFunctions struct {
	// Folder is that of their package, below the target's.
	Folder                     string
	Constructor, ExtractStatus string
}

// ApplyFunctions returns the KindFunctions of each "group/version/Kind".
func ApplyFunctions(groups []*goapi.Group) map[string]KindFunctions {
	functions := map[string]KindFunctions{}
	for _, pkg := range goapi.Packages(groups) {
		names := newApplyPackage(pkg, ApplyOptions{}).functions
		for _, k := range pkg.Kinds {
			functions[k.Schema.String()] = KindFunctions{path.Join(ApplyFolder, pkg.Dir), names[k.Root.Name], names[extractKey(k, "Status")]}
		}
	}
	return functions
}

func (p *applyPackage) newFile() *printer.File {
	f := printer.NewFile(p.api.Name)
	// Without this alias, a version that is a plain word, such as name, could be shadowed by a parameter.
	f.Alias(p.api.ImportPath, "api")
	return f
}

func newApplyPackage(pkg *goapi.Package, options ApplyOptions) *applyPackage {
	p := &applyPackage{api: pkg, options: options, configurations: map[*goapi.Decl]*goapi.Decl{}, functions: map[string]string{}}
	var roots, structs []*goapi.Decl
	for _, k := range pkg.Kinds {
		roots, structs = append(roots, k.Root), append(structs, k.Nested...)
	}
	structs = slices.DeleteFunc(slices.Concat(roots, structs, pkg.Shared), func(decl *goapi.Decl) bool {
		return decl.Form != goapi.Struct && !isAliasOfStruct(decl)
	})
	for _, decl := range structs {
		p.configurations[decl] = &goapi.Decl{Name: decl.Name + applySuffix, Node: decl.Node, Package: decl.Package}
	}
	for _, decl := range structs {
		if configuration := p.configurations[decl]; decl.Form == goapi.Alias {
			configuration.Form, configuration.Target = goapi.Alias, p.configurationType(decl.Target)
		} else {
			configuration.Open, configuration.UnknownType, configuration.Fields = decl.Open, decl.UnknownType, p.fieldsOf(decl)
		}
	}
	p.nameFunctions(structs)
	return p
}

func isAliasOfStruct(decl *goapi.Decl) bool {
	return decl.Form == goapi.Alias && decl.Target.Decl != nil && decl.Target.Decl.Form == goapi.Struct
}

// nameFunctions settles clashes: a type keeps its name, then a constructor, and
// an Extract function comes last.
func (p *applyPackage) nameFunctions(structs []*goapi.Decl) {
	scope := naming.Scope{}
	for _, decl := range structs {
		scope.Reserve(decl.Name + applySuffix)
	}
	for _, decl := range structs {
		p.functions[decl.Name] = takeFreeName(scope, decl.Name)
	}
	for _, suffix := range []string{"", "Status", "From"} {
		for _, k := range p.api.Kinds {
			p.functions[extractKey(k, suffix)] = takeFreeName(scope, "Extract"+k.Base+suffix)
		}
	}
}

func extractKey(k *goapi.Kind, suffix string) string { return k.Root.Name + " Extract" + suffix }

// takeFreeName reserves a name in a scope, with underscores added until it is free.
func takeFreeName(scope naming.Scope, name string) string {
	name = naming.Untaken(name, func(name string) bool { return scope[name] })
	scope.Reserve(name)
	return name
}

// isConfiguration reports whether callers build a type by chaining, and so hold a pointer.
func isConfiguration(t *goapi.Type) bool {
	return t.Form == goapi.Declared || t.ImportPath == metaApplyPath
}

func (p *applyPackage) nestedConfigurations(f *printer.File, decls []*goapi.Decl) {
	for _, decl := range decls {
		configuration := p.configurations[decl]
		if configuration == nil {
			continue
		}
		p.declaration(f, decl)
		f.Stamp(emptyConstructor, configuration.Name, p.functions[decl.Name])
		p.methods(f, configuration)
	}
}

func (p *applyPackage) declaration(f *printer.File, decl *goapi.Decl) {
	configuration := p.configurations[decl]
	comment := printer.Comment{Doc: []string{configuration.Name + " holds the fields of " + decl.Name + " that a manager applies."}}
	if configuration.Form == goapi.Alias {
		f.Type(comment, configuration.Name, "= "+p.source(f, configuration.Target))
		return
	}
	var fields []printer.Field
	for _, field := range configuration.Fields {
		printed := printer.Field{Type: p.source(f, field.Type), Tag: field.Tag()}
		if !field.Embedded {
			printed.Name = field.Name
		}
		fields = append(fields, printed)
		if field.Flag == goapi.NullFlag {
			fields = append(fields, printer.Field{Name: field.FlagName(), Type: "bool", Tag: `json:"-"`})
		}
	}
	if configuration.Open {
		fields = append(fields, printer.Field{Name: goapi.UnknownField, Type: p.source(f, configuration.UnknownType), Tag: goapi.UnknownFieldTag})
	}
	f.Struct(comment, configuration.Name, fields)
}
