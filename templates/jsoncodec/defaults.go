package jsoncodec

import (
	"bytes"
	"encoding/json"
	"reflect"
)

// Default gives a kind its defaults by way of its JSON, as a server does. That is for
// an object whose fields do not show all that it would write. openAPI need have only
// the schemas that lead to a default. An object that cannot be encoded is left as it is.
func Default[Kind any](in *Kind, openAPI string) {
	var root schemaDefaults
	data, err := json.Marshal(in)
	if err != nil || json.Unmarshal([]byte(openAPI), &root) != nil {
		return
	}
	content := anyOf(data)
	if !root.fillInside(content) {
		return
	}
	var out Kind
	if data, err = json.Marshal(content); err != nil || json.Unmarshal(data, &out) != nil {
		return
	}
	object := reflect.ValueOf(in).Elem()
	adopt(planOfStruct(object.Type()), object, reflect.ValueOf(&out).Elem())
}

// adopt makes target write what source writes, and replaces only the parts that differ. That
// keeps pointers into target valid, and keeps what JSON does not carry, such as a field tagged "-".
func adopt(p *plan, target, source reflect.Value) {
	switch {
	case p.kind == reflect.Struct:
		adoptFields(p, target, source)
	case p.kind == reflect.Pointer && !target.IsNil() && !source.IsNil():
		adopt(p.elem, target.Elem(), source.Elem())
	case p.kind == reflect.Slice && target.Len() == source.Len() && source.Len() > 0:
		for i := range source.Len() {
			adopt(p.elem, target.Index(i), source.Index(i))
		}
	case p.kind == reflect.Map && target.Len() > 0 && source.Len() > 0:
		for _, key := range source.MapKeys() {
			entry := addressable(source.MapIndex(key))
			if old := target.MapIndex(key); old.IsValid() {
				entry = addressable(old)
				adopt(p.elem, entry, addressable(source.MapIndex(key)))
			}
			target.SetMapIndex(key, entry)
		}
	case p.kind != reflect.Invalid || !bytes.Equal(canonical(new(encoder).plain(p, target)), canonical(new(encoder).plain(p, source))):
		target.Set(source)
	}
}

func adoptFields(p *plan, target, source reflect.Value) {
	for _, m := range append([]*member{p.memory, p.unknown}, p.members...) {
		if m == nil || !m.in(source).IsValid() {
			continue
		}
		for _, flag := range [][]int{m.nullFlag, m.absentFlag} {
			if flag != nil {
				fieldAt(target, flag).Set(source.FieldByIndex(flag))
			}
		}
		adopt(m.plan, fieldAt(target, m.index), m.in(source))
	}
}

func addressable(value reflect.Value) reflect.Value {
	copied := reflect.New(value.Type()).Elem()
	copied.Set(value)
	return copied
}

type schemaDefaults struct {
	Default              json.RawMessage
	Nullable             bool
	Properties           map[string]*schemaDefaults
	Items                *schemaDefaults
	AdditionalProperties *schemaDefaults
}

// fill returns a value with its defaults, and whether it has gained any.
func (s *schemaDefaults) fill(value any, isPresent bool) (any, bool) {
	if s == nil {
		return value, false
	}
	isUnset := s.Default != nil && (!isPresent || value == nil && !s.Nullable)
	if isUnset {
		value = anyOf(s.Default)
	}
	return value, s.fillInside(value) || isUnset
}

func (s *schemaDefaults) fillInside(value any) (hasGained bool) {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			if filled, isChanged := s.Items.fill(item, true); isChanged {
				value[i], hasGained = filled, true
			}
		}
	case map[string]any:
		fillKey := func(key string, schema *schemaDefaults) {
			entry, isPresent := value[key]
			if filled, isChanged := schema.fill(entry, isPresent); isChanged {
				value[key], hasGained = filled, true
			}
		}
		for key := range value {
			fillKey(key, s.AdditionalProperties)
		}
		for key, property := range s.Properties {
			fillKey(key, property)
		}
	}
	return hasGained
}
