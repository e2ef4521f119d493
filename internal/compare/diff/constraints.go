package diff

import (
	"cmp"
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
)

func (d *kindDiff) constraints(old, now *schema.Node) {
	d.text(old.Title, now.Title)
	d.required(old, now)
	d.enum(old, now)
	d.limits(old, now)
	if old.Pattern != now.Pattern {
		d.at(now.Pattern != "", now, Change{Code: "pattern-changed", Message: "pattern changed", Old: orNone(old.Pattern), New: orNone(now.Pattern)})
	}
	d.rules(old, now)
	d.branches(old, now)
	if old.Type == now.Type {
		d.merging(old, now)
	}
}

func (d *kindDiff) required(old, now *schema.Node) {
	for _, key := range without(now.RequiredKeys, old.RequiredKeys) {
		change, breaks := Change{Code: "required", Message: "now required"}, true
		switch property := now.Property(key); {
		case now.Role == schema.Root && (key == "apiVersion" || key == "kind" || key == "metadata"):
			continue
		// A server applies defaults before it validates.
		case property != nil && property.Default != nil:
			change.Message, breaks = "now required, with a default", false
		case property != nil && old.Property(key) == nil:
			change.Message = "new, and required"
		}
		d.report(breaks, schema.JoinPath(now.Path(), key), change)
	}
	for _, key := range without(old.RequiredKeys, now.RequiredKeys) {
		if property := now.Property(key); property != nil {
			d.at(false, property, Change{Code: "optional", Message: "now optional"})
		}
	}
}

func enumTexts(values []json.RawMessage) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return texts
}

func (d *kindDiff) enum(old, now *schema.Node) {
	was, is := enumTexts(old.Enum), enumTexts(now.Enum)
	switch {
	case len(was) == 0 && len(is) > 0:
		d.at(true, now, Change{Code: "enum-narrowed", Message: "now an enum", New: strings.Join(is, ", ")})
	case len(was) > 0 && len(is) == 0:
		d.at(false, now, Change{Code: "enum-removed", Message: "no longer an enum"})
	default:
		if lost := without(was, is); len(lost) > 0 {
			d.at(true, now, Change{Code: "enum-narrowed", Message: "enum values removed", Old: strings.Join(lost, ", ")})
		}
		if gained := without(is, was); len(gained) > 0 {
			change := Change{Code: "enum-widened", Message: "enum values added", New: strings.Join(gained, ", ")}
			d.added.Allowed = append(d.added.Allowed, ObjectChange{d.resource, now.Path(), change})
			d.added.EnumValues += len(gained)
		}
	}
}

// bound is one end of a range. A higher tightness allows fewer values.
type bound struct {
	tightness float64
	exclusive bool
	text      string
}

const (
	lower = 1
	upper = -1
)

func countBound(limit *int64, end float64) bound {
	if limit == nil || end == lower && *limit <= 0 {
		return bound{tightness: math.Inf(-1), text: "none"}
	}
	return bound{tightness: end * float64(*limit), text: strconv.FormatInt(*limit, 10)}
}

func numberBound(node *schema.Node, limit *float64, exclusive bool, end float64) bound {
	if limit == nil {
		return bound{tightness: math.Inf(-1), text: "none"}
	}
	b := bound{tightness: end * *limit, exclusive: exclusive, text: numberText(limit)}
	if exclusive {
		b.text += " (exclusive)"
	}
	// For integers, an exclusive minimum of 0 is the same as a minimum of 1.
	if node.Type == schema.Integer && exclusive {
		b.tightness, b.exclusive = math.Floor(b.tightness)+1, false
	}
	return b
}

func numberText(number *float64) string {
	if number == nil {
		return "none"
	}
	text, _ := json.Marshal(*number)
	return string(text)
}

func (d *kindDiff) limit(node *schema.Node, name string, tightened bool, was, is string) {
	how := "relaxed"
	if tightened {
		how = "tightened"
	}
	d.at(tightened, node, Change{Code: "limit-" + how, Message: name + " " + how, Old: was, New: is})
}

func (d *kindDiff) limits(old, now *schema.Node) {
	compare := func(name string, was, is bound) {
		if was.tightness != is.tightness || was.exclusive != is.exclusive {
			d.limit(now, name, is.tightness > was.tightness || is.tightness == was.tightness && is.exclusive, was.text, is.text)
		}
	}
	compare("minimum", numberBound(old, old.Minimum, old.ExclusiveMinimum, lower), numberBound(now, now.Minimum, now.ExclusiveMinimum, lower))
	compare("maximum", numberBound(old, old.Maximum, old.ExclusiveMaximum, upper), numberBound(now, now.Maximum, now.ExclusiveMaximum, upper))
	compare("minLength", countBound(old.MinLength, lower), countBound(now.MinLength, lower))
	compare("maxLength", countBound(old.MaxLength, upper), countBound(now.MaxLength, upper))
	compare("minItems", countBound(old.MinItems, lower), countBound(now.MinItems, lower))
	compare("maxItems", countBound(old.MaxItems, upper), countBound(now.MaxItems, upper))
	compare("minProperties", countBound(old.MinProperties, lower), countBound(now.MinProperties, lower))
	compare("maxProperties", countBound(old.MaxProperties, upper), countBound(now.MaxProperties, upper))
	if was, is := numberText(old.MultipleOf), numberText(now.MultipleOf); was != is {
		d.limit(now, "multipleOf", now.MultipleOf != nil && (old.MultipleOf == nil || math.Mod(*old.MultipleOf, *now.MultipleOf) != 0), was, is)
	}
	if old.UniqueItems != now.UniqueItems {
		d.limit(now, "uniqueItems", now.UniqueItems, strconv.FormatBool(old.UniqueItems), strconv.FormatBool(now.UniqueItems))
	}
}

// merging compares list and map types. Any change breaks, since it alters which entries an apply replaces, and who owns them.
func (d *kindDiff) merging(old, now *schema.Node) {
	setting := func(code, name, was, is string) {
		if was != is {
			d.at(true, now, Change{Code: code, Message: name + " changed", Old: was, New: is})
		}
	}
	listType := func(node *schema.Node) string {
		if node.ListType == "map" {
			return "map by " + sortedText(node.ListMapKeys)
		}
		return cmp.Or(node.ListType, "atomic")
	}
	if old.ListType == "map" && now.ListType == "map" {
		setting("list-keys-changed", "list keys", sortedText(old.ListMapKeys), sortedText(now.ListMapKeys))
	} else {
		setting("list-type-changed", "list type", listType(old), listType(now))
	}
	setting("map-type-changed", "map type", cmp.Or(old.MapType, "granular"), cmp.Or(now.MapType, "granular"))
}
