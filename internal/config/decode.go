package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// Decode fills a struct from a normalised document, by its fields' yaml tags.
// Unlike yaml's own decoder it reports every fault with its column and the
// nearest key, honours `required:"true"` and `enum:"a,b"`, and fills in fields called Pos.
func Decode[Target any](file string, root *yaml.Node, target *Target, diags *diag.List) {
	decoder{file, diags}.value("the file", root, reflect.ValueOf(target).Elem())
}

type decoder struct {
	file  string
	diags *diag.List
}

func (d decoder) value(name string, node *yaml.Node, target reflect.Value) {
	if yamltree.IsNull(node) {
		return
	}
	expect := func(fits bool, wanted string) bool {
		if !fits {
			d.diags.Errorf(yamltree.Position(d.file, node), "%s is %s; it must be %s", name, yamltree.Describe(node), wanted)
		}
		return fits
	}
	if text, isText := target.Addr().Interface().(*Text); isText {
		text.Pos = yamltree.Position(d.file, node)
		target = reflect.ValueOf(&text.Value).Elem()
	}
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		d.value(name, node, target.Elem())
	case reflect.Struct:
		if expect(node.Kind == yaml.MappingNode, "a mapping") {
			d.fields(node, target)
		}
	case reflect.Map:
		if expect(node.Kind == yaml.MappingNode, "a mapping") {
			d.entries(node, target)
		}
	case reflect.Slice:
		if expect(node.Kind == yaml.SequenceNode, "a list") {
			d.items(name, node, target)
		}
	case reflect.Bool:
		target.SetBool(expect(node.Tag == yamltree.Bool, "true or false") && node.Value == "true")
	case reflect.Int:
		if number, isInteger := yamltree.Value(node).(int64); expect(isInteger, "a whole number") {
			target.SetInt(number)
		}
	default:
		if expect(node.Kind == yaml.ScalarNode && node.Tag != yamltree.Bool, "a string"+quotingAdvice(node)) {
			target.SetString(node.Value)
		}
	}
}

// quotingAdvice suggests quotes for text that YAML misreads: "no" as a boolean, or "cluster:" as a mapping.
func quotingAdvice(node *yaml.Node) string {
	switch {
	case node.Tag == yamltree.Bool:
		return ", so write it in quotes"
	case node.Kind == yaml.MappingNode && len(node.Content) == 2 && yamltree.IsNull(node.Content[1]):
		return fmt.Sprintf(", so write %q in quotes", node.Content[0].Value+":")
	default:
		return ""
	}
}

func (d decoder) fields(node *yaml.Node, target reflect.Value) {
	if position := target.FieldByName("Pos"); position.IsValid() {
		position.Set(reflect.ValueOf(yamltree.Position(d.file, node)))
	}
	var keys []string
	for _, key := range keysOf(target.Type()) {
		keys = append(keys, key.name)
		value := yamltree.Get(node, key.name)
		switch {
		case value == nil && key.required:
			d.diags.Errorf(yamltree.Position(d.file, node), "the key %q is missing", key.name)
		case value != nil && value.Kind == yaml.ScalarNode && key.enum != nil && !slices.Contains(key.enum, value.Value):
			d.diags.Errorf(yamltree.Position(d.file, value), "%s is %q; it must be one of %s", key.name, value.Value, strings.Join(key.enum, ", "))
		default:
			d.value(key.name, value, target.FieldByIndex(key.field.Index))
		}
		holder := target.FieldByIndex(key.field.Index[:len(key.field.Index)-1])
		if tracker, tracks := reflect.TypeAssert[tracksGiven](holder.Addr()); tracks && value != nil {
			*tracker.givenOptions() |= 1 << key.field.Index[len(key.field.Index)-1]
		}
	}
	for key := range yamltree.Pairs(node) {
		if !slices.Contains(keys, key.Value) {
			d.diags.Errorf(yamltree.Position(d.file, key), "unknown key %q%s", key.Value, diag.Suggest(key.Value, keys))
		}
	}
}

func (d decoder) entries(node *yaml.Node, target reflect.Value) {
	target.Set(reflect.MakeMap(target.Type()))
	for key, value := range yamltree.Pairs(node) {
		entry := reflect.New(target.Type().Elem()).Elem()
		d.value(key.Value, value, entry)
		target.SetMapIndex(reflect.ValueOf(key.Value), entry)
	}
}

func (d decoder) items(name string, node *yaml.Node, target reflect.Value) {
	target.Set(reflect.MakeSlice(target.Type(), len(node.Content), len(node.Content)))
	for i, item := range node.Content {
		if yamltree.IsNull(item) {
			d.diags.Errorf(yamltree.Position(d.file, item), "an item of %s is empty", name)
		}
		d.value("an item of "+name, item, target.Index(i))
	}
}

// structKey is what a field's tags say. Decode and Schema both go by it.
type structKey struct {
	field    reflect.StructField
	name     string
	required bool
	enum     []string
}

// keysOf lists a struct's keys, with those of its inline fields.
func keysOf(structType reflect.Type) []structKey {
	var keys []structKey
	for field := range structType.Fields() {
		switch name := field.Tag.Get("yaml"); name {
		case "", "-":
		case ",inline":
			for _, key := range keysOf(field.Type) {
				key.field.Index = slices.Concat(field.Index, key.field.Index)
				keys = append(keys, key)
			}
		default:
			keys = append(keys, structKey{field: field, name: name, required: field.Tag.Get("required") == "true", enum: choicesOf(field)})
		}
	}
	return keys
}
