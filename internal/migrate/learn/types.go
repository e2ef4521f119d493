package learn

import (
	"cmp"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// site is where a type is written. A struct without a name is declared in home, as name.
type site struct {
	pos  token.Pos
	home *goapi.Package
	name string
}

// entry returns a type's entry, and adds it if it is new. node is the schema of
// the first place where the type is met, or nil if no CRD has that.
func (l *learner) entry(name *types.TypeName, node *schema.Node) *goapi.Decl {
	if entry := l.entries[name]; entry != nil {
		return entry
	}
	pkg := l.packageDeclaring(name)
	home := l.home(pkg)
	if i := slices.IndexFunc(home.AuthorsTypes, func(known *goapi.Decl) bool { return l.isKnown[known] && known.Name == l.goName(name) }); i >= 0 {
		l.entries[name] = home.AuthorsTypes[i]
		return home.AuthorsTypes[i]
	}
	entry := &goapi.Decl{Name: l.goName(name), Package: home, IsAuthors: true, Form: formOf(name.IsAlias())}
	if !name.Exported() || l.isTakenName(home, entry.Name) {
		entry.Name = l.freeName(home, name.Name(), name)
	}
	l.entries[name], home.AuthorsTypes = entry, append(home.AuthorsTypes, entry)
	l.define(entry, name, pkg, node)
	return entry
}

// formOf returns Alias or Struct. The names file stores only that distinction, and package resolve works out the true form.
func formOf(isAlias bool) goapi.DeclForm {
	if isAlias {
		return goapi.Alias
	}
	return goapi.Struct
}

func (l *learner) define(entry *goapi.Decl, name *types.TypeName, pkg *gosource.Package, node *schema.Node) {
	defined, at := definition(pkg, name), site{name.Pos(), entry.Package, entry.Name + "Item"}
	handWritten := l.handWrittenMethods(name.Type(), codecMethods...)
	switch {
	case name.IsAlias():
	case len(handWritten) > 0 && node != nil && !hasShapeOf(name.Type(), node):
		entry.Target, l.followsSchema[name.Type()] = l.standIn(defined, node), true
		entry.Form = formOf(entry.Target.Form == goapi.Imported)
		l.diags.Warnf(l.module.Position(name.Pos()), "%s is encoded by hand-written methods; it is generated as %s, which holds what the CRD allows", name.Name(), entry.Target)
		return
	case holdsItself(name.Type()):
		// The names file has no way to say "type Tree map[string]Tree".
		defined = types.Universe.Lookup("any").Type()
	case len(l.handWrittenMethods(defined, codecMethods...)) > 0:
		// After "type A B", A lacks the methods for whose sake B may get another type.
		defined = defined.Underlying()
	}
	l.encoders = append(l.encoders, handWritten...)
	if structure, isStruct := defined.(*types.Struct); isStruct {
		entry.KnownFields, entry.Form = l.fields(structure, node, entry), goapi.Struct
	} else if entry.Target = l.expr(defined, node, at); entry.Target == nil {
		entry.Target, l.followsSchema[name.Type()] = fromSchema(node), true
		entry.Form = formOf(entry.Target.Form == goapi.Imported)
	} else if _, isPointer := defined.Underlying().(*types.Pointer); isPointer {
		// A defined pointer type could not have the methods that copy it.
		entry.Form = goapi.Alias
	}
}

// handWrittenMethods returns those of some methods that a type has, and that the generated type will lack.
func (l *learner) handWrittenMethods(t types.Type, names ...string) (methods []*types.Func) {
	for _, name := range names {
		if found, _ := method(t, name); found != nil && l.isGenerated(l.packageDeclaring(found)) {
			methods = append(methods, found)
		}
	}
	return methods
}

func holdsItself(t types.Type) bool {
	collection, isCollection := t.Underlying().(interface{ Elem() types.Type })
	return isCollection && isMadeOf(collection.Elem(), t, map[types.Type]bool{})
}

// standIn returns a type to replace one whose encoding is hand-written. After "type Timeout
// metav1.Duration", such methods only restore the encoding of metav1.Duration, so that type stands in.
func (l *learner) standIn(defined types.Type, node *schema.Node) *goapi.Type {
	if named, isNamed := types.Unalias(defined).(*types.Named); isNamed && !l.isGenerated(l.packageDeclaring(named.Obj())) {
		if encoder, _ := method(named, encodingMethods...); encoder != nil && l.imported(named) != nil {
			return l.imported(named)
		}
	}
	return fromSchema(node)
}

// expr returns nil for a type that generated code cannot repeat, such as an interface.
func (l *learner) expr(t types.Type, node *schema.Node, at site) *goapi.Type {
	holding := func(form goapi.TypeForm, elem types.Type, node *schema.Node) *goapi.Type {
		held := l.expr(elem, node, at)
		// One pointer holds all that a pointer to a pointer writes.
		if held == nil || form == goapi.Pointer && held.Form == goapi.Pointer {
			return held
		}
		return &goapi.Type{Form: form, Elem: held}
	}
	var elem *schema.Node
	if node != nil {
		elem = node.Elem
	}
	// Generated code must see that a field is a pointer, so the name of a pointer type does not stand there.
	if pointer, isPointer := t.Underlying().(*types.Pointer); isPointer && !holdsItself(t) {
		t = pointer
	}
	switch t := t.(type) {
	case *types.Alias:
		if t.Obj().Exported() && t.TypeArgs().Len() == 0 && l.isGenerated(l.packageDeclaring(t.Obj())) {
			return goapi.TypeOf(l.entry(t.Obj(), node))
		}
		return l.expr(t.Rhs(), node, at)
	case *types.Named:
		return l.named(t, node, at)
	case *types.Basic:
		return l.basic(t, at)
	case *types.Pointer:
		return holding(goapi.Pointer, t.Elem(), node)
	case *types.Slice:
		return holding(goapi.Slice, t.Elem(), elem)
	case *types.Map:
		key, mapped := l.expr(t.Key(), nil, at), holding(goapi.Map, t.Elem(), elem)
		if key == nil || mapped == nil {
			return nil
		} else if key.Name != "string" {
			mapped.Key = key
		}
		return mapped
	case *types.Struct:
		return l.unnamed(t, node, at)
	default:
		return nil
	}
}

// unnamed declares a struct that has no name which generated code could use. Identical
// ones share their entry, so that the user's code can still assign one to the other.
func (l *learner) unnamed(t types.Type, node *schema.Node, at site) *goapi.Type {
	if known, isKnown := l.unnamedEntries[at.home].At(t).(*goapi.Decl); isKnown {
		return goapi.TypeOf(known)
	}
	entry := &goapi.Decl{Name: l.freeName(at.home, at.name, nil), Package: at.home, IsAuthors: true}
	at.home.AuthorsTypes = append(at.home.AuthorsTypes, entry)
	if l.unnamedEntries[at.home] == nil {
		l.unnamedEntries[at.home] = new(typeutil.Map)
	}
	l.unnamedEntries[at.home].Set(t, entry)
	entry.KnownFields = l.fields(structOf(t), node, entry)
	return goapi.TypeOf(entry)
}

// lookalike returns a type that is written as one that cannot be named, such as Range[int32]. It is nil if methods decide the encoding.
func (l *learner) lookalike(t *types.Named, node *schema.Node, at site) *goapi.Type {
	if codec, _ := method(t, codecMethods...); codec != nil || at.home == nil || holdsItself(t) {
		return nil
	}
	if _, isStruct := t.Underlying().(*types.Struct); isStruct {
		return l.unnamed(t, node, at)
	}
	return l.expr(t.Underlying(), node, at)
}

func (l *learner) basic(t *types.Basic, at site) *goapi.Type {
	if t.Kind() == types.Invalid && !l.IsFetched {
		l.diags.Errorf(l.module.Position(at.pos), "the type here is not known, since a package that this file imports is missing; run go mod tidy, or go get that package")
	}
	if t.Info()&(types.IsBoolean|types.IsInteger|types.IsFloat|types.IsString) == 0 || t.Info()&types.IsUntyped != 0 || t.Kind() == types.Uintptr {
		return nil
	}
	return &goapi.Type{Form: goapi.Builtin, Name: t.Name()}
}

func (l *learner) named(t *types.Named, node *schema.Node, at site) *goapi.Type {
	_, isInterface := t.Underlying().(*types.Interface)
	switch {
	case isInterface:
		return nil
	case t.TypeArgs().Len() > 0:
		return l.lookalike(t, node, at)
	case l.isGenerated(l.packageDeclaring(t.Obj())):
		return goapi.TypeOf(l.entry(t.Obj(), node))
	case t.Obj().Exported() && l.imported(t) != nil:
		return l.imported(t)
	default:
		return l.lookalike(t, node, at)
	}
}

var plainFolder = regexp.MustCompile(`^[a-z][a-z0-9]*$`)

// imported returns nil for a type that generated code would not know how to name or to copy.
func (l *learner) imported(t *types.Named) *goapi.Type {
	e := &goapi.Type{Form: goapi.Imported, ImportPath: t.Obj().Pkg().Path(), Name: t.Obj().Name()}
	// Generated code imports such a package without an alias, and would then call it by its folder's name.
	if folder := path.Base(e.ImportPath); folder != t.Obj().Pkg().Name() && plainFolder.MatchString(folder) && !versionName.MatchString(folder) {
		return nil
	}
	copier, copiesItself := method(t, "DeepCopyInto")
	_, isStruct := t.Underlying().(*types.Struct)
	list, isList := t.Underlying().(*types.Slice)
	switch {
	case copier != nil && copiesItself && isStruct:
	case isPlainData(t):
		l.names.Imported[e.ImportPath+"."+e.Name] = goapi.Plain
	case copier != nil && copiesItself:
		l.names.Imported[e.ImportPath+"."+e.Name] = goapi.Collection
	case isList && isPlainData(list.Elem()):
		l.names.Imported[e.ImportPath+"."+e.Name] = goapi.PlainList
	default:
		return nil
	}
	return e
}

// fromSchema returns a type that holds all values of a node, which may be nil.
func fromSchema(node *schema.Node) *goapi.Type {
	switch {
	case node == nil:
		return goapi.RawExtension
	case node.Type == schema.List:
		return goapi.SliceOf(fromSchema(node.Elem))
	case node.Type == schema.Map:
		return goapi.MapOf(fromSchema(node.Elem))
	default:
		return cmp.Or(scalarTypes[node.Type], goapi.RawExtension)
	}
}

var scalarTypes = map[schema.Type]*goapi.Type{
	schema.Boolean: goapi.Bool, schema.Integer: goapi.Int64, schema.Number: goapi.Float64, schema.String: goapi.String, schema.IntOrString: goapi.IntOrString,
}
