package goapi

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// CodecFolder holds the package jsoncodec, below the target's folder. All JSON methods call it.
const CodecFolder = "internal/jsoncodec"

// MemoryField names the field in which a kind remembers where the JSON that it read
// differs from what its fields would write. No key spells a name with an underscore inside.
const MemoryField = "Unknown_Fields"

// Codec has the reasons for a struct's JSON methods that its fields do not show.
type Codec struct {
	// Remembers says that the struct has a MemoryField. ListKeys is that field's tag of the same name.
	Remembers bool
	ListKeys  string
	// IsForOldLibraries is set for a kind whose apimachinery ignores omitzero, and does not turn JSON into CBOR.
	IsForOldLibraries bool
}

// NeedsCodec reports whether the struct has a MarshalJSON method.
func (d *Decl) NeedsCodec() bool {
	return d.IsForOldLibraries || d.NeedsDecoder() || slices.ContainsFunc(d.Fields, func(f *Field) bool {
		return f.KeptLists != nil || f.IsSparse || f.OmittedWithoutName || f.HasWholeUnits || f.embeds((*Decl).NeedsCodec)
	})
}

// NeedsDecoder reports whether the struct has an UnmarshalJSON method.
func (d *Decl) NeedsDecoder() bool {
	return d.Remembers || d.Open || slices.ContainsFunc(d.Fields, func(f *Field) bool {
		return f.Flag != NoFlag || !f.FitsTag() || f.embeds((*Decl).NeedsDecoder)
	})
}

// EncodesByEmbedding reports whether a struct has the JSON methods of another module's
// type, as struct{ metav1.Duration } has. The graph lists no keys for such a field. d may be nil.
func (d *Decl) EncodesByEmbedding() bool {
	return d != nil && slices.ContainsFunc(d.KnownFields, func(field *Field) bool {
		if !field.IsInline() || field.Type == nil {
			return false
		}
		embedded := field.Type.Innermost()
		if embedded.Form == Imported {
			return len(field.InlineKeys) == 0
		}
		for embedded.Decl != nil && embedded.Decl.Target != nil {
			embedded = embedded.Decl.Target
		}
		return embedded.Decl != d && embedded.Decl.EncodesByEmbedding()
	})
}

// embeds reports whether Go would promote the method of a generated struct through the field.
// That method would skip the outer struct's other fields, so the outer one needs its own.
func (f *Field) embeds(hasMethod func(*Decl) bool) bool {
	if !f.Embedded {
		return false
	}
	inner := f.Type.WithoutAliases().WithoutPointer().Decl
	return inner != nil && hasMethod(inner)
}

// UnknownFieldTag is the struct tag of an UnknownField.
const UnknownFieldTag = `json:"-" crdloom:"unknown"`

// codecTag says what the field's json tag cannot, or is "". templates/jsoncodec has the format.
func (f *Field) codecTag() string {
	var options []string
	switch f.Flag {
	case NullFlag:
		options = append(options, "null")
	case AbsentFlag:
		options = append(options, "absent")
	case NoFlag:
	}
	if f.KeptLists != nil {
		for _, key := range slices.Sorted(maps.Keys(f.KeptLists)) {
			options = append(options, "keep:"+key)
		}
	}
	if f.IsSparse {
		options = append(options, strings.Join(append([]string{"sparse"}, f.RequiredKeys...), ":"))
	}
	if f.OmittedWithoutName {
		options = append(options, "named")
	}
	if f.HasWholeUnits {
		options = append(options, "whole")
	}
	if f.OmitsUnsetTime {
		options = append(options, "untimed")
	}
	if !f.FitsTag() {
		if f.Presence != Always {
			options = append(options, "omitzero")
		}
		options = append(options, "key="+f.Key)
	}
	if len(options) == 0 {
		return ""
	}
	// The tag stands between backquotes, and go vet takes a space for its end.
	return "crdloom:" + strings.NewReplacer("`", `\x60`, " ", `\x20`).Replace(strconv.Quote(strings.Join(options, ",")))
}
