package learn

import (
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
	"github.com/crdloom/crdloom/internal/view/namesfile"
)

// site is where a type is written. A struct without a name is declared in home, as name.
type site struct {
	pos  token.Pos
	home *namesfile.Package
	name string
}

// entry returns a type's entry, and adds it if it is new. node is the schema of
// the first place where the type is met, or nil if no CRD has that.
func (l *learner) entry(name *types.TypeName, node *schema.Node) *namesfile.Type {
	if entry := l.entries[name]; entry != nil {
		return entry
	}
	pkg := l.packageDeclaring(name)
	home := l.home(pkg)
	if i := slices.IndexFunc(home.Types, func(known *namesfile.Type) bool { return l.isKnown[known] && known.Name == l.goName(name) }); i >= 0 {
		l.entries[name] = home.Types[i]
		return home.Types[i]
	}
	entry := &namesfile.Type{Name: l.goName(name), Package: home, IsAlias: name.IsAlias()}
	if !name.Exported() {
		entry.Name = l.freeName(home, name.Name())
	}
	l.entries[name], home.Types = entry, append(home.Types, entry)
	l.define(entry, name, pkg, node)
	return entry
}

func (l *learner) define(entry *namesfile.Type, name *types.TypeName, pkg *gosource.Package, node *schema.Node) {
	defined, at := definition(pkg, name), site{name.Pos(), entry.Package, entry.Name + "Item"}
	encoder, encodesItself := method(name.Type(), encodingMethods...)
	decoder, decodesItself := method(name.Type(), decodingMethods...)
	switch {
	case name.IsAlias():
	case (encodesItself || decodesItself) && node != nil && !hasShapeOf(name.Type(), node):
		entry.Is, l.replaced[name.Type()] = l.standIn(defined, node), true
		entry.IsAlias = entry.Is.Form == goapi.Imported
		l.diags.Warnf(l.module.Position(name.Pos()), "%s is encoded by hand-written methods; it is generated as %s, which holds what the CRD allows", name.Name(), entry.Is)
		return
	case encodesItself:
		l.Encoders = append(l.Encoders, encoder)
	case decodesItself:
		l.diags.Warnf(l.module.Position(decoder.Pos()), "%s has a hand-written %s; the generated type reads what the CRD describes, and no other form", name.Name(), decoder.Name())
	}
	if structure, isStruct := defined.(*types.Struct); isStruct {
		entry.Fields, entry.IsAlias = l.fields(structure, node, entry), false
	} else if entry.Is = l.expr(defined, node, at); entry.Is == nil {
		entry.Is, l.replaced[name.Type()] = fromSchema(node), true
		entry.IsAlias = entry.Is.Form == goapi.Imported
	}
}

// standIn returns a type for one whose encoding is hand-written. A type that is
// defined as metav1.Duration, say, has such methods only to get back that type's own.
func (l *learner) standIn(defined types.Type, node *schema.Node) *namesfile.Expr {
	if named, isNamed := types.Unalias(defined).(*types.Named); isNamed && !l.isMoving(l.packageDeclaring(named.Obj())) {
		if encoder, _ := method(named, encodingMethods...); encoder != nil && l.imported(named) != nil {
			return l.imported(named)
		}
	}
	return fromSchema(node)
}

func (l *learner) fields(structure *types.Struct, node *schema.Node, owner *namesfile.Type) (fields []*namesfile.Field) {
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

func (l *learner) inlineField(field jsonField, node *schema.Node, at site) *namesfile.Field {
	inline := &namesfile.Field{Inline: true, Type: l.expr(field.Type(), node, at)}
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

// isImported looks through the types that are defined as another.
func isImported(e *namesfile.Expr) bool {
	for e = e.Innermost(); e.Own != nil && e.Own.Is != nil; {
		e = e.Own.Is.Innermost()
	}
	return e.Form == goapi.Imported
}

func (l *learner) keyedField(field jsonField, node *schema.Node, at site) *namesfile.Field {
	learned := &namesfile.Field{
		Key: field.key, Name: field.Name(), Type: l.expr(field.Type(), node, at), Embedded: field.Embedded(), Tag: field.tag(), OtherTags: field.otherTags,
	}
	// omitzero asks a value's IsZero method, if it has one.
	if isZero, isOwn := method(field.Type(), "IsZero"); isOwn && field.has("omitzero") && !l.replaced[pointee(field.Type())] {
		l.Encoders = append(l.Encoders, isZero)
	}
	if learned.Type != nil && !field.has("string") && !l.replaced[types.Unalias(field.Type())] {
		return learned
	}
	// The authors' tag would mean something else on another type, so the schema decides.
	if learned.Type == nil || field.has("string") {
		learned.Type, learned.Embedded = fromSchema(node), false
		l.diags.Warnf(l.module.Position(field.Pos()), "the type of %s cannot be generated; the field holds %s, which has room for what the CRD allows", field.Name(), learned.Type)
	}
	if learned.Tag = ""; learned.Type.Elem == nil && (node == nil || !node.Required) {
		learned.Type = &namesfile.Expr{Form: goapi.Pointer, Elem: learned.Type}
	}
	return learned
}

// expr returns nil for a type that generated code cannot repeat, such as an interface.
func (l *learner) expr(t types.Type, node *schema.Node, at site) *namesfile.Expr {
	holding := func(form goapi.TypeForm, elem types.Type, node *schema.Node) *namesfile.Expr {
		if held := l.expr(elem, node, at); held != nil && (form != goapi.Pointer || held.Form != goapi.Pointer) {
			return &namesfile.Expr{Form: form, Elem: held}
		}
		return nil
	}
	var elem *schema.Node
	if node != nil {
		elem = node.Elem
	}
	switch t := t.(type) {
	case *types.Alias:
		if t.Obj().Exported() && t.TypeArgs().Len() == 0 && l.isMoving(l.packageDeclaring(t.Obj())) {
			return declared(l.entry(t.Obj(), node))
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
		entry := &namesfile.Type{Name: l.freeName(at.home, at.name), Package: at.home}
		at.home.Types = append(at.home.Types, entry)
		entry.Fields = l.fields(t, node, entry)
		return declared(entry)
	default:
		return nil
	}
}

func declared(entry *namesfile.Type) *namesfile.Expr {
	return &namesfile.Expr{Form: goapi.Declared, Own: entry}
}

func (l *learner) basic(t *types.Basic, at site) *namesfile.Expr {
	if t.Kind() == types.Invalid {
		l.diags.Errorf(l.module.Position(at.pos), "the type here is not known, since a package that this file imports is missing; run go mod tidy, or go get that package")
	}
	if t.Info()&(types.IsBoolean|types.IsInteger|types.IsFloat|types.IsString) == 0 || t.Info()&types.IsUntyped != 0 || t.Kind() == types.Uintptr {
		return nil
	}
	return &namesfile.Expr{Form: goapi.Builtin, Name: t.Name()}
}

func (l *learner) named(t *types.Named, node *schema.Node, at site) *namesfile.Expr {
	_, isInterface := t.Underlying().(*types.Interface)
	switch {
	case isInterface || t.TypeArgs().Len() > 0:
		return nil
	case l.isMoving(l.packageDeclaring(t.Obj())):
		return declared(l.entry(t.Obj(), node))
	case !t.Obj().Exported() && at.home != nil:
		return l.expr(t.Underlying(), node, at)
	default:
		return l.imported(t)
	}
}

var plainFolder = regexp.MustCompile(`^[a-z][a-z0-9]*$`)

// imported returns nil for a type that generated code would not know how to name or to copy.
func (l *learner) imported(t *types.Named) *namesfile.Expr {
	e := &namesfile.Expr{Form: goapi.Imported, ImportPath: t.Obj().Pkg().Path(), Name: t.Obj().Name()}
	// Generated code gives an import no name if its folder has a plain one, other than a version.
	if folder := path.Base(e.ImportPath); folder != t.Obj().Pkg().Name() && plainFolder.MatchString(folder) && !versionName.MatchString(folder) {
		return nil
	}
	copier, copiesItself := method(t, "DeepCopyInto")
	_, isStruct := t.Underlying().(*types.Struct)
	list, isList := t.Underlying().(*types.Slice)
	switch {
	case copier != nil && copiesItself && isStruct:
	case isPlainData(t):
		l.names.Imported[e.ImportPath+"."+e.Name] = namesfile.Plain
	case copier != nil && copiesItself:
		l.names.Imported[e.ImportPath+"."+e.Name] = namesfile.Collection
	case isList && isPlainData(list.Elem()):
		l.names.Imported[e.ImportPath+"."+e.Name] = namesfile.PlainList
	default:
		return nil
	}
	return e
}

// registration has the names that every generated package with kinds declares. It
// gives up Resource for a type, but for nothing else.
var registration = []string{"GroupVersion", "SchemeGroupVersion", "SchemeBuilder", "AddToScheme", "Resource"}

// goName returns the name under which a type or constant is generated, and notes if that is another.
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
func (l *learner) freeName(home *namesfile.Package, wanted string) string {
	name := naming.Exported(strings.ToUpper(wanted[:1]) + wanted[1:])
	for l.module.Package(home.From).Types.Scope().Lookup(name) != nil || slices.ContainsFunc(home.Types, func(other *namesfile.Type) bool { return other.Name == name }) {
		name += "Type"
	}
	return name
}

// fromSchema returns a type that holds all values of a node, which may be nil.
func fromSchema(node *schema.Node) *namesfile.Expr {
	held := goapi.RawExtension
	switch {
	case node == nil:
	case node.Type == schema.List:
		return &namesfile.Expr{Form: goapi.Slice, Elem: fromSchema(node.Elem)}
	case node.Type == schema.Map:
		return &namesfile.Expr{Form: goapi.Map, Elem: fromSchema(node.Elem)}
	case scalarTypes[node.Type] != nil:
		held = scalarTypes[node.Type]
	}
	return &namesfile.Expr{Form: held.Form, ImportPath: held.ImportPath, Name: held.Name}
}

var scalarTypes = map[schema.Type]*goapi.Type{
	schema.Boolean: goapi.Bool, schema.Integer: goapi.Int64, schema.Number: goapi.Float64, schema.String: goapi.String, schema.IntOrString: goapi.IntOrString,
}
