package kustomize

import (
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/manifest"
)

// MarkParts builds nothing. It marks the kustomizations in some folders as Unbuilt, and with
// them each manifest that they name and that is no resource, such as a patch.
func MarkParts(folder manifest.Folder, dirs []string) {
	l, listed := open(folder, dirs)
	defer l.report()
	isResource := map[string]bool{}
	for _, k := range listed {
		for _, resource := range k.resources {
			isResource[resource.ID] = true
		}
	}
	for _, k := range listed {
		mark := func(text string, _ diag.Position) {
			if !manifest.HasExtension(text) && !IsFile(text) {
				return
			}
			// A shell may have named the patches one by one, so they are added if they are missing.
			if name, isDir, err := l.find(k.dir, withoutKey(text)); err == nil && !isDir && !isResource[folder.Tree.File(name).ID] {
				file := folder.Tree.File(name)
				file.Unbuilt, file.Project = manifest.Kustomization, k.name
				folder.Add(file)
			}
		}
		for _, name := range fileNames {
			mark(name, diag.Position{})
		}
		k.eachString(mark)
	}
}
