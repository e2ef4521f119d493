package learn

import (
	"cmp"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/namesfile"
)

// Learned is what Learn found besides the names file's entries.
type Learned struct {
	// Packages are the authors' packages that generated ones replace, by import path.
	Packages map[string]*goapi.Package
	// Renames has, by import path, the names that have another in generated code.
	Renames map[string]map[string]string

	// encoders are the hand-written methods that decide how a generated type is encoded or decoded.
	encoders []*types.Func
	entries  map[*types.TypeName]*goapi.Decl
	kinds    map[*schema.Kind]types.Type
	// followsSchema has the types that cannot be generated as the authors wrote them, so their entry comes from the CRD.
	followsSchema map[types.Type]bool
}

type learner struct {
	*Authors
	*Learned
	names *namesfile.File
	diags *diag.List
	// versions is what Match returned. groupFolders has the folder of every group.
	versions     map[string]*schema.Version
	groupFolders map[string]string
	isNewRelease bool

	// unnamedEntries are those of anonymous and generic structs. structs and fieldOfVar tie what is learned to its source.
	unnamedEntries map[*goapi.Package]*typeutil.Map
	structs        map[*goapi.Decl]*types.Struct
	fieldOfVar     map[*types.Var]*goapi.Field
	// isKnown has the entries of an earlier run, which the user may have edited.
	isKnown map[*goapi.Decl]bool
	// added are the packages that no earlier run has learned at this release.
	added             []*gosource.Package
	generatedPackages map[*gosource.Package]bool
}

// Learn adds to a names file all that the kinds reach, and all else that the user
// names and that can be generated. The entries that the file has stay as they are, unless
// isNewRelease says that they are from another release; they then gain what it has added.
func (a *Authors) Learn(versions map[string]*schema.Version, groupFolders map[string]string, names *namesfile.File, isNewRelease bool, diags *diag.List) *Learned {
	l := &learner{
		Authors: a, names: names, diags: diags, versions: versions, groupFolders: groupFolders, isNewRelease: isNewRelease,
		isKnown: map[*goapi.Decl]bool{}, generatedPackages: map[*gosource.Package]bool{},
		unnamedEntries: map[*goapi.Package]*typeutil.Map{}, structs: map[*goapi.Decl]*types.Struct{}, fieldOfVar: map[*types.Var]*goapi.Field{},
		Learned: &Learned{
			Packages: map[string]*goapi.Package{}, Renames: map[string]map[string]string{},
			entries: map[*types.TypeName]*goapi.Decl{}, kinds: map[*schema.Kind]types.Type{}, followsSchema: map[types.Type]bool{},
		},
	}
	for _, pkg := range names.Packages {
		for _, entry := range pkg.AuthorsTypes {
			l.isKnown[entry] = true
		}
	}
	if isNewRelease {
		l.follow()
	}
	// The newest version goes first, as the others are often defined by it.
	for _, importPath := range slices.SortedFunc(maps.Keys(versions), func(x, y string) int {
		return cmp.Or(compareNewestFirst(versions[x], versions[y]), cmp.Compare(x, y))
	}) {
		pkg := a.module.Package(importPath)
		for _, kind := range l.kindsToLearn(pkg) {
			l.kind(pkg, kind)
		}
	}
	for _, pkg := range slices.Concat(a.packages, a.others) {
		if len(a.uses[pkg.ImportPath]) > 0 && l.coversUses(pkg) && l.isGenerated(pkg) {
			l.home(pkg)
		}
	}
	// Known kinds are not walked again, but after a killed run the user may still
	// import a package that they borrow from.
	for _, key := range slices.Sorted(maps.Keys(names.Packages)) {
		for _, from := range names.Packages[key].Sources() {
			if pkg := a.module.Package(from); len(a.uses[from]) > 0 && pkg != nil && pkg.Types != nil && l.isGenerated(pkg) {
				l.home(pkg)
			}
		}
	}
	l.adoptImported()
	l.complete()
	return l.Learned
}

func compareNewestFirst(x, y *schema.Version) int {
	if x.Group != y.Group {
		return schema.Names{Group: x.Group}.Compare(schema.Names{Group: y.Group})
	}
	return schema.CompareVersions(y.Name, x.Name)
}

func (l *learner) kind(pkg *gosource.Package, kind *schema.Kind) {
	object := pkg.Types.Scope().Lookup(kind.Name)
	name, isType := object.(*types.TypeName)
	if !isType || !isObject(object) {
		l.diags.Notef(kind.Pos, "%s has no type %s, so its names are chosen from the schema", pkg.ImportPath, kind.Name)
		return
	}
	home := l.home(pkg)
	l.kinds[kind] = name.Type()
	kinds, key := l.names.Group(goapi.ShortNaming, kind.Group).Kinds, kind.Version+"/"+kind.Name
	if known := kinds[key]; known != nil {
		if known.IsAuthors {
			l.entries[name] = known
		}
		// Once the package is the authors', a kind that gen run has named from its CRD keeps those names.
		if known.Package != home && !slices.ContainsFunc(home.AuthorsTypes, func(entry *goapi.Decl) bool { return l.isKnown[entry] }) {
			l.diags.Errorf(known.Pos, "%s has other names in this output already; migrate into another folder", kind)
		}
		return
	}
	root := l.entry(name, kind.Schema)
	// A kind needs a type of its own, or a scheme could not tell its versions apart.
	kinds[key], root.Form, root.List = root, goapi.Struct, goapi.NewList(kind.ListKind, root)
	root.KnownFields = slices.DeleteFunc(root.KnownFields, isUsualHeader)
	for _, listName := range []string{kind.Name + "List", kind.ListKind} {
		if list := pkg.Types.Scope().Lookup(listName); isObject(list) {
			root.List = goapi.NewList(listName, root)
			describeList(root.List, list.Type())
		}
	}
}

// isUsualHeader reports whether a kind's field is as every generated kind has it.
func isUsualHeader(field *goapi.Field) bool {
	return field.IsInline() && field.Type.Name == "TypeMeta" ||
		field.Key == "metadata" && field.Embedded && field.Type.Name == "ObjectMeta" && field.Presence != goapi.OmitZero && field.Presence != goapi.OmitEither
}

// describeList changes our usual list where the authors' differs.
func describeList(ours *goapi.Decl, theirs types.Type) {
	for _, field := range keyedFields(theirs) {
		own := ours.Field(field.key)
		if items, isSlice := field.Type().Underlying().(*types.Slice); isSlice && field.key == "items" && pointee(items.Elem()) != types.Unalias(items.Elem()) {
			own.Type = goapi.SliceOf(own.Type.Elem.Nilable())
		}
		if field.key == "items" || field.key == "metadata" && field.has("omitzero") {
			own.Presence = field.presence()
		}
	}
}

// warnOfRegistered warns if the authors' AddToScheme also registers defaults or conversions, which ours does not.
func (l *learner) warnOfRegistered(pkg *gosource.Package) {
	for _, name := range []string{"RegisterDefaults", "RegisterConversions"} {
		function := pkg.Types.Scope().Lookup(name)
		if function != nil && l.uses[pkg.ImportPath] != nil && l.versions[pkg.ImportPath] != nil {
			l.diags.Warnf(l.module.Position(function.Pos()), "the generated AddToScheme registers only types, and nothing that %s adds; see --validation and --conversion", name)
		}
	}
}

// adoptImported replaces imports of the authors' types by the generated ones. An earlier
// migration, of another API, may have had to import them.
func (l *learner) adoptImported() {
	adopt := func(t *goapi.Type) *goapi.Type {
		if l.Packages[t.ImportPath] == nil {
			return t
		}
		name, isType := l.module.Package(t.ImportPath).Types.Scope().Lookup(t.Name).(*types.TypeName)
		if !isType {
			return t
		}
		delete(l.names.Imported, t.ImportPath+"."+t.Name)
		return goapi.TypeOf(l.entry(name, nil))
	}
	for _, key := range slices.Sorted(maps.Keys(l.names.Packages)) {
		for _, entry := range slices.Clone(l.names.Packages[key].AuthorsTypes) {
			entry.Target = entry.Target.Mapped(adopt)
			for _, field := range slices.Concat(entry.KnownFields, entry.Unencoded) {
				field.Type = field.Type.Mapped(adopt)
			}
		}
	}
}

// complete adds what no kind reaches. That can bring in further packages.
func (l *learner) complete() {
	for isDone := map[string]bool{}; len(isDone) < len(l.Packages); {
		for _, importPath := range slices.Sorted(maps.Keys(l.Packages)) {
			if !isDone[importPath] {
				isDone[importPath] = true
				l.addUnreachedTypes(l.module.Package(importPath))
			}
		}
	}
	l.addUnencodedFields()
	l.keepUntagged()
	l.addMarkers()
	for _, pkg := range l.added {
		l.addAliases(pkg)
		l.warnOfRegistered(pkg)
	}
	for _, importPath := range slices.Sorted(maps.Keys(l.Packages)) {
		pkg := l.module.Package(importPath)
		l.addConstants(pkg)
		l.renameKindVariables(pkg)
		for _, name := range otherNamesOfAddToScheme(pkg) {
			l.Rename(importPath, name, "AddToScheme")
		}
	}
}

// takesAll reports whether all of a package's scalars and constants are learned. From a
// package that the kinds only borrow types from, just those in use are.
func (l *learner) takesAll(pkg *gosource.Package) bool {
	return slices.Contains(l.added, pkg) && l.isAuthors(pkg)
}

func (l *learner) addUnreachedTypes(pkg *gosource.Package) {
	for _, object := range exported(pkg) {
		_, isScalar := object.Type().Underlying().(*types.Basic)
		isUsed := l.uses[pkg.ImportPath][object.Name()]
		switch object := object.(type) {
		case *types.TypeName:
			codec, _ := method(object.Type(), codecMethods...)
			if l.canGenerate(object) && (isUsed || isScalar && codec == nil && l.takesAll(pkg) && !object.IsAlias() && l.isNew(pkg, object)) {
				l.entry(object, nil)
			}
		default:
			if isUsed && l.canGenerate(object) {
				l.expr(object.Type(), nil, site{})
			}
		}
	}
}

// addAliases adds the other names of the types that have been learned.
func (l *learner) addAliases(pkg *gosource.Package) {
	for _, object := range exported(pkg) {
		if name, isType := object.(*types.TypeName); isType && name.IsAlias() && l.takesAll(pkg) && l.isNew(pkg, name) && l.canGenerate(name) && l.isAvailable(name.Type()) {
			l.entry(name, nil)
		}
	}
}

// isNew reports whether a name that nothing needs is still free.
func (l *learner) isNew(pkg *gosource.Package, object types.Object) bool {
	return !l.isTakenName(l.Packages[pkg.ImportPath], l.goName(object))
}

// isAvailable reports whether a type can be named without learning another.
func (l *learner) isAvailable(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return true
	case *types.Named:
		home := l.packageDeclaring(t.Obj())
		return l.entries[t.Obj()] != nil || home != nil && home.IsCommon() && t.Obj().Exported()
	default:
		return false
	}
}

// canGenerate reports whether something is only data. A kind is more: it needs its CRD.
func (l *learner) canGenerate(object types.Object) bool {
	name, isType := object.(*types.TypeName)
	if !isType {
		return l.valueOf(object) != nil
	}
	if name.IsAlias() && l.isAvailable(name.Type()) {
		return true
	}
	if named, isNamed := name.Type().(*types.Named); isObject(object) || isNamed && named.TypeParams().Len() > 0 {
		return false
	}
	return isData(name.Type(), map[types.Type]bool{})
}

// isData is false of a type that holds a function, an interface with methods, or private state.
func isData(t types.Type, seen map[types.Type]bool) bool {
	if encoder, _ := method(t, encodingMethods...); seen[t] || encoder != nil {
		return true
	}
	seen[t] = true
	switch underlying := t.Underlying().(type) {
	case *types.Basic:
		return underlying.Kind() != types.Invalid
	case *types.Interface:
		return underlying.Empty()
	case *types.Struct:
		fields := jsonFields(underlying)
		return (len(fields) > 0 || underlying.NumFields() == 0) && !slices.ContainsFunc(fields, func(field jsonField) bool { return !isData(field.Type(), seen) })
	case *types.Chan:
		return false
	case interface{ Elem() types.Type }:
		return isData(underlying.Elem(), seen)
	default:
		return false
	}
}
