package example

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/crdloom/crdloom/internal/schema"
)

// Route leads from the root of an object to one value.
type Route []Step

// Step is a key of an object, or else an index of a list.
type Step struct {
	Key    string
	Index  int
	IsItem bool
}

// Missing stands for the value of a key that an object does not have.
type Missing struct{}

// Key returns the route to a member of this one's value.
func (r Route) Key(key string) Route { return append(slices.Clip(r), Step{Key: key}) }

// Item returns the route to an item of this one's value.
func (r Route) Item(index int) Route { return append(slices.Clip(r), Step{Index: index, IsItem: true}) }

// String returns the route as an API server writes it: spec.ports[0].name.
func (r Route) String() string {
	var path strings.Builder
	for i, step := range r {
		switch {
		case step.IsItem:
			fmt.Fprintf(&path, "[%d]", step.Index)
		case i > 0:
			path.WriteString("." + step.Key)
		default:
			path.WriteString(step.Key)
		}
	}
	return path.String()
}

// keys leaves out the indexes of lists.
func (r Route) keys() Route {
	return slices.DeleteFunc(slices.Clone(r), func(step Step) bool { return step.IsItem })
}

// In returns what an object has at the end of the route, or Missing.
func (r Route) In(object map[string]any) any {
	var value any = object
	for _, step := range r {
		list, _ := value.([]any)
		fields, _ := value.(map[string]any)
		if member, isPresent := fields[step.Key]; !step.IsItem && isPresent {
			value = member
		} else if step.IsItem && step.Index < len(list) {
			value = list[step.Index]
		} else {
			return Missing{}
		}
	}
	return value
}

// With returns a copy of an object that has a value at the end of the route. It adds the lists and objects on the way.
func (r Route) With(object map[string]any, value any) map[string]any {
	changed, _ := r.put(runtime.DeepCopyJSON(object), value).(map[string]any)
	return changed
}

func (r Route) put(holder, value any) any {
	if len(r) == 0 {
		return value
	}
	if r[0].IsItem {
		list, _ := holder.([]any)
		list = append(list, make([]any, max(0, r[0].Index+1-len(list)))...)
		list[r[0].Index] = r[1:].put(list[r[0].Index], value)
		return list
	}
	fields, isObject := holder.(map[string]any)
	if !isObject {
		fields = map[string]any{}
	}
	fields[r[0].Key] = r[1:].put(fields[r[0].Key], value)
	if fields[r[0].Key] == (Missing{}) {
		delete(fields, r[0].Key)
	}
	return fields
}

// requirement returns a branch that only a value with the whole route meets.
func (r Route) requirement() *schema.Node {
	branch := &schema.Node{Constraints: new(schema.Constraints)}
	switch {
	case len(r) == 0:
	case r[0].IsItem:
		branch.Elem = r[1:].requirement()
	default:
		member := r[1:].requirement()
		member.Key, branch.RequiredKeys, branch.Properties = r[0].Key, []string{r[0].Key}, []*schema.Node{member}
	}
	return branch
}
