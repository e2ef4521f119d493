package verify

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema"
)

// objectComparison finds how an object changed, less what the manual allows.
type objectComparison struct {
	object Object
	// borrowed are the nodes with a type of Kubernetes or Crossplane.
	borrowed map[*schema.Node]bool
	changes  []Finding
}

// place is one value of an object.
type place struct {
	path string
	// node is nil where the schema says nothing of the value.
	node *schema.Node
	// source is the value in the manifest, or else the nearest one above it.
	source *yaml.Node
	// normalises is set inside Kubernetes' own types, which do not tell empty from absent.
	normalises bool
}

func (p place) member(key string) place {
	member := place{path: schema.JoinPath(p.path, key), source: cmp.Or(yamltree.Get(p.source, key), p.source), normalises: p.normalises}
	switch {
	case p.node == nil:
	case p.node.Type == schema.Map:
		member.node = p.node.Elem
	case key == "metadata" && (p.node.Role == schema.Root || p.node.EmbeddedResource && p.node.Type == schema.Struct):
		member.normalises = true
	default:
		member.node = p.node.Find(key)
	}
	return member
}

func (p place) item(i int) place {
	item := place{path: fmt.Sprintf("%s[%d]", p.path, i), source: p.source.Content[i], normalises: p.normalises}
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
	at.normalises = at.normalises || c.borrowed[at.node]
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
	case !sameValue(at, want, got):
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
		// A map's entries are data, also inside a type that normalises.
		emptyMayVary := member.normalises && (at.node == nil || at.node.Type != schema.Map)
		switch {
		case existed && exists && (was != nil || !emptyMayVary || !isZero(became)):
			c.compare(member, was, became)
		case exists && (!isZero(became) || !emptyMayVary && member.path != "spec"):
			c.changed(member, change("", canonicalJSON(became)))
		case exists, emptyMayVary && isZero(was), c.meansNothing(member.node, was):
		case member.node == nil && at.node != nil && !member.normalises:
			c.changed(member, change(canonicalJSON(was), "")+"; the schema has no such field, so an API server drops it too")
		default:
			c.changed(member, change(canonicalJSON(was), ""))
		}
	}
}

// meansNothing reports whether a field's value is a null that an API server does
// not tell from no value, or an empty status, initProvider or atProvider.
func (c *objectComparison) meansNothing(node *schema.Node, value any) bool {
	if node == nil || node.Role != schema.Property {
		return false
	}
	if value == nil {
		return !node.Nullable || !node.Required && node.Default == nil
	}
	members, isObject := value.(map[string]any)
	path := node.Path()
	if !isObject || path != "status" && (!c.object.Kind.HasForProvider() || path != "spec.initProvider" && path != "status.atProvider") {
		return false
	}
	for key, member := range members {
		if !c.meansNothing(node.Find(key), member) {
			return false
		}
	}
	return true
}

func isZero(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return !slices.ContainsFunc(slices.Collect(maps.Values(value)), func(member any) bool { return !isZero(member) })
	case []any:
		return len(value) == 0
	default:
		// A zero Quantity is written as "0".
		return slices.Contains([]any{nil, false, "", "0", int64(0), 0.0}, value)
	}
}

func sameValue(at place, want, got any) bool {
	switch {
	case canonicalJSON(want) == canonicalJSON(got):
		return true
	case at.node != nil && at.node.Type == schema.Number:
		whole, isWhole := want.(int64)
		return isWhole && canonicalJSON(float64(whole)) == canonicalJSON(got)
	case !at.normalises:
		return false
	case at.node != nil && at.node.IsQuantity():
		was, wasErr := resource.ParseQuantity(fmt.Sprint(want))
		became, becameErr := resource.ParseQuantity(fmt.Sprint(got))
		return wasErr == nil && becameErr == nil && was.Cmp(became) == 0
	default:
		was, wasErr := time.Parse(time.RFC3339, fmt.Sprint(want))
		became, becameErr := time.Parse(time.RFC3339, fmt.Sprint(got))
		return wasErr == nil && becameErr == nil && was.Unix() == became.Unix()
	}
}
