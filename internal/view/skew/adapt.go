package skew

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// CodecFolder holds the package jsoncodec, below the target's folder.
const CodecFolder = "internal/jsoncodec"

// Options say which version skew the types must withstand.
type Options struct {
	// ImportPath is that of the target's folder.
	ImportPath string
	// WithoutOmitZero is for libraries that do not know that tag.
	WithoutOmitZero bool
	// KeepUnknown is for clusters whose CRDs have gained fields.
	KeepUnknown bool
}

// OptionsOf returns those of a target.
func OptionsOf(options config.Types) Options {
	return Options{
		ImportPath:  options.Module,
		KeepUnknown: options.KeepUnknown,
		// Under Crossplane v1, kinds have a MarshalJSON of their own, which honours omitzero on any release.
		WithoutOmitZero: ReleaseOf(options).Before(FirstWithOmitZero) && options.Crossplane != "v1",
	}
}

// NeedsCodec reports whether the target has the package jsoncodec.
func (o Options) NeedsCodec() bool { return o.WithoutOmitZero || o.KeepUnknown }

// Adapt gives a package's structs their Codec, and the tags that it reads. It
// changes no name and no type. Markers must be added afterwards, since
// controller-gen reads those of a struct with JSON methods differently.
func Adapt(pkg *goapi.Package, options Options) {
	if !options.NeedsCodec() {
		return
	}
	importPath := path.Join(options.ImportPath, CodecFolder)
	for decl := range pkg.Decls() {
		if decl.Form != goapi.Struct || decl.Codec != nil || decl.HasNoCodec || slices.ContainsFunc(pkg.Kinds, func(k *goapi.Kind) bool { return k.List == decl }) {
			continue
		}
		unmarshals := decl.NeedsDecoder() || options.KeepUnknown && canHaveJSONMethods(decl)
		// The unstructured converter calls a kind's MarshalJSON, so it never reads the omitzero tags below.
		marshals := unmarshals || decl.NeedsCodec() || isKind(decl)
		decl.Codec = &goapi.Codec{ImportPath: importPath, Marshals: marshals, Unmarshals: unmarshals, KeepsUnknown: options.KeepUnknown}
		for i, field := range decl.Fields {
			if tag := codecTag(field); tag != "" || field.KeepsEmpty && options.WithoutOmitZero {
				// Two structs may share a field.
				adapted := *field
				adapted.KeepsEmpty, adapted.ExtraTags = field.KeepsEmpty && !options.WithoutOmitZero, strings.TrimSpace(field.ExtraTags+" "+tag)
				decl.Fields[i] = &adapted
			}
		}
	}
}

func isKind(decl *goapi.Decl) bool { return decl.Node != nil && decl.Node.Role == schema.Root }

// canHaveJSONMethods reports whether JSON methods would get in no other tool's way.
func canHaveJSONMethods(decl *goapi.Decl) bool {
	if decl.Node == nil || isKind(decl) {
		return true
	}
	// upjet's parser would call them instead of reading the tf tags.
	return !HasTerraformTags(decl) && !needsLimitOnType(decl.Node) && !slices.ContainsFunc(decl.Uses, needsLimitOnType)
}

// needsLimitOnType reports whether a struct has minProperties or maxProperties where only its type can carry
// the marker, as a map's value does. controller-gen refuses that marker on a type with JSON methods.
func needsLimitOnType(node *schema.Node) bool {
	isBelowField := node.Role == schema.Property || node.Role == schema.Item && node.Parent.Role == schema.Property
	return (node.MinProperties != nil || node.MaxProperties != nil) && !isBelowField
}

// HasTerraformTags reports whether a struct is a block under upjet's naming.
func HasTerraformTags(decl *goapi.Decl) bool {
	return slices.ContainsFunc(decl.Fields, func(f *goapi.Field) bool { return strings.Contains(" "+f.ExtraTags, ` tf:"`) })
}

// codecTag says what the field's json tag cannot. templates/jsoncodec has the format.
func codecTag(field *goapi.Field) string {
	var options []string
	switch field.Flag {
	case goapi.NullFlag:
		options = append(options, "null")
	case goapi.AbsentFlag:
		options = append(options, "absent")
	case goapi.NoFlag:
	}
	for _, key := range slices.Sorted(maps.Keys(field.KeptLists)) {
		options = append(options, "keep:"+key)
	}
	if field.OmittedWithoutName {
		options = append(options, "named")
	}
	if !field.FitsTag() {
		if field.Presence != goapi.Always {
			options = append(options, "omitzero")
		}
		options = append(options, "key="+field.Key)
	}
	if len(options) == 0 {
		return ""
	}
	// The tag stands between backquotes, and go vet takes a space for its end.
	return "crdloom:" + strings.NewReplacer("`", `\x60`, " ", `\x20`).Replace(strconv.Quote(strings.Join(options, ",")))
}
