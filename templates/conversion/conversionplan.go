package conversion

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// conversionStep is how a value differs between a spoke and its hub.
type conversionStep uint8

const (
	conversionSame conversionStep = iota
	// Only that version has the field.
	conversionSpokeOnly
	conversionHubOnly
	// That version has a list, and the other one its first item.
	conversionSpokeList
	conversionHubList
	// One version takes any value, and the other one only an object.
	conversionObjectOnly
	// In one version a server prunes every key inside the value.
	conversionKeyless
)

// conversionPlan lists where two schemas differ. What it does not mention is
// carried over as it is, and so is everything under a nil plan.
type conversionPlan struct {
	key  string
	step conversionStep
	// fields are sorted by key.
	fields []conversionPlan
	// elem is for the items of a list, and for keys that are not among fields.
	elem *conversionPlan
	// itemKeys identify an item of a list.
	itemKeys []string
	hook     *conversionHook
}

func (p *conversionPlan) field(key string) *conversionPlan {
	if p == nil {
		return nil
	}
	i, found := slices.BinarySearchFunc(p.fields, key, func(field conversionPlan, key string) int { return strings.Compare(field.key, key) })
	if !found {
		return p.elem
	}
	return &p.fields[i]
}

func (p *conversionPlan) unwraps(toHub bool) bool {
	return p.step == conversionSpokeList && toHub || p.step == conversionHubList && !toHub
}

// conversionHook is a change that the schemas do not explain.
type conversionHook struct {
	toHub, fromHub func(any) (any, error)
}

// conversionFieldHook takes pointers, since users set hooks after plans are made.
func conversionFieldHook[Spoke, Hub any](path, name string, toHub *func(Spoke) (Hub, error), fromHub *func(Hub) (Spoke, error)) *conversionHook {
	return &conversionHook{conversionCall(path, name+".ToHub", toHub), conversionCall(path, name+".FromHub", fromHub)}
}

func conversionCall[From, To any](path, name string, hook *func(From) (To, error)) func(any) (any, error) {
	call := func(value any) (converted any, err error) {
		if *hook == nil {
			return nil, fmt.Errorf("the two versions give it different types; set %s", name)
		}
		var from From
		data, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		if err := utiljson.Unmarshal(data, &from); err != nil {
			return nil, err
		}
		to, err := (*hook)(from)
		if err != nil {
			return nil, err
		}
		if data, err = json.Marshal(to); err != nil {
			return nil, err
		}
		err = conversionUnmarshal(data, &converted)
		return converted, err
	}
	return func(value any) (any, error) {
		converted, err := call(value)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return converted, nil
	}
}

// conversionWalk runs a plan over an object's JSON form, which it does not change.
type conversionWalk struct {
	toHub    bool
	failures []error
}

// err returns each distinct failure of a hook, in a fixed order.
func (w *conversionWalk) err() error {
	slices.SortFunc(w.failures, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	return errors.Join(slices.CompactFunc(w.failures, func(a, b error) bool { return a.Error() == b.Error() })...)
}

// value reports false where the other version has no place for the value.
func (w *conversionWalk) value(plan *conversionPlan, value any) (any, bool) {
	switch {
	case plan == nil:
		return value, true
	// The version without the field may have read its key from a newer CRD. That value is not
	// carried either, since an edit of it could not return.
	case plan.step == conversionSpokeOnly || plan.step == conversionHubOnly:
		return nil, false
	case value == nil:
		return nil, true
	case plan.step == conversionKeyless:
		return value, !conversionHasKeys(value)
	case plan.hook != nil:
		return w.hooked(plan.hook, value)
	case plan.unwraps(w.toHub):
		if items, _ := value.([]any); len(items) > 0 {
			return w.value(plan.elem, items[0])
		}
		return nil, false
	case plan.unwraps(!w.toHub):
		item, held := w.value(plan.elem, value)
		return []any{item}, held
	}
	if fields, isObject := value.(map[string]any); isObject {
		return w.object(plan, fields), true
	}
	if plan.step == conversionObjectOnly {
		return nil, false
	}
	if items, isList := value.([]any); isList {
		return w.list(plan, items)
	}
	return value, true
}

func conversionHasKeys(value any) bool {
	fields, _ := value.(map[string]any)
	items, _ := value.([]any)
	return len(fields) > 0 || slices.ContainsFunc(items, conversionHasKeys)
}

func (w *conversionWalk) hooked(hook *conversionHook, value any) (any, bool) {
	call := hook.fromHub
	if w.toHub {
		call = hook.toHub
	}
	converted, err := call(value)
	if err != nil {
		w.failures = append(w.failures, err)
	}
	return converted, converted != nil
}

func (w *conversionWalk) object(plan *conversionPlan, fields map[string]any) map[string]any {
	converted := make(map[string]any, len(fields))
	for key, field := range fields {
		if field, held := w.value(plan.field(key), field); held {
			converted[key] = field
		}
	}
	return converted
}

func (w *conversionWalk) list(plan *conversionPlan, items []any) (any, bool) {
	converted := make([]any, len(items))
	for i, item := range items {
		var held bool
		if converted[i], held = w.value(plan.elem, item); !held {
			return nil, false
		}
	}
	return converted, true
}
