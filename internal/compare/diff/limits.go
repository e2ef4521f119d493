package diff

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/compare/diff/celproof"
	"github.com/crdloom/crdloom/internal/schema"
)

// keyword returns a schema with the type of a node, and with no other keywords than those given.
func keyword(node *schema.Node, given schema.Constraints) *schema.Node {
	limit := &schema.Node{Type: node.Type, Nullable: true, Open: true, Constraints: &given}
	if node.Type == schema.List {
		limit.Elem = undescribed(limit, schema.Item, keptWhole)
	}
	return limit
}

// limit reports a change to one keyword of now. It breaks unless the keyword is known to refuse no old value.
func (d *kindDiff) limit(old, now, limit *schema.Node, change Change) {
	values, isHarmless := counterexamples(old, limit)
	d.at(!isHarmless && !celproof.HoldsLimit(limit, old), now, change, d.try(values...))
}

func (d *kindDiff) format(old, now *schema.Node) {
	isOverrun := func(node *schema.Node) bool {
		return node.Type == schema.Integer && node.Format == "int32" && !node.IsInt32()
	}
	change := Change{Code: "format-changed", Message: "format changed", Old: orNone(old.Format), New: orNone(now.Format)}
	switch {
	// Whether a server then refuses values depends on its release.
	case isOverrun(now) && !isOverrun(old):
		d.at(true, now, Change{Code: change.Code, Message: "its format int32 cannot hold its limits, enum or default"})
	case old.Format != now.Format:
		limit := keyword(now, schema.Constraints{})
		limit.Format = now.Format
		d.limit(old, now, limit, change)
	}
}

// limits compares the keywords that speak of the value alone.
func (d *kindDiff) limits(old, now *schema.Node) {
	d.enum(old, now)
	compare := func(name string, was, is bound, given schema.Constraints) {
		if was.text != is.text && (was.tightness != is.tightness || was.exclusive != is.exclusive || old.Type != now.Type) {
			d.limit(old, now, keyword(now, given), boundChange(name, was, is))
		}
	}
	compare("minimum", numberBound(old, old.Minimum, old.ExclusiveMinimum, lower), numberBound(now, now.Minimum, now.ExclusiveMinimum, lower),
		schema.Constraints{Minimum: now.Minimum, ExclusiveMinimum: now.ExclusiveMinimum})
	compare("maximum", numberBound(old, old.Maximum, old.ExclusiveMaximum, upper), numberBound(now, now.Maximum, now.ExclusiveMaximum, upper),
		schema.Constraints{Maximum: now.Maximum, ExclusiveMaximum: now.ExclusiveMaximum})
	compare("minLength", countBound(old.MinLength, lower), countBound(now.MinLength, lower), schema.Constraints{MinLength: now.MinLength})
	compare("maxLength", countBound(old.MaxLength, upper), countBound(now.MaxLength, upper), schema.Constraints{MaxLength: now.MaxLength})
	d.counts(old, now)
	if was, is := numberText(old.MultipleOf), numberText(now.MultipleOf); was != is {
		values, isHarmless := counterexamples(old, keyword(now, schema.Constraints{MultipleOf: now.MultipleOf}))
		d.at(!isHarmless, now, limitChange("multipleOf", !isHarmless, was, is), d.try(values...))
	}
	if old.Pattern != now.Pattern {
		change := Change{Code: "pattern-changed", Message: "pattern changed", Old: orNone(old.Pattern), New: orNone(now.Pattern)}
		d.limit(old, now, keyword(now, schema.Constraints{Pattern: now.Pattern}), change)
	}
}

// enumOf returns the enum of a node, or else one from its allOf.
func enumOf(node *schema.Node) []json.RawMessage {
	for _, facet := range schema.WithAllOf(node) {
		if len(facet.Enum) > 0 {
			return facet.Enum
		}
	}
	return nil
}

func enumTexts(values []json.RawMessage) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return texts
}

func (d *kindDiff) enum(old, now *schema.Node) {
	was, is := enumTexts(enumOf(old)), enumTexts(now.Enum)
	switch {
	// An enum in allOf lets a null through, and the node's own does not.
	case len(is) > 0 && (len(was) == 0 || old.Nullable && len(old.Enum) == 0):
		change := Change{Code: "enum-narrowed", Message: "now an enum", New: strings.Join(is, ", ")}
		d.limit(old, now, keyword(now, schema.Constraints{Enum: now.Enum}), change)
	case len(is) == 0:
		if len(was) > 0 && len(enumOf(now)) == 0 {
			d.at(false, now, Change{Code: "enum-removed", Message: "no longer an enum"})
		}
	default:
		if lost := without(was, is); len(lost) > 0 {
			values := firstAccepted(old, slices.Values(decodeAll(lost)))
			d.at(len(values) > 0, now, Change{Code: "enum-narrowed", Message: "enum values removed", Old: strings.Join(lost, ", ")}, d.try(values...))
		}
		if gained := without(is, was); len(gained) > 0 {
			change := Change{Code: "enum-widened", Message: "enum values added", New: strings.Join(gained, ", ")}
			d.added.Allowed = append(d.added.Allowed, ObjectChange{Resource: d.resource, Path: now.Path(), Change: change})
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
	if node.Type == schema.Integer && exclusive && *limit == math.Trunc(*limit) {
		b.tightness, b.exclusive = b.tightness+1, false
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

func boundChange(name string, was, is bound) Change {
	return limitChange(name, is.tightness > was.tightness || is.tightness == was.tightness && is.exclusive, was.text, is.text)
}

func limitChange(name string, isTightened bool, was, is string) Change {
	how := "relaxed"
	if isTightened {
		how = "tightened"
	}
	return Change{Code: "limit-" + how, Message: name + " " + how, Old: was, New: is}
}
