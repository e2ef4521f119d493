// Package emit defines what every emitter returns: files in memory. The
// emitters are the packages below it, one per output.
package emit

// File is one generated file.
type File struct {
	// Path is relative to the target's folder, with forward slashes.
	Path    string
	Content []byte
	// OnDisk says that this run has just read Content from Path, so there is
	// nothing to compare or write.
	OnDisk bool
}
