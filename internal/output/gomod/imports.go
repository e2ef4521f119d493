package gomod

import (
	"bytes"
	"path"
	"slices"

	"github.com/crdloom/crdloom/internal/emit"
)

// ImportsOf lists what the Go among some files imports, each package once.
func ImportsOf(files []emit.File) (imports []string) {
	for _, file := range files {
		if path.Ext(file.Path) == ".go" {
			imports = append(imports, Imports(file.Content)...)
		}
	}
	slices.Sort(imports)
	return slices.Compact(imports)
}

// Imports lists what a Go file imports. It relies on gofmt's layout, and reads no further.
func Imports(source []byte) (imports []string) {
	_, rest, _ := bytes.Cut(source, []byte("\npackage "))
	_, rest, _ = bytes.Cut(rest, []byte("\n"))
	for text := range bytes.Lines(rest) {
		isImport := text[0] == '\t' || bytes.HasPrefix(text, []byte("import "))
		if parts := bytes.Split(text, []byte(`"`)); isImport && len(parts) > 2 {
			imports = append(imports, string(parts[1]))
		} else if !isImport && text[0] != '\n' && text[0] != ')' && text[0] != '/' {
			break
		}
	}
	return imports
}
