// Package pairs is linked with generated packages. It takes random objects
// through every pair of a kind's versions and back.
package pairs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/conversion"
	webhook "sigs.k8s.io/controller-runtime/pkg/webhook/conversion"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/apiserver"
	"github.com/crdloom/crdloom/internal/view/reuse"
	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/roundtrip"
)

// Set is the output of one run of gen types.
type Set struct {
	Name        string
	Inputs      []string
	AddToScheme func(*runtime.Scheme) error
	// Hooks point to the hooks variables of its packages.
	Hooks []any
}

// Check takes perPair objects through each ordered pair of versions.
func (s Set) Check(t *testing.T, perPair int) {
	scheme := runtime.NewScheme()
	if err := s.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	for _, hooks := range s.Hooks {
		fillHooks(t, reflect.ValueOf(hooks).Elem())
	}
	maker, pairs := random.New(1), 0
	for _, group := range roundtrip.Load(t, s.Inputs...).Groups {
		for _, version := range group.Versions {
			for _, from := range version.Kinds {
				versions := group.VersionsOf(from.Name)
				for _, to := range versions {
					if to == from {
						continue
					}
					pairs++
					p := pair{t, scheme, from, to, versions[len(versions)-1]}
					p.check(maker, perPair)
				}
			}
		}
	}
	if pairs == 0 {
		t.Fatal("no kind has two versions")
	}
	t.Logf("%d objects through each of %d pairs of versions", perPair, pairs)
}

// fillHooks sets hooks that forget everything, so that only the annotation can
// bring their values back.
func fillHooks(t *testing.T, hooks reflect.Value) {
	for _, hook := range hooks.Fields() {
		if hook.Kind() != reflect.Struct {
			continue
		}
		for _, direction := range hook.Fields() {
			before := reflect.ValueOf(direction.Interface())
			t.Cleanup(func() { direction.Set(before) })
			direction.Set(reflect.MakeFunc(direction.Type(), func([]reflect.Value) []reflect.Value {
				return []reflect.Value{reflect.Zero(direction.Type().Out(0)), reflect.Zero(direction.Type().Out(1))}
			}))
		}
	}
}

type pair struct {
	*testing.T
	scheme        *runtime.Scheme
	from, to, hub *schema.Kind
}

func (p pair) check(maker *random.Source, objects int) {
	if convertible, err := webhook.IsConvertible(p.scheme, p.object(p.from)); !convertible {
		p.Fatalf("controller-runtime finds %s not convertible: %v", p.from, err)
	}
	pruneSource, pruneResult := pruner(p.from), pruner(p.to)
	for i := range objects {
		object, _ := pruneSource(maker.Object(p.from))
		// The second pass drops a status that the first one emptied.
		original := p.decode(p.from, p.encode(p.decode(p.from, p.encode(object))))
		if i%2 == 1 {
			original.(metav1.Object).SetAnnotations(map[string]string{"owner": "someone"})
		}
		sent := p.encode(original)
		there := p.encode(p.convert(original, p.to))
		if !bytes.Equal(sent, p.encode(original)) {
			p.Fatalf("%s to %s: converting changed its source", p.from, p.to.Version)
		}
		if _, pruned := pruneResult(p.content(there)); len(pruned) > 0 {
			p.Fatalf("%s to %s: a server would prune %v", p.from, p.to.Version, pruned)
		}
		if p.from == p.hub || p.to == p.hub {
			p.checkCarried(p.from.Schema, p.to.Schema, p.content(sent), p.content(there))
		}
		back := p.encode(p.convert(p.decode(p.to, there), p.from))
		if diff := cmp.Diff(p.content(sent), p.content(back)); diff != "" {
			p.Fatalf("%s to %s and back:\n%s\nthrough %.3000s", p.from, p.to.Version, diff, there)
		}
	}
}

// pruner returns an object as it is, unless a server would prune some of it.
func pruner(kind *schema.Kind) func(map[string]any) (map[string]any, []string) {
	validator, err := apiserver.NewValidator(kind.Schema.ValidationProps(), true)
	return func(object map[string]any) (map[string]any, []string) {
		// No server prunes by a schema that is not structural.
		if err == nil {
			if stored, pruned := validator.Stored(object); len(pruned) > 0 {
				return stored, pruned
			}
		}
		return object, nil
	}
}

// checkCarried sees that what both versions have is in the object itself. A
// conversion that put everything in the annotation would come back right too.
func (p pair) checkCarried(from, to *schema.Node, sent, got any) {
	if from == nil || to == nil || sent == nil || from.IsObjectHeader() || to.IsObjectHeader() {
		return
	}
	sentItems, _ := sent.([]any)
	gotItems, _ := got.([]any)
	switch {
	case from.Type == schema.Struct && to.Type == schema.Struct:
		sentFields, _ := sent.(map[string]any)
		gotFields, _ := got.(map[string]any)
		for key, value := range sentFields {
			p.checkCarried(from.Property(key), to.Property(key), value, gotFields[key])
		}
	case from.Type == schema.List && to.Type == schema.List && from.Elem.Type == schema.Struct && to.Elem.Type == schema.Struct:
		if len(sentItems) != len(gotItems) {
			p.Fatalf("%s to %s: %s had %d items, and has %d", p.from, p.to.Version, from.Path(), len(sentItems), len(gotItems))
		}
		for i := range sentItems {
			p.checkCarried(from.Elem, to.Elem, sentItems[i], gotItems[i])
		}
	case from.Type == schema.List && to.Type == schema.Struct && len(sentItems) > 0:
		p.checkCarried(from.Elem, to, sentItems[0], got)
	case from.Type == schema.Struct && to.Type == schema.List:
		p.checkCarried(from, to.Elem, sent, append(gotItems, nil)[0])
	case reuse.IsDuration(to) && !isDuration(sent):
		// Only the annotation can hold it.
	case from.Type == to.Type && from.Format == "" && to.Format == "" && from.Type >= schema.Boolean && from.Type <= schema.String:
		// Crossplane's and Kubernetes' own types leave out empty values.
		if sent != got && (got != nil || !reflect.ValueOf(sent).IsZero()) {
			p.Fatalf("%s to %s: %s was %#v, and is %#v", p.from, p.to.Version, from.Path(), sent, got)
		}
	}
}

func isDuration(value any) bool {
	_, err := time.ParseDuration(fmt.Sprint(value))
	return err == nil
}

// convert goes through the hub, as controller-runtime's webhook does.
func (p pair) convert(src runtime.Object, to *schema.Kind) runtime.Object {
	hub, isHub := src.(conversion.Hub)
	if !isHub {
		hub = p.object(p.hub).(conversion.Hub)
		p.must(src.(conversion.Convertible).ConvertTo(hub))
	}
	if to == p.hub {
		return hub
	}
	dst := p.object(to)
	p.must(dst.(conversion.Convertible).ConvertFrom(hub))
	return dst
}

func (p pair) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatalf("%s and %s: %v", p.from, p.to.Version, err)
	}
}

func (p pair) object(kind *schema.Kind) runtime.Object {
	object, err := p.scheme.New(runtimeschema.GroupVersionKind{Group: kind.Group, Version: kind.Version, Kind: kind.Name})
	p.must(err)
	return object
}

func (p pair) encode(value any) []byte {
	data, err := json.Marshal(value)
	p.must(err)
	return data
}

func (p pair) decode(kind *schema.Kind, data []byte) runtime.Object {
	object := p.object(kind)
	p.must(utiljson.Unmarshal(data, object))
	return object
}

func (p pair) content(data []byte) map[string]any {
	var content map[string]any
	p.must(utiljson.Unmarshal(data, &content))
	return content
}
