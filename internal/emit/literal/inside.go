package literal

import (
	"encoding/json"
	"reflect"

	"github.com/dave/jennifer/jen"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// Inside spells a JSON value for a file of the generated package itself. It reports
// false, and the code must not be used, unless Go would write just that JSON for it.
func Inside(file *printer.File, pkg *goapi.Package, t *goapi.Type, data json.RawMessage) (code jen.Code, isExact bool) {
	var value any
	if utiljson.Unmarshal(data, &value) != nil {
		return nil, false
	}
	w := &writer{File: &File{file: file}, pkg: pkg, isInside: true}
	code = w.value(t, value, origin{}, false)
	return code, !w.decodes && !w.isInexact
}

// IsExact is the verdict of Inside alone. It adds no import to any file, as Inside does even when it fails.
func IsExact(t *goapi.Type, data json.RawMessage) bool {
	_, isExact := Inside(printer.NewFile("scratch"), new(goapi.Package), t, data)
	return isExact
}

// OmitsEmpty reports whether a field is left out while it holds "", 0, false, or an empty list, map or struct.
func OmitsEmpty(t *goapi.Type, presence goapi.Presence) bool {
	switch shape := Underlying(t); {
	case presence == goapi.Always || t.Form == goapi.Pointer:
		return false
	case shape == nil || shape.Decl != nil && shape.Decl.Form == goapi.Struct:
		return presence != goapi.OmitEmpty
	default:
		return !shape.CanBeNil() || presence != goapi.OmitZero
	}
}

// writesBack reports whether a field writes the value that it was given, or leaves out a key that it was not given.
func writesBack(field *goapi.Field, value any, isSet bool) bool {
	shape := Underlying(field.Type)
	switch held := reflect.ValueOf(value); {
	case !isSet:
		return field.Flag == goapi.AbsentFlag || OmitsEmpty(field.Type, field.Presence) || field.Presence != goapi.Always && shape != nil && shape.CanBeNil()
	case value == nil:
		return field.Flag == goapi.NullFlag
	case held.IsZero(), held.Kind() == reflect.Map && held.Len() == 0, held.Kind() == reflect.Slice && held.Len() == 0:
		return !OmitsEmpty(field.Type, field.Presence)
	default:
		return true
	}
}
