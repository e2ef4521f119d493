package editor

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
)

// Edit is one change that was made to a Go value.
type Edit struct{ Action, Path string }

// Actions are all that an Edit can do.
var Actions = []string{assignSpec, set, unset, addEntry, removeEntry, insertItem, removeItem, swapItems}

const (
	assignSpec  = "assign a spec"
	set         = "set"
	unset       = "unset"
	addEntry    = "add an entry"
	removeEntry = "remove an entry"
	insertItem  = "insert an item"
	removeItem  = "remove an item"
	swapItems   = "swap items"
)

type editor struct {
	*rand.Rand
	edits []Edit
	// serial makes each new string and number unlike any other.
	serial int
}

func (e *editor) record(action string, p place) { e.edits = append(e.edits, Edit{action, p.path}) }

func (e *editor) assignSpec(root place, donor reflect.Value) {
	if donor.Type() != root.value.Type() {
		return
	}
	donated := place{value: donor, history: &History{}}.children()
	for i, field := range root.children() {
		if field.path == ".spec" {
			field.value.Set(donated[i].value)
			field.history.replace()
			e.record(assignSpec, field)
		}
	}
}

// editBelow makes one edit inside a place, or else of the place itself.
func (e *editor) editBelow(p place) {
	p.history.Edits++
	children, kind := p.children(), reflect.Indirect(p.value).Kind()
	isCollection := kind == reflect.Map || kind == reflect.Slice && !isBytes(reflect.Indirect(p.value).Type())
	switch {
	case p.path != "" && !p.value.IsZero() && (e.IntN(12) == 0 || len(children) == 0 && e.IntN(3) == 0):
		p.value.SetZero()
		p.history.replace()
		e.record(unset, p)
	case isCollection && (len(children) == 0 || e.IntN(5) < 2):
		if kind == reflect.Map {
			e.editMap(p)
		} else {
			e.editList(p)
		}
	case len(children) > 0:
		child := e.pickBySize(children)
		e.editBelow(child)
		if child.store != nil {
			child.store()
		}
	case p.path != "":
		e.fill(p.value)
		p.history.replace()
		e.record(set, p)
	}
}

func (e *editor) pickBySize(places []place) (picked place) {
	total := 0
	for _, p := range places {
		size := p.size()
		total += size
		if e.IntN(total) < size {
			picked = p
		}
	}
	return picked
}

func (e *editor) editMap(p place) {
	entries := reflect.Indirect(p.value)
	if keys := sortedKeys(entries); len(keys) > 0 && e.IntN(2) == 0 {
		key := keys[e.IntN(len(keys))]
		entries.SetMapIndex(key, reflect.Value{})
		p.history.Member(key.String()).replace()
		e.record(removeEntry, p)
		return
	}
	if entries.IsNil() {
		entries.Set(reflect.MakeMap(entries.Type()))
	}
	// Objects often have the key "a", also with a value that Go left out.
	key := []string{"a", "added"}[e.IntN(2)]
	entries.SetMapIndex(reflect.ValueOf(key).Convert(entries.Type().Key()), e.newValue(entries.Type().Elem()))
	p.history.Member(key).replace()
	e.record(addEntry, p)
}

func (e *editor) editList(p place) {
	list, history := reflect.Indirect(p.value), p.history
	length := list.Len()
	switch choice := e.IntN(3); {
	case choice == 0 && length > 1:
		i := e.IntN(length)
		j := (i + 1 + e.IntN(length-1)) % length
		reflect.Swapper(list.Interface())(i, j)
		history.Items[i], history.Items[j] = history.Items[j], history.Items[i]
		e.record(swapItems, p)
	case choice == 1 && length > 0:
		i := e.IntN(length)
		list.Set(reflect.AppendSlice(list.Slice(0, i), list.Slice(i+1, length)))
		history.Items = slices.Delete(history.Items, i, i+1)
		e.record(removeItem, p)
	default:
		i := e.IntN(length + 1)
		list.Set(reflect.AppendSlice(reflect.Append(list.Slice3(0, i, i), e.newValue(list.Type().Elem())), list.Slice(i, length)))
		history.Items = slices.Insert(history.Items, i, &History{IsNew: true, IsReplaced: true})
		e.record(insertItem, p)
	}
}

func (e *editor) newValue(t reflect.Type) reflect.Value {
	value := reflect.New(t).Elem()
	e.fill(value)
	return value
}

// fill gives a scalar another value, and puts a little into anything that is empty.
func (e *editor) fill(value reflect.Value) {
	e.serial++
	n := 1000 + e.serial
	if nth := scalarStructs[value.Type()]; nth != nil {
		value.Set(reflect.ValueOf(nth(n)))
		return
	}
	switch value.Kind() {
	case reflect.Pointer:
		if value.IsNil() {
			value.Set(reflect.New(value.Type().Elem()))
		}
		// Some stay zero, which is not the same as unset.
		if e.IntN(5) > 0 {
			e.fill(value.Elem())
		}
	case reflect.Struct:
		for _, field := range (place{value: value, history: &History{}}).children() {
			if e.IntN(2) == 0 {
				e.fill(field.value)
			}
		}
	case reflect.Slice:
		if isBytes(value.Type()) {
			value.SetBytes(fmt.Append(nil, n))
		} else {
			value.Set(reflect.MakeSlice(value.Type(), 0, 0))
		}
	case reflect.Map:
		value.Set(reflect.MakeMap(value.Type()))
	case reflect.String:
		value.SetString(fmt.Sprint("new", n))
	case reflect.Bool:
		value.SetBool(!value.Bool())
	case reflect.Int32, reflect.Int64:
		value.SetInt(int64(n))
	case reflect.Float64:
		value.SetFloat(float64(n) + 0.5)
	}
}
