// Package convert turns manifests into code. Files and the views of their kinds go in; a Go
// file, or HCL for the generated provider, comes out, with a warning for all that is left.
package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/place"
	"github.com/crdloom/crdloom/internal/view/comments"
)

// checked is an object that fits its kind, without what a server sets.
type checked struct {
	file string
	kind *schema.Kind
	// name is the generateName where there is no other.
	name, namespace string
	object          map[string]any
	comments        *comments.Tree
	root            place.Place
}

// check takes a document of a kind. A key or a value that the kind's types cannot
// hold is an error. Whatever else a server would refuse is a warning.
func check(file string, document *yaml.Node, kind knownKind, diags *diag.List) *checked {
	m := &checked{
		file: file, kind: kind.Kind, comments: comments.Of(document), root: place.Root(file, document, kind.Schema),
		name:      cmp.Or(yamltree.Text(document, "metadata", "name"), yamltree.Text(document, "metadata", "generateName")),
		namespace: yamltree.Text(document, "metadata", "namespace"),
	}
	r := &reader{checked: m, diags: diags}
	m.object = r.mapping("", withoutServerFields(document), kind.Schema)
	if status := yamltree.Get(document, "status"); status != nil && len(status.Content) > 0 && !kind.HasStatusSubresource {
		diags.Warnf(yamltree.Position(file, status), "status is left out, though %s has no status subresource and a server would store it", kind.Name)
	}
	if r.failed {
		return m
	}
	for _, problem := range kind.checker.Check(m.object).Errors() {
		at, _ := m.root.Fault(problem)
		diags.Warnf(at.Pos, "an API server would refuse this %s: %s", kind.Name, strings.TrimPrefix(problem.Error(), "<nil>: "))
	}
	return m
}

// placeOf returns where a value was written, or else its nearest parent.
func (m *checked) placeOf(path string) diag.Position { return m.root.Find(path).Pos }

func itemPath(path string, index int) string { return fmt.Sprintf("%s[%d]", path, index) }

// reader walks a document beside its schema.
type reader struct {
	*checked
	diags  *diag.List
	failed bool
}

func (r *reader) refuse(at *yaml.Node, format string, args ...any) {
	r.diags.Errorf(yamltree.Position(r.file, at), format, args...)
	r.failed = true
}

func (r *reader) value(path string, written *yaml.Node, node *schema.Node) any {
	if wanted := mismatch(written, node); wanted != "" {
		r.refuse(written, "%s is %s; it must be %s", path, r.describe(written), wanted)
		return nil
	}
	switch written.Kind {
	case yaml.MappingNode:
		return r.mapping(path, written, node)
	case yaml.SequenceNode:
		list := make([]any, len(written.Content))
		for i, item := range written.Content {
			list[i] = r.value(itemPath(path, i), item, cmp.Or(node.Elem, anything))
		}
		return list
	default:
		if rounded := roundedTo(written); rounded != "" && !r.kind.IsSecret() {
			r.diags.Warnf(r.placeOf(path), "%s is rounded to %s, the nearest number that a float64 holds", path, rounded)
		}
		return yamltree.Value(written)
	}
}

// describe shows a value in a message, unless it is a Secret's.
func (r *reader) describe(written *yaml.Node) string {
	if written.Kind != yaml.ScalarNode || yamltree.IsNull(written) || r.kind.IsSecret() {
		return yamltree.Describe(written)
	}
	return fmt.Sprintf("%s, %.40q", yamltree.Describe(written), written.Value)
}

func (r *reader) mapping(path string, written *yaml.Node, node *schema.Node) map[string]any {
	object := map[string]any{}
	for key, value := range yamltree.Pairs(written) {
		inner, child := schema.JoinPath(path, key.Value), childOf(node, key.Value)
		switch {
		case child == nil:
			r.refuse(key, "%s has no field %s%s", r.kind.Name, inner, diag.Suggest(key.Value, keysOf(node)))
		// A server drops a null that the schema does not allow.
		case !yamltree.IsNull(value) || child.Nullable:
			object[key.Value] = r.value(inner, value, child)
		}
	}
	return object
}

// childOf returns the schema of what an object holds under a key, or nil if a server would prune it.
func childOf(node *schema.Node, key string) *schema.Node {
	switch {
	case hasHeader(node) && header.Property(key) != nil:
		return header.Property(key)
	case node.Type == schema.Map:
		return node.Elem
	case node.Type != schema.Struct:
		return anything
	case node.Open:
		return cmp.Or(node.Property(key), anything)
	default:
		return node.Property(key)
	}
}

func hasHeader(node *schema.Node) bool { return node.Role == schema.Root || node.EmbeddedResource }

func keysOf(node *schema.Node) []string {
	properties := node.Properties
	if hasHeader(node) {
		properties = slices.Concat(properties, header.Properties)
	}
	keys := make([]string, len(properties))
	for i, property := range properties {
		keys[i] = property.Key
	}
	return keys
}
