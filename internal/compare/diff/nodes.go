package diff

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/apiserver"
	"github.com/crdloom/crdloom/internal/schema/example"
)

// node compares the two schemas of the value at the current route.
func (d *kindDiff) node(old, now *schema.Node) {
	d.text(old.Description, now.Description)
	keepsValues := old.Type == now.Type || d.keepsValues(old, now)
	if old.Role != schema.Root {
		d.missingAndNull(old, now)
	}
	if !keepsValues {
		return
	}
	d.embedded(old, now)
	d.format(old, now)
	if old.IsConstrained() || now.IsConstrained() {
		d.text(old.Title, now.Title)
		d.required(old, now)
		d.limits(old, now)
		d.rules(old, now)
		d.unions(old, now)
		d.merging(old, now)
	}
	earlier := len(d.filledIn)
	switch {
	case isScalar(old) || isScalar(now):
	// An object that keeps unknown fields is the same sort of thing once it declares its first.
	case old.Type == now.Type || old.Type == schema.FreeForm && now.Type == schema.Struct && now.Open:
		d.members(old, now)
	default:
		d.asOne(now.Path(), typeChange(old, now), func() { d.members(old, now) })
	}
	d.limitsOnFilledIn(old, now, d.filledIn[earlier:])
}

func isScalar(node *schema.Node) bool {
	return node.Type >= schema.Boolean && node.Type <= schema.IntOrString
}

func isObject(node *schema.Node) bool { return node.Type >= schema.Map }

func typeChange(old, now *schema.Node) Change {
	return Change{Code: retypedCode, Message: "type changed", Old: typeText(old), New: typeText(now)}
}

func typeText(node *schema.Node) string {
	if node.Type == schema.List || node.Type == schema.Map {
		return node.Type.String() + " of " + typeText(node.Elem)
	}
	return node.Type.String()
}

// keepsValues reports whether a new type takes all values of the old one, so that the rest of the
// schemas can be compared. It reports the change, unless that is up to what an object or a list holds.
func (d *kindDiff) keepsValues(old, now *schema.Node) bool {
	if !isScalar(old) && now.Type == schema.Any || isObject(old) && isObject(now) {
		return true
	}
	limit := keyword(now, schema.Constraints{})
	if old.Format == now.Format {
		limit.Format = now.Format
	}
	values, isHarmless := counterexamples(old, limit)
	d.at(!isHarmless, now, typeChange(old, now), d.tryUsual(values...), d.tryInnermost(old))
	if isHarmless {
		return true
	}
	// Where a list became its item or the reverse, that change must not hide those of the fields.
	switch {
	case old.Type == schema.List && old.Elem.Type == schema.Struct && now.Type == schema.Struct:
		d.below(example.Step{IsItem: true}, func() { d.members(old.Elem, now) })
	case now.Type == schema.List && now.Elem.Type == schema.Struct && old.Type == schema.Struct:
		d.members(old, now.Elem)
	}
	return false
}

const defaultCode, nullableCode = "default-changed", "nullable-changed"

// missingAndNull compares what a server stores for a value that is left out, and for a null.
func (d *kindDiff) missingAndNull(old, now *schema.Node) {
	mayBeMissing := old.Role != schema.Item && (!old.Required || old.Default != nil)
	missingDiffers := mayBeMissing && !bytes.Equal(storedForMissing(old), storedForMissing(now))
	nullBefore, nullAfter := storedForNull(old), storedForNull(now)
	nullDiffers := nullBefore != "" && nullBefore != nullAfter && !refusesKeptNull(old)
	// A null that used to be dropped now reaches validation, as itself or as the default.
	nullStays := nullBefore == "" && nullAfter != "" && mayBeMissing && !missingDiffers
	if nullStays {
		d.filledIn = append(d.filledIn, now)
	}
	if old.Nullable != now.Nullable {
		change := Change{Code: nullableCode, Message: "no longer nullable"}
		if now.Nullable {
			change.Message = "now nullable"
		}
		isRefused := nullStays && refusesKeptNull(now)
		if isRefused {
			change.Message += ", so its enum refuses a null that used to be dropped"
		}
		d.at(nullDiffers || isRefused, now, change, d.try(nil))
	}
	if missingDiffers || !bytes.Equal(old.Default, now.Default) {
		change := Change{Code: defaultCode, Message: "default changed", Old: orNone(string(old.Default)), New: orNone(string(now.Default))}
		trial := d.try(nil)
		if missingDiffers {
			trial = d.try(example.Missing{}, nil)
		}
		// A server installs a CRD without checking the default of a map's values.
		isRefused := nullStays && !now.Nullable && !apiserver.TakesDefault(now.ValidationProps())
		d.at(missingDiffers || nullDiffers && old.Nullable == now.Nullable || isRefused, now, change, trial)
	}
}

// storedForMissing is nil for an item or a map's value, whose default only stands in for a null.
func storedForMissing(node *schema.Node) json.RawMessage {
	if node.Role != schema.Property {
		return nil
	}
	return node.Default
}

// refusesKeptNull knows that no null matches an enum, and that a server tries no branch on one.
func refusesKeptNull(node *schema.Node) bool { return node.Nullable && len(node.Enum) > 0 }

// storedForNull returns JSON, or "" if a server drops or refuses the null.
func storedForNull(node *schema.Node) string {
	if node.Nullable || node.Default == nil && node.Role == schema.Item && node.Type == schema.Any {
		return "null"
	}
	return string(node.Default)
}

var headerKeys = []string{"apiVersion", "kind", "metadata"}

func (d *kindDiff) embedded(old, now *schema.Node) {
	switch {
	case old.EmbeddedResource == now.EmbeddedResource || old.Role == schema.Root:
	case now.EmbeddedResource:
		change := Change{Code: "embedded-resource-changed", Message: "now an embedded resource, which needs apiVersion and kind"}
		d.at(true, now, change, d.tryUsual(), d.tryAt("kind", "no kind"))
	default:
		keepsHeader := isAnyValue(otherMembers(now)) && !slices.ContainsFunc(headerKeys, func(key string) bool { return now.Property(key) != nil })
		d.at(!keepsHeader, now, Change{Code: "embedded-resource-changed", Message: "no longer an embedded resource"}, d.tryUsual())
	}
}
