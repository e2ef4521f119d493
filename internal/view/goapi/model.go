// Package goapi is the graph of Go declarations: packages, types, fields and
// constants. Package namesfile stores it, package resolve fits it to the schemas,
// and every Go emitter reads it, so each decision is made once.
package goapi

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
)

// Group is the packages of one API group.
type Group struct {
	Schema *schema.Group
	// Packages are in the order of Schema.Versions, oldest first.
	Packages []*Package
	// Kindless are packages that only declare types, which gen migrate found beside
	// the authors' kinds. Their Schema is nil.
	Kindless []*Package
}

// Package is the Go package of one version of a group. If it replaces a package of the
// authors', the names file stores the members above Schema.
type Package struct {
	// Pos is the package's line in the names file.
	Pos diag.Position
	// Key is the apiVersion of a package that has kinds. For any other it is a
	// folder below the output folder, such as meta/v1.
	Key string
	// From is the import path of the authors' package that this one replaces.
	From string
	// Joined has the import paths of the authors' other packages with kinds of this
	// version. For each, it has the name that each of its types and constants has here.
	Joined map[string]map[string]string
	// AuthorsTypes are those that gen migrate found there. Each is declared with
	// all its fields and constants, whatever the schemas have.
	AuthorsTypes []*Decl
	// Constants are the authors' constants that are untyped, or whose type is not among AuthorsTypes.
	Constants []*Constant
	// AuthorsMarkers are those that apply to all of the package's types.
	AuthorsMarkers []string

	Schema *schema.Version
	Name   string
	// Dir is relative to the target's folder, with forward slashes.
	Dir        string
	ImportPath string
	Kinds      []*Kind
	// Shared are the declarations that belong to no single kind.
	Shared []*Decl
	// SharedFilePrefix starts the names of their files.
	SharedFilePrefix string
	// Aliases has, for each type of another package, the alias of the same name that this one declares.
	Aliases map[*Decl]*Decl
	// Markers go above the package clause in doc.go. Like all markers here, each
	// is one line that starts with +.
	Markers []string
}

// Kind is a kind's struct, its list, and the types of its fields.
type Kind struct {
	Schema *schema.Kind
	// Base starts the names of the kind's other identifiers. It is Root.Name
	// without the suffix of a reserved name.
	Base     string
	FileStem string
	Root     *Decl
	List     *Decl
	// Nested are the kind's other declarations, parents before children.
	Nested []*Decl
	// Unheld are the properties that have grown past a type which was kept.
	Unheld []Unheld

	// Facts is set for a managed resource under upjet's naming or a Runtime.
	Facts *crossplane.Facts
	// Envelope is set for a managed resource under a Runtime, unless its Go is the authors'.
	Envelope *crossplane.Envelope
	// Blocks has the Parameters, InitParameters and Observation types of each block
	// under upjet's naming, by its path below forProvider.
	Blocks map[string][3]*Decl
}

// DeclForm is the sort of a declaration.
type DeclForm uint8

// An Enum is a defined string type, and Defined any other that is no struct. An
// Alias is another name for its Target.
const (
	Struct DeclForm = iota
	Enum
	Alias
	Defined
)

// Decl is one type declaration. The names file stores the members above Package; each run works out the rest.
type Decl struct {
	// Pos is the line of the type's name in the names file.
	Pos diag.Position
	// ID is how that file refers to the type, so that a rename edits one line. It is empty until the file is written.
	ID   string
	Name string
	// For is the place that the type was made for, such as "v1/Widget spec.ports".
	For  string
	Form DeclForm
	// Target is the right-hand side of an Enum, an Alias or a Defined type. A Struct has one if it is
	// declared as another struct, as in "type Gateway v1.Gateway", and then repeats that struct's Fields.
	Target *Type
	// KnownFields and KnownConstants include those that the schemas have dropped, whose names
	// stay taken. KnownFields leave out a kind's TypeMeta and ObjectMeta.
	KnownFields    []*Field
	KnownConstants []*Constant
	// Unencoded are the authors' fields that are no part of the JSON. They have no Key.
	Unencoded []*Field
	// List is set for the struct of a kind.
	List *Decl
	// IsAuthors says that the type is among the AuthorsTypes of its Package.
	IsAuthors bool
	// AuthorsMarkers are written in place of those that the schemas call for, unless they are nil.
	AuthorsMarkers []string

	// Package declares the type. Its Uses may be in other packages too.
	Package *Package
	// Uses are the schemas of all places that have the type.
	Uses []*schema.Node
	// UsesAgree says that all Uses have the same keywords, so the type can carry their markers.
	UsesAgree bool
	// Node is the first use, with the properties of all uses. It is nil for a kind's list.
	Node *schema.Node
	// Doc is the text of the doc comment, not yet escaped. Note follows it, where
	// controller-gen does not take it for the schema's description.
	Doc, Note string
	Markers   []string
	// FollowsSchemas says that the type and its fields do without their AuthorsMarkers in this run.
	FollowsSchemas bool

	// Fields and Constants are those that are declared, in their order.
	Fields    []*Field
	Constants []*Constant
	// Open says that a Struct keeps unknown keys, in an UnknownField of UnknownType.
	Open        bool
	UnknownType *Type
	Codec
	// HasNoCodec keeps the struct from being Open and from having flags, which need JSON methods. Go would
	// promote those to a struct that embeds this one, or they would hide the methods of a type that this one embeds.
	HasNoCodec bool

	isPlainData bool
	// byKey indexes the Fields of a wide struct that has no other inline. It is nil for any other.
	byKey map[string]*Field
}

// NewList returns the list type of a kind's struct.
func NewList(name string, kind *Decl) *Decl {
	return &Decl{Name: name, Fields: []*Field{
		{Name: "TypeMeta", Type: TypeMeta, Embedded: true},
		{Name: "ListMeta", Key: "metadata", Type: ListMeta, Embedded: true, Presence: OmitEmpty},
		{Name: "Items", Key: "items", Type: SliceOf(TypeOf(kind))},
	}}
}

// Finish works out whether an assignment copies the struct, and indexes its Fields. The
// structs that it holds by value must be finished first.
func (d *Decl) Finish() {
	needsCopy := func(f *Field) bool { return !f.Type.IsPlainData() }
	d.isPlainData = !d.Open && !slices.ContainsFunc(d.Fields, needsCopy) && !slices.ContainsFunc(d.Unencoded, needsCopy)
	const wide = 64
	d.byKey = nil
	if len(d.Fields) < wide || slices.ContainsFunc(d.Fields, func(f *Field) bool { return f.IsInline() && f.Type.Struct() != nil }) {
		return
	}
	d.byKey = make(map[string]*Field, len(d.Fields))
	for _, field := range slices.Backward(d.Fields) {
		if !field.IsInline() {
			d.byKey[field.Key] = field
		}
	}
}

// UnknownField names the field in which an open struct keeps unknown keys.
const UnknownField = "AdditionalProperties"

// Constant is one constant, mostly a value of an Enum.
type Constant struct {
	// Pos is the constant's line in the names file.
	Pos   diag.Position
	Name  string
	Value string
	// IsLiteral says that Value is a number or a boolean, and no string.
	IsLiteral bool
	// Type is set for a constant of a Package that has one.
	Type *Type
}

// Source returns the value as Go writes it.
func (c *Constant) Source() string {
	if c.IsLiteral {
		return c.Value
	}
	return strconv.Quote(c.Value)
}

// Sources returns the import paths of all the authors' packages that this one replaces.
func (p *Package) Sources() []string {
	return append([]string{p.From}, slices.Sorted(maps.Keys(p.Joined))...)
}

// Kind returns the kind with this name in the schema, or nil.
func (p *Package) Kind(name string) *Kind {
	if i := slices.IndexFunc(p.Kinds, func(k *Kind) bool { return k.Schema.Name == name }); i >= 0 {
		return p.Kinds[i]
	}
	return nil
}

// Decls yields every declaration of the package.
func (p *Package) Decls() iter.Seq[*Decl] {
	return func(yield func(*Decl) bool) {
		for _, kind := range p.Kinds {
			for _, decl := range kind.Decls() {
				if !yield(decl) {
					return
				}
			}
		}
		slices.Values(p.Shared)(yield)
	}
}

// PathOf returns the import path of a folder of the package's target, such as CodecFolder.
func (p *Package) PathOf(folder string) string {
	return strings.TrimSuffix(p.ImportPath, p.Dir) + folder
}

// HasResourceFunc reports whether the package has the function Resource. It is left out if a type has that name.
func (p *Package) HasResourceFunc() bool {
	for decl := range p.Decls() {
		if decl.Name == "Resource" {
			return false
		}
	}
	return true
}

// Packages returns the packages of some groups that have kinds.
func Packages(groups []*Group) (packages []*Package) {
	for _, group := range groups {
		packages = append(packages, group.Packages...)
	}
	return packages
}

// AllPackages is Packages, followed by those that only declare types.
func AllPackages(groups []*Group) []*Package {
	packages := Packages(groups)
	for _, group := range groups {
		packages = append(packages, group.Kindless...)
	}
	return packages
}

// IsTerraformed reports whether the kind gets upjet's Terraformed methods.
func (k *Kind) IsTerraformed() bool { return k.Envelope != nil && k.Facts.TerraformType != "" }

// ExtractorsName returns the name of the variable that holds the hooks of a kind's references.
func (k *Kind) ExtractorsName() string { return k.Base + "_Extractors" }

// Decls returns the kind's declarations, in the order of its file.
func (k *Kind) Decls() []*Decl { return append([]*Decl{k.Root, k.List}, k.Nested...) }

// HasField reports whether the kind's struct has a field with this Go name. A method must
// then give way, since users' code already depends on the field.
func (k *Kind) HasField(name string) bool { return k.Root.hasField(name) }

func (d *Decl) hasField(name string) bool {
	isNamed := func(field *Field) bool { return field.Name == name }
	return slices.ContainsFunc(d.Fields, isNamed) || slices.ContainsFunc(d.Unencoded, isNamed)
}

// FreeName returns the name for a method of the struct. A field has the first claim to it.
func (d *Decl) FreeName(method string) string { return naming.Untaken(method, d.hasField) }

// Field returns the field that is written under this key, or nil. It may be one
// of an embedded struct.
func (d *Decl) Field(key string) *Field {
	if d == nil {
		return nil
	}
	if d.byKey != nil {
		return d.byKey[key]
	}
	for _, field := range d.Fields {
		if field.Key == key && !field.IsInline() {
			return field
		}
		if field.IsInline() {
			if promoted := field.Type.Struct().Field(key); promoted != nil {
				return promoted
			}
		}
	}
	return nil
}

// OwnField is Field, less the fields of embedded structs.
func (d *Decl) OwnField(key string) *Field {
	if d.byKey != nil {
		return d.byKey[key]
	}
	if i := slices.IndexFunc(d.Fields, func(f *Field) bool { return f.Key == key && !f.IsInline() }); i >= 0 {
		return d.Fields[i]
	}
	return nil
}

// Conditions returns the fields that lead to status.conditions, if that is a
// []metav1.Condition.
func (k *Kind) Conditions() (status, conditions *Field) {
	if status = k.Root.Field("status"); status == nil || status.Type.Form != Declared {
		return nil, nil
	}
	conditions = status.Type.Struct().Field("conditions")
	if conditions == nil || conditions.Type.Form != Slice || !conditions.Type.Elem.Is(Condition) {
		return nil, nil
	}
	return status, conditions
}
