package view

import (
	"slices"
	"strconv"

	"github.com/crdloom/crdloom/internal/view/goapi"
)

// shareShapes is --share-types. In the graph, it makes each type that repeats a shape an
// alias of the first of that shape in its package, and reports whether there was any.
// A type that an earlier run has chosen stays as it is, unless all are to be shared.
//
// A shape is fields, types, tags, enum values and markers. Descriptions do not count.
func shareShapes(pkg *goapi.Package, all bool) (found bool) {
	candidates := slices.Clone(pkg.Shared)
	for _, kind := range pkg.Kinds {
		candidates = append(candidates, kind.Nested...)
	}
	finder := &shapeFinder{shapeOf: map[*goapi.Decl]int{}, shapes: map[string]int{}}
	firsts, originals := map[int]*goapi.Decl{}, map[*goapi.Decl]*goapi.Decl{}
	mayChange := func(decl *goapi.Decl) bool { return all || decl.ID == "" }
	for _, isSecondPass := range []bool{false, true} {
		for _, decl := range candidates {
			// upjet's empty variant of a block has no uses. It must stay a type of its own, to gain fields if the schema does.
			if decl.Form == goapi.Alias || decl.For == "" || len(decl.Uses) == 0 || mayChange(decl) != isSecondPass {
				continue
			}
			if shape := finder.shape(decl); firsts[shape] == nil {
				firsts[shape] = decl
			} else if isSecondPass {
				originals[decl] = firsts[shape]
			}
		}
	}
	for decl, original := range originals {
		decl.Form, decl.Target, decl.KnownFields = goapi.Alias, goapi.TypeOf(original), nil
	}
	return len(originals) > 0
}

// unshare undoes shareShapes for the types of one group. Each place then finds its own type again, by Decl.For.
func unshare(choices *goapi.Choices) {
	for _, decl := range choices.Types {
		if decl.Form == goapi.Alias && decl.Target.Decl != nil {
			original := decl.Target.Decl
			decl.Form, decl.Target = original.Form, original.Target
			for _, field := range original.KnownFields {
				decl.KnownFields = append(decl.KnownFields, &goapi.Field{Key: field.Key, Name: field.Name})
			}
		}
	}
	for _, decl := range choices.Types {
		for _, field := range decl.KnownFields {
			if field.Type != nil && field.Type.Innermost().Decl != nil {
				field.Type = nil
			}
		}
	}
}

// shapeFinder numbers shapes, so that a parent's description holds only its
// children's numbers, and the work grows with the package's size.
type shapeFinder struct {
	shapeOf map[*goapi.Decl]int
	shapes  map[string]int
}

func (f *shapeFinder) shape(decl *goapi.Decl) int {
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

func (f *shapeFinder) appendType(description []byte, t *goapi.Type) []byte {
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
