// Package usage finds the kinds that a module refers to. The user's files and the kinds
// of the CRDs go in; those that the generated packages must have come out.
package usage

import (
	"context"
	"go/constant"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/schema"
)

// Kind is a kind of the CRDs, and a package of the authors' that has its Go type.
type Kind struct {
	schema.Names
	ImportPath string
}

// Options say what to look for.
type Options struct {
	Kinds []Kind
	// TypesNeedKinds says that no type is generated without the kind in whose file it is, as under upjet's naming.
	TypesNeedKinds bool
}

type finder struct {
	Options
	module *gosource.Module
	// kindsOf is by import path.
	kindsOf map[string][]Kind
	isUsed  map[Kind]bool
	isSeen  map[types.Type]bool
	// needsAKind has the packages that are of no use without one, as when AddToScheme is called.
	needsAKind map[string]bool
	schemes
}

// Find returns the kinds that some files name, hold, reach through a client, or can get from a scheme.
func Find(ctx context.Context, module *gosource.Module, files []*gosource.File, options Options) (used []schema.Names) {
	f := &finder{
		Options: options, module: module, kindsOf: map[string][]Kind{}, isUsed: map[Kind]bool{}, isSeen: map[types.Type]bool{}, needsAKind: map[string]bool{},
		schemes: schemes{registrars: map[string]bool{}, texts: map[string]bool{}},
	}
	for _, kind := range options.Kinds {
		f.kindsOf[kind.ImportPath] = append(f.kindsOf[kind.ImportPath], kind)
	}
	checker, folders := module.NewChecker(ctx, files), map[string]bool{}
	for _, file := range files {
		folders[file.ImportPath] = true
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		if ctx.Err() == nil {
			f.folder(checker.Check(folder))
		}
	}
	for _, kind := range f.withoutUsedKind() {
		f.use(checker, kind)
	}
	for _, kind := range f.reachedThroughSchemes() {
		f.use(checker, kind)
	}
	// A kind that a client has named may hold others.
	for _, kind := range options.Kinds {
		if f.isUsed[kind] {
			f.use(checker, kind)
		}
	}
	for kind := range f.isUsed {
		used = append(used, kind.Names)
	}
	slices.SortFunc(used, schema.Names.Compare)
	return slices.Compact(used)
}

func (f *finder) folder(checked gosource.Checked) {
	for _, object := range checked.Info.Uses {
		if object.Pkg() != nil {
			f.object(object)
			f.schemeUse(object)
		}
	}
	for _, expression := range checked.Info.Types {
		if expression.Value != nil && expression.Value.Kind() == constant.String {
			f.texts[constant.StringVal(expression.Value)] = true
		}
		f.holds(expression.Type)
	}
	for _, file := range checked.Files {
		for _, spec := range file.Syntax.Imports {
			// Its init function may register the kinds on a scheme that others share.
			if f.module.LocalName(spec) == "_" {
				f.registrars[gosource.PathOf(spec)] = true
			}
		}
	}
}

// object notes a name that the user takes from a package with kinds.
func (f *finder) object(object types.Object) {
	importPath, scope := object.Pkg().Path(), object.Pkg().Scope()
	if f.kindsOf[importPath] == nil || object.Parent() != scope {
		return
	}
	_, isType := object.(*types.TypeName)
	_, isScalar := object.Type().Underlying().(*types.Basic)
	if f.TypesNeedKinds || !isType && !isScalar {
		f.needsAKind[importPath] = true
	}
	f.named(importPath, object.Name(), "", "List")
	for _, kind := range f.kindsOf[importPath] {
		declared := scope.Lookup(kind.Name)
		if f.TypesNeedKinds && declared != nil && f.module.Position(declared.Pos()).File == f.module.Position(object.Pos()).File {
			f.isUsed[kind] = true
		}
	}
}

// named marks the kind of a package that has a name, less one of some suffixes.
func (f *finder) named(importPath, name string, suffixes ...string) {
	for _, kind := range f.kindsOf[importPath] {
		if suffix, found := strings.CutPrefix(name, kind.Name); found && slices.Contains(suffixes, suffix) {
			f.isUsed[kind] = true
		}
	}
}

func (f *finder) use(checker *gosource.Checker, kind Kind) {
	f.isUsed[kind] = true
	if pkg, err := checker.Import(kind.ImportPath); err == nil && pkg.Scope().Lookup(kind.Name) != nil {
		f.holds(pkg.Scope().Lookup(kind.Name).Type())
	}
}

// holds marks the kinds that a value of a type is, holds or returns.
func (f *finder) holds(t types.Type) {
	if t == nil || f.isSeen[t] {
		return
	}
	f.isSeen[t] = true
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		f.namedType(t)
	case *types.Struct:
		for field := range t.Fields() {
			f.holds(field.Type())
		}
	case *types.Signature:
		f.holds(t.Results())
	case *types.Tuple:
		for variable := range t.Variables() {
			f.holds(variable.Type())
		}
	case interface{ Elem() types.Type }:
		f.holds(t.Elem())
	}
}

// clientSuffixes follow a kind in the names that k8s.io/code-generator gives.
var clientSuffixes = []string{"Interface", "Lister", "NamespaceLister", "Informer", "ApplyConfiguration", "SpecApplyConfiguration", "StatusApplyConfiguration"}

func (f *finder) namedType(t *types.Named) {
	pkg, name := t.Obj().Pkg(), t.Obj().Name()
	if pkg == nil {
		return
	}
	if f.kindsOf[pkg.Path()] != nil {
		f.named(pkg.Path(), name, "", "List")
		f.definedBy(t)
		f.holds(t.Underlying())
		return
	}
	for importPath := range f.kindsOf {
		if f.isClientOf(pkg.Path(), importPath) {
			f.named(importPath, name, clientSuffixes...)
			f.needsAKind[importPath] = true
			// The name of a getter has the kind's plural, and its method returns the kind's client.
			if getter, isInterface := t.Underlying().(*types.Interface); isInterface && strings.HasSuffix(name, "Getter") && getter.NumMethods() == 1 {
				f.holds(getter.Method(0).Type())
			}
		}
	}
}

// definedBy marks the kind that another version's is declared as, as in "type Gateway v1.Gateway".
func (f *finder) definedBy(t *types.Named) {
	for _, imported := range t.Obj().Pkg().Imports() {
		for _, kind := range f.kindsOf[imported.Path()] {
			if other := imported.Scope().Lookup(kind.Name); other != nil && other.Type().Underlying() == t.Underlying() {
				f.isUsed[kind] = true
			}
		}
	}
}

// isClientOf reports whether a package may be a client, a lister, an informer or the apply configurations of one with kinds.
func (f *finder) isClientOf(importPath, withKinds string) bool {
	pkg := f.module.Package(importPath)
	return pkg != nil && pkg.ModulePath() != f.module.Path && path.Base(importPath) == path.Base(withKinds) &&
		(slices.Contains(pkg.Imports, withKinds) || strings.Contains(importPath, "/applyconfiguration") && !pkg.IsCommon())
}

// withoutUsedKind returns all kinds of the packages that need one, and of which the user names none.
func (f *finder) withoutUsedKind() (kinds []Kind) {
	for importPath := range f.needsAKind {
		if !slices.ContainsFunc(f.kindsOf[importPath], func(kind Kind) bool { return f.isUsed[kind] }) {
			kinds = append(kinds, f.kindsOf[importPath]...)
		}
	}
	return kinds
}
