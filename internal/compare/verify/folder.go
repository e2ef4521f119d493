package verify

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
)

// holdsOutput reports whether gen types has written to the target's folder.
func holdsOutput(target Target) bool {
	// A file at the top, such as doc.go, may be the user's own.
	isInPackage := func(file emit.File) bool { return strings.Contains(file.Path, "/") && exists(target.pathOf(file.Path)) }
	return target.Dir != "" && (len(target.Listed) > 0 || slices.ContainsFunc(target.Files, isInPackage))
}

func (t Target) pathOf(name string) string { return filepath.Join(t.Dir, filepath.FromSlash(name)) }

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// readFolder returns the target's files as the user has them, and how they differ.
func readFolder(target Target) ([]emit.File, *FilesResult, error) {
	result := &FilesResult{Dir: target.Dir, Checked: len(target.Files)}
	differ := func(name string, line int, message string) {
		result.Differences = append(result.Differences, Finding{Pos: diag.Position{File: target.pathOf(name), Line: line}, Message: message})
	}
	var files []emit.File
	generated := map[string]bool{}
	for i, file := range target.Written {
		generated[file.Path] = true
		content, err := os.ReadFile(target.pathOf(file.Path))
		if errors.Is(err, fs.ErrNotExist) {
			differ(file.Path, 0, "is missing")
			continue
		} else if err != nil {
			return nil, nil, err
		}
		if line := firstDifferingLine(file.Content, content); line > 0 {
			differ(file.Path, line, "is stale or edited")
		} else {
			// The user's own files are not compiled here, so the methods that they replace must be.
			content = target.Files[i].Content
		}
		files = append(files, emit.File{Path: file.Path, Content: content})
	}
	// Other files may be those of a flag such as --clients, which verify need not be given.
	for _, name := range target.Listed {
		if generated[name] || !exists(target.pathOf(name)) {
			continue
		}
		if strings.HasSuffix(name, "_types.go") {
			result.Checked++
			differ(name, 0, "declares types that are no longer generated")
		}
		// Types that were made with other flags may import these helpers.
		if strings.HasPrefix(name, "internal/") {
			content, err := os.ReadFile(target.pathOf(name))
			if err != nil {
				return nil, nil, err
			}
			files = append(files, emit.File{Path: name, Content: content})
		}
	}
	return files, result, nil
}

// firstDifferingLine returns 0 for equal texts. The line ends of a checkout on Windows are no difference.
func firstDifferingLine(want, got []byte) int {
	if bytes.Equal(want, got) {
		return 0
	}
	wantLines, gotLines := bytes.Split(want, []byte("\n")), bytes.Split(got, []byte("\n"))
	for i := range max(len(wantLines), len(gotLines)) {
		if i == min(len(wantLines), len(gotLines)) || !bytes.Equal(bytes.TrimSuffix(wantLines[i], []byte("\r")), bytes.TrimSuffix(gotLines[i], []byte("\r"))) {
			return i + 1
		}
	}
	return 0
}
