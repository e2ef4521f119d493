package goapi

import (
	"strings"
	"unicode"

	"github.com/crdloom/crdloom/internal/schema"
)

// Presence says when a field is written.
type Presence uint8

// OmitEmpty is for pointers. OmitZero is for lists, maps and structs, where it
// keeps an empty value apart from none.
const (
	Always Presence = iota
	OmitEmpty
	OmitZero
	// OmitEither has both options, as some hand-written types do.
	OmitEither
)

// Flag is a state that a field's type cannot hold, kept in a bool beside it.
type Flag uint8

// NullFlag tells null from absent. AbsentFlag tells absent from empty, for a
// struct that is held by value.
const (
	NoFlag Flag = iota
	NullFlag
	AbsentFlag
)

// Field is one field of a struct.
type Field struct {
	Name string
	// Key is the name in JSON. It is empty for a field that IsInline.
	Key string
	// Node is nil where the schema does not declare the field.
	Node     *schema.Node
	Type     *Type
	Embedded bool
	Presence Presence
	// KeepsEmpty spells a pointer's OmitEmpty as omitzero. Under the rules of
	// encoding/json/v2, which function-sdk-go follows, omitempty drops a set "" or {}.
	KeepsEmpty bool
	Flag       Flag
	// PlainFlagName leaves the underscore out of FlagName.
	PlainFlagName bool
	// Uses are the properties that the field holds under short names. Node is the first.
	Uses []*schema.Node
	// Note is added to the field's comment.
	Note string
	// KeptLists are the lists of an inline field's type that must be written when
	// they are empty, though their own tags omit them. It has their Go names by key.
	KeptLists map[string]string
	// OmittedWithoutName leaves a zero spec out of an object that has no name. No
	// server stores such an object, but a composition function returns them.
	OmittedWithoutName bool
	// ExtraTags follow the json tag: `tf:"name"`.
	ExtraTags string
	Markers   []string
}

// IsInline reports whether the field's own fields are written in its place.
func (f *Field) IsInline() bool { return f.Embedded && f.Key == "" }

// FlagName returns the name of the bool that holds the field's Flag.
func (f *Field) FlagName() string {
	if f.PlainFlagName {
		return f.Name + [...]string{"", "IsNull", "IsAbsent"}[f.Flag]
	}
	return strings.TrimSuffix(f.Name, "_") + [...]string{"", "_IsNull", "_IsAbsent"}[f.Flag]
}

// FitsTag reports whether encoding/json and the unstructured converter both
// read the field's key from a struct tag.
func (f *Field) FitsTag() bool {
	if f.IsInline() {
		return true
	}
	return f.Key != "" && f.Key != "-" && !strings.ContainsFunc(f.Key, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}

// Tag returns the field's whole struct tag.
func (f *Field) Tag() string {
	var tag string
	switch {
	case f.IsInline():
		tag = `json:",inline"`
	case !f.FitsTag():
		tag = `json:"-"`
	case f.KeepsEmpty && f.Presence == OmitEmpty:
		tag = `json:"` + f.Key + `,omitzero"`
	default:
		tag = `json:"` + f.Key + [...]string{`"`, `,omitempty"`, `,omitzero"`, `,omitempty,omitzero"`}[f.Presence]
	}
	if f.ExtraTags != "" {
		tag += " " + f.ExtraTags
	}
	return tag
}
