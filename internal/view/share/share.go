// Package share finds the declarations of a package that have one shape, for
// --share-types. It changes nothing: other emitters still see each path's own
// declaration, and only the printed types become aliases.
package share

import (
	"slices"
	"strconv"

	"github.com/crdloom/crdloom/internal/view/goapi"
)

// Originals maps each declaration that repeats a shape to the first of that
// shape, by kind and path. A shape is fields, types, tags, enum values and
// markers. Descriptions do not count, so that rewording one breaks no caller.
func Originals(pkg *goapi.Package) map[*goapi.Decl]*goapi.Decl {
	finder := &finder{shapeOf: map[*goapi.Decl]int{}, shapes: map[string]int{}}
	firsts := map[int]*goapi.Decl{}
	originals := map[*goapi.Decl]*goapi.Decl{}
	candidates := slices.Clone(pkg.Shared)
	for _, kind := range pkg.Kinds {
		candidates = append(candidates, kind.Nested...)
	}
	for _, decl := range candidates {
		if decl.Form == goapi.Alias {
			continue
		}
		if shape := finder.shape(decl); firsts[shape] == nil {
			firsts[shape] = decl
		} else {
			originals[decl] = firsts[shape]
		}
	}
	return originals
}

// finder numbers shapes, so that a parent's description holds only its
// children's numbers, and the work grows with the package's size.
type finder struct {
	shapeOf map[*goapi.Decl]int
	shapes  map[string]int
}

func (f *finder) shape(decl *goapi.Decl) int {
	if shape, known := f.shapeOf[decl]; known {
		return shape
	}
	description := appendTexts(strconv.AppendBool([]byte{byte(decl.Form)}, decl.Open), decl.Markers...)
	for _, constant := range decl.Constants {
		description = appendTexts(description, constant.Value)
	}
	for _, field := range decl.Fields {
		description = append(appendTexts(description, field.Name, field.Key, field.ExtraTags), byte(field.Presence), byte(field.Flag))
		description = appendTexts(f.appendType(strconv.AppendBool(description, field.Embedded), field.Type), field.Markers...)
	}
	shape, known := f.shapes[string(description)]
	if !known {
		shape = len(f.shapes)
		f.shapes[string(description)] = shape
	}
	f.shapeOf[decl] = shape
	return shape
}

func (f *finder) appendType(description []byte, t *goapi.Type) []byte {
	switch {
	case t.Elem != nil:
		return f.appendType(append(description, byte(t.Form)), t.Elem)
	case t.Decl == nil:
		return appendTexts(description, t.ImportPath, t.Name)
	case t.Decl.Form == goapi.Alias:
		return f.appendType(description, t.Decl.Target)
	default:
		return appendTexts(description, strconv.Itoa(f.shape(t.Decl)))
	}
}

// appendTexts puts each text's length first, so that no two lists read alike.
func appendTexts(description []byte, texts ...string) []byte {
	for _, text := range texts {
		description = append(append(strconv.AppendInt(description, int64(len(text)), 10), ':'), text...)
	}
	return append(description, ';')
}
