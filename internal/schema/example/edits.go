package example

import (
	"fmt"
	"iter"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/crdloom/crdloom/internal/schema"
)

// Nearby yields a value of a node, and then values that differ from it in what a rule
// or some branches speak of. Those that take fewer edits come first.
func Nearby(node *schema.Node, start any, rule string, branches ...*schema.Node) iter.Seq[any] {
	return func(yield func(any) bool) {
		paths := mentionedPaths(node, rule)
		for _, branch := range branches {
			paths = append(paths, pathsInBranch(node, branch, nil)...)
		}
		all := append(edits(node, rule, paths), listEdits(node, rule, paths)...)
		seen := map[string]bool{fmt.Sprint(start): true}
		if !yield(start) {
			return
		}
		for queue := []any{start}; len(queue) > 0; queue = queue[1:] {
			for _, change := range all {
				value := change(runtime.DeepCopyJSONValue(queue[0]))
				if key := fmt.Sprint(value); !seen[key] {
					seen[key], queue = true, append(queue, value)
					if !yield(value) {
						return
					}
				}
			}
		}
	}
}

// pathsInBranch returns the keys of each field below a node that a branch requires or constrains.
func pathsInBranch(node, branch *schema.Node, prefix []string) (paths [][]string) {
	add := func(key string) []string {
		path := append(slices.Clip(prefix), key)
		if existing, _ := existingPart(node, path); len(existing) == len(path) {
			paths = append(paths, path)
		}
		return path
	}
	for _, key := range branch.RequiredKeys {
		add(key)
	}
	for _, property := range branch.Properties {
		below := pathsInBranch(node, property, add(property.Key))
		paths = append(paths, below...)
	}
	for _, inner := range branch.Branches() {
		paths = append(paths, pathsInBranch(node, inner, prefix)...)
	}
	return paths
}

// listEdits repeat the first item of each list that a rule reads, for rules that count items or want them to differ.
func listEdits(node *schema.Node, rule string, paths [][]string) (all []edit) {
	_, numbers := literalsOf(rule)
	for _, length := range slices.Compact(slices.Sorted(slices.Values(append(numbers, 2)))) {
		if length < 2 || length > maxSize {
			continue
		}
		repeat := func(value any) any {
			if list, _ := value.([]any); len(list) > 0 {
				return runtime.DeepCopyJSONValue(slices.Repeat(list[:1], int(length)))
			}
			return value
		}
		all = append(all, repeat)
		for _, path := range paths {
			if _, target := existingPart(node, path); target.Type == schema.List {
				key := path[len(path)-1]
				all = append(all, atHolder(node, path, func(holder map[string]any) { holder[key] = repeat(holder[key]) }))
			}
		}
	}
	return all
}

// edit changes a value, in place if it likes.
type edit func(value any) any

// edits lists what might change the result of a rule that reads the fields at paths, the likeliest
// first: add one of them, add all, make the rule's equalities hold, change one, remove one.
func edits(node *schema.Node, rule string, paths [][]string) []edit {
	var adds, sets, removals []edit
	for _, path := range paths {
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
