// Package jsoncodec is behind the JSON methods of the API packages. It follows
// struct tags as encoding/json does, omitzero included, on any release of Go.
//
// A kind has a memory: a field that notes each place where the JSON that was read
// differs from what the Go value would write. Encoding restores each such place
// whose Go value is unchanged.
//
// The tag crdloom says what a json tag cannot:
//
//	memory    the field is that memory
//	unknown   the field is a map of the keys that no other field has
//	null      the next field is true if this one is an explicit null
//	absent    the next field is true if this one's key was missing
//	keep:a    an inline struct's list a is written when it is empty, but not nil
//	sparse:a  inside the field, optional structs that are zero are omitted, and nulls, unless their key is a
//	named     an object with no name omits this field when zero, and its metadata too
//	whole     the field's durations are spelled 1s500ms and 5us, for 1.5s and 5µs
//	untimed   the field's conditions leave out a lastTransitionTime that is not set
//	omitzero  a field with key= is omitted when it is its zero value
//	key=a,b   the field's key. It comes last, and runs to the end of the tag.
//
// The tag listKeys, on the memory, names the keys that identify the items of each
// list, as Describe takes them. It is a URL query, such as spec.ports=port&spec.ports=protocol.
package jsoncodec

import (
	"encoding"
	"encoding/json"
	"maps"
	"net/url"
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
	// hasWholeUnits is set for a duration in a field with the tag whole.
	hasWholeUnits bool
	// elem is set for a pointer, a slice and a map. The rest is for a struct.
	elem    *plan
	members []*member
	byKey   map[string]*member
	// required are the members that may be written even if their key was not read.
	required []*member
	// unknown and memory are the fields with those tags, or nil.
	unknown, memory *member
	listKeys        url.Values
}

// member is a field of a struct, or of one that it has inline.
type member struct {
	key string
	// label is the key in quotes, with its colon.
	label string
	plan  *plan
	// number is its position among the plan's members.
	number int
	// index leads to the field. The flags lead to its bool, if it has one.
	index, nullFlag, absentFlag []int
	omitEmpty, omitZero         bool
	// isTagged says that a tag gives the key. isTied says that another field has as good a claim to it.
	isTagged, isTied bool
	// isOmittedIfNil says that the field is the struct's own, and that it is omitted when nil.
	isOmittedIfNil bool
	// hasIsZero says that a method decides what omitZero omits.
	hasIsZero bool
	// needsName omits the zero value from an object that has no name.
	needsName bool
	// sparse is the tag of that name, or nil.
	sparse *sparseTag
}

// sparseTag is for apply configurations, where a manager owns all that it sends. The types of
// k8s.io/api write values that nobody set, such as targetPort: 0 and resources: {}.
type sparseTag struct{ requiredKeys []string }

func sparseTagAmong(options []string) *sparseTag {
	for _, option := range options {
		if words := strings.Split(option, ":"); words[0] == "sparse" {
			return &sparseTag{words[1:]}
		}
	}
	return nil
}

func (s *sparseTag) omits(m *member, field reflect.Value) bool {
	if s == nil || m.nullFlag != nil || slices.Contains(s.requiredKeys, m.key) {
		return false
	}
	return (m.omitEmpty || canBeNil(field.Kind())) && field.IsZero()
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
	case kind == reflect.Struct && hasOwnTag(t) && !isHandWritten[t]:
		p.fillStruct(made, t)
	case encodesItself(t):
	case kind == reflect.Struct && hasOnlyKnownOptions(t):
		p.fillStruct(made, t)
	case kind == reflect.Pointer,
		kind == reflect.Slice && t.Elem().Kind() != reflect.Uint8,
		kind == reflect.Map && t.Key().Kind() == reflect.String && !encodesItself(t.Key()):
		made.kind = kind
		made.elem = p.planOf(t.Elem())
	case slices.Contains([]reflect.Kind{reflect.Bool, reflect.String, reflect.Int, reflect.Int32, reflect.Int64, reflect.Float64}, kind):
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

// isHandWritten has the structs that were given to CallMethodsOf.
var isHandWritten = map[reflect.Type]bool{}

// CallMethodsOf says that a JSON method of a struct is hand-written. Call it during init.
func CallMethodsOf[Struct any]() { isHandWritten[reflect.TypeFor[Struct]()] = true }

// hasOwnTag finds the structs whose JSON methods only call this package.
func hasOwnTag(t reflect.Type) bool {
	return slices.ContainsFunc(reflect.VisibleFields(t), func(field reflect.StructField) bool { return field.Tag.Get(tagName) != "" })
}

func hasOnlyKnownOptions(t reflect.Type) bool {
	return !slices.ContainsFunc(reflect.VisibleFields(t), func(field reflect.StructField) bool {
		return strings.Contains(field.Tag.Get("json"), ",string") || field.Anonymous && !field.IsExported()
	})
}

func canBeNil(kind reflect.Kind) bool {
	return kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map
}

func (p planner) fillStruct(made *plan, t reflect.Type) {
	made.kind, made.byKey = reflect.Struct, map[string]*member{}
	p.addFields(made, t, nil)
	maps.DeleteFunc(made.byKey, func(_ string, m *member) bool { return m.isTied })
	made.members = slices.DeleteFunc(made.members, func(m *member) bool { return made.byKey[m.key] != m })
	for i, m := range made.members {
		kind, hasOption := t.FieldByIndex(m.index).Type.Kind(), m.omitEmpty || m.omitZero
		m.number = i
		m.isOmittedIfNil = len(m.index) == 1 && canBeNil(kind) && hasOption && m.nullFlag == nil && m.absentFlag == nil &&
			(!m.hasIsZero || kind == reflect.Pointer)
		if !hasOption || m.hasIsZero && kind != reflect.Pointer || kind == reflect.Struct || m.absentFlag != nil {
			made.required = append(made.required, m)
		}
		if m.needsName {
			made.byKey["metadata"].needsName = true
		}
	}
}

// addFields lets a field hide those of the same key that are embedded deeper, or as deep and untagged.
func (p planner) addFields(made *plan, t reflect.Type, above []int) {
	for i := range t.NumField() {
		field, index := t.Field(i), append(slices.Clip(above), i)
		hides := func(other *member) bool { return other == nil || len(index) < len(other.index) }
		jsonTag := field.Tag.Get("json")
		key, jsonOptions, _ := strings.Cut(jsonTag, ",")
		ownOptions, ownKey, hasOwnKey := strings.Cut(field.Tag.Get(tagName), "key=")
		options := strings.Split(jsonOptions+","+ownOptions, ",")
		held, isTagged := field.Type, key != "" || hasOwnKey
		if held.Kind() == reflect.Pointer {
			held = held.Elem()
		}
		switch {
		case ownOptions == "unknown" && hides(made.unknown):
			made.unknown = &member{key: field.Name, index: index, plan: p.planOf(field.Type)}
			continue
		case ownOptions == "memory" && hides(made.memory):
			made.memory = &member{key: field.Name, index: index, plan: p.planOf(field.Type)}
			made.listKeys, _ = url.ParseQuery(field.Tag.Get("listKeys"))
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
			key: key, label: string(appendString(nil, key)) + ":", index: index, plan: p.planOf(field.Type), isTagged: isTagged,
			omitEmpty: slices.Contains(options, "omitempty"),
			// Before v0.34 apimachinery lacks this tag, and writes a null.
			omitZero:  slices.Contains(options, "omitzero") || t.Name() == "ObjectMeta" && key == "creationTimestamp",
			needsName: slices.Contains(options, "named"),
			sparse:    sparseTagAmong(options),
			hasIsZero: !hasOwnKey && reflect.PointerTo(held).Implements(reflect.TypeFor[zeroTeller]()),
		}
		if slices.Contains(options, "whole") {
			m.plan = withInnermost(m.plan, &plan{hasWholeUnits: true})
		} else if slices.Contains(options, "untimed") {
			m.plan = withInnermost(m.plan, p.untimedCondition())
		}
		if next := append(slices.Clip(above), i+1); slices.Contains(options, "null") {
			m.nullFlag = next
		} else if slices.Contains(options, "absent") {
			m.absentFlag = next
		}
		switch other := made.byKey[key]; {
		case hides(other), len(index) == len(other.index) && isTagged && !other.isTagged:
			made.members, made.byKey[key] = append(made.members, m), m
		case len(index) == len(other.index) && isTagged == other.isTagged:
			other.isTied = true
		}
	}
}

// in returns the member's field. It is not valid in a struct that is embedded by a nil pointer.
func (m *member) in(object reflect.Value) reflect.Value {
	if len(m.index) == 1 {
		return object.Field(m.index[0])
	}
	field, _ := object.FieldByIndexErr(m.index)
	return field
}

// isOmitted reports whether the Go value leaves out the member's key.
func (m *member) isOmitted(object, field reflect.Value) bool {
	switch kind := field.Kind(); {
	case kind == reflect.Invalid:
		return true
	case m.nullFlag != nil && object.FieldByIndex(m.nullFlag).Bool():
		return false
	case m.needsName && field.IsZero() && object.FieldByName("Name").IsZero() && object.FieldByName("GenerateName").IsZero():
		return true
	case m.absentFlag != nil:
		return object.FieldByIndex(m.absentFlag).Bool() && field.IsZero()
	case m.omitEmpty && isEmpty(field):
		return true
	case !m.omitZero:
		return false
	case m.hasIsZero && (kind != reflect.Pointer || !field.IsNil()):
		return reflect.Indirect(field).Addr().Interface().(zeroTeller).IsZero()
	default:
		return field.IsZero()
	}
}

// isEmpty is the test of omitempty.
func isEmpty(value reflect.Value) bool {
	switch value.Kind() {
	case reflect.String, reflect.Slice, reflect.Map, reflect.Array:
		return value.Len() == 0
	case reflect.Struct:
		return false
	default:
		return value.IsZero()
	}
}
