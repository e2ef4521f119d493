// Package jsoncodec is behind the JSON methods of the API packages. It follows
// struct tags as encoding/json does, omitzero included, on any release of Go.
//
// It walks a whole object in one pass. Methods that called encoding/json would
// read each value again for every struct around it.
//
// The tag crdloom says what a json tag cannot:
//
//	unknown   the field holds the keys that no other field has
//	null      the next field is true if this one is an explicit null
//	absent    the next field is true if this one's key was missing
//	keep:a    an inline struct's list a is written when it is empty, but not nil
//	named     an object with no name omits this field when zero, and its metadata too
//	omitzero  as in a json tag, for a field with key=
//	key=a,b   the field's key. It comes last, and runs to the end of the tag.
package jsoncodec

import (
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
)

const tagName = "crdloom"

// plan says how to read and write the values of one type.
type plan struct {
	// kind is Invalid for a type that is left to its own methods, or to encoding/json.
	kind reflect.Kind
	// elem is set for a pointer, a slice and a map. The rest is for a struct.
	elem    *plan
	members []*member
	byKey   map[string]*member
	// unknown is a string with a JSON object, a map, or nil.
	unknown *member
	// absentFlags lead to the flags that stay true unless their key is read.
	absentFlags [][]int
}

// member is a field of a struct, or of one that it has inline.
type member struct {
	key string
	// label is the key in quotes, with its colon.
	label string
	plan  *plan
	// index leads to the field. The flags lead to its bool, if it has one.
	index, nullFlag, absentFlag []int
	omitEmpty, omitZero         bool
	// isOmittedIfNil says that the field is the struct's own, and that nil alone decides to omit it.
	isOmittedIfNil bool
	// hasIsZero says that a method decides what omitZero omits.
	hasIsZero bool
	// needsName omits the zero value from an object that has no name.
	needsName bool
}

type zeroTeller interface{ IsZero() bool }

// plans has the plan of each struct that Marshal or Unmarshal was called for.
var plans sync.Map

var planning = struct {
	sync.Mutex
	planner
}{planner: planner{}}

// planOfStruct walks the struct's fields even though it has JSON methods, since
// those are the callers.
func planOfStruct(t reflect.Type) *plan {
	known, found := plans.Load(t)
	if !found {
		planning.Lock()
		defer planning.Unlock()
		made := new(plan)
		planning.fillStruct(made, t)
		known, _ = plans.LoadOrStore(t, made)
	}
	return known.(*plan)
}

// planner has the plan of each type that was met inside another.
type planner map[reflect.Type]*plan

func (p planner) planOf(t reflect.Type) *plan {
	if known := p[t]; known != nil {
		return known
	}
	made := new(plan)
	p[t] = made
	switch kind := t.Kind(); {
	case kind == reflect.Struct && hasOwnTag(t):
		p.fillStruct(made, t)
	case encodesItself(t):
	case kind == reflect.Struct && hasOnlyKnownOptions(t):
		p.fillStruct(made, t)
	case kind == reflect.Pointer, kind == reflect.Slice && t.Elem().Kind() != reflect.Uint8, kind == reflect.Map && t.Key() == reflect.TypeFor[string]():
		made.kind, made.elem = kind, p.planOf(t.Elem())
	case slices.Contains([]reflect.Kind{reflect.Bool, reflect.String, reflect.Int32, reflect.Int64, reflect.Float64}, kind):
		made.kind = kind
	}
	return made
}

func encodesItself(t reflect.Type) bool {
	return t == reflect.TypeFor[json.Number]() || slices.ContainsFunc([]reflect.Type{
		reflect.TypeFor[json.Marshaler](), reflect.TypeFor[json.Unmarshaler](),
		reflect.TypeFor[encoding.TextMarshaler](), reflect.TypeFor[encoding.TextUnmarshaler](),
	}, reflect.PointerTo(t).Implements)
}

// hasOwnTag finds the structs whose JSON methods only call this package.
func hasOwnTag(t reflect.Type) bool {
	for i := range t.NumField() {
		if t.Field(i).Tag.Get(tagName) != "" {
			return true
		}
	}
	return false
}

func hasOnlyKnownOptions(t reflect.Type) bool {
	return !slices.ContainsFunc(reflect.VisibleFields(t), func(field reflect.StructField) bool {
		return strings.Contains(field.Tag.Get("json"), ",string") || field.Anonymous && !field.IsExported()
	})
}

func (p planner) fillStruct(made *plan, t reflect.Type) {
	made.kind, made.byKey = reflect.Struct, map[string]*member{}
	p.addFields(made, t, nil)
	made.members = slices.DeleteFunc(made.members, func(m *member) bool { return made.byKey[m.key] != m })
	for _, m := range made.members {
		m.isOmittedIfNil = len(m.index) == 1 && (m.omitEmpty || m.omitZero) && !m.hasIsZero && m.nullFlag == nil && m.absentFlag == nil &&
			slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, t.Field(m.index[0]).Type.Kind())
		if m.absentFlag != nil {
			made.absentFlags = append(made.absentFlags, m.absentFlag)
		}
		if m.needsName {
			made.byKey["metadata"].needsName = true
		}
	}
}

// addFields lets a field hide those of the same key that are embedded deeper.
func (p planner) addFields(made *plan, t reflect.Type, above []int) {
	for i := range t.NumField() {
		field, index := t.Field(i), append(slices.Clip(above), i)
		jsonTag := field.Tag.Get("json")
		key, jsonOptions, _ := strings.Cut(jsonTag, ",")
		ownOptions, ownKey, hasOwnKey := strings.Cut(field.Tag.Get(tagName), "key=")
		options := strings.Split(jsonOptions+","+ownOptions, ",")
		held := field.Type
		if held.Kind() == reflect.Pointer {
			held = held.Elem()
		}
		switch {
		case slices.Contains(options, "unknown"):
			if made.unknown == nil || len(index) < len(made.unknown.index) {
				made.unknown = &member{key: field.Name, index: index, plan: p.planOf(field.Type)}
			}
			continue
		case hasOwnKey:
			key = ownKey
		case jsonTag == "-" || !field.IsExported():
			continue
		case key == "" && field.Anonymous && held.Kind() == reflect.Struct:
			p.addFields(made, held, index)
			for _, m := range made.members {
				if slices.Contains(options, "keep:"+m.key) {
					m.omitEmpty, m.omitZero = false, true
				}
			}
			continue
		case key == "":
			key = field.Name
		}
		m := &member{
			key: key, label: string(appendString(nil, key)) + ":", index: index, plan: p.planOf(field.Type),
			omitEmpty: slices.Contains(options, "omitempty"),
			// Before v0.34 apimachinery lacks this tag, and writes a null.
			omitZero:  slices.Contains(options, "omitzero") || t.Name() == "ObjectMeta" && key == "creationTimestamp",
			needsName: slices.Contains(options, "named"),
			hasIsZero: reflect.PointerTo(held).Implements(reflect.TypeFor[zeroTeller]()),
		}
		if next := append(slices.Clip(above), i+1); slices.Contains(options, "null") {
			m.nullFlag = next
		} else if slices.Contains(options, "absent") {
			m.absentFlag = next
		}
		if other := made.byKey[key]; other == nil || len(index) < len(other.index) {
			made.members, made.byKey[key] = append(made.members, m), m
		}
	}
}
