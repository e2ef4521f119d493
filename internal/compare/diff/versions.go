package diff

import (
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
)

// Without a webhook, a server converts an object by changing its apiVersion. It then prunes
// and defaults it by the other version's schema. This file finds what that newly does to objects.

const versionDiffersCode = "version-differs"

// versions compares a version with those that its objects pass through, before and after.
func (d *kindDiff) versions(older, newer *schema.API, old, now *schema.Kind) {
	own := len(d.findings)
	if old.Served && now.Served {
		d.storage(old, older.StoredAs(old), newer.StoredAs(now))
	}
	if old.Storage && !now.HasWebhook() {
		for _, other := range newer.AllVersionsOf(now) {
			wasServed := slices.ContainsFunc(older.AllVersionsOf(old), func(was *schema.Kind) bool { return was.Version == other.Version && was.Served })
			if other.Served && other.Version != now.Version && other != newer.StoredAs(now) && (!wasServed || old.HasWebhook()) {
				d.newlyServed(old, other)
			}
		}
	}
	if old.HasWebhook() != now.HasWebhook() {
		change := Change{Code: "conversion-changed", Message: "now converted by a webhook"}
		if old.HasWebhook() {
			change.Message = "no longer converted by a webhook"
		}
		// What a webhook did for versions that differ, nothing does now.
		d.report(old.HasWebhook() && len(d.findings) > own, "", change)
	}
}

// gaps returns what an object of one version may lose or break as another. It is empty if other is nil.
func (d *kindDiff) gaps(kind, other *schema.Kind) []finding {
	if other == nil {
		return nil
	}
	var gaps []finding
	var retyped ObjectChange
	for _, gap := range partsOf(d.breaksOf(func() { d.node(kind.Schema, other.Schema) })) {
		switch {
		// A default of the other version matters only where this one has none, and so leaves a value out.
		case gap.Code == defaultCode && gap.Old != orNone(""):
		// All that is inside a value of another type is lost with it.
		case gap.Path != retyped.Path && retyped.explains(use{gap.Resource, gap.Path}):
		case gap.Code == retypedCode:
			gaps, retyped = append(gaps, gap), gap.ObjectChange
		default:
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

// storage takes the versions as which objects were stored and are stored. Each is nil if it does nothing to them.
func (d *kindDiff) storage(old, storedBefore, storedAfter *schema.Kind) {
	before, after := d.gaps(old, storedBefore), d.gaps(old, storedAfter)
	for _, gap := range d.unreported(after, before) {
		d.report(true, gap.Path, inVersion("the storage version "+storedAfter.Version, gap), gap.trials...)
	}
	for _, gap := range d.unreported(before, after) {
		isReplaced := slices.ContainsFunc(after, func(other finding) bool { return other.Path == gap.Path && other.Code == gap.Code })
		if !isReplaced && (gap.Code == defaultCode || gap.Code == nullableCode) {
			change := Change{Code: versionDiffersCode, Message: "no longer gets a default from the storage version " + storedBefore.Version, Old: gap.New}
			// Where that version had no default for a null, it only dropped it.
			d.report(true, gap.Path, change, gap.trials...).needsWitness = gap.Code == nullableCode
		}
	}
}

// newlyServed reports what an update through another version erases from stored objects.
// kubectl label is one such update. There is no witness, since creating an object shows nothing.
func (d *kindDiff) newlyServed(stored, other *schema.Kind) {
	for _, gap := range d.unreported(d.gaps(stored, other), nil) {
		if gap.Code == fieldRemovedCode || gap.Code == unknownFieldsCode || gap.Code == retypedCode {
			d.report(true, gap.Path, inVersion("the served version "+other.Version, gap))
		}
	}
}

// unreported leaves out the gaps that are among others, and those for which the version has a break of its own.
func (d *kindDiff) unreported(gaps, others []finding) []finding {
	type key struct {
		path   string
		change Change
	}
	isKnown := map[key]bool{}
	for _, other := range others {
		isKnown[key{other.Path, other.Change}] = true
	}
	for _, own := range d.findings {
		if own.breaks {
			isKnown[key{own.Path, Change{Code: own.Code}}] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(gaps), func(gap finding) bool {
		return isKnown[key{gap.Path, gap.Change}] || isKnown[key{gap.Path, Change{Code: gap.Code}}]
	})
}

func inVersion(version string, gap finding) Change {
	change := gap.Change
	change.Code, change.Message = versionDiffersCode, "in "+version+", "+gap.Message
	if gap.Code == fieldRemovedCode {
		change.Message = version + " lacks this field, and no webhook converts"
	}
	return change
}
