// Package goapi is the Go view of the model. One version of a group goes in;
// its declarations come out, with their names, their types and how each field
// is written. Every Go emitter asks it, so each decision is made once.
package goapi

import (
	"iter"
	"slices"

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

// Package is the Go package of one version of a group.
type Package struct {
	Schema *schema.Version
	Name   string
	// Dir is relative to the target's folder, with forward slashes.
	Dir        string
	ImportPath string
	Kinds      []*Kind
	// Shared are the declarations that belong to no single kind.
	Shared []*Decl
	// Constants are those that have no type.
	Constants []*Constant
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

	// Facts is set for a managed resource under upjet's naming or a Runtime.
	Facts *crossplane.Facts
	// Envelope is set for a managed resource under a Runtime.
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

// Decl is one type declaration.
type Decl struct {
	Form DeclForm
	Name string
	// Node is nil for a kind's list. For a shared type it is the first use, with
	// the properties of all uses.
	Node *schema.Node
	// Doc is the text of the doc comment, not yet escaped.
	Doc     string
	Markers []string

	Fields []*Field
	// Unencoded are fields that are no part of the JSON. Each has only a Name and a Type.
	Unencoded []*Field
	// Open says that a Struct keeps unknown keys, in UnknownField.
	Open      bool
	Constants []*Constant
	// Target is what an Alias or a Defined type is. A Struct has one if it is
	// declared as another struct, whose Fields it repeats.
	Target *Type
	// Codec is nil unless the struct is for an older Kubernetes, or keeps unknown keys.
	Codec *Codec

	// Package and Uses are set under short names, where one declaration serves
	// many places, and those may be in other packages than the one that declares it.
	Package *Package
	Uses    []*schema.Node
	// UsesAgree says that all Uses have the same keywords, so the type can carry their markers.
	UsesAgree bool
	// Replaceable says, under Options.LeavesChoices, that another package's type may stand in.
	Replaceable bool

	// HasNoCodec is set where JSON methods would hide fields: those of a struct that
	// embeds this one, or the encoding of one that this embeds.
	HasNoCodec bool

	isPlainData bool
}

// UnknownField names the field in which an open struct keeps unknown keys.
const UnknownField = "AdditionalProperties"

// Constant is one value of an Enum.
type Constant struct {
	Name  string
	Value string
	// IsLiteral says that Value is a number or a boolean, and no string.
	IsLiteral bool
	// Type is set for a constant of a Package that has one.
	Type *Type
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

// Decls returns the kind's declarations, in the order of its file.
func (k *Kind) Decls() []*Decl { return append([]*Decl{k.Root, k.List}, k.Nested...) }

// HasField reports whether a field of the kind's struct has a Go name, which no method
// can then have. Fields come first, since their names are released.
func (k *Kind) HasField(name string) bool {
	return slices.ContainsFunc(k.Root.Fields, func(field *Field) bool { return field.Name == name })
}

// Field returns the field that is written under this key, or nil. It may be one
// of an embedded struct.
func (d *Decl) Field(key string) *Field {
	if d == nil {
		return nil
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

// NeedsCodec reports whether struct tags alone would lose some of the struct's data.
func (d *Decl) NeedsCodec() bool {
	if d.Codec != nil {
		return d.Codec.Marshals
	}
	return d.NeedsDecoder() || slices.ContainsFunc(d.Fields, func(f *Field) bool { return f.KeptLists != nil || f.OmittedWithoutName })
}

// NeedsDecoder reports whether they would lose some on reading, and not only on writing.
func (d *Decl) NeedsDecoder() bool {
	if d.Codec != nil {
		return d.Codec.Unmarshals
	}
	return d.Open || slices.ContainsFunc(d.Fields, func(f *Field) bool { return f.Flag != NoFlag || !f.FitsTag() })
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
