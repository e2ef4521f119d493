package example

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdloom/crdloom/internal/schema"
)

// maxChecks bounds the search, in which each check compiles CEL rules.
const maxChecks = 80

type attempt struct {
	object map[string]any
	errs   field.ErrorList
}

// repair searches for a nearby object that breaks no CEL rule. A step must mend
// a broken rule, but may break others, as adding a field with rules of its own does.
func repair(root *schema.Node, object map[string]any, check func(map[string]any) field.ErrorList) (map[string]any, field.ErrorList) {
	best := attempt{object, check(object)}
	open := []attempt{best}
	seen := map[string]bool{fmt.Sprint(object): true}
	for len(best.errs) > 0 && len(open) > 0 {
		slices.SortStableFunc(open, func(a, b attempt) int { return len(a.errs) - len(b.errs) })
		current := open[0]
		open = open[1:]
		for cause, changed := range changes(root, current) {
			key := fmt.Sprint(changed)
			if seen[key] {
				continue
			}
			seen[key] = true
			if len(seen) > maxChecks {
				return best.object, best.errs
			}
			next := attempt{changed, check(changed)}
			if !mends(root, next, cause) {
				continue
			}
			open = append(open, next)
			if len(next.errs) < len(best.errs) {
				best = next
			}
			if len(next.errs) < len(current.errs) {
				break
			}
		}
	}
	return best.object, best.errs
}

// mends reports whether an error is gone, and not just hidden by a fault that
// keeps the rules from running.
func mends(root *schema.Node, next attempt, cause *field.Error) bool {
	return !slices.ContainsFunc(next.errs, func(err *field.Error) bool {
		return err.Field == cause.Field && err.Detail == cause.Detail || len(suspects(root, next.object, nil, "", err)) == 0
	})
}

// suspect is a rule that may be behind an error, and the value that it ran on.
type suspect struct {
	node *schema.Node
	// steps lead from the root to the value: keys and indices.
	steps []any
	rule  string
}

func suspects(node *schema.Node, value any, steps []any, path string, err *field.Error) []suspect {
	if !strings.HasPrefix(err.Field, path) {
		return nil
	}
	var found []suspect
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			childPath := strings.TrimPrefix(path+"."+key, ".")
			if node.Type == schema.Map {
				childPath = path + "[" + key + "]"
			}
			if child := childOf(node, key); child != nil {
				found = append(found, suspects(child, value[key], append(slices.Clip(steps), key), childPath, err)...)
			}
		}
	case []any:
		for i, item := range value {
			if node.Type == schema.List {
				found = append(found, suspects(node.Elem, item, append(slices.Clip(steps), i), fmt.Sprintf("%s[%d]", path, i), err)...)
			}
		}
	}
	for _, rule := range node.Rules {
		isHere := err.Field == path || path == "" && err.Field == "<nil>" || rule.FieldPath != ""
		if isHere && (rule.MessageExpression != "" || strings.Contains(err.Detail, strings.TrimSpace(rule.Rule)) ||
			rule.Message != "" && strings.Contains(err.Detail, strings.TrimSpace(rule.Message))) {
			found = append(found, suspect{node, steps, rule.Rule})
		}
	}
	return found
}

// changes yields copies of an object, each with one change that may mend an error.
func changes(root *schema.Node, current attempt) iter.Seq2[*field.Error, map[string]any] {
	return func(yield func(*field.Error, map[string]any) bool) {
		for _, err := range current.errs {
			for _, s := range suspects(root, current.object, nil, "", err) {
				for _, edit := range edits(s.node, s.rule) {
					changed, _ := apply(runtime.DeepCopyJSON(current.object), s.steps, edit).(map[string]any)
					if !yield(err, changed) {
						return
					}
				}
			}
		}
	}
}

// edit changes a value, in place if it likes.
type edit func(value any) any

func apply(value any, steps []any, change edit) any {
	if len(steps) == 0 {
		return change(value)
	}
	switch holder := value.(type) {
	case map[string]any:
		key, _ := steps[0].(string)
		holder[key] = apply(holder[key], steps[1:], change)
	case []any:
		i, _ := steps[0].(int)
		holder[i] = apply(holder[i], steps[1:], change)
	}
	return value
}

// edits lists what might satisfy a rule, the likeliest first: add a field that it
// names, add all of them, make its equalities hold, change one, remove one.
func edits(node *schema.Node, rule string) []edit {
	var adds, sets, removals []edit
	for _, path := range mentionedPaths(node, rule) {
		key := path[len(path)-1]
		_, target := existingPart(node, path)
		adds = append(adds, atHolder(node, path, func(map[string]any) {}))
		for _, value := range alternatives(target, rule) {
			sets = append(sets, atHolder(node, path, func(holder map[string]any) { holder[key] = runtime.DeepCopyJSONValue(value) }))
		}
		if !target.Required && path[0] != "metadata" {
			removals = append(removals, atHolder(node, path, func(holder map[string]any) { delete(holder, key) }))
		}
	}
	var equalities []edit
	for _, match := range equality.FindAllStringSubmatch(rule, -1) {
		path := keysOf(match[1])
		equalities = append(equalities, atHolder(node, path, func(holder map[string]any) { holder[path[len(path)-1]] = match[2] }))
	}
	for _, value := range alternatives(node, rule) {
		sets = append(sets, func(any) any { return runtime.DeepCopyJSONValue(value) })
	}
	return slices.Concat(adds, []edit{together(adds), together(equalities)}, sets, removals)
}

func together(edits []edit) edit {
	return func(value any) any {
		for _, each := range edits {
			value = each(value)
		}
		return value
	}
}

// atHolder returns an edit that adds the field at a path, then changes its object.
func atHolder(node *schema.Node, path []string, change func(holder map[string]any)) edit {
	return func(value any) any {
		start, inner := node, value
		if list, _ := value.([]any); len(list) > 0 {
			start, inner = node.Elem, list[0]
		}
		object, _ := inner.(map[string]any)
		if holder, _ := ensure(start, object, path); holder != nil {
			change(holder)
		}
		return value
	}
}
