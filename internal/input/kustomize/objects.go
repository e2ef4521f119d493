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
	l, listed := open(folder, dirs)
	defer l.report()
	isPart := map[*kustomization]bool{}
	for _, k := range listed {
		for _, part := range k.closure()[1:] {
			isPart[part] = true
		}
		delete(folder.Files, k.file.ID)
		for _, used := range k.sources() {
			delete(folder.Files, used.ID)
		}
	}
	tops := slices.DeleteFunc(listed, func(k *kustomization) bool {
		if k.isComponent() && !isPart[k] {
			l.problems.Warnf(diag.Position{File: k.file.Name}, "passing over a component that no kustomization here includes")
		}
		return k.isComponent() || isPart[k] && k.dir != folder.Root
	})
	for _, built := range l.buildEach(ctx, tops, runner, true) {
		for name := range built.read {
			delete(folder.Files, folder.Tree.File(name).ID)
		}
		l.problems.Add(built.faults...)
		if len(built.faults) == 0 {
			folder.Add(built.file)
		}
	}
}
