package diff

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"

	"k8s.io/apiserver/pkg/cel"

	"github.com/crdloom/crdloom/internal/compare/diff/celproof"
	"github.com/crdloom/crdloom/internal/compare/diff/witness"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/example"
)

// This file compares the keywords of lists and objects: required keys, sizes, and how they merge.

func (d *kindDiff) required(old, now *schema.Node) {
	for _, key := range without(now.RequiredKeys, old.RequiredKeys) {
		change, breaks := Change{Code: "required", Message: "now required"}, !alwaysHas(old, key)
		switch property := now.Property(key); {
		case now.Role == schema.Root && slices.Contains(headerKeys, key):
			continue
		// A server applies defaults before it validates.
		case property != nil && property.Default != nil:
			change.Message, breaks = "now required, with a default", false
		case property != nil && old.Property(key) == nil:
			change.Message = "new, and required"
		}
		d.report(breaks, schema.JoinPath(now.Path(), key), change, d.tryAt(key, example.Missing{}))
	}
	for _, key := range without(old.RequiredKeys, now.RequiredKeys) {
		if property := now.Property(key); property != nil {
			d.at(false, property, Change{Code: "optional", Message: "now optional"})
		}
	}
}

// alwaysHas reports whether a schema refuses any object that is sent without a key.
func alwaysHas(node *schema.Node, key string) bool {
	if property := node.Property(key); property != nil && property.Default != nil {
		return false
	}
	name, canBeNamed := cel.Escape(key)
	return isScalar(node) || node.Type == schema.List || node.EmbeddedResource && (key == "apiVersion" || key == "kind") ||
		slices.ContainsFunc(schema.WithAllOf(node), func(facet *schema.Node) bool { return slices.Contains(facet.RequiredKeys, key) }) ||
		canBeNamed && len(node.Rules) > 0 && celproof.Holds(schema.Rule{Rule: "has(self." + name + ")"}, node, node)
}

// A measure picks the limits on a length, or on a number of items or keys.
type measure func(*schema.Constraints) (least, most **int64)

func textLength(c *schema.Constraints) (least, most **int64) { return &c.MinLength, &c.MaxLength }
func itemCount(c *schema.Constraints) (least, most **int64)  { return &c.MinItems, &c.MaxItems }
func keyCount(c *schema.Constraints) (least, most **int64)   { return &c.MinProperties, &c.MaxProperties }

const unlimited = math.MaxInt32

// rangeOf returns the tightest limits that a node and its allOf have.
func rangeOf(node *schema.Node, of measure) (least, most int64) {
	most = unlimited
	for _, facet := range schema.WithAllOf(node) {
		low, high := of(facet.Constraints)
		least, most = max(least, *cmp.Or(*low, &least)), min(most, *cmp.Or(*high, &most))
	}
	return least, most
}

// declaredProperties is how many keys an object can have, by its fields alone.
func declaredProperties(node *schema.Node) int64 {
	if otherMembers(node) != nil || node.Role == schema.Root || node.EmbeddedResource {
		return unlimited
	}
	return int64(len(node.Properties))
}

func mostProperties(node *schema.Node) int64 {
	_, most := rangeOf(node, keyCount)
	return min(most, declaredProperties(node))
}

func (d *kindDiff) counts(old, now *schema.Node) {
	compare := func(name string, of measure, applies bool, least, most int64) {
		oldMin, oldMax := of(old.Constraints)
		newMin, newMax := of(now.Constraints)
		if was, is := countBound(*oldMin, lower), countBound(*newMin, lower); was != is {
			isRuled := celproof.HoldsLimit(keyword(now, schema.Constraints{MinItems: *newMin}), old)
			d.at(applies && *newMin != nil && least < **newMin && !isRuled, now, boundChange("min"+name, was, is), d.trySized(old, least, of))
		}
		if was, is := countBound(*oldMax, upper), countBound(*newMax, upper); was != is {
			limit, isRuled := *cmp.Or(*newMax, &most), celproof.HoldsLimit(keyword(now, schema.Constraints{MaxItems: *newMax}), old)
			d.at(applies && most > limit && !isRuled, now, boundChange("max"+name, was, is), d.trySized(old, max(least, limit+1), of))
		}
	}
	least, most := rangeOf(old, itemCount)
	compare("Items", itemCount, old.Type == schema.List || old.Type == schema.Any, least, most)
	least, _ = rangeOf(old, keyCount)
	compare("Properties", keyCount, isObject(old) || old.Type == schema.Any, max(least, int64(len(old.RequiredKeys))), mostProperties(old))
	if old.UniqueItems != now.UniqueItems {
		change := limitChange("uniqueItems", now.UniqueItems, strconv.FormatBool(old.UniqueItems), strconv.FormatBool(now.UniqueItems))
		d.at(now.UniqueItems, now, change, d.trySized(old, 2, itemCount))
	}
}

// The sizes up to which a witness is made: with items that differ, which are slow to make up, and with one repeated.
const maxDistinct, maxRepeated = 300, 10_000

// trySized returns a trial of lists with so many items, or of objects with so many keys.
func (d *kindDiff) trySized(old *schema.Node, size int64, of measure) witness.Trial {
	sized := &schema.Node{Constraints: new(schema.Constraints)}
	least, most := of(sized.Constraints)
	*least, *most = &size, &size
	return d.tryEach(func(usual any) iter.Seq[any] {
		return func(yield func(any) bool) {
			if sized.MinItems != nil && size <= maxRepeated {
				items, _ := usual.([]any)
				if len(items) == 0 {
					items = []any{map[string]any{}}
				}
				if !yield(slices.Repeat(items[:1], int(size))) {
					return
				}
			}
			if size <= maxDistinct {
				yield(example.Value(old, 0, sized))
			}
		}
	})
}

// merging compares list and map types. Any change may break, since it alters which entries an apply replaces, and who owns them.
func (d *kindDiff) merging(old, now *schema.Node) {
	setting := func(code, name, was, is string) {
		if was != is {
			d.at(true, now, Change{Code: code, Message: name + " changed", Old: was, New: is}, d.tryDuplicates(old))
		}
	}
	listType := func(node *schema.Node) string {
		if node.ListType == "map" {
			return "map by " + sortedText(node.ListMapKeys)
		}
		return cmp.Or(node.ListType, "atomic")
	}
	switch {
	case old.Type != now.Type:
	case old.ListType == "map" && now.ListType == "map":
		setting("list-keys-changed", "list keys", sortedText(old.ListMapKeys), sortedText(now.ListMapKeys))
	case old.Type == schema.List:
		setting("list-type-changed", "list type", listType(old), listType(now))
	default:
		setting("map-type-changed", "map type", cmp.Or(old.MapType, "granular"), cmp.Or(now.MapType, "granular"))
	}
}

// tryDuplicates returns a trial of two items that are the same, or differ in just one of the old keys.
func (d *kindDiff) tryDuplicates(old *schema.Node) witness.Trial {
	trial := d.tryEach(func(usual any) iter.Seq[any] {
		var lists []any
		if items, _ := usual.([]any); len(items) > 0 {
			lists = append(lists, append(slices.Clone(items), items[0]))
			for _, key := range old.ListMapKeys {
				if first, isObject := items[0].(map[string]any); isObject && old.Elem.Property(key) != nil {
					second := maps.Clone(first)
					second[key] = example.Value(old.Elem.Property(key), 1)
					lists = append(lists, []any{first, second})
				}
			}
		}
		return slices.Values(lists)
	})
	trial.Cause = "Duplicate value"
	return trial
}
