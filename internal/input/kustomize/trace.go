package kustomize

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/parallel"
)

// tracer finds, for each value of a built object, the resource or patch that it came from.
type tracer struct {
	// fallback is for a value that none of them has.
	fallback diag.Position
	sources  func() sources
}

// sources are what a build was made from.
type sources struct {
	resources, mergePatches []document
	// operations are those of JSON patches, by the pointer that they change.
	operations map[string][]*yaml.Node
}

func newTracer(k *kustomization) tracer {
	return tracer{fallback: diag.Position{File: k.file.Name}, sources: sync.OnceValue(func() sources {
		found := sources{operations: map[string][]*yaml.Node{}}
		for _, part := range slices.Backward(k.closure()) {
			found.resources = append(found.resources, parallel.FlatMap(part.resources, func(s *source) []document { return s.documents() })...)
			for _, file := range part.patches {
				for _, patch := range file.documents() {
					found.addPatch(patch.tree())
				}
			}
			found.addInline(part.root, part.file.Name)
		}
		return found
	})}
}

func (s *sources) addPatch(root *yaml.Node) {
	if root.Kind == yaml.MappingNode {
		s.mergePatches = append(s.mergePatches, newDocument(root))
		return
	}
	for _, operation := range root.Content {
		pointer := yamltree.Text(operation, "path")
		s.operations[pointer] = append(s.operations[pointer], operation)
	}
}

// addInline takes the patches that are written in a kustomization itself.
func (s *sources) addInline(node *yaml.Node, file string) {
	if node == nil {
		return
	}
	for _, patch := range parseInline(node, file) {
		s.addPatch(patch)
	}
	for _, child := range node.Content {
		s.addInline(child, file)
	}
}

// trace finds an object's sources by kind and name. Prefixes and suffixes may have been added
// to that, so the longest name that it contains counts. A patch with a target may have any name.
func (t tracer) trace(object *yaml.Node) {
	built := newDocument(object)
	if built.name == "" {
		return
	}
	likeness := func(source document) int {
		switch {
		case !strings.Contains(built.name, source.name):
			return 0
		case source.namespace == "" || source.namespace == built.namespace:
			return 2*len(source.name) + 1
		default:
			return 2 * len(source.name)
		}
	}
	likeliestFirst := func(all []document) []document {
		all = slices.DeleteFunc(slices.Clone(all), func(source document) bool { return source.kind != built.kind })
		slices.SortStableFunc(all, func(a, b document) int { return likeness(b) - likeness(a) })
		return all
	}
	var candidates []*yaml.Node
	if resources := likeliestFirst(t.sources().resources); len(resources) > 0 && likeness(resources[0]) > 0 {
		candidates = append(candidates, resources[0].tree())
	}
	for _, patch := range likeliestFirst(t.sources().mergePatches) {
		candidates = append(candidates, patch.tree())
	}
	t.move(object, candidates, "", t.fallback)
}

// move walks a built value beside the values at the same path in its sources.
func (t tracer) move(node *yaml.Node, candidates []*yaml.Node, pointer string, at diag.Position) {
	matches := func(source *yaml.Node) bool {
		return source != nil && source.Kind == node.Kind && source.Value == node.Value
	}
	operations := t.sources().operations[pointer]
	if len(candidates) == 0 && pointer != "" {
		// This may be an item that a patch has appended.
		operations = slices.Concat(operations, t.sources().operations[pointer[:strings.LastIndexByte(pointer, '/')]+"/-"])
	}
	for _, operation := range operations {
		candidates = append(candidates, yamltree.Get(operation, "value"))
	}
	if candidates = slices.DeleteFunc(candidates, func(source *yaml.Node) bool { return !matches(source) }); len(candidates) > 0 {
		at = yamltree.Position("", candidates[0])
	}
	yamltree.Move(node, at)
	for key, value := range yamltree.Pairs(node) {
		var inner []*yaml.Node
		keyAt := diag.Position{}
		for _, source := range slices.Backward(candidates) {
			for sourceKey, sourceValue := range yamltree.Pairs(source) {
				if sourceKey.Value == key.Value {
					inner, keyAt = slices.Insert(inner, 0, sourceValue), yamltree.Position("", sourceKey)
				}
			}
		}
		t.move(value, inner, pointer+"/"+pointerEscaper.Replace(key.Value), at)
		if keyAt.File == "" {
			keyAt = yamltree.Position("", value)
		}
		yamltree.Move(key, keyAt)
	}
	if node.Kind == yaml.SequenceNode {
		for i, item := range node.Content {
			t.move(item, itemsLike(item, i, candidates), pointer+"/"+strconv.Itoa(i), at)
		}
	}
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// itemsLike goes by name where an item has one, as versions do, since a patch may have moved it.
func itemsLike(item *yaml.Node, index int, lists []*yaml.Node) []*yaml.Node {
	var items []*yaml.Node
	for _, list := range lists {
		at := index
		if name := yamltree.Text(item, "name"); name != "" {
			at = slices.IndexFunc(list.Content, func(other *yaml.Node) bool { return yamltree.Text(other, "name") == name })
		}
		if at >= 0 && at < len(list.Content) {
			items = append(items, list.Content[at])
		}
	}
	return items
}

// patchNamedIn returns the position of the JSON patch or the merge patch that a message of kustomize is about.
func (t tracer) patchNamedIn(message string) (at diag.Position, ok bool) {
	longest := ""
	for pointer, operations := range t.sources().operations {
		if isLonger := len(pointer) > len(longest) || len(pointer) == len(longest) && pointer > longest; isLonger && pointer != "" && strings.Contains(message, pointer) {
			longest, at, ok = pointer, yamltree.Position("", operations[0]), true
		}
	}
	for _, object := range slices.Concat(t.sources().resources, t.sources().mergePatches) {
		if !ok && object.name != "" && strings.Contains(message, "/"+object.name+".") {
			at = yamltree.Position("", yamltree.Get(object.tree(), "metadata", "name"))
		}
	}
	return at, at.File != ""
}
