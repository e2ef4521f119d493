package jsoncodec

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

var encoders = sync.Pool{New: func() any { return new(encoder) }}

// Marshal returns a struct as JSON.
func Marshal[Struct any](in *Struct) ([]byte, error) {
	return marshal(reflect.ValueOf(in).Elem())
}

func marshal(value reflect.Value) ([]byte, error) {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	e.out, e.err = e.out[:0], nil
	if e.object(planOfStruct(value.Type()), value); e.err != nil {
		return nil, e.err
	}
	return bytes.Clone(e.out), nil
}

// encoder takes only addressable values. It keeps the first error.
type encoder struct {
	out []byte
	err error
}

func (e *encoder) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

func (e *encoder) value(p *plan, value reflect.Value) {
	if p.elem != nil && value.IsNil() {
		e.out = append(e.out, "null"...)
		return
	}
	switch p.kind {
	case reflect.String:
		e.out = appendString(e.out, value.String())
	case reflect.Bool:
		e.out = strconv.AppendBool(e.out, value.Bool())
	case reflect.Int32, reflect.Int64:
		e.out = strconv.AppendInt(e.out, value.Int(), 10)
	case reflect.Float64:
		// encoding/json writes an exponent outside this range, and refuses NaN.
		if size := math.Abs(value.Float()); size == 0 || size >= 1e-6 && size < 1e21 {
			e.out = strconv.AppendFloat(e.out, value.Float(), 'f', -1, 64)
		} else {
			e.delegate(value)
		}
	case reflect.Pointer:
		e.value(p.elem, value.Elem())
	case reflect.Slice:
		e.out = append(e.out, '[')
		for i := range value.Len() {
			e.value(p.elem, value.Index(i))
			e.out = append(e.out, ',')
		}
		e.close(']')
	case reflect.Map:
		e.out = append(e.out, '{')
		e.entries(p, value)
		e.close('}')
	case reflect.Struct:
		e.object(p, value)
	default:
		e.delegate(value)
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
	if marshaler, isMarshaler := value.Addr().Interface().(json.Marshaler); isMarshaler {
		data, err = marshaler.MarshalJSON()
	} else {
		data, err = json.Marshal(value.Addr().Interface())
	}
	e.out = append(e.out, data...)
	e.fail(err)
}

func (e *encoder) entries(p *plan, entries reflect.Value) {
	keys := entries.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	entry := reflect.New(entries.Type().Elem()).Elem()
	for _, key := range keys {
		e.out = append(appendString(e.out, key.String()), ':')
		entry.Set(entries.MapIndex(key))
		e.value(p.elem, entry)
		e.out = append(e.out, ',')
	}
}

func (e *encoder) object(p *plan, object reflect.Value) {
	e.out = append(e.out, '{')
	for _, m := range p.members {
		// Most fields of a large struct are unset, so they get the shortest way.
		if m.isOmittedIfNil && object.Field(m.index[0]).IsNil() {
			continue
		}
		if field := m.in(object); field.IsValid() && !m.isOmitted(object, field) {
			e.out = append(e.out, m.label...)
			e.value(m.plan, field)
			e.out = append(e.out, ',')
		}
	}
	if p.unknown != nil {
		if field := p.unknown.in(object); field.IsValid() && field.Len() > 0 {
			e.unknown(p, field)
		}
	}
	e.close('}')
}

// in returns the member's field. It is not valid in a struct that is embedded by a nil pointer.
func (m *member) in(object reflect.Value) reflect.Value {
	if len(m.index) == 1 {
		return object.Field(m.index[0])
	}
	field, _ := object.FieldByIndexErr(m.index)
	return field
}

func (m *member) isOmitted(object, field reflect.Value) bool {
	switch kind := field.Kind(); {
	case m.nullFlag != nil && object.FieldByIndex(m.nullFlag).Bool():
		return false
	case m.needsName && field.IsZero() && object.FieldByName("Name").IsZero() && object.FieldByName("GenerateName").IsZero():
		return true
	case m.absentFlag != nil:
		return object.FieldByIndex(m.absentFlag).Bool() && field.IsZero()
	case !m.omitEmpty && !m.omitZero:
		return false
	case m.omitZero && m.hasIsZero && (kind != reflect.Pointer || !field.IsNil()):
		return reflect.Indirect(field).Addr().Interface().(zeroTeller).IsZero()
	case kind == reflect.Pointer:
		return field.IsNil()
	case kind == reflect.String, m.omitEmpty && (kind == reflect.Slice || kind == reflect.Map):
		return field.Len() == 0
	default:
		return (m.omitZero || kind != reflect.Struct) && field.IsZero()
	}
}

// unknown refuses a known key, which would hide a typed field.
func (e *encoder) unknown(p *plan, field reflect.Value) {
	check := func(key string) {
		if p.byKey[key] != nil {
			e.fail(fmt.Errorf("%s has the key %q, which has a field of its own; set that field", p.unknown.key, key))
		}
	}
	if field.Kind() == reflect.Map {
		for _, key := range field.MapKeys() {
			check(key.String())
		}
		e.entries(p.unknown.plan, field)
		return
	}
	d := decoder{data: []byte(field.String())}
	for more := d.open('{', '}'); more; more = d.next('}') {
		start := d.at
		check(string(d.key()))
		d.skip()
		e.out = append(append(e.out, d.data[start:d.at]...), ',')
	}
	if d.end(); d.err != nil {
		e.fail(fmt.Errorf("%s must be empty or a JSON object: %w", p.unknown.key, d.err))
	}
}

// appendString leaves <, > and & as they are. encoding/json escapes them
// afterwards, unless its caller has turned that off.
func appendString(out []byte, text string) []byte {
	out = append(out, '"')
	plain := 0
	for i, c := range text {
		if c >= ' ' && c != '"' && c != '\\' && (c != utf8.RuneError || strings.HasPrefix(text[i:], "\ufffd")) {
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
