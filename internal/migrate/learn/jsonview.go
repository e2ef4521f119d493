package learn

import (
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/namesfile"
)

// jsonField is a field of a struct as encoding/json sees it.
type jsonField struct {
	*types.Var
	// key is empty for an embedded struct whose fields are written in its place.
	key string
	// isTagged says that the key comes from the tag, and not from the field's name.
	isTagged bool
	options  []string
	// otherTags are those besides json, but for protobuf's, which need generated methods too.
	otherTags []string
}

func (f jsonField) presence() goapi.Presence {
	switch omitsEmpty, omitsZero := f.has("omitempty"), f.has("omitzero"); {
	case omitsEmpty && omitsZero:
		return goapi.OmitEither
	case omitsEmpty:
		return goapi.OmitEmpty
	case omitsZero:
		return goapi.OmitZero
	default:
		return goapi.Always
	}
}

func (f jsonField) has(option string) bool { return slices.Contains(f.options, option) }

// isQuoted reports whether the option string applies, which writes a scalar inside a string.
func (f jsonField) isQuoted() bool {
	_, isScalar := pointee(f.Type()).Underlying().(*types.Basic)
	encoder, _ := method(f.Type(), encodingMethods...)
	return f.has("string") && isScalar && encoder == nil
}

// jsonFields leaves out the fields that encoding/json passes over. Some of the rest may have one key.
func jsonFields(structure *types.Struct) (fields []jsonField) {
	for i := range structure.NumFields() {
		tag := reflect.StructTag(structure.Tag(i)).Get("json")
		parts := strings.Split(tag, ",")
		field := jsonField{Var: structure.Field(i), options: parts[1:], otherTags: otherTags(structure.Tag(i))}
		embedsStruct := field.Embedded() && structOf(field.Type()) != nil
		switch {
		case tag == "-", !field.Exported() && !embedsStruct:
			continue
		case goapi.IsTagKey(parts[0]):
			field.key, field.isTagged = parts[0], true
		case !embedsStruct:
			field.key = field.Name()
		}
		fields = append(fields, field)
	}
	return fields
}

var firstTag = regexp.MustCompile(`^ *([^\x00-\x20:"\x7f]+):("(?:[^"\\]|\\.)*")`)

// otherTags reads tags as reflect does: it stops at a malformed one, and the first of a name counts.
func otherTags(text string) (tags []string) {
	isTaken := map[string]bool{"json": true, "crdloom": true}
	for match := firstTag.FindStringSubmatch(text); match != nil; match = firstTag.FindStringSubmatch(text) {
		name := match[1]
		value, err := strconv.Unquote(match[2])
		if tag := goapi.StructTag(name, value); err == nil && !isTaken[name] && !strings.HasPrefix(name, "protobuf") && namesfile.StructTag.MatchString(tag) {
			tags = append(tags, tag)
		}
		isTaken[name], text = true, text[len(match[0]):]
	}
	return tags
}

// keyedField is a field, seen from a struct that has it or that embeds it.
type keyedField struct {
	jsonField
	// depth counts the embedded structs that lead to the field. isBehindPointer says that one of them can be nil.
	depth           int
	isBehindPointer bool
}

// candidateFields returns a struct's own fields with a key, and then those of the structs inlined in it, level by level.
func candidateFields(t types.Type) (fields []keyedField) {
	depthOf := map[*types.Struct]int{}
	for queue := []keyedField{{jsonField: jsonField{Var: types.NewVar(0, nil, "", pointee(t))}}}; len(queue) > 0; queue = queue[1:] {
		inline, structure := queue[0], structOf(queue[0].Type())
		depth, isSeen := depthOf[structure]
		if isSeen && depth < inline.depth {
			continue
		}
		depthOf[structure] = inline.depth
		for _, field := range jsonFields(structure) {
			if field.key != "" {
				fields = append(fields, keyedField{field, inline.depth, inline.isBehindPointer})
			} else if !isSeen {
				queue = append(queue, keyedField{field, inline.depth + 1, inline.isBehindPointer || canBeNil(field.Type())})
			}
		}
	}
	return fields
}

// keyedFields returns the fields that are written.
func keyedFields(t types.Type) []keyedField { return withoutHidden(candidateFields(t)) }

// withoutHidden keeps one field for each key: the least deeply embedded, and of those the tagged one. At a tie it keeps none.
func withoutHidden(candidates []keyedField) (fields []keyedField) {
	for i, field := range candidates {
		hides := func(other keyedField) bool {
			return other.key == field.key && (other.depth < field.depth || other.depth == field.depth && (other.isTagged || !field.isTagged))
		}
		if !slices.ContainsFunc(candidates[:i], hides) && !slices.ContainsFunc(candidates[i+1:], hides) {
			fields = append(fields, field)
		}
	}
	return fields
}

// ownFields returns a struct's jsonFields, less those that another of them hides.
func ownFields(structure *types.Struct) []jsonField {
	written := keyedFields(structure)
	return slices.DeleteFunc(jsonFields(structure), func(field jsonField) bool {
		return field.key != "" && !slices.ContainsFunc(written, func(other keyedField) bool { return other.Var == field.Var })
	})
}

// isMadeOf reports whether a type leads to another through its items or its inline structs alone.
func isMadeOf(t, part types.Type, seen map[types.Type]bool) bool {
	t = t.Underlying()
	if t == part.Underlying() || seen[t] {
		return t == part.Underlying()
	}
	seen[t] = true
	switch t := t.(type) {
	case *types.Struct:
		return slices.ContainsFunc(jsonFields(t), func(field jsonField) bool { return field.key == "" && isMadeOf(field.Type(), part, seen) })
	case interface{ Elem() types.Type }:
		return isMadeOf(t.Elem(), part, seen)
	default:
		return false
	}
}

func canBeNil(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Interface:
		return true
	default:
		return false
	}
}

// pointee returns what a pointer points to, and any other type as it is, without aliases.
func pointee(t types.Type) types.Type {
	if pointer, isPointer := types.Unalias(t).(*types.Pointer); isPointer {
		t = pointer.Elem()
	}
	return types.Unalias(t)
}

func structOf(t types.Type) *types.Struct {
	structure, _ := pointee(t).Underlying().(*types.Struct)
	return structure
}

var (
	encodingMethods = []string{"MarshalJSON", "MarshalText"}
	decodingMethods = []string{"UnmarshalJSON", "UnmarshalText"}
	codecMethods    = slices.Concat(encodingMethods, decodingMethods)
)

// method returns the first of some methods that a type has. isOwn is false if an embedded field brings it.
func method(t types.Type, names ...string) (found *types.Func, isOwn bool) {
	for _, name := range names {
		object, path, _ := types.LookupFieldOrMethod(t, true, nil, name)
		if found, isMethod := object.(*types.Func); isMethod {
			return found, len(path) == 1
		}
	}
	return nil, false
}

// hasShapeOf reports whether a type, without its methods, is written as the sort of value that a node describes.
func hasShapeOf(t types.Type, node *schema.Node) bool {
	switch underlying := t.Underlying().(type) {
	case *types.Basic:
		sorts := map[schema.Type]types.BasicInfo{schema.Boolean: types.IsBoolean, schema.Integer: types.IsInteger, schema.Number: types.IsFloat, schema.String: types.IsString}
		return underlying.Info()&sorts[node.Type] != 0
	case *types.Slice:
		return node.Type == schema.List || node.Format == "byte"
	case *types.Map:
		return node.Type == schema.Map
	case *types.Struct:
		return slices.ContainsFunc(keyedFields(t), func(field keyedField) bool { return node.Find(field.key) != nil })
	default:
		return false
	}
}

// isPlainData reports whether an assignment copies a value. A time.Time counts, since what it points to never changes.
func isPlainData(t types.Type) bool {
	switch underlying := t.Underlying().(type) {
	case *types.Basic:
		return true
	case *types.Array:
		return isPlainData(underlying.Elem())
	case *types.Struct:
		return t.String() == "time.Time" || !slices.ContainsFunc(slices.Collect(underlying.Fields()), func(field *types.Var) bool { return !isPlainData(field.Type()) })
	default:
		return false
	}
}
