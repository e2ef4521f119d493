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
	for _, other := range newer.AllVersionsOf(now) {
		// A version that pruned objects before has its own breaks for what it loses now.
		didPrune := slices.ContainsFunc(older.AllVersionsOf(old), func(was *schema.Kind) bool {
			return was.Version == other.Version && was.Served && !was.HasWebhook()
		})
		if old.Storage && other.Served && !now.HasWebhook() && !didPrune && other.Version != now.Version && other != newer.StoredAs(now) {
			d.erasedBy("the served version ", other, d.gaps(old, other))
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

// gap is what an object of one version may lose or break as another.
type gap struct {
	path   string
	change Change
	// defaults are all that the other version has at the path and below it.
	defaults string
}

type gapWithTrials struct {
	gap
	finding finding
}

// gaps is empty if other is nil.
func (d *kindDiff) gaps(kind, other *schema.Kind) (gaps []gapWithTrials) {
	if other == nil {
		return nil
	}
	var retyped ObjectChange
	for _, f := range partsOf(d.breaksOf(func() { d.node(kind.Schema, other.Schema) })) {
		// A default of the other version matters only where this one has none, and so leaves a value out.
		isMoot := f.Code == defaultCode && f.Old != orNone("")
		// All that is inside a value of another type is lost with it.
		if isMoot || f.Path != retyped.Path && retyped.explains(use{f.Resource, f.Path}) {
			continue
		}
		found := gap{path: f.Path, change: f.Change}
		if f.Code == retypedCode {
			retyped = f.ObjectChange
		}
		// The defaults inside another type reach only a value that can have any type.
		if f.Code == retypedCode && f.Old == schema.Any.String() || f.Code == defaultCode || f.Code == nullableCode {
			found.defaults = defaultsIn(f.node)
		}
		gaps = append(gaps, gapWithTrials{found, f})
	}
	return gaps
}

func defaultsIn(node *schema.Node) (text string) {
	if node == nil {
		return ""
	}
	if node.Default != nil {
		text = node.Key + ": " + string(node.Default) + "\n"
	}
	for _, inner := range append(slices.Clip(node.Properties), node.Elem) {
		text += defaultsIn(inner)
	}
	return text
}

// storage takes the versions as which objects were stored and are stored. Each is nil if it does nothing to them.
func (d *kindDiff) storage(old, storedBefore, storedAfter *schema.Kind) {
	before, after := d.gaps(old, storedBefore), d.gaps(old, storedAfter)
	for _, g := range d.unreported(after, before) {
		d.report(true, g.path, inVersion("the storage version "+storedAfter.Version, g.change), g.finding.trials...)
	}
	// To lose less than before is no break, but to go without a default is.
	for _, g := range before {
		isAtPath := func(f finding) bool { return f.Path == g.path }
		isReported := slices.ContainsFunc(d.findings, func(f finding) bool { return f.breaks && isAtPath(f) })
		remains := slices.ContainsFunc(after, func(other gapWithTrials) bool { return other.gap == g.gap })
		if g.defaults != "" && !isReported && (!remains || slices.ContainsFunc(d.findings, isAtPath)) {
			change := Change{Code: versionDiffersCode, Message: "no longer gets a default from the storage version " + storedBefore.Version}
			d.report(true, g.path, change, g.finding.trials...).needsWitness = remains
		}
	}
}

// newFields reports the fields that a served version gains and cannot keep. old is nil for a new version.
func (d *kindDiff) newFields(newer *schema.API, old, now *schema.Kind) {
	added := func(other *schema.Kind) []gapWithTrials {
		return slices.DeleteFunc(d.gaps(now, other), func(g gapWithTrials) bool {
			return g.change.Code != fieldRemovedCode || old != nil && old.Schema.Lookup(g.path) != nil
		})
	}
	if storage := newer.StoredAs(now); now.Served && storage != nil {
		d.erasedBy("the storage version ", storage, added(storage))
	}
	// kubectl takes the newest served version, unless it is told another.
	for _, preferred := range slices.Backward(newer.AllVersionsOf(now)) {
		if preferred.Served {
			if now.Storage && !now.HasWebhook() && schema.CompareVersions(preferred.Version, now.Version) > 0 {
				d.erasedBy("the served version ", preferred, added(preferred))
			}
			break
		}
	}
}

// erasedBy reports what objects lose as they pass through another version, as they do
// under kubectl label. There is no witness, since creating an old object shows nothing.
func (d *kindDiff) erasedBy(role string, other *schema.Kind, gaps []gapWithTrials) {
	for _, g := range d.unreported(gaps, nil) {
		if code := g.change.Code; code == fieldRemovedCode || code == unknownFieldsCode || code == retypedCode {
			d.report(true, g.path, inVersion(role+other.Version, g.change))
		}
	}
}

// unreported leaves out the gaps that are among others, and those for which the version has a break of its own.
func (d *kindDiff) unreported(gaps, others []gapWithTrials) []gapWithTrials {
	isKnown := map[gap]bool{}
	for _, other := range others {
		isKnown[other.gap] = true
	}
	for _, own := range d.findings {
		if own.breaks {
			isKnown[gap{path: own.Path, change: Change{Code: own.Code}}] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(gaps), func(g gapWithTrials) bool {
		return isKnown[g.gap] || isKnown[gap{path: g.path, change: Change{Code: g.change.Code}}]
	})
}

func inVersion(version string, change Change) Change {
	if change.Code == fieldRemovedCode {
		change.Message = version + " lacks this field, and no webhook converts"
	} else {
		change.Message = "in " + version + ", " + change.Message
	}
	change.Code = versionDiffersCode
	return change
}
