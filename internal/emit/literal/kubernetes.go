package literal

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/reuse"
)

// kubernetesTypes has the definition of each type of Kubernetes that fields can have,
// by import path and name. One with a JSON form of its own has none.
var kubernetesTypes = sync.OnceValue(func() definitions {
	defined := definitions{}
	for _, root := range append([]any{metav1.Condition{}, metav1.LabelSelector{}, corev1.Secret{}, corev1.ConditionTrue}, reuse.Roots...) {
		defined.add(reflect.TypeOf(root))
	}
	return defined
})

type definitions map[string]*goapi.Type

// add defines a type and all that it holds, and returns its name.
func (d definitions) add(t reflect.Type) *goapi.Type {
	if t.PkgPath() == "" {
		return d.define(t)
	}
	name := t.PkgPath() + "." + t.Name()
	if _, met := d[name]; !met {
		d[name] = nil
		if !reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
			d[name] = d.define(t)
		}
	}
	return goapi.ImportedType(t.PkgPath(), t.Name())
}

func (d definitions) define(t reflect.Type) *goapi.Type {
	switch t.Kind() {
	case reflect.Pointer:
		return &goapi.Type{Form: goapi.Pointer, Elem: d.add(t.Elem())}
	case reflect.Slice:
		return goapi.SliceOf(d.add(t.Elem()))
	case reflect.Map:
		defined := goapi.MapOf(d.add(t.Elem()))
		if key := t.Key(); key.PkgPath() != "" {
			defined.Key = goapi.ImportedType(key.PkgPath(), key.Name())
		}
		return defined
	case reflect.Uint8:
		return goapi.Bytes.Elem
	case reflect.Struct:
		decl := &goapi.Decl{Name: t.Name()}
		for field := range t.Fields() {
			if key, options, _ := strings.Cut(field.Tag.Get("json"), ","); field.IsExported() && key != "-" {
				presence := goapi.Presence(max(0, slices.Index(goapi.PresenceNames, options)))
				decl.Fields = append(decl.Fields, &goapi.Field{Name: field.Name, Key: key, Embedded: field.Anonymous, Type: d.add(field.Type), Presence: presence})
			}
		}
		return goapi.TypeOf(decl)
	default:
		return goapi.BuiltinType(t.Kind().String())
	}
}
