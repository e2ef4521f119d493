package exact

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/test/exact/editor"
	"github.com/crdloom/crdloom/test/roundtrip"
)

// editedList says what can be known of a list's items from their Go values alone.
type editedList struct {
	before, after []any
	// items has the true origin of each item of after.
	items []*editor.History
	edits int
	keys  []string
}

// itemKeys returns the keys that identify an item of a list.
func itemKeys(list *schema.Node) []string {
	switch {
	case list != nil && len(list.ListMapKeys) > 0:
		return list.ListMapKeys
	case list != nil && list.Key == "conditions" && list.Elem.Find("type") != nil && list.Elem.Find("status") != nil:
		return []string{"type"}
	}
	return []string{"name"}
}

// lookalikes returns the other items that item i cannot be told from. Only theirs, of
// all that was remembered, may land on it.
func (l editedList) lookalikes(i int) (origins []int) {
	item := l.items[i]
	var own any = absent{}
	if !item.IsNew {
		own = l.before[item.Origin]
	}
	parts := func(item any) []string { return append(fields(item), leaves(item)...) }
	gained := slices.DeleteFunc(parts(l.after[i]), func(part string) bool { return slices.Contains(parts(own), part) })
	for origin, other := range l.before {
		var alike bool
		switch {
		case !item.IsNew && origin == item.Origin:
		case reflect.DeepEqual(other, own):
			// If the only edit took one of two twins away, the other is in doubt, and must not get the wrong one's.
			alike = l.edits > 1 || count(l.after, own) >= count(l.before, own)
		default:
			alike = reflect.DeepEqual(other, l.after[i]) || len(common(gained, parts(other))) > 0
		}
		if alike {
			origins = append(origins, origin)
		}
	}
	return origins
}

// isRecognisable reports whether item i must keep what was remembered in it.
func (l editedList) isRecognisable(i int) bool {
	item := l.items[i]
	if item.IsNew {
		return false
	}
	was, now := l.before[item.Origin], l.after[i]
	if reflect.DeepEqual(was, now) {
		return count(l.before, was) == count(l.after, was)
	}
	for other := range l.items {
		if lookalikes := l.lookalikes(other); other == i && len(lookalikes) > 0 || slices.Contains(lookalikes, item.Origin) {
			return false
		}
	}
	if len(l.identity(was)) > 0 || len(l.identity(now)) > 0 {
		identity := func(item any) []string { return []string{roundtrip.Text(l.identity(item))} }
		return l.keeps(was, now, identity, 1)
	}
	return l.keeps(was, now, fields, 0.5) || l.keeps(was, now, leaves, 0.75)
}

func (l editedList) identity(item any) map[string]any {
	identity := map[string]any{}
	for _, key := range l.keys {
		if value := member(item, key); !isEmpty(value) {
			identity[key] = value
		}
	}
	return identity
}

// keeps reports whether a share of an item's parts is unchanged, and one of those is in no other item.
func (l editedList) keeps(was, now any, parts func(any) []string, share float64) bool {
	kept := common(parts(was), parts(now))
	holders := func(items []any, part string) int {
		return len(slices.DeleteFunc(slices.Clone(items), func(item any) bool { return !slices.Contains(parts(item), part) }))
	}
	isUnique := func(part string) bool { return holders(l.before, part) == 1 && holders(l.after, part) == 1 }
	return float64(len(kept)) >= share*float64(len(parts(was))) && slices.ContainsFunc(kept, isUnique)
}

// fields returns each key and value of an object, but for empty ones.
func fields(item any) (parts []string) {
	object, _ := item.(map[string]any)
	for key, value := range object {
		if !isEmpty(value) {
			parts = append(parts, roundtrip.Text([]any{key, value}))
		}
	}
	return parts
}

// leaves returns each scalar that is not empty, with the keys that lead to it.
func leaves(value any) (parts []string) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			for _, leaf := range leaves(inner) {
				parts = append(parts, roundtrip.Text(key)+leaf)
			}
		}
	case []any:
		for _, item := range value {
			parts = append(parts, leaves(item)...)
		}
	default:
		if !isEmpty(value) {
			parts = []string{roundtrip.Text(value)}
		}
	}
	slices.Sort(parts)
	return slices.Compact(parts)
}

// isEmpty finds what Go writes for a value that was never set.
func isEmpty(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return len(fields(value)) == 0
	case []any:
		return len(value) == 0
	}
	return slices.Contains([]any{absent{}, nil, "", false, json.Number("0")}, value)
}

func common(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(part string) bool { return !slices.Contains(b, part) })
}

func count(items []any, value any) int {
	return len(slices.DeleteFunc(slices.Clone(items), func(item any) bool { return !reflect.DeepEqual(item, value) }))
}
