// Package goapi is the Go view of the model. One version of a group goes in;
// its declarations come out, with their names, their types and how each field
// is written. Every Go emitter asks it, so each decision is made once.
package goapi

import (
	"iter"
	"slices"

	"github.com/crdloom/crdloom/internal/managed"
	"github.com/crdloom/crdloom/internal/schema"
)

// Group is the packages of one API group.
type Group struct {
	Schema *schema.Group
	// Packages are in the order of Schema.Versions, oldest first.
	Packages []*Package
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
	// Shapes are the kind's own versions of the Package's Shared declarations.
	Shapes []*Decl

	// Facts is set for a managed resource under upjet's naming or a Runtime.
	Facts *managed.Facts
	// Envelope is set for a managed resource under a Runtime.
	Envelope *Envelope
}

// DeclForm is the sort of a declaration.
type DeclForm uint8

// An Enum is a defined string type. An Alias is another name for its Target.
const (
	Struct DeclForm = iota
	Enum
	Alias
)

// Decl is one type declaration.
type Decl struct {
	Form DeclForm
	Name string
	// Node is nil for a kind's list. For a shared type it is the first use.
	Node *schema.Node
	// Doc is the text of the doc comment, not yet escaped.
	Doc     string
	Markers []string

	Fields []*Field
	// Open says that a Struct keeps unknown keys, in UnknownField.
	Open      bool
	Constants []*Constant
	Target    *Type

	isPlainData bool
}

// UnknownField names the field in which an open struct keeps unknown keys.
const UnknownField = "AdditionalProperties"

// Constant is one value of an Enum.
type Constant struct {
	Name  string
	Value string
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

// Field returns the field that is written under this key, or nil.
func (d *Decl) Field(key string) *Field {
	if d == nil {
		return nil
	}
	for _, field := range d.Fields {
		if field.Key == key && !field.IsInline() {
			return field
		}
	}
	return nil
}

// NeedsCodec reports whether struct tags alone would lose some of the struct's data.
func (d *Decl) NeedsCodec() bool {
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
