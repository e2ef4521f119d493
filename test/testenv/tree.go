package testenv

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// ReadTree returns the content of each file below a folder, by its path with
// forward slashes. A folder that does not exist has none.
func ReadTree(tb testing.TB, dir string) map[string]string {
	tb.Helper()
	files := map[string]string{}
	if _, err := os.Stat(dir); os.IsNotExist(err) {
		return files
	}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = ReadFile(tb, filepath.Join(dir, name))
		}
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
	return files
}

// WriteTree writes files below a folder, and the folders above them.
func WriteTree(tb testing.TB, dir string, files map[string]string) {
	tb.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			tb.Fatal(err)
		}
	}
}
