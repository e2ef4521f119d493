// Package removed names what a run takes out of an output folder. The Go that the folder
// holds and the new view go in; warnings about kinds, versions and fields come out.
//
// The old Go is the only record, so nothing is said twice, and no Go is parsed unless it changes.
package removed

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

// Run is one regeneration of a folder.
type Run struct {
	Dir, ImportPath string
	// Listed are the files that the last run wrote. Files and Groups are this run's.
	Listed []string
	Files  []emit.File
	Groups []*goapi.Group
}

// Report warns of what the folder has and the run does not.
func (r Run) Report(diags *diag.List) {
	old := openFolder(r.Dir, r.ImportPath, r.Listed)
	now := map[schema.Names]*goapi.Kind{}
	for _, pkg := range goapi.Packages(r.Groups) {
		for _, kind := range pkg.Kinds {
			now[schema.Names{Group: kind.Schema.Group, Version: kind.Schema.Version, Name: kind.Schema.Name}] = kind
		}
	}
	kinds := r.kindsThatMayChange(old)
	gone, kept := fieldLines(parallel.FlatMap(kinds, func(kind oldKind) []lostField { return old.lostFields(kind, now[kind.Names]) }))
	r.warn(diags, "these are no longer generated", append(kindLines(kinds, now), gone...))
	r.warn(diags, "the CRDs no longer have these fields; they stay in the Go, but a server drops what a program sets there", kept)
}

// kindsThatMayChange returns the old kinds of each group in which a type or a registration changes, in order.
func (r Run) kindsThatMayChange(old *folder) []oldKind {
	content := make(map[string][]byte, len(r.Files))
	for _, file := range r.Files {
		content[file.Path] = file.Content
	}
	isChanged := map[string]bool{}
	for _, dir := range parallel.FlatMap(r.Listed, func(name string) []string {
		if (strings.HasSuffix(name, typesSuffix) || path.Base(name) == registerFile) && !bytes.Equal(old.read(name), content[name]) {
			return []string{path.Dir(path.Dir(name))}
		}
		return nil
	}) {
		isChanged[dir] = true
	}
	// The versions of a group share types. Those of the authors' reach into other groups too.
	changesAll := len(isChanged) > 0 && slices.ContainsFunc(goapi.AllPackages(r.Groups), func(pkg *goapi.Package) bool { return pkg.From != "" })
	kinds := parallel.FlatMap(r.Listed, func(name string) []oldKind {
		if path.Base(name) == registerFile && (changesAll || isChanged[path.Dir(path.Dir(name))]) {
			return old.kindsIn(path.Dir(name))
		}
		return nil
	})
	slices.SortFunc(kinds, func(a, b oldKind) int { return a.Compare(b.Names) })
	return kinds
}

// kindLines has a line for each kind that has gone, and one for each version that some of the other kinds have lost.
func kindLines(old []oldKind, now map[schema.Names]*goapi.Kind) (lines []string) {
	remains := map[schema.Names]bool{}
	for kind := range now {
		remains[schema.Names{Group: kind.Group, Name: kind.Name}] = true
	}
	versions := map[string][]string{}
	for _, kind := range old {
		if !remains[schema.Names{Group: kind.Group, Name: kind.Name}] {
			lines = append(lines, fmt.Sprintf("the kind %s of %s", kind.Name, kind.Group))
		} else if now[kind.Names] == nil {
			versions[kind.APIVersion()] = append(versions[kind.APIVersion()], kind.Name)
		}
	}
	lines = slices.Compact(slices.Sorted(slices.Values(lines)))
	for _, version := range slices.Sorted(maps.Keys(versions)) {
		lines = append(lines, fmt.Sprintf("the version %s of %s", version, resolve.Enumerate(versions[version])))
	}
	return lines
}

// linesShown is how much of a list is shown without -v.
const linesShown = 10

func (r Run) warn(diags *diag.List, heading string, lines []string) {
	const indent = "\n  "
	if len(lines) > linesShown+1 {
		diags.Detailf(diag.Position{File: r.Dir}, "%s (the rest):%s", heading, indent+strings.Join(lines[linesShown:], indent))
		lines = append(lines[:linesShown], fmt.Sprintf("and %d more, which -v lists", len(lines)-linesShown))
	}
	if len(lines) > 0 {
		diags.Warnf(diag.Position{File: r.Dir}, "%s:%s", heading, indent+strings.Join(lines, indent))
	}
}
