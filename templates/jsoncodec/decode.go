package jsoncodec

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strconv"
	"strings"

	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// Unmarshal replaces a struct with what data holds. Keys match with their case,
// as on an API server.
func Unmarshal[Struct any](data []byte, out *Struct) error {
	return unmarshal(data, reflect.ValueOf(out).Elem())
}

func unmarshal(data []byte, value reflect.Value) error {
	value.SetZero()
	d := decoder{data: data}
	d.value(planOfStruct(value.Type()), value)
	d.end()
	return d.err
}

// value reads the next value into an addressable one.
func (d *decoder) value(p *plan, value reflect.Value) {
	switch first := d.peek(); {
	case p.kind == reflect.Invalid:
		d.delegate(value)
	case d.takeWord("null"):
		value.SetZero()
	case p.kind == reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		d.value(p.elem, value.Elem())
	case p.kind == reflect.String && first == '"':
		value.SetString(string(d.text()))
	case p.kind == reflect.Struct && first == '{':
		d.object(p, value)
	case p.kind == reflect.Map && first == '{':
		value.Set(reflect.MakeMap(value.Type()))
		for more := d.open('{', '}'); more; more = d.next('}') {
			d.entry(p, value, d.key())
		}
	case p.kind == reflect.Slice && first == '[':
		d.list(p, value)
	case p.kind == reflect.Bool && (d.takeWord("true") || d.takeWord("false")):
		value.SetBool(first == 't')
	default:
		d.number(value)
	}
}

func (d *decoder) delegate(value reflect.Value) {
	data := d.skip()
	if d.err != nil {
		return
	}
	if unmarshaler, isUnmarshaler := value.Addr().Interface().(json.Unmarshaler); isUnmarshaler {
		d.fail(unmarshaler.UnmarshalJSON(data))
	} else {
		d.fail(utiljson.Unmarshal(data, value.Addr().Interface()))
	}
}

// number also reports each value that is not of the field's type.
func (d *decoder) number(value reflect.Value) {
	data := d.skip()
	switch {
	case d.err != nil:
		return
	case value.CanInt():
		if n, err := strconv.ParseInt(string(data), 10, value.Type().Bits()); err == nil {
			value.SetInt(n)
			return
		}
	case value.CanFloat():
		if n, err := strconv.ParseFloat(string(data), 64); err == nil {
			value.SetFloat(n)
			return
		}
	}
	found, known := map[byte]string{'"': "string", '{': "object", '[': "array", 't': "bool", 'f': "bool"}[data[0]]
	if !known {
		found = "number " + string(data)
	}
	d.fail(&json.UnmarshalTypeError{Value: found, Type: value.Type(), Offset: int64(d.at)})
}

func (d *decoder) list(p *plan, list reflect.Value) {
	list.SetZero()
	for more := d.open('[', ']'); more; more = d.next(']') {
		list.Grow(1)
		list.SetLen(list.Len() + 1)
		d.value(p.elem, list.Index(list.Len()-1))
	}
	if list.IsNil() {
		list.Set(reflect.MakeSlice(list.Type(), 0, 0))
	}
}

func (d *decoder) entry(p *plan, entries reflect.Value, key []byte) {
	entry := reflect.New(entries.Type().Elem()).Elem()
	d.value(p.elem, entry)
	entries.SetMapIndex(reflect.ValueOf(string(key)), entry)
}

func (d *decoder) object(p *plan, object reflect.Value) {
	for _, flag := range p.absentFlags {
		fieldAt(object, flag).SetBool(true)
	}
	var unknown []byte
	for more := d.open('{', '}'); more; more = d.next('}') {
		start := d.at
		key := d.key()
		switch m := p.byKey[string(key)]; {
		case m != nil:
			d.member(m, object)
		case p.unknown == nil:
			d.skip()
		case p.unknown.plan.kind == reflect.Map:
			entries := fieldAt(object, p.unknown.index)
			if entries.IsNil() {
				entries.Set(reflect.MakeMap(entries.Type()))
			}
			d.entry(p.unknown.plan, entries, key)
		default:
			d.skip()
			unknown = append(append(unknown, ','), d.data[start:d.at]...)
		}
	}
	if unknown != nil {
		unknown[0] = '{'
		var compact bytes.Buffer
		d.fail(json.Compact(&compact, append(unknown, '}')))
		fieldAt(object, p.unknown.index).SetString(compact.String())
	}
}

func (d *decoder) member(m *member, object reflect.Value) {
	isNull := d.peek() == 'n'
	if m.nullFlag != nil {
		fieldAt(object, m.nullFlag).SetBool(isNull)
	} else if m.absentFlag != nil {
		fieldAt(object, m.absentFlag).SetBool(isNull)
	}
	if d.value(m.plan, fieldAt(object, m.index)); d.err != nil {
		var mismatch *json.UnmarshalTypeError
		if errors.As(d.err, &mismatch) {
			mismatch.Struct, mismatch.Field = object.Type().Name(), strings.TrimSuffix(m.key+"."+mismatch.Field, ".")
		}
	}
}

// fieldAt allocates the structs on the way that are embedded by a pointer.
func fieldAt(value reflect.Value, index []int) reflect.Value {
	for _, i := range index {
		if value.Kind() == reflect.Pointer && value.IsNil() {
			value.Set(reflect.New(value.Type().Elem()))
		}
		value = reflect.Indirect(value).Field(i)
	}
	return value
}
