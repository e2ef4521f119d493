package editor

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// place is a Go value inside an object.
type place struct {
	key, path string
	value     reflect.Value
	history   *History
	// store writes a map entry back, since Go cannot change one where it is.
	store func()
}

// scalarStructs make the nth value of each struct that is not written field by field.
var scalarStructs = map[reflect.Type]func(n int) any{
	reflect.TypeFor[resource.Quantity]():    func(n int) any { return *resource.NewQuantity(int64(n), resource.DecimalSI) },
	reflect.TypeFor[metav1.Time]():          func(n int) any { return metav1.Unix(int64(n), 0) },
	reflect.TypeFor[intstr.IntOrString]():   func(n int) any { return intstr.FromInt(n) },
	reflect.TypeFor[runtime.RawExtension](): func(n int) any { return runtime.RawExtension{Raw: fmt.Appendf(nil, `{"n":%d}`, n)} },
	reflect.TypeFor[apiextensionsv1.JSON](): func(n int) any { return apiextensionsv1.JSON{Raw: fmt.Appendf(nil, "[%d]", n)} },
}

func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}

// children returns the fields, entries or items of a value. It leaves out the
// header, and the fields that have no key, such as null flags.
func (p place) children() (children []place) {
	value := reflect.Indirect(p.value)
	switch {
	case !value.IsValid() || scalarStructs[value.Type()] != nil || isBytes(value.Type()):
	case value.Kind() == reflect.Struct:
		for field, member := range value.Fields() {
			switch key, hasKey := keyOf(field); {
			case !field.IsExported() || field.Name == "TypeMeta" || field.Type == reflect.TypeFor[metav1.ObjectMeta]():
			case hasKey:
				children = append(children, place{key: key, path: p.path + "." + key, value: member, history: p.history.Member(key)})
			case field.Anonymous:
				children = append(children, place{path: p.path, value: member, history: p.history}.children()...)
			}
		}
	case value.Kind() == reflect.Map:
		for _, key := range sortedKeys(value) {
			entry := reflect.New(value.Type().Elem()).Elem()
			entry.Set(value.MapIndex(key))
			children = append(children, place{
				key: key.String(), path: fmt.Sprintf("%s[%q]", p.path, key), value: entry, history: p.history.Member(key.String()),
				store: func() { value.SetMapIndex(key, entry) },
			})
		}
	case value.Kind() == reflect.Slice:
		for i, history := range p.history.ItemsOf(value.Len()) {
			children = append(children, place{path: fmt.Sprintf("%s[%d]", p.path, i), value: value.Index(i), history: history})
		}
	}
	return children
}

// keyOf also finds the keys that a json tag cannot carry.
func keyOf(field reflect.StructField) (key string, found bool) {
	if _, key, found := strings.Cut(field.Tag.Get("crdloom"), "key="); found {
		return key, true
	}
	key, _, _ = strings.Cut(field.Tag.Get("json"), ",")
	return key, key != "" && field.Tag.Get("json") != "-"
}

func sortedKeys(entries reflect.Value) []reflect.Value {
	keys := entries.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	return keys
}

// size counts the values in a place, so that edits go where the content is.
func (p place) size() int {
	size := 1
	if !p.value.IsZero() {
		size += 2
		for _, child := range p.children() {
			size += child.size()
		}
	}
	return size
}
