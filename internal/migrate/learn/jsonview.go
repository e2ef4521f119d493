package learn

import (
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/namesfile"
)

// jsonField is a field of a struct as encoding/json sees it.
type jsonField struct {
	*types.Var
	// key is empty for an embedded struct whose fields are written in its place.
	key     string
	options []string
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

// jsonFields leaves out the fields that are never written.
func jsonFields(structure *types.Struct) (fields []jsonField) {
	for i := range structure.NumFields() {
		tag := reflect.StructTag(structure.Tag(i)).Get("json")
		parts := strings.Split(tag, ",")
		field := jsonField{Var: structure.Field(i), key: parts[0], options: parts[1:]}
		field.otherTags = slices.DeleteFunc(strings.Fields(structure.Tag(i)), func(other string) bool {
			return !namesfile.StructTag.MatchString(other) || strings.HasPrefix(other, "json:") || strings.HasPrefix(other, "protobuf")
		})
		isInline := field.Embedded() && field.key == "" && structOf(field.Type()) != nil
		if field.key == "" && !isInline {
			field.key = field.Name()
		}
		if tag != "-" && (field.Exported() || isInline) {
			fields = append(fields, field)
		}
	}
	return fields
}

// keyedField is a field with a key, and the type that declares it.
type keyedField struct {
	jsonField
	owner types.Type
}

// keyedFields returns a struct's own fields and those of the structs inlined in it.
// Of two with one key, the less deeply embedded counts.
func keyedFields(t types.Type) (fields []keyedField) {
	seen := map[*types.Struct]bool{}
	for queue := []types.Type{t}; len(queue) > 0; queue = queue[1:] {
		structure := structOf(queue[0])
		if seen[structure] {
			continue
		}
		seen[structure] = true
		for _, field := range jsonFields(structure) {
			if field.key == "" {
				queue = append(queue, field.Type())
			} else if !slices.ContainsFunc(fields, func(other keyedField) bool { return other.key == field.key }) {
				fields = append(fields, keyedField{field, pointee(queue[0])})
			}
		}
	}
	return fields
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
