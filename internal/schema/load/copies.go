package load

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/manifest"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/schema"
)

// kindCopy is one version of a kind, in one definition. Equal copies have the same variant.
type kindCopy struct {
	*schema.Kind
	from    *Definition
	variant int
}

// copiesByKind returns the copies of each version of each kind, by position. An OpenAPI
// document has only a part of what a CRD says, so it counts only for kinds that have no CRD.
func copiesByKind(files []File) [][]kindCopy {
	byName, hasCRD := map[string][]kindCopy{}, map[[2]string]bool{}
	for _, file := range files {
		for _, d := range file.Definitions {
			for _, kind := range d.Kinds {
				byName[kind.String()] = append(byName[kind.String()], kindCopy{Kind: kind, from: d})
				if !kind.Published {
					hasCRD[[2]string{kind.Group, kind.Name}] = true
				}
			}
		}
	}
	var all [][]kindCopy
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		copies := slices.DeleteFunc(byName[name], func(c kindCopy) bool { return c.Published && hasCRD[[2]string{c.Group, c.Name}] })
		if len(copies) == 0 {
			continue
		}
		slices.SortStableFunc(copies, func(a, b kindCopy) int { return a.Pos.Compare(b.Pos) })
		var variants []*schema.Kind
		for i, c := range copies {
			// A version without a valid name has an error of its own.
			copies[i].variant = slices.IndexFunc(variants, func(first *schema.Kind) bool { return c.Version == "" || first.Equal(c.Kind) })
			if copies[i].variant < 0 {
				copies[i].variant, variants = len(variants), append(variants, c.Kind)
			}
		}
		all = append(all, copies)
	}
	return all
}

// definitionsOf lists each definition that some copy is from, once.
func definitionsOf(all [][]kindCopy) (definitions []*Definition) {
	isListed := map[*Definition]bool{}
	for _, c := range slices.Concat(all...) {
		if !isListed[c.from] {
			isListed[c.from], definitions = true, append(definitions, c.from)
		}
	}
	return definitions
}

// dropOutranked removes the definitions that differ from one which a chart or a
// kustomization around them installs sooner.
func dropOutranked(all [][]kindCopy, diags *diag.List) [][]kindCopy {
	// These map a definition, and a nested project, to the project that outranks it.
	outranked, alternatives := map[*Definition]string{}, map[string]string{}
	allVersions := map[[2]string][]kindCopy{}
	for _, c := range slices.Concat(all...) {
		allVersions[[2]string{c.Group, c.Name}] = append(allVersions[[2]string{c.Group, c.Name}], c)
	}
	for _, copies := range all {
		for _, c := range copies {
			for _, project := range slices.Sorted(maps.Keys(c.from.Source.Ranks)) {
				// A copy also differs by a version that the installed CRD lacks.
				best, lowest := lowestRanked(copies, project), lowestRanked(allVersions[[2]string{c.Group, c.Name}], project).from.Source.Ranks[project]
				if lowest < c.from.Source.Ranks[project] && (best.variant != c.variant || best.from.Source.Ranks[project] > lowest) {
					outranked[c.from] = project
					if own := c.from.Source.Project; own != "" && own != project {
						alternatives[own] = project
					}
				}
			}
		}
	}
	passedOver := map[string][]string{}
	for i, copies := range all {
		all[i] = slices.DeleteFunc(copies, func(c kindCopy) bool {
			// A project within another that disagrees with it is an alternative, such as an experimental channel.
			if project, ok := alternatives[c.from.Source.Project]; ok && c.from.Source.Ranks[project] > 0 {
				diags.Notef(diag.Position{File: c.from.Source.Project}, "passing over all CRDs here, since some differ from those that %s installs; name this folder to use them", project)
				return true
			}
			project, ok := outranked[c.from]
			if ok && c.from.Source.Project != project {
				passedOver[project] = append(passedOver[project], c.from.Source.Name)
			}
			return ok
		})
	}
	for project, names := range passedOver {
		diags.Notef(diag.Position{File: project}, "using the CRDs that this installs, and not the copies that differ in %s", manifest.Summary(names))
	}
	return slices.DeleteFunc(all, func(copies []kindCopy) bool { return len(copies) == 0 })
}

func lowestRanked(copies []kindCopy, project string) kindCopy {
	rank := func(c kindCopy) int {
		if rank, isRanked := c.from.Source.Ranks[project]; isRanked {
			return rank
		}
		return math.MaxInt
	}
	return slices.MinFunc(copies, func(a, b kindCopy) int { return cmp.Compare(rank(a), rank(b)) })
}

// differing returns two copies that differ, from different files that count.
func differing(copies []kindCopy, counts func(*source.File) bool) (first, second kindCopy, ok bool) {
	for _, c := range copies {
		switch {
		case !counts(c.from.Source):
		case first.Kind == nil:
			first = c
		case c.variant != first.variant && c.from.Source != first.from.Source:
			return first, c, true
		}
	}
	return first, second, false
}

// distinctKinds returns one copy of each variant. Only a kustomization or a chart
// may have added the conversion webhook, so a copy with one is preferred.
func distinctKinds(all [][]kindCopy) []*schema.Kind {
	var kinds []*schema.Kind
	for _, copies := range all {
		chosen := map[int]*schema.Kind{}
		for _, c := range copies {
			if earlier := chosen[c.variant]; earlier == nil || c.ConversionStrategy == "Webhook" && earlier.ConversionStrategy != "Webhook" {
				chosen[c.variant] = c.Kind
			}
			if c.Version == "" {
				kinds = append(kinds, c.Kind)
			}
		}
		kinds = slices.AppendSeq(kinds, maps.Values(chosen))
	}
	return kinds
}
