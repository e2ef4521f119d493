package diff

import (
	"reflect"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/compare/diff/witness"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/example"
)

// kindIndex finds kinds by resource. A key without a Version finds the kind at some version.
type kindIndex map[Resource]*schema.Kind

func indexKinds(api *schema.API) kindIndex {
	index := kindIndex{}
	for kind := range api.Kinds() {
		index[resourceOf(kind)] = kind
		index[Resource{Group: kind.Group, Kind: kind.Name}] = kind
	}
	return index
}

// lacks says which part of a kind's identity is unknown: "kind", "version" or "".
func (i kindIndex) lacks(kind *schema.Kind) string {
	switch {
	case i[resourceOf(kind)] != nil:
		return ""
	case i[Resource{Group: kind.Group, Kind: kind.Name}] != nil:
		return "version"
	default:
		return "kind"
	}
}

func (r *Report) compareKinds(older, newer *schema.API) {
	olds, news := indexKinds(older), indexKinds(newer)
	r.names = map[Resource]schema.Names{}
	for _, kind := range slices.AppendSeq(slices.Collect(newer.Kinds()), older.Kinds()) {
		r.names[resourceOf(kind)] = kind.Names
	}
	diffs := parallel.Map(slices.Collect(older.Kinds()), func(old *schema.Kind) *kindDiff {
		d := &kindDiff{resource: resourceOf(old)}
		if gone := news.lacks(old); gone == "version" && !old.Served && news[Resource{Group: old.Group, Kind: old.Name}].Published {
			// An OpenAPI document would not show this version.
			return d
		} else if gone != "" {
			d.ofKind(true, Change{Code: gone + "-removed", Message: gone + " removed"})
			// A version that is neither served nor stored has objects only if they were stored earlier.
			if !old.Served && !old.Storage {
				d.findings[0].Certainty = possible
			}
			return d
		}
		now := news[d.resource]
		d.settings(old, now)
		d.node(old.Schema, now.Schema)
		if !old.Published && !now.Published {
			d.versions(older, newer, old, now)
			d.newFields(newer, old, now)
		}
		var finder *witness.Finder
		if old.Served {
			finder = witness.NewFinder(older, newer, old, now)
		}
		d.prove(finder)
		return d
	})
	diffs = append(diffs, parallel.FlatMap(slices.Collect(newer.Kinds()), func(now *schema.Kind) []*kindDiff {
		if olds.lacks(now) != "version" {
			return nil
		}
		d := &kindDiff{resource: resourceOf(now)}
		d.newFields(newer, nil, now)
		d.prove(nil)
		return []*kindDiff{d}
	})...)
	grown := map[Resource]Addition{}
	for _, d := range diffs {
		for _, f := range d.findings {
			if f.breaks {
				r.Objects = append(r.Objects, f.ObjectChange)
			} else {
				r.Compatible = append(r.Compatible, f.ObjectChange)
			}
		}
		r.DescriptionEdits += d.descriptionEdits
		grown[d.resource] = d.added
	}
	for kind := range newer.Kinds() {
		added := grown[resourceOf(kind)]
		added.Resource, added.New = resourceOf(kind), olds.lacks(kind)
		if added.New != "" || len(added.Fields) > 0 || added.EnumValues > 0 {
			r.Added = append(r.Added, added)
		}
	}
}

func scope(kind *schema.Kind) string {
	if kind.Namespaced {
		return "Namespaced"
	}
	return "Cluster"
}

// ofKind reports a change to the kind as a whole. It needs no witness to be certain.
func (d *kindDiff) ofKind(breaks bool, change Change) {
	if f := d.report(breaks, "", change); breaks {
		f.Certainty = certain
	}
}

// asPublished returns a kind less what an OpenAPI document does not say.
func asPublished(kind *schema.Kind) *schema.Kind {
	published := &schema.Kind{Names: kind.Names, Served: kind.Served, HasStatusSubresource: kind.HasStatusSubresource, Schema: kind.Schema}
	published.Singular = ""
	return published
}

func (d *kindDiff) settings(old, now *schema.Kind) {
	if old.Published || now.Published {
		old, now = asPublished(old), asPublished(now)
	}
	setting := func(breaks bool, code, name, was, is string) {
		if was != is {
			d.ofKind(breaks, Change{Code: code, Message: name + " changed", Old: orNone(was), New: orNone(is)})
		}
	}
	toggle := func(breaks bool, code string, was, is bool, lost, gained string) {
		if was && !is {
			d.ofKind(breaks, Change{Code: code, Message: lost})
		} else if is && !was {
			d.ofKind(false, Change{Code: code, Message: gained})
		}
	}
	setting(true, "scope-changed", "scope", scope(old), scope(now))
	setting(true, "names-changed", "plural", old.Plural, now.Plural)
	setting(true, "names-changed", "listKind", old.ListKind, now.ListKind)
	setting(false, "names-changed", "singular", old.Singular, now.Singular)
	setting(false, "names-changed", "shortNames", sortedText(old.ShortNames), sortedText(now.ShortNames))
	setting(false, "names-changed", "categories", sortedText(old.Categories), sortedText(now.Categories))
	toggle(true, "served-changed", old.Served, now.Served, "no longer served", "now served")
	toggle(false, "storage-changed", old.Storage, now.Storage, "no longer the storage version", "now the storage version")
	toggle(false, "deprecation-changed", old.Deprecated, now.Deprecated, "no longer deprecated", "now deprecated")
	if now.HasStatusSubresource && !old.HasStatusSubresource {
		hadStatus := old.Schema.Property("status") != nil || old.Schema.Open
		d.ofKind(hadStatus, Change{Code: "subresource-changed", Message: "status subresource added; any other write now drops the status"})
	} else if old.HasStatusSubresource && !now.HasStatusSubresource {
		d.ofKind(true, Change{Code: "subresource-changed", Message: "status subresource removed"})
	}
	toggle(true, "subresource-changed", old.Scale != nil, now.Scale != nil, "scale subresource removed", "scale subresource added")
	if old.Scale != nil && now.Scale != nil {
		setting(true, "subresource-changed", "specReplicasPath", old.Scale.SpecReplicasPath, now.Scale.SpecReplicasPath)
		setting(true, "subresource-changed", "statusReplicasPath", old.Scale.StatusReplicasPath, now.Scale.StatusReplicasPath)
		setting(old.Scale.LabelSelectorPath != "", "subresource-changed", "labelSelectorPath", old.Scale.LabelSelectorPath, now.Scale.LabelSelectorPath)
	} else if now.Scale != nil {
		d.replicas(now.Scale.SpecReplicasPath)
	}
	setting(len(without(old.SelectableFields, now.SelectableFields)) > 0, "selectable-fields-changed", "selectableFields",
		sortedText(old.SelectableFields), sortedText(now.SelectableFields))
	if !reflect.DeepEqual(old.Columns, now.Columns) {
		d.ofKind(false, Change{Code: "columns-changed", Message: "printer columns changed"})
	}
	d.text(old.DeprecationWarning, now.DeprecationWarning)
}

// replicas tries what a new scale subresource refuses at its path, such as .spec.replicas.
func (d *kindDiff) replicas(path string) {
	trial := d.try(int64(-1))
	for key := range strings.SplitSeq(strings.TrimPrefix(path, "."), ".") {
		trial.Route = append(trial.Route, example.Step{Key: key})
	}
	d.report(true, trial.Route.String(), Change{Code: "subresource-changed", Message: "now limited by the scale subresource"}, trial).needsWitness = true
}

func orNone(text string) string {
	if text == "" {
		return "none"
	}
	return text
}

func sortedText(texts []string) string {
	return strings.Join(slices.Sorted(slices.Values(texts)), ", ")
}

// without returns the texts that are not among others.
func without(texts, others []string) []string {
	if slices.Equal(texts, others) {
		return nil
	}
	known := make(map[string]bool, len(others))
	for _, other := range others {
		known[other] = true
	}
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return known[text] })
}
