package kustomize

import (
	"context"
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/engine"
	"github.com/crdloom/crdloom/internal/input/manifest"
)

// BuildAll is Apply for objects of every kind. A base that another of the kustomizations
// includes is built only as a part of that, unless it is the folder that the user has named.
func BuildAll(ctx context.Context, folder manifest.Folder, dirs []string, runner *engine.Runner) {
	a := applier{Folder: folder, runner: runner, allObjects: true}
	l := loader{tree: folder.Tree, loaded: map[string]*kustomization{}, allObjects: true}
	var listed []*kustomization
	isPart := map[*kustomization]bool{}
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		if k := l.load(dir); k != nil && folder.Files[k.file.ID].Read != nil {
			listed = append(listed, k)
			for _, part := range k.closure()[1:] {
				isPart[part] = true
			}
		}
	}
	for _, k := range listed {
		var faults []diag.Diagnostic
		for _, part := range k.closure() {
			faults = append(faults, part.faults...)
			for _, name := range part.inputs {
				delete(folder.Files, folder.Tree.File(name).ID)
			}
		}
		switch {
		case isPart[k] && k.dir != folder.Root:
		case k.isComponent():
			folder.Diags.Warnf(diag.Position{File: k.file.Name}, "passing over a component that no kustomization here includes")
		case len(faults) > 0:
			folder.Diags.Add(faults...)
		default:
			file, faults := a.build(ctx, k)
			if folder.Diags.Add(faults...); len(faults) == 0 {
				file.Found = false
				folder.Add(file)
			}
		}
	}
}
