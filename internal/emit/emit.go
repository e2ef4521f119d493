// Package emit defines what every emitter returns: files in memory. The
// emitters are the packages below it, one per output.
package emit

// File is one generated file.
type File struct {
	// Path is relative to the target's folder, with forward slashes.
	Path    string
	Content []byte
	// Kind is set on a file of an API package that holds one kind's declarations alone.
	Kind string
	// OnDisk says that this run has just seen the right content at Path, so there
	// is nothing to compare or write. Content may then be nil.
	OnDisk bool
	// Imports are those of a Go file that is OnDisk.
	Imports []string
}
