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
	manifest.Folder
	runner *engine.Runner
	// required are the kustomization that the user has named, and those that it includes.
	required []*kustomization
	outputs  map[*kustomization][]manifest.File
	// consumed has the IDs of the resources and patches that went into a build.
	consumed []string
	// allObjects keeps the objects of every kind in a build.
	allObjects bool
}

// Apply replaces the files of the kustomizations in some folders with what they
// give. With no runner it reads all that it would, and builds nothing.
func Apply(ctx context.Context, folder manifest.Folder, dirs []string, runner *engine.Runner) {
	a := applier{Folder: folder, runner: runner, outputs: map[*kustomization][]manifest.File{}}
	l := loader{tree: folder.Tree, loaded: map[string]*kustomization{}}
	slices.SortFunc(dirs, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	var applied []*kustomization
	var made []manifest.File
	isPart := map[*kustomization]bool{}
	for _, dir := range slices.Compact(dirs) {
		k := l.load(dir)
		if k == nil || isPart[k] {
			continue
		}
		// A chart's .helmignore may have taken it out.
		if _, isListed := folder.Files[k.file.ID]; !isListed {
			continue
		}
		if dir == folder.Root && !k.isComponent() {
			a.required = k.closure()
		}
		// A base in another folder also counts by itself.
		for _, part := range k.closure() {
			isPart[part] = isPart[part] || manifest.IsBelow(part.dir, dir)
		}
		applied, made = append(applied, k), append(made, a.output(ctx, k)...)
	}
	for _, id := range a.consumed {
		delete(folder.Files, id)
	}
	for _, file := range made {
		folder.Add(file)
	}
	for id, file := range folder.Files {
		for _, k := range applied {
			if manifest.IsBelow(file.Name, k.name) {
				file = file.Ranked(k.name, unlistedRank)
			}
		}
		folder.Files[id] = file
	}
	for _, base := range applied {
		if overlay := onlyOverlay(base, applied); overlay != nil {
			for _, file := range a.outputs[base] {
				folder.Files[file.ID] = folder.Files[file.ID].Ranked(overlay.name, unlistedRank)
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

// output builds a kustomization only if it may change a CRD. Any other gives its
// resources as they are, which is faster, and needs none of its other files.
func (a *applier) output(ctx context.Context, k *kustomization) []manifest.File {
	if known, ok := a.outputs[k]; ok {
		return known
	}
	var files []manifest.File
	if built, ok := a.built(ctx, k); ok {
		files = append(files, built)
	} else {
		for _, name := range k.resources {
			if isRequired := slices.Contains(a.required, k); isRequired || k.hasCRDs {
				file := a.Tree.File(name)
				file.Found, file.Project = !isRequired, k.name
				files = append(files, file)
			}
		}
		for _, base := range k.bases {
			files = append(files, a.output(ctx, base)...)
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

// built reports false if the kustomization needs no build, or cannot have one.
func (a *applier) built(ctx context.Context, k *kustomization) (manifest.File, bool) {
	if !k.hasCRDs || !k.changesCRDs || k.isComponent() {
		a.reportUnbuilt(k)
		return manifest.File{}, false
	}
	var faults []diag.Diagnostic
	for _, part := range k.closure() {
		faults = append(faults, part.faults...)
	}
	var file manifest.File
	if len(faults) == 0 {
		file, faults = a.build(ctx, k)
	}
	// An overlay that only a walk has found does not fail a run whose CRDs lie elsewhere.
	isNeeded := slices.Contains(a.required, k) || slices.ContainsFunc(k.closure(), func(part *kustomization) bool {
		return slices.ContainsFunc(part.definitions, func(name string) bool { return manifest.IsBelow(name, k.dir) })
	})
	switch {
	case len(faults) == 0:
		for _, part := range k.closure() {
			for _, name := range slices.Concat(part.resources, part.patches) {
				used := a.Tree.File(name)
				a.consumed = append(a.consumed, used.ID)
				if content, _ := read(used); len(bytes.TrimSpace(content)) == 0 {
					a.Diags.Warnf(diag.Position{File: used.Name}, "the file is empty, though %s lists it", part.file.Name)
				}
			}
		}
		return file, true
	case isNeeded:
		a.Diags.Add(faults...)
	default:
		a.Diags.Warnf(faults[0].Position, "%s; so the patches of %s are not applied", faults[0].Message, k.file.Name)
	}
	return file, false
}

// reportUnbuilt says what is missing from the resources of a kustomization.
func (a *applier) reportUnbuilt(k *kustomization) {
	for _, fault := range k.faults {
		switch {
		case slices.Contains(a.required, k):
		case k.hasCRDs || strings.Contains(strings.ToLower(fault.Message), "crd"):
			fault.Severity = diag.Warning
		default:
			fault.Severity = diag.Detail
		}
		a.Diags.Add(fault)
	}
}
