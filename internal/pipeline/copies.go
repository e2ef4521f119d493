package pipeline

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/manifest"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/schema"
)

// maxPlaces is how many places the message on differing copies lists. --verbose shows the others.
const maxPlaces = 12

// parsedCRD is one CRD or XRD, as one file has it.
type parsedCRD struct {
	file  *source.File
	kinds []*schema.Kind
}

// kindCopy is one version of a kind, in one definition. Equal copies have the same variant.
type kindCopy struct {
	*schema.Kind
	from    *parsedCRD
	variant int
}

// copiesByKind returns the copies of each version of each kind, by position.
func copiesByKind(definitions []*parsedCRD) [][]kindCopy {
	byName := map[string][]kindCopy{}
	for _, d := range definitions {
		for _, kind := range d.kinds {
			byName[kind.String()] = append(byName[kind.String()], kindCopy{Kind: kind, from: d})
		}
	}
	var all [][]kindCopy
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		copies := byName[name]
		slices.SortStableFunc(copies, func(a, b kindCopy) int { return a.Pos.Compare(b.Pos) })
		var variants []*schema.Kind
		for i, c := range copies {
			// A version without a valid name has an error of its own.
			if copies[i].variant = slices.IndexFunc(variants, func(first *schema.Kind) bool { return c.Version == "" || first.Equal(c.Kind) }); copies[i].variant < 0 {
				copies[i].variant, variants = len(variants), append(variants, c.Kind)
			}
		}
		all = append(all, copies)
	}
	return all
}

// dropOutranked removes the definitions that differ from one which a chart or a
// kustomization around them installs sooner.
func dropOutranked(all [][]kindCopy, diags *diag.List) [][]kindCopy {
	// These map a definition, and a nested project, to the project that outranks it.
	outranked, alternatives := map[*parsedCRD]string{}, map[string]string{}
	for _, copies := range all {
		for _, c := range copies {
			for _, project := range slices.Sorted(maps.Keys(c.from.file.Ranks)) {
				if best := lowestRanked(copies, project); best.variant != c.variant && best.from.file.Ranks[project] < c.from.file.Ranks[project] {
					outranked[c.from] = project
					if own := c.from.file.Project; own != "" && own != project {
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
			if project, ok := alternatives[c.from.file.Project]; ok && c.from.file.Ranks[project] > 0 {
				diags.Notef(diag.Position{File: c.from.file.Project}, "passing over all CRDs here, since some differ from those that %s installs; name this folder to use them", project)
				return true
			}
			project, ok := outranked[c.from]
			if ok && c.from.file.Project != project {
				passedOver[project] = append(passedOver[project], c.from.file.Name)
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
		if rank, isRanked := c.from.file.Ranks[project]; isRanked {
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
		case !counts(c.from.file):
		case first.Kind == nil:
			first = c
		case c.variant != first.variant && c.from.file != first.from.file:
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

// place is a folder or a file whose CRDs agree with each other.
type place struct {
	name, input string
	isFile      bool
	crds        int
}

// order puts last what users seldom mean: single files, which are mostly the
// bundles of old releases, and what is there for tests.
func (p place) order() int {
	isForTests := slices.ContainsFunc(strings.Split(filepath.ToSlash(strings.TrimPrefix(p.name, p.input)), "/"), func(folder string) bool {
		return slices.Contains([]string{"test", "tests", "testdata", "e2e", "hack", "examples", "vendor"}, folder)
	})
	switch {
	case isForTests:
		return 2
	case p.isFile:
		return 1
	default:
		return 0
	}
}

// reportConflicts gives one message for all copies that differ, and reports whether there are any.
func (j *Job) reportConflicts(all [][]kindCopy) bool {
	anyFile := func(*source.File) bool { return true }
	conflicts := slices.DeleteFunc(slices.Clone(all), func(copies []kindCopy) bool {
		_, _, differs := differing(copies, anyFile)
		return !differs || !j.Filter.Selects(copies[0].Names)
	})
	if len(conflicts) == 0 {
		return false
	}
	inputs := map[string]bool{}
	for _, c := range slices.Concat(conflicts...) {
		inputs[c.from.file.Input] = true
	}
	first, second, _ := differing(conflicts[0], anyFile)
	var message strings.Builder
	fmt.Fprintf(&message, "%s is defined differently at %s", second.Kind, first.Pos)
	if others := countCRDs(conflicts, anyFile) - 1; others > 0 {
		fmt.Fprintf(&message, ", and the copies of %s differ too", diag.Counted(others, "other CRD"))
	}
	message.WriteString("; name one of the places that hold CRDs:")
	places := placesOf(all, conflicts, inputs)
	for i, p := range places {
		line := fmt.Sprintf("%8s  %s", diag.Counted(p.crds, "CRD"), j.commandFor(source.InputFor(p.name, p.input), inputs))
		if i < maxPlaces {
			message.WriteString("\n  " + line)
		} else {
			j.Diags.Detailf(diag.Position{}, "%s", strings.TrimSpace(line))
		}
	}
	if len(places) > maxPlaces {
		fmt.Fprintf(&message, "\n  and %d more, which --verbose lists", len(places)-maxPlaces)
	}
	j.Diags.Errorf(second.Pos, "%s", message.String())
	return true
}

func countCRDs(all [][]kindCopy, counts func(*source.File) bool) int {
	crds := map[[2]string]bool{}
	for _, copies := range all {
		if slices.ContainsFunc(copies, func(c kindCopy) bool { return counts(c.from.file) }) {
			crds[[2]string{copies[0].Group, copies[0].Name}] = true
		}
	}
	return len(crds)
}

// placesOf takes for each file its chart or kustomization, else its folder, else
// the file itself: the first in which no copies differ.
func placesOf(all, conflicts [][]kindCopy, inputs map[string]bool) []place {
	within := func(name string) func(*source.File) bool {
		return func(file *source.File) bool { return file.Project == name || manifest.IsBelow(file.Name, name) }
	}
	var places []place
	agrees := map[string]bool{}
	for _, c := range slices.Concat(all...) {
		file := c.from.file
		if !inputs[file.Input] {
			continue
		}
		candidates := []string{file.Project, "", file.Name}
		if end := strings.LastIndexAny(file.Name, "/"+string(filepath.Separator)); end > 0 && file.Found {
			candidates[1] = strings.TrimSuffix(file.Name[:end], "/")
		}
		for _, name := range candidates {
			if _, isKnown := agrees[name]; !isKnown && name != "" {
				agrees[name] = name == file.Name || !slices.ContainsFunc(conflicts, func(copies []kindCopy) bool {
					_, _, differs := differing(copies, within(name))
					return differs
				})
				if agrees[name] {
					places = append(places, place{name: name, input: file.Input, isFile: name == file.Name, crds: countCRDs(all, within(name))})
				}
			}
			if agrees[name] {
				break
			}
		}
	}
	outermost := slices.DeleteFunc(slices.Clone(places), func(p place) bool {
		return slices.ContainsFunc(places, func(outer place) bool { return outer.name != p.name && manifest.IsBelow(p.name, outer.name) })
	})
	slices.SortFunc(outermost, func(a, b place) int {
		return cmp.Or(cmp.Compare(a.order(), b.order()), cmp.Compare(b.crds, a.crds), cmp.Compare(a.name, b.name))
	})
	return outermost
}

// commandFor returns the user's command with one input in the place of some
// others, or else what to write in the config.
func (j *Job) commandFor(input string, replaced map[string]bool) string {
	if j.session == nil {
		return input
	}
	var words []string
	isPlaced := false
	for _, arg := range j.session.options.Args {
		// A flag's value may happen to equal an input.
		if arg = source.Redact(arg); !replaced[arg] || len(words) > 0 && slices.Contains([]string{"-o", "--output"}, words[len(words)-1]) {
			words = append(words, shellWord(arg))
		} else if !isPlaced {
			words, isPlaced = append(words, shellWord(input)), true
		}
	}
	if isPlaced {
		return "gen " + strings.Join(words, " ")
	}
	if relative, err := filepath.Rel(j.Config.Dir, input); err == nil && source.IsLocal(input) && !filepath.IsAbs(input) && !strings.Contains(input, "//") {
		input = filepath.ToSlash(relative)
	}
	return fmt.Sprintf("inputs: [%q]", input)
}

func shellWord(word string) string {
	if word != "" && !strings.ContainsAny(word, " \t\n'\"\\$`&|;<>()*?[]{}#~!") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
