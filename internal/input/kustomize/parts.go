package kustomize

import (
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/input/manifest"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// MarkParts builds nothing. It marks the kustomizations in some folders as Unbuilt, and with
// them each file that they read and that is no resource, such as a patch.
func MarkParts(folder manifest.Folder, dirs []string) {
	l := loader{tree: folder.Tree, loaded: map[string]*kustomization{}}
	var listed []*kustomization
	isResource := map[string]bool{}
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		// Flux has a kind of the same name, whose manifest is often in such a file.
		if k := l.load(dir); k != nil && isOurs(yamltree.Text(k.root, "apiVersion")) {
			listed = append(listed, k)
			for _, name := range k.resources {
				isResource[name] = true
			}
		}
	}
	for _, k := range listed {
		for _, name := range k.inputs {
			// A shell may have named the patches one by one, so they are added if they are missing.
			if file := folder.Tree.File(name); !isResource[name] && (manifest.HasExtension(name) || IsFile(name)) {
				file.Unbuilt, file.Project = manifest.Kustomization, k.name
				folder.Add(file)
			}
		}
	}
}

func isOurs(apiVersion string) bool {
	return apiVersion == "" || strings.HasPrefix(apiVersion, "kustomize.config.k8s.io/")
}
