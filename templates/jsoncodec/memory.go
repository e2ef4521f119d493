package jsoncodec

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
)

// note says how the JSON that was read at one place differs from what its Go
// value would write. A kind's memory is the note of the whole object, as JSON.
type note struct {
	// Keys and Items have the notes of the parts of an object or a list. ListKeys identify an item.
	Keys     map[string]*note `json:"keys,omitempty"`
	Items    []Item[note]     `json:"items,omitempty"`
	ListKeys []string         `json:"by,omitempty"`

	// Any other note replaces the value with Read, for as long as Go writes it as
	// Written. Each of the two is empty for a key that is left out.
	Read    json.RawMessage `json:"read,omitempty"`
	Written json.RawMessage `json:"for,omitempty"`
	// IsSet says that the field was not nil, although it is left out, as an empty map may be.
	IsSet bool `json:"set,omitempty"`
	// IsUnknown says that no field shows what was read.
	IsUnknown bool `json:"unknown,omitempty"`
}

// memoryDepth is the depth at which a memory starts. It nests up to three times
// as deeply as its object, and must fit within maxDepth whenever the object does.
const memoryDepth = -3 * maxDepth

func (n *note) hasParts() bool { return n != nil && (n.Keys != nil || n.Items != nil) }

func (n *note) at(key string) *note {
	if n == nil {
		return nil
	}
	return n.Keys[key]
}

// memberBits has a bit for each member of a struct that has a note. Members 64 apart share one.
func (n *note) memberBits(p *plan) (bits uint64) {
	if n != nil {
		for key := range n.Keys {
			if m := p.byKey[key]; m != nil {
				bits |= 1 << (m.number % 64)
			}
		}
	}
	return bits
}

func isSet(field reflect.Value) bool { return canBeNil(field.Kind()) && !field.IsNil() }

// canonical gives equal values one spelling, so that equal objects have equal memories.
func canonical(data []byte) json.RawMessage {
	if len(data) <= 2 || data[0] != '{' && data[0] != '[' && bytes.IndexByte(data, '\\') < 0 {
		return slices.Clone(data)
	}
	value := anyOf(data)
	if text, isText := value.(string); isText {
		return appendString(nil, text)
	}
	data, _ = json.Marshal(value)
	return data
}

// remember replaces an object's memory. notes may be nil.
func (p *plan) remember(object reflect.Value, notes *note) (err error) {
	var data []byte
	if notes != nil {
		data, err = marshal(reflect.ValueOf(notes).Elem(), memoryDepth)
	}
	fieldAt(object, p.memory.index).SetString(string(data))
	return err
}

// recall returns the notes in an object's memory, or nil. The next call may return them
// again, since the objects of one list often have the same memory.
func (e *encoder) recall(p *plan, object reflect.Value) *note {
	field := p.memory.in(object)
	if !field.IsValid() || field.Len() == 0 {
		return nil
	}
	if memory := field.String(); memory != e.lastMemory {
		notes := new(note)
		// Text that is no JSON object holds no data. Tests that fill an object at random put it there.
		if memory[0] != '{' || unmarshal(scanner{data: []byte(memory), depth: memoryDepth}, reflect.ValueOf(notes).Elem(), nil) != nil {
			return nil
		}
		if notes.Keys == nil {
			e.fail(fmt.Errorf("%s must be empty, or as decoding left it", p.memory.key))
			return nil
		}
		e.lastMemory, e.lastNotes = memory, notes
	}
	return e.lastNotes
}

// UnknownPaths lists the places where Marshal would write something that no field shows.
func UnknownPaths(in runtime.Object) []string {
	object := reflect.ValueOf(in).Elem()
	var e encoder
	e.object(planOfStruct(object.Type()), object, nil)
	for i, path := range e.unknownPaths {
		e.unknownPaths[i] = strings.TrimPrefix(path, ".")
	}
	slices.Sort(e.unknownPaths)
	return e.unknownPaths
}

// plain returns what a Go value writes with no notes. The next call overwrites it.
func (e *encoder) plain(p *plan, value reflect.Value) []byte {
	e.out, e.err = e.out[:0], nil
	e.value(p, value, nil)
	return e.out
}

// items returns what each item of a list writes with no notes.
func (e *encoder) items(p *plan, list reflect.Value) [][]byte {
	trial, items := encoder{depth: e.depth, out: make([]byte, 0, 512)}, make([][]byte, list.Len())
	for i := range items {
		start := len(trial.out)
		trial.value(p.elem, list.Index(i), nil)
		items[i] = trial.out[start:]
	}
	e.fail(trial.err)
	return items
}

// restore writes a value that has a note. It writes nothing if its key is to be left out.
func (e *encoder) restore(p *plan, value reflect.Value, n *note, isOmitted bool) {
	start, restored := len(e.out), e.restored
	switch {
	case n.hasParts():
		e.value(p, value, n)
		if isOmitted && e.restored == restored {
			e.out = e.out[:start]
		}
	case isOmitted:
		if n.Written == nil && n.IsSet == isSet(value) {
			e.writeRead(n)
		}
	default:
		e.value(p, value, nil)
		if bytes.Equal(e.out[start:], n.Written) {
			e.out = e.out[:start]
			e.writeRead(n)
		}
	}
}

func (e *encoder) writeRead(n *note) {
	e.out = append(e.out, n.Read...)
	e.restored++
	if n.IsUnknown {
		e.unknownPaths = append(e.unknownPaths, "")
	}
}

func (e *encoder) restoreItem(p *plan, item reflect.Value, index int, n *note) {
	paths := len(e.unknownPaths)
	e.restore(p, item, n, false)
	for i := paths; i < len(e.unknownPaths); i++ {
		e.unknownPaths[i] = "[" + strconv.Itoa(index) + "]" + e.unknownPaths[i]
	}
}

func (e *encoder) restoreKey(key string, p *plan, value reflect.Value, n *note, isOmitted bool) {
	beforeKey, paths := len(e.out), len(e.unknownPaths)
	e.out = append(appendString(e.out, key), ':')
	beforeValue := len(e.out)
	e.restore(p, value, n, isOmitted)
	if len(e.out) == beforeValue {
		e.out = e.out[:beforeKey]
		return
	}
	e.out = append(e.out, ',')
	for i := paths; i < len(e.unknownPaths); i++ {
		e.unknownPaths[i] = "." + key + e.unknownPaths[i]
	}
}

// restoreUnknownKeys writes the keys that were read, and that are neither among a
// struct's members nor in a map. entries need not be valid.
func (e *encoder) restoreUnknownKeys(n *note, entries reflect.Value, members map[string]*member) {
	if n == nil {
		return
	}
	for _, key := range appendSortedKeys(make([]string, 0, 8), n.Keys) {
		isEntry := entries.IsValid() && entries.MapIndex(reflect.ValueOf(key).Convert(entries.Type().Key())).IsValid()
		if inner := n.Keys[key]; inner != nil && inner.IsUnknown && !inner.hasParts() && members[key] == nil && !isEntry {
			e.restoreKey(key, nil, reflect.Value{}, inner, true)
		}
	}
}
