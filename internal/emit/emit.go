// Package emit defines what every emitter returns: files in memory. The
// emitters are the packages below it, one per output.
package emit

import "github.com/crdloom/crdloom/internal/memfile"

// File is one generated file. Its path starts from the target's folder.
type File = memfile.File

// Paths lists the paths of some files.
func Paths(files []File) (paths []string) {
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}
