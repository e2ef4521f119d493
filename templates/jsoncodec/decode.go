package jsoncodec

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Unmarshal replaces a struct with what data holds, but merges a fragment into a kind. Keys match with
// their case, as on an API server. A value that its field cannot hold is an error only if the struct has no memory.
func Unmarshal[Struct any](data []byte, out *Struct) error {
	if out == nil {
		return fmt.Errorf("cannot decode into a nil %T; if a struct embeds it, give that field a name", out)
	}
	object := reflect.ValueOf(out).Elem()
	data, err := mergedIfPartial(data, object)
	if err != nil {
		return err
	}
	return unmarshal(scanner{data: data}, object, nil)
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// decoder fills addressable values that are zero. Its methods return a note
// if the Go value would not write what they read, and else nil.
type decoder struct {
	scanner
	// root is the plan of the outermost struct. Without its memory, no notes are made.
	root *plan
	// inheritance is set in a conversion.
	inheritance inheritance
	// path leads to the value being read.
	path []step
	// isRead has a flag for each member of each struct being read.
	isRead []bool
	// trial finds out what a Go value would write.
	trial encoder
}

// step is a key of a struct, or of a map if isEntry.
type step struct {
	key     string
	isEntry bool
}

func (d *decoder) enter(s step) { d.path = append(d.path, s) }
func (d *decoder) leave()       { d.path = d.path[:len(d.path)-1] }

func unmarshal(input scanner, object reflect.Value, ofSource inheritance) error {
	d := decoders.Get().(*decoder)
	d.scanner, d.root, d.inheritance = input, planOfStruct(object.Type()), ofSource
	defer func() {
		d.data, d.path, d.isRead = nil, d.path[:0], d.isRead[:0]
		decoders.Put(d)
	}()
	var notes *note
	switch d.peek() {
	case '{':
		object.SetZero()
		notes = d.object(d.root, object)
	case 'n':
		// By encoding/json's convention, null leaves a struct as it is.
		d.skip()
	default:
		d.fail(d.typeError(d.skip(), object))
	}
	d.end()
	if d.err != nil || notes == nil {
		return d.err
	}
	return d.root.remember(object, notes)
}

func (d *decoder) remembers() bool { return d.root.memory != nil && d.err == nil }

func (d *decoder) value(p *plan, value reflect.Value) *note {
	switch first := d.peek(); {
	case p.kind == reflect.String && first == '"':
		value.SetString(string(d.text()))
		return nil
	case p.kind == reflect.Pointer && first != 'n':
		return d.pointer(p, value)
	case p.kind == reflect.Struct && first == '{':
		return d.object(p, value)
	case p.kind == reflect.Map && first == '{':
		return d.entries(p, value)
	case p.kind == reflect.Slice && first == '[':
		return d.list(p, value)
	default:
		return d.leaf(p, value)
	}
}

func (d *decoder) pointer(p *plan, pointer reflect.Value) *note {
	pointer.Set(reflect.New(pointer.Type().Elem()))
	n := d.value(p.elem, pointer.Elem())
	if n != nil && n.IsUnknown {
		pointer.SetZero()
		n.Written = json.RawMessage("null")
	}
	return n
}

func (d *decoder) list(p *plan, list reflect.Value) *note {
	var notes map[int]*note
	length := 0
	for more := d.open(']'); more; more = d.next(']') {
		list.Grow(1)
		length++
		list.SetLen(length)
		if n := d.value(p.elem, list.Index(length-1)); n != nil {
			notes = with(notes, length-1, n)
		}
	}
	if length == 0 {
		list.Set(reflect.MakeSlice(list.Type(), 0, 0))
	}
	if notes == nil {
		return nil
	}
	n := &note{ListKeys: d.listKeys()}
	n.Items = Describe[note](d.trial.items(p, list), n.ListKeys)
	for i, inner := range notes {
		n.Items[i].Patch = inner
	}
	return n
}

// listKeys returns the keys that identify the items of the list being read.
func (d *decoder) listKeys() []string {
	var keys []string
	for _, step := range d.path {
		if !step.isEntry {
			keys = append(keys, step.key)
		}
	}
	return d.root.listKeys[strings.Join(keys, ".")]
}

func with[Key comparable](notes map[Key]*note, key Key, n *note) map[Key]*note {
	if notes == nil {
		notes = map[Key]*note{}
	}
	notes[key] = n
	return notes
}

// objectNotes are the notes of an object's keys.
type objectNotes map[string]*note

// set also takes nil, since the last of two equal keys wins.
func (o *objectNotes) set(key []byte, n *note) {
	if n != nil {
		*o = with(*o, string(key), n)
	} else if *o != nil {
		delete(*o, string(key))
	}
}

func (o objectNotes) note() *note {
	if len(o) == 0 {
		return nil
	}
	return &note{Keys: o}
}

func (d *decoder) entries(p *plan, entries reflect.Value) *note {
	var notes objectNotes
	entries.Set(reflect.MakeMap(entries.Type()))
	texts, _ := entries.Interface().(map[string]string)
	for more := d.open('}'); more; more = d.next('}') {
		key := d.key()
		// Labels and annotations are the commonest maps, and need no reflection.
		if texts != nil && d.peek() == '"' {
			texts[string(key)] = string(d.text())
			notes.set(key, nil)
		} else {
			notes.set(key, d.entry(p, entries, key))
		}
	}
	return notes.note()
}

func (d *decoder) entry(p *plan, entries reflect.Value, key []byte) *note {
	name, entry := string(key), reflect.New(entries.Type().Elem()).Elem()
	d.enter(step{key: name, isEntry: true})
	n := d.value(p.elem, entry)
	d.leave()
	if n != nil && n.IsUnknown {
		entry, n.Written = reflect.Value{}, nil
	}
	entries.SetMapIndex(reflect.ValueOf(name).Convert(entries.Type().Key()), entry)
	return n
}

func (d *decoder) object(p *plan, object reflect.Value) *note {
	var notes objectNotes
	flags := len(d.isRead)
	d.isRead = slices.Grow(d.isRead, len(p.members))[:flags+len(p.members)]
	clear(d.isRead[flags:])
	for more := d.open('}'); more; more = d.next('}') {
		key := d.key()
		m := p.byKey[string(key)]
		if m == nil {
			notes.set(key, d.unknownKey(p, object, key))
			continue
		}
		field := fieldAt(object, m.index)
		if d.isRead[flags+m.number] {
			field.SetZero()
		}
		d.isRead[flags+m.number] = true
		d.enter(step{key: m.key})
		notes.set(key, d.member(m, object, field))
		d.leave()
	}
	for _, m := range p.required {
		if !d.isRead[flags+m.number] {
			if n := d.missingKey(m, object); n != nil {
				notes = with(notes, m.key, n)
			}
		}
	}
	d.isRead = d.isRead[:flags]
	return notes.note()
}

func (d *decoder) member(m *member, object, field reflect.Value) *note {
	isNull := d.peek() == 'n'
	if m.nullFlag != nil {
		fieldAt(object, m.nullFlag).SetBool(isNull)
	} else if m.absentFlag != nil {
		fieldAt(object, m.absentFlag).SetBool(isNull)
	}
	start := d.at
	n := d.value(m.plan, field)
	if d.err != nil {
		var mismatch *json.UnmarshalTypeError
		if errors.As(d.err, &mismatch) {
			mismatch.Struct, mismatch.Field = object.Type().Name(), strings.TrimSuffix(m.key+"."+mismatch.Field, ".")
		}
	}
	// The notes inside an omitted object bring it back by themselves.
	if !d.remembers() || n.hasParts() || !m.isOmitted(object, field) {
		return n
	}
	read := d.data[start:d.at]
	if d.inheritance != nil && n == nil && field.Kind() == reflect.Struct {
		// Conversion drops a status that it has emptied. In a zero struct that stays, it fills in the required keys.
		if string(read) == "{}" && !d.mayNote(read) {
			return nil
		}
		read = d.trial.plain(m.plan, field)
	}
	return &note{Read: canonical(read), IsUnknown: n != nil && n.IsUnknown, IsSet: isSet(field)}
}

func (d *decoder) unknownKey(p *plan, object reflect.Value, key []byte) *note {
	if p.unknown != nil {
		entries := fieldAt(object, p.unknown.index)
		if entries.IsNil() {
			entries.Set(reflect.MakeMap(entries.Type()))
		}
		return d.entry(p.unknown.plan, entries, key)
	}
	read := d.skip()
	if !d.remembers() {
		return nil
	}
	return &note{Read: canonical(read), IsUnknown: true}
}

func (d *decoder) missingKey(m *member, object reflect.Value) *note {
	if m.absentFlag != nil {
		fieldAt(object, m.absentFlag).SetBool(true)
	}
	field := m.in(object)
	d.enter(step{key: m.key})
	defer d.leave()
	if m.isOmitted(object, field) || !d.remembers() || !d.mayNote(nil) {
		return nil
	}
	return &note{Written: slices.Clone(d.trial.plain(m.plan, field))}
}

// fieldAt allocates the structs on the way that are embedded by a pointer.
func fieldAt(value reflect.Value, index []int) reflect.Value {
	value = value.Field(index[0])
	for _, i := range index[1:] {
		if value.Kind() == reflect.Pointer && value.IsNil() {
			value.Set(reflect.New(value.Type().Elem()))
		}
		value = reflect.Indirect(value).Field(i)
	}
	return value
}
