package learn

import (
	"cmp"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/migrate/gosource"
	"github.com/crdloom/crdloom/internal/naming"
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
	if !name.Exported() {
		entry.Name = l.freeName(home, name.Name())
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
	encoder, encodesItself := method(name.Type(), encodingMethods...)
	decoder, decodesItself := method(name.Type(), decodingMethods...)
	switch {
	case name.IsAlias():
	case (encodesItself || decodesItself) && node != nil && !hasShapeOf(name.Type(), node):
		entry.Target, l.followsSchema[name.Type()] = l.standIn(defined, node), true
		entry.Form = formOf(entry.Target.Form == goapi.Imported)
		l.diags.Warnf(l.module.Position(name.Pos()), "%s is encoded by hand-written methods; it is generated as %s, which holds what the CRD allows", name.Name(), entry.Target)
		return
	case encodesItself:
		l.Encoders = append(l.Encoders, encoder)
	case decodesItself:
		l.diags.Warnf(l.module.Position(decoder.Pos()), "%s has a hand-written %s; the generated type reads what the CRD describes, and no other form", name.Name(), decoder.Name())
	}
	if structure, isStruct := defined.(*types.Struct); isStruct {
		entry.KnownFields, entry.Form = l.fields(structure, node, entry), goapi.Struct
	} else if entry.Target = l.expr(defined, node, at); entry.Target == nil {
		entry.Target, l.followsSchema[name.Type()] = fromSchema(node), true
		entry.Form = formOf(entry.Target.Form == goapi.Imported)
	}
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

func (l *learner) fields(structure *types.Struct, node *schema.Node, owner *goapi.Decl) (fields []*goapi.Field) {
	for _, field := range jsonFields(structure) {
		at := site{field.Pos(), owner.Package, owner.Name + field.Name()}
		switch {
		case field.key != "":
			fields = append(fields, l.keyedField(field, node.Find(field.key), at))
		case field.Exported():
			if inline := l.inlineField(field, node, at); inline != nil {
				fields = append(fields, inline)
				continue
			}
			fallthrough
		default:
			// Callers cannot name this struct, and reach its fields as if they were the owner's.
			fields = append(fields, l.fields(structOf(field.Type()), node, owner)...)
		}
	}
	return fields
}

func (l *learner) inlineField(field jsonField, node *schema.Node, at site) *goapi.Field {
	inline := &goapi.Field{Embedded: true, Type: l.expr(field.Type(), node, at)}
	if inline.Type == nil {
		return nil
	}
	if encoder, _ := method(field.Type(), encodingMethods...); encoder == nil && isImported(inline.Type) {
		for _, keyed := range keyedFields(field.Type()) {
			inline.InlineKeys = append(inline.InlineKeys, keyed.key)
		}
	}
	return inline
}

// isImported reports whether a type is another module's, or is declared as one.
func isImported(e *goapi.Type) bool {
	for e = e.Innermost(); e.Decl != nil && e.Decl.Target != nil; {
		e = e.Decl.Target.Innermost()
	}
	return e.Form == goapi.Imported
}

func (l *learner) keyedField(field jsonField, node *schema.Node, at site) *goapi.Field {
	learned := &goapi.Field{
		Key: field.key, Name: field.Name(), Type: l.expr(field.Type(), node, at), Embedded: field.Embedded(),
		HasAuthorsTag: true, Presence: field.presence(), OtherTags: field.otherTags,
	}
	// omitzero asks a value's IsZero method, if it has one.
	if isZero, isOwn := method(field.Type(), "IsZero"); isOwn && field.has("omitzero") && !l.followsSchema[pointee(field.Type())] {
		l.Encoders = append(l.Encoders, isZero)
	}
	if learned.Type != nil && !field.has("string") && !l.followsSchema[types.Unalias(field.Type())] {
		return learned
	}
	// The authors' tag would mean something else on another type, so the schema decides.
	if learned.Type == nil || field.has("string") {
		learned.Type, learned.Embedded = fromSchema(node), false
		l.diags.Warnf(l.module.Position(field.Pos()), "the type of %s cannot be generated; the field holds %s, which has room for what the CRD allows", field.Name(), learned.Type)
	}
	learned.HasAuthorsTag = false
	if node == nil || !node.Required {
		learned.Type = learned.Type.Nilable()
	}
	return learned
}

// expr returns nil for a type that generated code cannot repeat, such as an interface.
func (l *learner) expr(t types.Type, node *schema.Node, at site) *goapi.Type {
	holding := func(form goapi.TypeForm, elem types.Type, node *schema.Node) *goapi.Type {
		if held := l.expr(elem, node, at); held != nil && (form != goapi.Pointer || held.Form != goapi.Pointer) {
			return &goapi.Type{Form: form, Elem: held}
		}
		return nil
	}
	var elem *schema.Node
	if node != nil {
		elem = node.Elem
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
		entry := &goapi.Decl{Name: l.freeName(at.home, at.name), Package: at.home, IsAuthors: true}
		at.home.AuthorsTypes = append(at.home.AuthorsTypes, entry)
		entry.KnownFields = l.fields(t, node, entry)
		return goapi.TypeOf(entry)
	default:
		return nil
	}
}

func (l *learner) basic(t *types.Basic, at site) *goapi.Type {
	if t.Kind() == types.Invalid {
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
	case isInterface || t.TypeArgs().Len() > 0:
		return nil
	case l.isGenerated(l.packageDeclaring(t.Obj())):
		return goapi.TypeOf(l.entry(t.Obj(), node))
	case !t.Obj().Exported() && at.home != nil:
		return l.expr(t.Underlying(), node, at)
	default:
		return l.imported(t)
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

// registration has the names that every generated package with kinds declares. The
// authors' identifiers with these names are renamed, except for a type called Resource.
var registration = []string{"GroupVersion", "SchemeGroupVersion", "SchemeBuilder", "AddToScheme", "Resource"}

// goName returns the name under which a type or constant is generated, and adds it to Renames if it differs.
func (l *learner) goName(object types.Object) string {
	name, importPath := object.Name(), object.Pkg().Path()
	_, isType := object.(*types.TypeName)
	if l.versions[importPath] == nil || !slices.Contains(registration, name) || isType && name == "Resource" {
		return name
	}
	renamed := name + map[bool]string{false: "Name", true: "Type"}[isType]
	for object.Pkg().Scope().Lookup(renamed) != nil {
		renamed += "_"
	}
	l.rename(importPath, name, renamed)
	return renamed
}

func (l *learner) rename(importPath, name, renamed string) {
	if l.Renames[importPath] == nil {
		l.Renames[importPath] = map[string]string{}
	}
	l.Renames[importPath][name] = renamed
}

// freeName returns an exported name that the authors' package does not have.
func (l *learner) freeName(home *goapi.Package, wanted string) string {
	name := naming.Exported(strings.ToUpper(wanted[:1]) + wanted[1:])
	for l.module.Package(home.From).Types.Scope().Lookup(name) != nil || slices.ContainsFunc(home.AuthorsTypes, func(other *goapi.Decl) bool { return other.Name == name }) {
		name += "Type"
	}
	return name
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
