// Package kustomize applies kustomizations. A folder's files go in; they come out
// with the CRDs that kustomize builds in the place of those that they are built from.
package kustomize

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/engine"
	"github.com/crdloom/crdloom/internal/input/manifest"
)

// unlistedRank is for a file in a kustomization's folder that is no part of its output.
const unlistedRank = 1

// applier works out what the kustomizations of one input give.
type applier struct {
	*loader
	results map[*kustomization]result
	outputs map[*kustomization][]manifest.File
	// consumed has the IDs of the files that went into a build.
	consumed []string
}

// Apply replaces the files of the kustomizations in some folders with what they give. It reports
// false if a build was cut short, and so has not read all its files. With no runner it does nothing.
func Apply(ctx context.Context, folder manifest.Folder, dirs []string, runner *engine.Runner) (isComplete bool) {
	if runner == nil {
		return false
	}
	l, listed := open(folder, dirs)
	defer l.report()
	a := applier{loader: l, results: map[*kustomization]result{}, outputs: map[*kustomization][]manifest.File{}}
	var applied []*kustomization
	isPart := map[*kustomization]bool{}
	for _, k := range listed {
		if isPart[k] {
			continue
		}
		// A base in another folder also counts by itself.
		for _, part := range k.closure() {
			isPart[part] = isPart[part] || manifest.IsBelow(part.dir, k.dir)
		}
		applied = append(applied, k)
	}
	isComplete = a.buildWithBases(ctx, applied, runner)
	var made []manifest.File
	for _, k := range applied {
		made = append(made, a.output(k)...)
	}
	for _, id := range a.consumed {
		delete(folder.Files, id)
	}
	for _, file := range made {
		folder.Add(file)
	}
	a.rank(applied)
	return isComplete
}

// buildWithBases builds some kustomizations, and then the bases of those that have failed.
func (a *applier) buildWithBases(ctx context.Context, all []*kustomization, runner *engine.Runner) (isComplete bool) {
	isComplete = true
	for len(all) > 0 {
		var bases []*kustomization
		for i, built := range a.buildEach(ctx, all, runner, false) {
			a.results[all[i]], isComplete = built, isComplete && !built.isCutShort
			if len(built.faults) > 0 && all[i].dir != a.Root {
				bases = append(bases, all[i].bases...)
			}
		}
		slices.SortFunc(bases, func(a, b *kustomization) int { return cmp.Compare(a.dir, b.dir) })
		all = slices.DeleteFunc(slices.Compact(bases), func(k *kustomization) bool { return a.results[k].read != nil })
	}
	return isComplete
}

// output returns what a kustomization builds. If one that a walk has found cannot be
// built, it returns the CRDs among its resources, and the output of its bases.
func (a *applier) output(k *kustomization) []manifest.File {
	if known, ok := a.outputs[k]; ok {
		return known
	}
	var files []manifest.File
	switch built := a.results[k]; {
	case len(built.faults) == 0:
		files = append(files, built.file)
		a.consume(k, built)
	case k.dir == a.Root:
		a.problems.Add(built.faults...)
		// Read by themselves, its files would only add to the messages.
		a.consume(k, built)
	default:
		a.reportUnbuilt(k, built.faults)
		for _, resource := range k.resources {
			if file := resource.File; namesDefinition(file) {
				file.Found, file.Project = true, k.name
				files = append(files, file)
			}
		}
		for _, base := range k.bases {
			files = append(files, a.output(base)...)
		}
	}
	// Two bases may share a third.
	slices.SortStableFunc(files, func(a, b manifest.File) int { return cmp.Compare(a.ID, b.ID) })
	files = slices.CompactFunc(files, func(a, b manifest.File) bool { return a.ID == b.ID })
	for i := range files {
		files[i] = files[i].Ranked(k.name, 0)
	}
	a.outputs[k] = files
	return files
}

// consume marks the files of a build as used. A generator's file in another folder still counts by itself, since it may be a CRD.
func (a *applier) consume(k *kustomization, built result) {
	for name := range built.read {
		if manifest.IsBelow(name, k.dir) {
			a.consumed = append(a.consumed, a.Tree.File(name).ID)
		}
	}
	for _, used := range k.sources() {
		a.consumed = append(a.consumed, used.ID)
		if content, _ := read(used.File); len(bytes.TrimSpace(content)) == 0 {
			a.problems.Warnf(diag.Position{File: used.Name}, "the file is empty, though a kustomization lists it")
		}
	}
}

// reportUnbuilt is for a kustomization that only a walk has found. That fails the run
// only if it has CRDs in its own folder, and patches that they would go without.
func (a *applier) reportUnbuilt(k *kustomization, faults []diag.Diagnostic) {
	var hasCRDs, hasOwnCRDs, hasPatches bool
	for _, part := range k.closure() {
		hasPatches = hasPatches || part.hasPatches
		for _, resource := range part.resources {
			if namesDefinition(resource.File) {
				hasCRDs, hasOwnCRDs = true, hasOwnCRDs || manifest.IsBelow(resource.Name, k.name)
			}
		}
	}
	// The fault may be in the list of resources.
	for _, file := range a.Files {
		hasCRDs = hasCRDs || manifest.IsBelow(file.Name, k.name) && namesDefinition(file)
	}
	for _, fault := range faults {
		switch {
		case k.isComponent():
			// It is not meant to be built alone.
			fault.Severity = diag.Detail
		case hasOwnCRDs && hasPatches:
			fault.Severity = diag.Error
		case hasCRDs:
			fault.Severity, fault.Message = diag.Warning, fault.Message+"; so the CRDs of "+k.file.Name+" are read without its changes"
		case strings.Contains(strings.ToLower(fault.Message), "crd"):
			fault.Severity = diag.Warning
		default:
			fault.Severity = diag.Detail
		}
		a.problems.Add(fault)
	}
}

// rank puts what a kustomization gives before the other files in its folder, and an overlay before its base.
func (a *applier) rank(applied []*kustomization) {
	for id, file := range a.Files {
		for _, k := range applied {
			if manifest.IsBelow(file.Name, k.name) {
				file = file.Ranked(k.name, unlistedRank)
			}
		}
		a.Files[id] = file
	}
	for _, base := range applied {
		if overlay := onlyOverlay(base, applied); overlay != nil {
			for _, file := range a.outputs[base] {
				a.Files[file.ID] = a.Files[file.ID].Ranked(overlay.name, unlistedRank)
			}
		}
	}
}

// onlyOverlay returns the kustomization beside a base that is alone in using it,
// and so is what gets installed. In any other case the user must choose.
func onlyOverlay(base *kustomization, all []*kustomization) *kustomization {
	users := slices.DeleteFunc(slices.Clone(all), func(k *kustomization) bool { return !slices.Contains(k.bases, base) })
	if len(users) == 1 && path.Dir(users[0].dir) == path.Dir(base.dir) {
		return users[0]
	}
	return nil
}
