package verify

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema"
)

// objectComparison finds how an object changed.
type objectComparison struct {
	object  Object
	changes []Finding
}

// place is one value of an object.
type place struct {
	path string
	// node is nil where the schema says nothing of the value.
	node *schema.Node
	// source is the value in the manifest, or else the nearest one above it.
	source *yaml.Node
}

func (p place) member(key string) place {
	member := place{path: schema.JoinPath(p.path, key), source: cmp.Or(yamltree.Get(p.source, key), p.source)}
	switch {
	case p.node == nil:
	case p.node.Type == schema.Map:
		member.node = p.node.Elem
	case key != "metadata" || p.node.Role != schema.Root && !p.node.EmbeddedResource:
		member.node = p.node.Find(key)
	}
	return member
}

func (p place) item(i int) place {
	item := place{path: fmt.Sprintf("%s[%d]", p.path, i), source: p.source.Content[i]}
	if p.node != nil {
		item.node = p.node.Elem
	}
	return item
}

func (c *objectComparison) changed(at place, message string) {
	finding := Finding{Pos: yamltree.Position(c.object.File, at.source), Path: at.path, Message: message}
	if !slices.Contains(c.changes, finding) {
		c.changes = append(c.changes, finding)
	}
}

func (c *objectComparison) compare(at place, want, got any) {
	wantObject, wasObject := want.(map[string]any)
	gotObject, isObject := got.(map[string]any)
	wantList, wasList := want.([]any)
	gotList, isList := got.([]any)
	switch {
	case wasObject && isObject:
		c.compareMembers(at, wantObject, gotObject)
	case wasList && isList && len(wantList) == len(gotList):
		for i := range wantList {
			c.compare(at.item(i), wantList[i], gotList[i])
		}
	case canonicalJSON(want) != canonicalJSON(got):
		c.changed(at, change(canonicalJSON(want), canonicalJSON(got)))
	}
}

func (c *objectComparison) compareMembers(at place, want, got map[string]any) {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(want)), maps.Keys(got))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		member := at.member(key)
		was, existed := want[key]
		became, exists := got[key]
		switch {
		case existed && exists:
			c.compare(member, was, became)
		case exists:
			c.changed(member, change("", canonicalJSON(became)))
		case member.node == nil && at.node != nil && at.node.Type == schema.Struct:
			c.changed(member, change(canonicalJSON(was), "")+"; the schema has no such field, so an API server drops it too")
		default:
			c.changed(member, change(canonicalJSON(was), ""))
		}
	}
}
