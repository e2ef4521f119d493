package diff

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
)

// kindDiff collects the changes to one version of a kind.
type kindDiff struct {
	resource             Resource
	breaking, compatible []ObjectChange
	added                Addition
	descriptionEdits     int
}

func (d *kindDiff) report(breaks bool, path string, change Change) {
	list := &d.compatible
	if breaks {
		list = &d.breaking
	}
	*list = append(*list, ObjectChange{d.resource, path, change})
}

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
	diffs := parallel.Map(slices.Collect(older.Kinds()), func(old *schema.Kind) *kindDiff {
		d := &kindDiff{resource: resourceOf(old)}
		if gone := news.lacks(old); gone != "" {
			d.report(true, "", Change{Code: gone + "-removed", Message: gone + " removed"})
			return d
		}
		now := news[d.resource]
		d.settings(old, now)
		d.node(old.Schema, now.Schema)
		return d
	})
	grown := map[Resource]Addition{}
	for _, d := range diffs {
		r.Objects, r.Compatible = append(r.Objects, d.breaking...), append(r.Compatible, d.compatible...)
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

func (d *kindDiff) settings(old, now *schema.Kind) {
	setting := func(breaks bool, code, name, was, is string) {
		if was != is {
			d.report(breaks, "", Change{Code: code, Message: name + " changed", Old: orNone(was), New: orNone(is)})
		}
	}
	toggle := func(breaks bool, code string, was, is bool, lost, gained string) {
		if was && !is {
			d.report(breaks, "", Change{Code: code, Message: lost})
		} else if is && !was {
			d.report(false, "", Change{Code: code, Message: gained})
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
	toggle(true, "subresource-changed", old.HasStatusSubresource, now.HasStatusSubresource,
		"status subresource removed", "status subresource added; status is now written only through it")
	toggle(true, "subresource-changed", old.Scale != nil, now.Scale != nil, "scale subresource removed", "scale subresource added")
	if old.Scale != nil && now.Scale != nil {
		setting(true, "subresource-changed", "specReplicasPath", old.Scale.SpecReplicasPath, now.Scale.SpecReplicasPath)
		setting(true, "subresource-changed", "statusReplicasPath", old.Scale.StatusReplicasPath, now.Scale.StatusReplicasPath)
		setting(old.Scale.LabelSelectorPath != "", "subresource-changed", "labelSelectorPath", old.Scale.LabelSelectorPath, now.Scale.LabelSelectorPath)
	}
	setting(len(without(old.SelectableFields, now.SelectableFields)) > 0, "selectable-fields-changed", "selectableFields",
		sortedText(old.SelectableFields), sortedText(now.SelectableFields))
	setting(false, "conversion-changed", "conversion by webhook",
		strconv.FormatBool(old.ConversionStrategy == "Webhook"), strconv.FormatBool(now.ConversionStrategy == "Webhook"))
	if !reflect.DeepEqual(old.Columns, now.Columns) {
		d.report(false, "", Change{Code: "columns-changed", Message: "printer columns changed"})
	}
	d.text(old.DeprecationWarning, now.DeprecationWarning)
}

func (d *kindDiff) text(was, is string) {
	if was != is {
		d.descriptionEdits++
	}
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
