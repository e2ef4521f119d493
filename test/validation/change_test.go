package validation

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
)

// place is where a value is kept in an object.
type place struct {
	value any
	set   func(any)
	// remove is nil for an item of a list.
	remove func()
}

func placesIn(value any) (places []place) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			places = append(places, place{value[key], func(v any) { value[key] = v }, func() { delete(value, key) }})
			places = append(places, placesIn(value[key])...)
		}
	case []any:
		for i := range value {
			places = append(places, place{value: value[i], set: func(v any) { value[i] = v }})
			places = append(places, placesIn(value[i])...)
		}
	}
	return places
}

// changed returns a copy of an object with one or two values changed. They keep
// their types, since the Go type would not hold any other.
func changed(random *rand.Rand, object map[string]any) map[string]any {
	out := runtime.DeepCopyJSON(object)
	delete(out, "apiVersion")
	delete(out, "kind")
	for range 1 + random.IntN(2) {
		if places := placesIn(out); len(places) > 0 {
			change(random, places[random.IntN(len(places))])
		}
	}
	out["apiVersion"], out["kind"] = object["apiVersion"], object["kind"]
	return out
}

func change(random *rand.Rand, at place) {
	pick := func(values ...any) { at.set(values[random.IntN(len(values))]) }
	if at.remove != nil && random.IntN(4) == 0 {
		at.remove()
		return
	}
	switch value := at.value.(type) {
	case string:
		pick("", "Not Valid!", strings.Repeat("x", 300), value+"-2", strings.ToUpper(value), "/a//../b", "HTTPS", "TCP")
	case int64:
		pick(int64(0), int64(-1), int64(70000), value+1)
	case float64:
		pick(-0.5, 1.5)
	case bool:
		at.set(!value)
	case []any:
		pick([]any{}, runtime.DeepCopyJSONValue(slices.Repeat(value, 2)), runtime.DeepCopyJSONValue(slices.Repeat(value[:min(1, len(value))], 65)))
	case map[string]any:
		at.set(map[string]any{})
	}
}
