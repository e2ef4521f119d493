package goapi

// Codec is set on a struct that the target's package jsoncodec reads or writes.
type Codec struct {
	// ImportPath is that of the package jsoncodec.
	ImportPath string
	// Marshals and Unmarshals say which JSON methods the struct has. A struct with neither is
	// still encoded by jsoncodec when it is nested in one that has them.
	Marshals, Unmarshals bool
	// KeepsUnknown says that the struct keeps the keys that its schema lacks. An
	// Open struct has them in UnknownField, and any other in NewerKeysField.
	KeepsUnknown bool
}

// NewerKeysField names the field in which a struct keeps the keys of a newer
// CRD. No key spells a name with an underscore inside.
const NewerKeysField = "Unknown_Fields"

// KeepsUnknown reports whether the struct was made with --keep-unknown.
func (d *Decl) KeepsUnknown() bool { return d.Codec != nil && d.Codec.KeepsUnknown }
