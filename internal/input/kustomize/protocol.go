package kustomize

// This file is also compiled into the engine that is built for a user of the library.

// Request starts a build, or else tells the engine what is at the path that it has asked for.
type Request struct {
	Build *Build
	// Resolved is the path once links are followed. It is empty if there is nothing that may be read.
	Resolved string
	IsDir    bool
	Content  []byte
}

// Build says what to build.
type Build struct {
	Dir string
	// Name tells the same folder of different inputs apart in the cache.
	Name string
	// IsRootOnly keeps each kustomization to the files in its folder, as kubectl does.
	IsRootOnly bool
	// AllObjects is set to get whole objects of every kind, and not only of those that define one.
	AllObjects bool
}

// Response asks for a path, or else ends a build.
type Response struct {
	Path         string
	WantsContent bool

	// Output is what kubectl kustomize prints.
	Output []byte
	Error  string
	// LastPath is the path or URL that a build which has failed was last to look for.
	LastPath string
}
