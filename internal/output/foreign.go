package output

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// IsForeign reports whether a target's folder has a file that no run wrote there.
func IsForeign(dir, path string) bool {
	if _, err := os.Lstat(filepath.Join(dir, path)); err != nil {
		return false
	}
	// A list that cannot be read is reported when the folder is checked or written.
	list, _ := os.ReadFile(filepath.Join(dir, ListName))
	return !slices.Contains(strings.FieldsFunc(string(list), func(r rune) bool { return r == '\n' || r == '\r' }), path)
}
