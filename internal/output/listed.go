package output

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Listed returns the paths that the last run wrote in a folder, or nil if it has no list.
func Listed(dir string) []string {
	list, err := os.ReadFile(filepath.Join(dir, ListName))
	if dir == "" || err != nil {
		return nil
	}
	_, paths, _ := strings.Cut(strings.ReplaceAll(string(list), "\r\n", "\n"), "\n\n")
	return slices.DeleteFunc(strings.Split(paths, "\n"), func(path string) bool { return !isWritable(path) })
}
