package pipeline

import (
	"maps"
	"slices"
	"sort"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/goapi"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/source"
)

// part is a kind at all its versions or, with no kind, a whole group.
type part struct{ group, kind string }

// staleness is what a rerun has to generate anew.
type staleness struct {
	parts              map[part]bool
	common, everything bool
}

func (s staleness) isEmpty() bool               { return len(s.parts) == 0 && !s.common }
func (s staleness) hasAll(group string) bool    { return s.everything || s.parts[part{group: group}] }
func (s staleness) has(group, kind string) bool { return s.hasAll(group) || s.parts[part{group, kind}] }

func (s staleness) markKinds(kinds []outline) {
	for _, kind := range kinds {
		s.parts[part{kind.Group, kind.Name}] = true
	}
}

// spreadStaleness marks all that depends on what is stale, and parses its inputs.
// Their other kinds then become stale too, so that their diagnostics are made whole.
func (r *rerun) spreadStaleness() {
	old, next := r.old.outlines(), r.next.outlines()
	r.stale.common = r.stale.common || !slices.Equal(old, next)
	r.stale.everything = r.stale.everything || r.target.needsAllGroups(next, r.stale.common)
	r.stale.common = r.stale.common || r.stale.everything
	for {
		for _, stale := range slices.Collect(maps.Keys(r.stale.parts)) {
			if r.stale.hasAll(stale.group) {
				continue
			}
			kinds := namesIn(stale.group, next)
			if !r.target.splitsGroups || !slices.Equal(kinds, namesIn(stale.group, old)) || slices.ContainsFunc(kinds, r.isOverridden) {
				r.stale.parts[part{group: stale.group}] = true
				continue
			}
			for _, kind := range goapi.Family(stale.kind, kinds) {
				r.stale.parts[part{stale.group, kind}] = true
			}
		}
		files := slices.DeleteFunc(slices.Clone(r.job.Files), func(file source.File) bool {
			_, parsed := r.parsed[file.Name]
			return parsed || !r.stale.everything &&
				!slices.ContainsFunc(r.next.Inputs[file.Name].Kinds, func(kind outline) bool { return r.stale.has(kind.Group, kind.Name) })
		})
		if len(files) == 0 {
			return
		}
		r.parse(files)
	}
}

// isOverridden finds the kinds that the config may have given any other's names.
func (r *rerun) isOverridden(kind schema.Names) bool {
	return slices.ContainsFunc(r.job.Config.Overrides, func(override config.Override) bool { return kind.Matches(override.Kind) })
}

// markChangedFootprints marks the groups that were made in part, and whose
// other files that changes too. It reports whether there are any.
func (r *rerun) markChangedFootprints(made targetOutput) bool {
	marked := false
	for _, group := range made.groups {
		if r.stale.hasAll(group.name) {
			continue
		}
		for kind, footprint := range footprints(group.model) {
			if footprint != r.old.Groups[group.name].Footprints[kind] {
				r.stale.parts[part{group: group.name}], marked = true, true
			}
		}
	}
	return marked
}

func namesOf(kinds []outline) []schema.Names {
	var names []schema.Names
	for _, kind := range kinds {
		names = append(names, kind.Names)
	}
	return slices.Compact(names)
}

func namesIn(group string, sorted []outline) []schema.Names {
	start := sort.Search(len(sorted), func(i int) bool { return sorted[i].Group >= group })
	end := sort.Search(len(sorted), func(i int) bool { return sorted[i].Group > group })
	return namesOf(sorted[start:end])
}
