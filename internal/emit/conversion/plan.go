package conversion

import (
	"maps"
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
)

// step names a constant of templates/conversion.
type step string

const (
	same       step = ""
	spokeOnly  step = "conversionSpokeOnly"
	hubOnly    step = "conversionHubOnly"
	spokeList  step = "conversionSpokeList"
	hubList    step = "conversionHubList"
	objectOnly step = "conversionObjectOnly"
	keyless    step = "conversionKeyless"
)

// plan is a conversionPlan of templates/conversion. It is nil where two schemas
// hold the same values, and empty where only a Go type can tell what fits.
type plan struct {
	step     step
	fields   map[string]*plan
	elem     *plan
	itemKeys []string
	hook     *Hook
}

func (p *plan) isEmpty() bool {
	return p == nil || p.step == same && len(p.fields) == 0 && p.elem.isEmpty() && p.itemKeys == nil && p.hook == nil
}

// anything stands for a value that a schema keeps without describing it.
var anything = &schema.Node{Role: schema.MapValue, Type: schema.Any, Constraints: new(schema.Constraints)}

// anythingKeyless is a value under additionalProperties: true. With no schema
// to name them, a server prunes the keys of any object in it.
var anythingKeyless = &schema.Node{Role: schema.MapValue, Type: schema.Any, Constraints: new(schema.Constraints)}

// planner compares a spoke's schema with its hub's.
type planner struct {
	hooks []*Hook
}

// compare returns the plan for one value. spoke or hub is nil if that version has no place for it.
func (p *planner) compare(spoke, hub *schema.Node) *plan {
	switch {
	case spoke == nil && hub == nil:
		return nil
	case hub == nil:
		return &plan{step: spokeOnly}
	case spoke == nil:
		return &plan{step: hubOnly}
	case spoke != hub && (spoke == anythingKeyless || hub == anythingKeyless):
		return &plan{step: keyless}
	}
	planned := p.compareTypes(spoke, hub)
	if planned == nil && (spoke.Type != hub.Type || spoke.Format != hub.Format || spoke.Required != hub.Required ||
		spoke.Nullable != hub.Nullable || (spoke.Default == nil) != (hub.Default == nil)) {
		return new(plan)
	}
	return planned
}

func (p *planner) compareTypes(spoke, hub *schema.Node) *plan {
	either := func(test func(a, b *schema.Node) bool) bool { return test(spoke, hub) || test(hub, spoke) }
	switch {
	case isObject(spoke) && isObject(hub):
		return p.object(spoke, hub, same)
	case either(func(a, b *schema.Node) bool { return isObject(a) && b.Type == schema.Any }):
		return p.object(spoke, hub, objectOnly)
	case either(func(a, b *schema.Node) bool {
		return a.Type == schema.List && (b.Type == schema.List || b.Type == schema.Any)
	}):
		return p.list(spoke, hub)
	case either(canHoldValuesOf):
		return nil
	case isListOf(spoke, hub):
		return &plan{step: spokeList, elem: p.compare(spoke.Elem, hub)}
	case isListOf(hub, spoke):
		return &plan{step: hubList, elem: p.compare(spoke, hub.Elem)}
	default:
		hook := &Hook{Spoke: spoke, Hub: hub}
		p.hooks = append(p.hooks, hook)
		return &plan{hook: hook}
	}
}

func isObject(node *schema.Node) bool {
	return node.Type == schema.Struct || node.Type == schema.Map || node.Type == schema.FreeForm
}

// canHoldValuesOf reports whether the type of wide can hold the values of narrow, with
// the same meaning. A quantity cannot stand for an integer: it is written as a string.
func canHoldValuesOf(wide, narrow *schema.Node) bool {
	return wide.Type == narrow.Type || wide.Type == schema.Any ||
		wide.Type == schema.Number && narrow.Type == schema.Integer ||
		wide.Type == schema.IntOrString && (narrow.Type == schema.String || narrow.Type == schema.Integer && !wide.IsQuantity())
}

// isListOf reports whether a list only wraps what the other version holds bare.
// A list of names and values that became a map does not.
func isListOf(list, bare *schema.Node) bool {
	if list.Type != schema.List || list.Elem.Type != bare.Type {
		return false
	}
	if list.MaxItems != nil && *list.MaxItems == 1 {
		return true
	}
	inBoth := func(property *schema.Node) bool { return list.Elem.Property(property.Key) != nil }
	return isObject(bare) && (len(bare.Properties) == 0 || len(list.Elem.Properties) == 0 || slices.ContainsFunc(bare.Properties, inBoth))
}

func (p *planner) list(spoke, hub *schema.Node) *plan {
	elem := p.compare(elemOf(spoke), elemOf(hub))
	if elem == nil {
		return nil
	}
	planned := &plan{elem: elem, itemKeys: hub.ListMapKeys}
	if planned.itemKeys == nil {
		planned.itemKeys = spoke.ListMapKeys
	}
	return planned
}

func (p *planner) object(spoke, hub *schema.Node, step step) *plan {
	planned := &plan{step: step, elem: p.compare(elemOf(spoke), elemOf(hub)), fields: map[string]*plan{}}
	differs := step != same || planned.elem != nil
	for _, key := range slices.Compact(slices.Sorted(slices.Values(append(keysOf(spoke), keysOf(hub)...)))) {
		if spoke.Role == schema.Root && slices.Contains(headerKeys, key) {
			continue
		}
		field := p.compare(child(spoke, key), child(hub, key))
		differs = differs || field != nil
		// Without an entry of its own, a key would follow elem.
		if !field.isEmpty() || !planned.elem.isEmpty() {
			planned.fields[key] = field
		}
	}
	if !differs {
		return nil
	}
	return planned
}

func (p *plan) keys() []string { return slices.Sorted(maps.Keys(p.fields)) }

var headerKeys = []string{"apiVersion", "kind", "metadata"}

func keysOf(node *schema.Node) []string {
	var keys []string
	if node.EmbeddedResource {
		keys = slices.Clone(headerKeys)
	}
	if node.Type == schema.Struct {
		for _, property := range node.Properties {
			keys = append(keys, property.Key)
		}
	}
	return keys
}

// child returns the schema of what an object keeps under a key, or nil.
func child(node *schema.Node, key string) *schema.Node {
	if node.EmbeddedResource && slices.Contains(headerKeys, key) {
		return anything
	}
	if property := node.Find(key); property != nil {
		return property
	}
	return elemOf(node)
}

// elemOf returns the schema of a list's items, or of the keys that an object
// does not name. It is nil where those are pruned.
func elemOf(node *schema.Node) *schema.Node {
	switch {
	case node.Type == schema.List || node.Type == schema.Map:
		return node.Elem
	case node.Type == schema.Struct && !node.Open:
		return nil
	case node.AdditionalProperties != nil && *node.AdditionalProperties:
		return anythingKeyless
	default:
		return anything
	}
}
