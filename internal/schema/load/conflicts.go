package load

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/manifest"
	"github.com/crdloom/crdloom/internal/input/source"
)

// maxPlaces is how many places the message on differing copies lists. --verbose shows the others.
const maxPlaces = 12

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
func reportConflicts(all [][]kindCopy, selection Selection, diags *diag.List) bool {
	anyFile := func(*source.File) bool { return true }
	conflicts := slices.DeleteFunc(slices.Clone(all), func(copies []kindCopy) bool {
		_, _, differs := differing(copies, anyFile)
		return !differs || !selection.Selects(copies[0].Names)
	})
	if len(conflicts) == 0 {
		return false
	}
	inputs := map[string]bool{}
	for _, c := range slices.Concat(conflicts...) {
		inputs[c.from.Source.Input] = true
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
		input := source.InputFor(p.name, p.input)
		if selection.Suggest != nil {
			input = selection.Suggest(input, inputs)
		}
		line := fmt.Sprintf("%8s  %s", diag.Counted(p.crds, "CRD"), input)
		if i < maxPlaces {
			message.WriteString("\n  " + line)
		} else {
			diags.Detailf(diag.Position{}, "%s", strings.TrimSpace(line))
		}
	}
	if len(places) > maxPlaces {
		fmt.Fprintf(&message, "\n  and %d more, which --verbose lists", len(places)-maxPlaces)
	}
	diags.Errorf(second.Pos, "%s", message.String())
	return true
}

func countCRDs(all [][]kindCopy, counts func(*source.File) bool) int {
	crds := map[[2]string]bool{}
	for _, copies := range all {
		if slices.ContainsFunc(copies, func(c kindCopy) bool { return counts(c.from.Source) }) {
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
		file := c.from.Source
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
