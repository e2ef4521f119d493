package printer

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/emit"
)

// CopyPackage returns Go files of a folder of templates as files of an output
// folder. Unlike Copy, it keeps their package's name and comment. A name loses
// the ending .txt.
func CopyPackage(templates fs.FS, from, to string, names ...string) []emit.File {
	files := make([]emit.File, len(names))
	for i, name := range names {
		text, err := fs.ReadFile(templates, path.Join(from, name))
		if err != nil {
			panic(fmt.Errorf("printer: %w", err))
		}
		// A checkout on Windows may have changed the template's line ends.
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		files[i] = emit.File{Path: path.Join(to, strings.TrimSuffix(name, ".txt")), Content: slices.Concat([]byte(Header+"\n"), text)}
	}
	return files
}
