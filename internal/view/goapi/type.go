package goapi

import (
	"path"
	"strings"

	"github.com/dave/jennifer/jen"
)

// TypeForm is the sort of a type expression.
type TypeForm uint8

// A Declared type is a generated one.
const (
	Builtin TypeForm = iota
	Imported
	Declared
	Pointer
	Slice
	Map
)

// Type is a Go type expression. Types are shared, and never changed.
type Type struct {
	Form TypeForm
	// Name is set for Builtin and Imported. ImportPath is set for Imported, and for a
	// Declared type of another package than the declaration that names it.
	Name       string
	ImportPath string
	// CopiesByAssignment is set for an Imported type that holds no reference.
	// Any other has a DeepCopyInto method.
	CopiesByAssignment bool
	// IsCollection is set for an Imported map or slice type, which has a DeepCopy method.
	IsCollection bool
	// IsPlainList is set for an Imported slice of plain data that has no such method.
	IsPlainList bool
	Decl        *Decl
	// Key is nil for a Map whose keys are plain strings.
	Key, Elem *Type
}

// Import paths that generated code uses.
const (
	MetaPath          = "k8s.io/apimachinery/pkg/apis/meta/v1"
	RuntimePath       = "k8s.io/apimachinery/pkg/runtime"
	SchemaPath        = "k8s.io/apimachinery/pkg/runtime/schema"
	APIExtensionsPath = "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// The types that schemas map to.
var (
	Bool    = BuiltinType("bool")
	String  = BuiltinType("string")
	Int32   = BuiltinType("int32")
	Int64   = BuiltinType("int64")
	Float64 = BuiltinType("float64")
	Bytes   = SliceOf(BuiltinType("byte"))

	TypeMeta      = PlainImported(MetaPath, "TypeMeta")
	ObjectMeta    = ImportedType(MetaPath, "ObjectMeta")
	ListMeta      = ImportedType(MetaPath, "ListMeta")
	Time          = PlainImported(MetaPath, "Time")
	Duration      = PlainImported(MetaPath, "Duration")
	Condition     = PlainImported(MetaPath, "Condition")
	LabelSelector = ImportedType(MetaPath, "LabelSelector")
	IntOrString   = PlainImported("k8s.io/apimachinery/pkg/util/intstr", "IntOrString")
	Quantity      = ImportedType("k8s.io/apimachinery/pkg/api/resource", "Quantity")
	ResourceList  = &Type{Form: Imported, ImportPath: "k8s.io/api/core/v1", Name: "ResourceList", IsCollection: true}
	RawExtension  = ImportedType(RuntimePath, "RawExtension")
	JSON          = ImportedType(APIExtensionsPath, "JSON")
)

// BuiltinType returns a predeclared type.
func BuiltinType(name string) *Type { return &Type{Form: Builtin, Name: name} }

// ImportedType returns another package's type that has a DeepCopyInto method.
func ImportedType(importPath, name string) *Type {
	return &Type{Form: Imported, ImportPath: importPath, Name: name}
}

// PlainImported returns another package's type that an assignment copies.
func PlainImported(importPath, name string) *Type {
	return &Type{Form: Imported, ImportPath: importPath, Name: name, CopiesByAssignment: true}
}

// TypeOf returns the type that a declaration declares.
func TypeOf(decl *Decl) *Type { return &Type{Form: Declared, Decl: decl} }

// SliceOf returns []elem.
func SliceOf(elem *Type) *Type { return &Type{Form: Slice, Elem: elem} }

// MapOf returns map[string]elem.
func MapOf(elem *Type) *Type { return &Type{Form: Map, Elem: elem} }

// PointerTo returns *elem.
func PointerTo(elem *Type) *Type { return &Type{Form: Pointer, Elem: elem} }

// WithoutPointer returns what a pointer points to, and any other type as it is.
func (t *Type) WithoutPointer() *Type {
	if t.Form == Pointer {
		return t.Elem
	}
	return t
}

// Nilable returns the type itself if it can be nil, and else a pointer to it.
func (t *Type) Nilable() *Type {
	if t.CanBeNil() {
		return t
	}
	return PointerTo(t)
}

// CanBeNil reports whether the type is a pointer, a slice or a map.
func (t *Type) CanBeNil() bool { return t.Elem != nil }

// Is reports whether two types are the same Builtin or Imported type.
func (t *Type) Is(other *Type) bool {
	return t.Name != "" && t.Name == other.Name && t.ImportPath == other.ImportPath
}

// Innermost returns the type under all pointers, slices and maps.
func (t *Type) Innermost() *Type {
	for t.Elem != nil {
		t = t.Elem
	}
	return t
}

// WithInnermost returns the same pointers, slices and maps around another type.
func (t *Type) WithInnermost(innermost *Type) *Type {
	if t.Elem == nil {
		return innermost
	}
	return &Type{Form: t.Form, Key: t.Key, Elem: t.Elem.WithInnermost(innermost)}
}

// Mapped returns the type with change applied to each named type in it, map keys
// included. Where nothing changes it returns the type itself, which may be nil.
func (t *Type) Mapped(change func(*Type) *Type) *Type {
	if t == nil {
		return nil
	}
	if t.Elem == nil {
		return change(t)
	}
	key, elem := t.Key.Mapped(change), t.Elem.Mapped(change)
	if key == t.Key && elem == t.Elem {
		return t
	}
	return &Type{Form: t.Form, Key: key, Elem: elem}
}

// SeenFrom returns the type as a package must write it: the generated types of
// all other packages are qualified.
func (t *Type) SeenFrom(pkg *Package) *Type {
	return t.Mapped(func(named *Type) *Type {
		if named.Decl == nil {
			return named
		}
		importPath := ""
		if named.Decl.Package != pkg {
			importPath = named.Decl.Package.ImportPath
		}
		if importPath == named.ImportPath {
			return named
		}
		return &Type{Form: Declared, Decl: named.Decl, ImportPath: importPath}
	})
}

// WithoutAliases returns the type with each alias replaced by what it stands for.
func (t *Type) WithoutAliases() *Type {
	return t.Mapped(func(named *Type) *Type {
		if named.Decl != nil && named.Decl.Form == Alias && named.Decl.Target != nil {
			return named.Decl.Target.WithoutAliases()
		}
		return named
	})
}

// Struct returns the struct declaration under all pointers, slices, maps and
// aliases, or nil.
func (t *Type) Struct() *Decl {
	switch decl := t.Innermost().Decl; {
	case decl == nil || decl.Form == Enum:
		return nil
	case decl.Form != Struct:
		return decl.Target.Struct()
	default:
		return decl
	}
}

// IsPlainData reports whether an assignment is a deep copy.
func (t *Type) IsPlainData() bool {
	switch t.Form {
	case Builtin:
		return true
	case Imported:
		return t.CopiesByAssignment
	case Declared:
		if t.Decl.Target != nil {
			return t.Decl.Target.IsPlainData()
		}
		return t.Decl.isPlainData
	default:
		return false
	}
}

// Source returns the type as Go source. qualifier gives a package's name.
func (t *Type) Source(qualifier func(importPath string) string) string {
	switch t.Form {
	case Builtin:
		return t.Name
	case Imported:
		return qualifier(t.ImportPath) + "." + t.Name
	case Declared:
		if t.ImportPath != "" {
			return qualifier(t.ImportPath) + "." + t.Decl.Name
		}
		return t.Decl.Name
	default:
		if t.Key != nil {
			return "map[" + t.Key.Source(qualifier) + "]" + t.Elem.Source(qualifier)
		}
		return Wrappers[t.Form] + t.Elem.Source(qualifier)
	}
}

// Wrappers has the prefix that each form puts before its element type.
var Wrappers = [...]string{Pointer: "*", Slice: "[]", Map: "map[string]"}

// String returns the type as its own package would write it.
func (t *Type) String() string {
	return t.Source(func(importPath string) string {
		parent, name := path.Split(importPath)
		if len(name) > 1 && name[0] == 'v' && name[1] >= '0' && name[1] <= '9' {
			group, _, _ := strings.Cut(path.Base(parent), ".")
			return group + name
		}
		return name
	})
}

// Code returns the type for use in the package that it was written for.
func (t *Type) Code() *jen.Statement {
	switch {
	case t.Form == Builtin:
		return jen.Id(t.Name)
	case t.Form == Imported:
		return jen.Qual(t.ImportPath, t.Name)
	case t.Form == Declared && t.ImportPath == "":
		return jen.Id(t.Decl.Name)
	case t.Form == Declared:
		return jen.Qual(t.ImportPath, t.Decl.Name)
	case t.Key != nil:
		return jen.Map(t.Key.Code()).Add(t.Elem.Code())
	default:
		return jen.Op(Wrappers[t.Form]).Add(t.Elem.Code())
	}
}

// QualifiedCode returns the type for use outside all API packages.
func (t *Type) QualifiedCode() *jen.Statement { return t.SeenFrom(nil).Code() }
