package exact

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/test/exact/editor"
	"github.com/crdloom/crdloom/test/roundtrip"
)

// absent is the value of a key that an object does not have.
type absent struct{}

func (absent) MarshalJSON() ([]byte, error) { return []byte(`"(absent)"`), nil }

// oneOf stands in a JSON value where the rule allows several outcomes.
type oneOf struct{ OneOf []any }

// change is one place of an object: as it was read, and in the editor's views
// before and after the edits. A nil node is one that the types' schema lacks.
type change struct {
	read, before, after any
	node                *schema.Node
	history             *editor.History
}

func member(value any, key string) any {
	object, _ := value.(map[string]any)
	if found, has := object[key]; has {
		return found
	}
	return absent{}
}

func is[Type any](value any) bool {
	_, is := value.(Type)
	return is
}

// model applies edits to the JSON that was read. It counts what it demands of
// items, so that the test can tell that it demands something.
type model struct{ followed, doubted int }

// expect is the rule: what the program did not change is as it was read, and the rest is as Go has it.
func (m *model) expect(c change) any {
	switch {
	case reflect.DeepEqual(c.before, c.after):
		return c.read
	case !is[map[string]any](c.read) && is[map[string]any](c.after) && reflect.DeepEqual(plain(c.before), plain(c.after)):
		// Only nil and empty have changed places, which Go does not write.
		return oneOf{[]any{c.read, plain(c.after)}}
	case isOmitted(c.after):
		// It has to be written only if something is remembered in it.
		object := m.expectObject(c)
		for key, value := range object {
			if !allows(value, absent{}) && !allows(value, plain(member(c.after, key))) {
				return object
			}
		}
		return oneOf{[]any{object, absent{}}}
	case is[map[string]any](c.after):
		return m.expectObject(c)
	case is[[]any](c.read) && is[[]any](c.before) && is[[]any](c.after):
		return m.expectList(c)
	}
	return plain(c.after)
}

func (m *model) expectObject(c change) map[string]any {
	read, wasObject := c.read.(map[string]any)
	before, _ := c.before.(map[string]any)
	after, _ := c.after.(map[string]any)
	object := map[string]any{}
	for _, key := range roundtrip.Keys(read, before, after) {
		if key == editor.Omitted {
			continue
		}
		inner := change{member(read, key), member(before, key), member(after, key), childNode(c.node, key), c.history.Member(key)}
		object[key] = m.expect(inner)
		if !wasObject {
			// An object that is new to the server may come with the zero values of its required fields.
			object[key] = oneOf{[]any{object[key], plain(inner.after)}}
		}
	}
	return object
}

func isOmitted(view any) bool { return member(view, editor.Omitted) == nil }

// plain returns what Go writes for a view.
func plain(view any) any {
	if isOmitted(view) {
		return absent{}
	}
	switch view := view.(type) {
	case map[string]any:
		object := map[string]any{}
		for key, value := range view {
			if !isOmitted(value) {
				object[key] = plain(value)
			}
		}
		return object
	case []any:
		list := make([]any, len(view))
		for i, item := range view {
			list[i] = plain(item)
		}
		return list
	}
	return view
}

func childNode(node *schema.Node, key string) *schema.Node {
	if node != nil && node.Elem != nil {
		return node.Elem
	}
	return node.Find(key)
}

func (m *model) expectList(c change) []any {
	read, before, after := c.read.([]any), c.before.([]any), c.after.([]any)
	list := editedList{
		before: plain(before).([]any), after: plain(after).([]any),
		items: c.history.ItemsOf(len(after)), edits: c.history.Edits, keys: itemKeys(c.node),
	}
	expected := make([]any, len(after))
	for i, item := range list.items {
		var outcomes []any
		from := func(origin int, history *editor.History) {
			outcomes = append(outcomes, m.expect(change{read[origin], before[origin], after[i], childNode(c.node, ""), history}))
		}
		if !item.IsNew {
			from(item.Origin, item)
		}
		for _, origin := range list.lookalikes(i) {
			from(origin, &editor.History{IsReplaced: true})
		}
		if !list.isRecognisable(i) {
			outcomes = append(outcomes, list.after[i])
		}
		expected[i] = oneOf{outcomes}
		if len(outcomes) == 1 {
			expected[i] = outcomes[0]
		}
		switch {
		case item.IsNew || reflect.DeepEqual(read[item.Origin], list.before[item.Origin]):
		case len(outcomes) == 1:
			m.followed++
		default:
			m.doubted++
		}
	}
	return expected
}

func allows(want, got any) bool { return len(mismatches("", want, got)) == 0 }

// mismatches lists where a JSON value is not one that the model allows.
func mismatches(path string, want, got any) (found []string) {
	switch want := want.(type) {
	case oneOf:
		if slices.ContainsFunc(want.OneOf, func(outcome any) bool { return allows(outcome, got) }) {
			return nil
		}
		return mismatches(path, want.OneOf[0], got)
	case map[string]any:
		if object, isObject := got.(map[string]any); isObject {
			for _, key := range roundtrip.Keys(want, object) {
				found = append(found, mismatches(schema.JoinPath(path, key), member(want, key), member(object, key))...)
			}
			return found
		}
	case []any:
		if list, isList := got.([]any); isList && len(list) == len(want) {
			for i := range want {
				found = append(found, mismatches(fmt.Sprintf("%s[%d]", path, i), want[i], list[i])...)
			}
			return found
		}
	default:
		if want == got {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s is %s, want %s", path, roundtrip.Text(got), roundtrip.Text(want))}
}
