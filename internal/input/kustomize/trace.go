package kustomize

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// tracer finds, for each value of a built object, the resource or patch that it came from.
type tracer struct {
	// fallback is for a value that none of them has.
	fallback diag.Position
	sources  func() sources
}

// sources are parsed trees whose nodes know their files.
type sources struct {
	// objects are the resources and then the merge patches.
	objects    []*yaml.Node
	isResource map[*yaml.Node]bool
	// operations are those of JSON patches, by the pointer that they change.
	operations map[string][]*yaml.Node
}

func newTracer(k *kustomization) tracer {
	return tracer{fallback: diag.Position{File: k.file.Name}, sources: sync.OnceValue(func() sources {
		found := sources{isResource: map[*yaml.Node]bool{}, operations: map[string][]*yaml.Node{}}
		for _, part := range slices.Backward(k.closure()) {
			for _, resource := range part.resources {
				found.add(resource.roots(), true)
			}
			for _, patch := range part.patches {
				found.add(patch.roots(), false)
			}
			found.addInline(part.root, part.file.Name)
		}
		return found
	})}
}

func (s *sources) add(roots []*yaml.Node, isResource bool) {
	for _, root := range roots {
		if root.Kind == yaml.MappingNode {
			objects := []*yaml.Node{root}
			if items := yamltree.Get(root, "items"); items != nil {
				objects = append(objects, items.Content...)
			}
			for _, object := range objects {
				s.objects, s.isResource[object] = append(s.objects, object), isResource
			}
			continue
		}
		for _, operation := range root.Content {
			pointer := yamltree.Text(operation, "path")
			s.operations[pointer] = append(s.operations[pointer], operation)
		}
	}
}

// addInline takes the patches that are written in a kustomization itself.
func (s *sources) addInline(node *yaml.Node, file string) {
	if node == nil {
		return
	}
	s.add(parseInline(node, file), false)
	for _, child := range node.Content {
		s.addInline(child, file)
	}
}

// trace finds an object's sources by kind and name. Prefixes and suffixes may have been added
// to that, so the longest name that it contains counts. A patch with a target may have any name.
func (t tracer) trace(object *yaml.Node) {
	name, namespace := yamltree.Text(object, "metadata", "name"), yamltree.Text(object, "metadata", "namespace")
	if name == "" {
		return
	}
	likeness := func(source *yaml.Node) int {
		own := yamltree.Text(source, "metadata", "name")
		switch ownNamespace := yamltree.Text(source, "metadata", "namespace"); {
		case !strings.Contains(name, own):
			return 0
		case ownNamespace == "" || ownNamespace == namespace:
			return 2*len(own) + 1
		default:
			return 2 * len(own)
		}
	}
	var resource *yaml.Node
	var patches []*yaml.Node
	for _, source := range t.sources().objects {
		switch {
		case yamltree.Text(source, "kind") != yamltree.Text(object, "kind"):
		case !t.sources().isResource[source]:
			patches = append(patches, source)
		case likeness(source) > 0 && (resource == nil || likeness(source) > likeness(resource)):
			resource = source
		}
	}
	slices.SortStableFunc(patches, func(a, b *yaml.Node) int { return likeness(b) - likeness(a) })
	t.move(object, append([]*yaml.Node{resource}, patches...), "", t.fallback)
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
		if isLonger := len(pointer) > len(longest) || len(pointer) == len(longest) && pointer > longest; isLonger && strings.Contains(message, pointer) {
			longest, at, ok = pointer, yamltree.Position("", operations[0]), true
		}
	}
	for _, object := range t.sources().objects {
		if name := yamltree.Get(object, "metadata", "name"); !ok && name != nil && strings.Contains(message, "/"+name.Value+".[") {
			at = yamltree.Position("", name)
		}
	}
	return at, at.File != ""
}
