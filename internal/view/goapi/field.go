package goapi

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/crdloom/crdloom/internal/diag"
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

// PresenceNames has the word for each Presence, as the names file writes it.
var PresenceNames = []string{Always: "always", OmitEmpty: "omitempty", OmitZero: "omitzero", OmitEither: "omitempty,omitzero"}

// Flag is a state that a field's type cannot hold, kept in a bool beside it.
type Flag uint8

// NullFlag tells null from absent. AbsentFlag tells absent from empty, for a
// struct that is held by value.
const (
	NoFlag Flag = iota
	NullFlag
	AbsentFlag
)

// Field is one field of a struct. The names file stores the members above Node; each run works out the rest.
type Field struct {
	// Pos is the field's line in the names file.
	Pos  diag.Position
	Name string
	// Key is the name in JSON. It is empty for a field that IsInline.
	Key string
	// Type is nil while it is still to be chosen.
	Type     *Type
	Embedded bool
	// HasAuthorsTag says that Presence is that of the authors' json tag. It then
	// stays, even where it loses a zero value. Otherwise the schema decides.
	HasAuthorsTag bool
	Presence      Presence
	// IsUntagged leaves the key out of the json tag, as the authors did. The field then gives way to a tagged one of that key.
	IsUntagged bool
	// OtherTags are the authors' struct tags besides json, such as yaml:"name".
	OtherTags []string
	// Before names the field that an unencoded one precedes. A literal without field names relies on that order.
	Before string
	// KeepsFlag says that the field has had a Flag because some places lacked it, and so has one for good.
	KeepsFlag bool
	// InlineKeys are the JSON keys of an inline type of another module.
	InlineKeys []string
	// AuthorsMarkers are written in place of those that the schemas call for, unless they are nil.
	AuthorsMarkers []string
	// AliasedType is Type as the authors wrote it, if that names an alias which has markers.
	AliasedType *Type

	// Node is the first of Uses. It is nil where no schema declares the field.
	Node *schema.Node
	// Uses are the properties that the field holds, one for each place that has its struct.
	Uses []*schema.Node
	// DiffersIn names the places whose constraints or default are not those of the first use, or is "".
	DiffersIn string
	// KeepsEmpty tags an OmitEmpty pointer omitzero instead. Under the rules of encoding/json/v2,
	// which function-sdk-go follows, omitempty would drop a pointer to "" or {}.
	KeepsEmpty bool
	Flag       Flag
	// PlainFlagName leaves the underscore out of FlagName.
	PlainFlagName bool
	// Note is added to the field's comment.
	Note string
	// KeptLists are the lists of an inline field's type that must be written when
	// they are empty, though their own tags omit them. It has their Go names by key.
	KeptLists map[string]string
	// IsSparse leaves out, at any depth, the zero structs and the nulls that the field's type
	// would write, such as targetPort: 0. Those with one of RequiredKeys stay.
	IsSparse     bool
	RequiredKeys []string
	// OmittedWithoutName leaves a zero spec out of an object that has no name. No
	// server stores such an object, but a composition function returns them.
	OmittedWithoutName bool
	// HasWholeUnits writes the field's durations as 1s500ms, since its schema refuses Go's 1.5s.
	HasWholeUnits bool
	// OmitsUnsetTime leaves a zero lastTransitionTime out of the field's metav1.Conditions, whose schema does not require it.
	OmitsUnsetTime bool
	// ExtraTags follow the json tag: `tf:"name"`.
	ExtraTags string
	Markers   []string
}

// IsInline reports whether the field's own fields are written in its place.
func (f *Field) IsInline() bool { return f.Embedded && f.Key == "" }

// WrittenType returns Type as the field's declaration spells it.
func (f *Field) WrittenType() *Type {
	switch {
	case f.AliasedType == nil:
		return f.Type
	case f.Type.Form == Pointer:
		return f.AliasedType.Nilable()
	default:
		return f.AliasedType
	}
}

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
	// The converter skips the key "-", as it did in the authors' type.
	return f.IsInline() || IsTagKey(f.Key) && (f.Key != "-" || f.HasAuthorsTag)
}

// IsTagKey reports whether encoding/json takes a key from a struct tag. If not, it takes the field's name.
func IsTagKey(key string) bool {
	return key != "" && !strings.ContainsFunc(key, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}

// StructTag returns one tag, such as yaml:"name", for use between backquotes.
func StructTag(name, value string) string {
	return name + ":" + strings.ReplaceAll(strconv.Quote(value), "`", `\x60`)
}

// Tag returns the field's whole struct tag.
func (f *Field) Tag() string {
	tag, key := "", f.Key
	if f.IsUntagged && f.Key == f.Name {
		key = ""
	}
	switch {
	case f.IsInline():
		tag = `json:",inline"`
	case !f.FitsTag():
		tag = `json:"-"`
	case f.KeepsEmpty && f.Presence == OmitEmpty:
		tag = `json:"` + key + `,omitzero"`
	case key == "-" && f.Presence == Always:
		tag = `json:"-,"`
	default:
		tag = `json:"` + key + [...]string{`"`, `,omitempty"`, `,omitzero"`, `,omitempty,omitzero"`}[f.Presence]
	}
	if f.ExtraTags != "" {
		tag += " " + f.ExtraTags
	}
	if own := f.codecTag(); own != "" {
		tag += " " + own
	}
	return tag
}
