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

// Repair searches for a nearby object that breaks no CEL rule. A step must mend
// a broken rule, but may break others, as adding a field with rules of its own does.
func Repair(root *schema.Node, object map[string]any, check func(map[string]any) field.ErrorList) (map[string]any, field.ErrorList) {
	return repair(root, object, check, maxChecks)
}

func repair(root *schema.Node, object map[string]any, check func(map[string]any) field.ErrorList, limit int) (map[string]any, field.ErrorList) {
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
			if len(seen) > limit {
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
	node  *schema.Node
	steps Route
	rule  string
}

func suspects(node *schema.Node, value any, steps Route, path string, err *field.Error) []suspect {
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
				found = append(found, suspects(child, value[key], steps.Key(key), childPath, err)...)
			}
		}
	case []any:
		for i, item := range value {
			if node.Type == schema.List {
				found = append(found, suspects(node.Elem, item, steps.Item(i), fmt.Sprintf("%s[%d]", path, i), err)...)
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
				for _, edit := range edits(s.node, s.rule, mentionedPaths(s.node, s.rule)) {
					if !yield(err, s.steps.With(current.object, edit(runtime.DeepCopyJSONValue(s.steps.In(current.object))))) {
						return
					}
				}
			}
		}
	}
}
