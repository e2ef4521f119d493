// Package memfile defines a file in memory, which is what emitters return and
// what the scratch module of package toolchain takes.
package memfile

// File is a path and its content.
type File struct {
	// Path is relative to some folder, with forward slashes.
	Path    string
	Content []byte
}
