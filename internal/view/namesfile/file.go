// Package namesfile reads and writes crdloom-names.yaml, which remembers the Go
// that --naming short has chosen. The file describes types and not paths: a kind
// names its type, and each field names the type that it holds.
package namesfile

import (
	"regexp"

	"github.com/crdloom/crdloom/internal/diag"
)

// FileName is the file's name in an output folder.
const FileName = "crdloom-names.yaml"

// Version is the format that this release reads and writes.
const Version = 1

// File is a names file.
type File struct {
	// ReuseK8s says whether the choices were made under --reuse-k8s.
	ReuseK8s bool
	// Groups are by API group.
	Groups map[string]*Group
	// Packages are by their Key.
	Packages map[string]*Package
	// Imported says how to copy the types of other modules that have no
	// DeepCopyInto method of a struct. Keys are import path, dot and name.
	Imported map[string]Sort
}

// New returns a file that remembers nothing.
func New() *File {
	return &File{Groups: map[string]*Group{}, Packages: map[string]*Package{}, Imported: map[string]Sort{}}
}

// Group returns an API group's section, and adds it if it is missing.
func (f *File) Group(name string) *Group {
	if f.Groups[name] == nil {
		f.Groups[name] = &Group{Kinds: map[string]*Type{}}
	}
	return f.Groups[name]
}

// Sort is what kind of value an imported type is.
type Sort string

// An assignment copies a Plain type, such as corev1.PullPolicy. A Collection is a
// map or slice type with a DeepCopy method, such as corev1.ResourceList. A PlainList
// is a slice of plain data without one, such as json.RawMessage.
const (
	Plain      Sort = "plain"
	Collection Sort = "collection"
	PlainList  Sort = "list"
)

// Group has the kinds of an API group, and the types that crdloom chose for them.
// Such a type is declared while a schema has it, in the newest version that uses it.
type Group struct {
	// Kinds are by version and kind, as in v1/Widget.
	Kinds map[string]*Type
	Types []*Type
}

// Package has the types that gen migrate found in one of the authors' packages.
// Each is declared there with all its fields and constants, whatever the schemas have.
type Package struct {
	Pos diag.Position
	// Key is the apiVersion of a package that has kinds. For any other it is a
	// folder below the output folder, such as meta/v1.
	Key string
	// From is the import path of the authors' package.
	From  string
	Types []*Type
	// Constants are those whose type, if they have one, is not among Types.
	Constants []*Constant
}

// Type is one declaration.
type Type struct {
	Pos diag.Position
	// ID is how the file refers to the type, so that Name stands in one place only.
	// Encode gives an empty one a value.
	ID   string
	Name string
	// List is the name of a kind's list type.
	List string
	// ListsPointers says that the list's Items are pointers.
	ListsPointers bool
	// ListTags has one of Tags for the list's metadata or items, where the authors' differ from the usual.
	ListTags map[string]string
	// Package is nil for a type of a Group.
	Package *Package

	// Is is the underlying type. It is nil for a struct that has Fields of its own.
	Is      *Expr
	IsAlias bool
	// Fields are in the order of the struct. A kind's leave out TypeMeta and ObjectMeta.
	Fields []*Field
	// Unencoded are the authors' fields that are no part of the JSON. Each has only a Name and a Type.
	Unencoded []*Field
	Constants []*Constant
}

// Field is one field of a struct.
type Field struct {
	Pos diag.Position
	// Key is the name in JSON.
	Key  string
	Name string
	// Type is nil where it is to be chosen afresh.
	Type *Expr
	// Tag is one of Tags, or empty. A field with a tag is written exactly so, even
	// where that loses a zero value. Without one, the schema decides.
	Tag string
	// OtherTags are the authors' struct tags besides json, such as yaml:"name".
	OtherTags []string
	// Embedded is set for an embedded field that has a Key. Its Name is its type's.
	Embedded bool

	// Inline is set for an embedded struct whose fields are written in its place.
	// It has no Key, Name or Tag.
	Inline bool
	// InlineKeys are the JSON keys of an Inline type of another module.
	InlineKeys []string
}

// Tags say when a field is written.
var Tags = []string{"always", "omitempty", "omitzero", "omitempty,omitzero"}

// StructTag matches the struct tags that the file can hold.
var StructTag = regexp.MustCompile(`^\w+:"[\w,=./|-]*"$`)

// Constant is one constant.
type Constant struct {
	Pos  diag.Position
	Name string
	// Value is the text of a string, or else a number, true or false as Go writes it.
	Value    string
	IsString bool
	// Type is set for a constant of a Package that has one, such as int32.
	Type *Expr
}
