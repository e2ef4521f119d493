package clients

import (
	"path"
	"regexp"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

var itemsConversion = regexp.MustCompile(`gentype\.(?:To|From)PointerSlice\(([\w.]+)\)`)

// forPointerLists fixes the fakes of kinds whose list holds pointers, as the authors' may. The generators assume values.
func forPointerLists(files []emit.File, packages []*goapi.Package) {
	holdsPointers := map[string]bool{}
	for _, pkg := range packages {
		for _, kind := range pkg.Kinds {
			holdsPointers[path.Join(Folder, "clientset/typed", pkg.Dir, "fake", kind.FileStem+"_client.go")] = ListsPointers(kind)
		}
	}
	for i, file := range files {
		if holdsPointers[file.Path] {
			files[i].Content = itemsConversion.ReplaceAll(file.Content, []byte("$1"))
		}
	}
}

// ListsPointers reports whether the items of a kind's list are pointers.
func ListsPointers(kind *goapi.Kind) bool {
	return kind.List.Field("items").Type.Elem.Form == goapi.Pointer
}
