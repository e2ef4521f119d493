package defaults

import (
	"strconv"

	"github.com/crdloom/crdloom/internal/emit/literal"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// variable is a field, an item or an entry, as a statement names it.
type variable struct {
	name     string
	Type     *goapi.Type
	Presence goapi.Presence
	// flag names the bool of a field that has a Flag.
	Flag goapi.Flag
	flag string
	// depth counts the pointers, lists and maps between the variable and its struct.
	depth int
}

// fieldFor finds the field that has a key, in a struct or in those that it has inline and by value.
func fieldFor(decl *goapi.Decl, key, holder string) (variable, bool) {
	if field := decl.OwnField(key); field != nil {
		return variable{name: holder + "." + field.Name, Type: field.Type, Presence: field.Presence, Flag: field.Flag, flag: holder + "." + field.FlagName()}, true
	}
	for _, field := range decl.Fields {
		if !field.IsInline() || !(variable{Type: field.Type}).isStruct() {
			continue
		}
		if promoted, found := fieldFor(literal.Underlying(field.Type).Decl, key, holder+"."+field.Name); found {
			if field.KeptLists[key] != "" {
				promoted.Presence = goapi.OmitZero
			}
			return promoted, true
		}
	}
	return variable{}, false
}

func (v variable) element(name string, t *goapi.Type) variable {
	return variable{name: name, Type: t, depth: v.depth + 1}
}

// loopVariable returns a name that no enclosing loop has.
func (v variable) loopVariable(name string) string {
	if v.depth == 0 {
		return name
	}
	return name + strconv.Itoa(v.depth+1)
}

func (v variable) isStruct() bool {
	shape := literal.Underlying(v.Type)
	return shape != nil && shape.Decl != nil && shape.Decl.Form == goapi.Struct
}

// omitsEmpty reports whether an empty string, list or the like is left out, though a program has set it.
func (v variable) omitsEmpty() bool {
	return v.Flag != goapi.AbsentFlag && literal.OmitsEmpty(v.Type, v.Presence)
}

// isUnset returns the condition under which a server would set the variable's default: its
// key is left out, or is a null that the schema does not allow. It is "" if that cannot happen.
func (v variable) isUnset(isNullable bool) (condition string, isKnown bool) {
	shape := literal.Underlying(v.Type)
	switch {
	case shape == nil:
		return "", false
	case v.Flag == goapi.AbsentFlag:
		return v.flag + " && " + v.isZero(shape), true
	case v.Flag == goapi.NullFlag:
		return v.isZero(shape) + " && !" + v.flag, true
	case shape.CanBeNil() && v.omitsEmpty():
		return "len(" + v.name + ") == 0", true
	case v.omitsEmpty(), shape.CanBeNil() && (v.Presence != goapi.Always || !isNullable):
		return v.isZero(shape), true
	default:
		return "", true
	}
}

func (v variable) isZero(shape *goapi.Type) string {
	switch {
	case shape.CanBeNil():
		return v.name + " == nil"
	case v.isStruct():
		return "reflect.ValueOf(" + v.name + ").IsZero()"
	case shape.Is(goapi.Bool):
		return "!" + v.name
	case shape.Is(goapi.String), shape.Form == goapi.Declared:
		return v.name + ` == ""`
	default:
		return v.name + " == 0"
	}
}

// isWrittenStruct returns the condition under which a struct that is held by value is written. It is "" for any other variable, and if it always is.
func (v variable) isWrittenStruct() string {
	switch {
	case v.isStruct() && v.Flag == goapi.AbsentFlag:
		return "!" + v.flag + " || !" + v.isZero(v.Type)
	case v.isStruct() && v.omitsEmpty():
		return "!" + v.isZero(v.Type)
	default:
		return ""
	}
}
