package jsoncodec

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/runtime"
)

var encoders = sync.Pool{New: func() any { return new(encoder) }}

// Marshal returns a struct as JSON.
func Marshal[Struct any](in *Struct) ([]byte, error) {
	return marshal(reflect.ValueOf(in).Elem(), 0)
}

func marshal(object reflect.Value, depth int) ([]byte, error) {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	e.out, e.depth, e.err, e.unknownPaths, e.sparse = e.out[:0], depth, nil, nil, nil
	e.object(planOfStruct(object.Type()), object, nil)
	if e.err != nil {
		return nil, e.err
	}
	return bytes.Clone(e.out), nil
}

// encoder takes only addressable values, each with its note or nil. It keeps the first error.
type encoder struct {
	out   []byte
	depth int
	err   error
	// restored counts the notes that were applied. unknownPaths has the paths of those that
	// are IsUnknown. Each grows at its start as the encoder leaves a list or an object.
	restored     int
	unknownPaths []string
	// sparse is the tag of the field that is being written, or of one around it.
	sparse *sparseTag
	// lastNotes are those of lastMemory.
	lastMemory string
	lastNotes  *note
}

func (e *encoder) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

// value writes a Go value, and applies only the notes of its parts.
func (e *encoder) value(p *plan, value reflect.Value, n *note) {
	if p.elem != nil && value.IsNil() {
		e.out = append(e.out, "null"...)
		return
	}
	switch p.kind {
	case reflect.String:
		e.out = appendString(e.out, value.String())
	case reflect.Bool:
		e.out = strconv.AppendBool(e.out, value.Bool())
	case reflect.Int, reflect.Int32, reflect.Int64:
		e.out = strconv.AppendInt(e.out, value.Int(), 10)
	case reflect.Float64:
		// encoding/json writes an exponent outside this range, and refuses NaN.
		if size := math.Abs(value.Float()); size == 0 || size >= 1e-6 && size < 1e21 {
			e.out = strconv.AppendFloat(e.out, value.Float(), 'f', -1, 64)
		} else {
			e.delegate(value)
		}
	case reflect.Pointer:
		e.value(p.elem, value.Elem(), n)
	case reflect.Slice:
		e.list(p, value, n)
	case reflect.Map:
		e.out = append(e.out, '{')
		e.entries(p, value, n)
		e.restoreUnknownKeys(n, value, nil)
		e.close('}')
	case reflect.Struct:
		e.object(p, value, n)
	default:
		if p.hasWholeUnits {
			e.wholeDuration(value)
		} else {
			e.delegate(value)
		}
	}
}

// close ends a list or an object, in place of the comma after its last part.
func (e *encoder) close(bracket byte) {
	if last := len(e.out) - 1; e.out[last] == ',' {
		e.out = e.out[:last]
	}
	e.out = append(e.out, bracket)
}

func (e *encoder) delegate(value reflect.Value) {
	var data []byte
	var err error
	switch target := value.Addr().Interface().(type) {
	case *runtime.RawExtension:
		// Its method checks all of the text to tell JSON from CBOR. An object's first two bytes say as much.
		if data = target.Raw; !bytes.HasPrefix(data, []byte(`{"`)) {
			data, err = target.MarshalJSON()
		}
	case json.Marshaler:
		data, err = target.MarshalJSON()
	default:
		data, err = json.Marshal(target)
	}
	if err == nil && len(data) == 0 {
		err = fmt.Errorf("%s wrote no JSON", value.Type())
	}
	e.out = append(e.out, data...)
	e.fail(err)
}

func (e *encoder) list(p *plan, list reflect.Value, n *note) {
	var notes []*note
	if n != nil && n.Items != nil {
		notes = Follow(n.Items, e.items(p, list), n.ListKeys)
	}
	e.out = append(e.out, '[')
	for i := range list.Len() {
		if notes != nil && notes[i] != nil {
			e.restoreItem(p.elem, list.Index(i), i, notes[i])
		} else {
			e.value(p.elem, list.Index(i), nil)
		}
		e.out = append(e.out, ',')
	}
	e.close(']')
}

func (e *encoder) entries(p *plan, entries reflect.Value, n *note) {
	// Labels and annotations are the commonest maps, and need no reflection.
	if texts, isPlain := entries.Interface().(map[string]string); isPlain && n == nil {
		for _, key := range appendSortedKeys(make([]string, 0, 16), texts) {
			e.out = append(appendString(append(appendString(e.out, key), ':'), texts[key]), ',')
		}
		return
	}
	keys := entries.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	entry := reflect.New(entries.Type().Elem()).Elem()
	for _, key := range keys {
		entry.Set(entries.MapIndex(key))
		if inner := n.at(key.String()); inner != nil {
			e.restoreKey(key.String(), p.elem, entry, inner, false)
			continue
		}
		e.out = append(appendString(e.out, key.String()), ':')
		e.value(p.elem, entry, nil)
		e.out = append(e.out, ',')
	}
}

func appendSortedKeys[Value any](keys []string, entries map[string]Value) []string {
	for key := range entries {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

func (e *encoder) object(p *plan, object reflect.Value, n *note) {
	// The limit also ends a cycle of pointers.
	if e.depth == maxDepth {
		e.fail(errTooDeep)
	}
	if e.err != nil {
		return
	}
	e.depth++
	if p.memory != nil && !n.hasParts() {
		n = e.recall(p, object)
	}
	e.out = append(e.out, '{')
	mayHaveNote := n.memberBits(p)
	for i, m := range p.members {
		var inner *note
		if mayHaveNote&(1<<(i%64)) != 0 {
			inner = n.Keys[m.key]
		}
		// Most fields of a large struct are unset, so they get the shortest way.
		if inner == nil && m.isOmittedIfNil && object.Field(m.index[0]).IsNil() {
			continue
		}
		field := m.in(object)
		if isOmitted := m.isOmitted(object, field); inner != nil && field.IsValid() {
			e.restoreKey(m.key, m.plan, field, inner, isOmitted)
		} else if outer := e.sparse; !isOmitted && !outer.omits(m, field) {
			e.out, e.sparse = append(e.out, m.label...), cmp.Or(m.sparse, outer)
			e.value(m.plan, field, nil)
			e.out, e.sparse = append(e.out, ','), outer
		}
	}
	if p.unknown != nil || n != nil {
		e.restoreUnknownKeys(n, e.unknownField(p, object, n), p.byKey)
	}
	e.close('}')
	e.depth--
}

// unknownField writes the entries of a struct's map of unknown keys, and returns that map if
// there is one. It refuses a known key, which would hide a typed field.
func (e *encoder) unknownField(p *plan, object reflect.Value, n *note) (entries reflect.Value) {
	if p.unknown != nil {
		entries = p.unknown.in(object)
	}
	if !entries.IsValid() || entries.Len() == 0 {
		return entries
	}
	for _, key := range entries.MapKeys() {
		if p.byKey[key.String()] != nil {
			e.fail(fmt.Errorf("%s has the key %q, which has a field of its own; set that field", p.unknown.key, key))
		}
	}
	e.entries(p.unknown.plan, entries, n)
	return entries
}

// appendString leaves <, > and & as they are. encoding/json escapes them
// afterwards, unless its caller has turned that off.
func appendString(out []byte, text string) []byte {
	out = append(out, '"')
	plain := 0
	for i := 0; i < len(text); i++ {
		if isPlainByte[text[i]] {
			continue
		}
		c, size := utf8.DecodeRuneInString(text[i:])
		if size > 1 {
			i += size - 1
			continue
		}
		out, plain = append(out, text[plain:i]...), i+1
		if short := strings.IndexRune("\"\\\b\f\n\r\t", c); short >= 0 {
			out = append(out, '\\', `"\bfnrt`[short])
		} else {
			out = fmt.Appendf(out, `\u%04x`, c)
		}
	}
	return append(append(out, text[plain:]...), '"')
}
