package cache

import (
	"bytes"
	"io"
	"os"
	"regexp"
	"sync"
)

// Build identifies the running program, and reports whether it could.
var Build = sync.OnceValues(func() (Digest, bool) {
	path, err := os.Executable()
	if err != nil {
		return Digest{}, false
	}
	return identify(path)
})

// identify hashes a program. If its start holds the linker's build ID, which is a hash of the rest, only that start is read.
func identify(path string) (Digest, bool) {
	file, err := os.Open(path)
	if err != nil {
		return Digest{}, false
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, 32<<10))
	if err == nil && !regexp.MustCompile(`([\w-]{20}/){3}[\w-]{20}`).Match(content) {
		content, err = io.ReadAll(io.MultiReader(bytes.NewReader(content), file))
	}
	return Sum(content), err == nil
}
