// Package lock reads and encodes crdloom.lock, which pins the content of remote
// inputs. The file's entries go in, and the entries of this run come out.
package lock

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"
)

// FileName is the name of the lock, which stands beside the config file.
const FileName = "crdloom.lock"

const (
	formatVersion = 1
	header        = "# Written by crdloom. Commit this file; gen run --update renews it.\n"
)

// Entry pins one remote input.
type Entry struct {
	// Input is the input as written, without credentials.
	Input string `yaml:"input"`
	// Revision is the git commit, OCI manifest or version that held the content, if any.
	Revision string `yaml:"revision,omitempty"`
	// Digest is the SHA-256 of:
	//   - for a URL, the body;
	//   - for git, a Go module or a cluster's OpenAPI, a tar of the manifests below the path, with no dates;
	//   - for a chart repository or OCI, the chart's archive, or the package's package.yaml;
	//   - for a cluster, the name and spec of every CRD, whatever the filters, without conversion webhook settings.
	Digest string `yaml:"digest"`
}

// Lock holds what the file pins and what this run has resolved. Its zero value
// pins nothing. It is safe for concurrent use.
type Lock struct {
	content []byte
	pinned  map[string]Entry
	// isRepaired says that the file is damaged, and that pinned has what could be saved of it.
	isRepaired bool

	mu       sync.Mutex
	resolved map[string]Entry
}

// Content returns the file's bytes as they were read, or nil if there was no file.
func (l *Lock) Content() []byte { return l.content }

// Pinned returns the file's entry for an input.
func (l *Lock) Pinned(input string) (Entry, bool) {
	entry, ok := l.pinned[input]
	return entry, ok
}

// IsEmpty reports whether the file pins nothing.
func (l *Lock) IsEmpty() bool { return len(l.pinned) == 0 }

// Record notes what an input resolved to in this run.
func (l *Lock) Record(entry Entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.resolved == nil {
		l.resolved = map[string]Entry{}
	}
	l.resolved[entry.Input] = entry
}

// Resolved returns what Record noted for an input.
func (l *Lock) Resolved(input string) (Entry, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	entry, ok := l.resolved[input]
	return entry, ok
}

// Unused returns the file's entries for inputs that this run has not resolved.
func (l *Lock) Unused() []Entry {
	return slices.DeleteFunc(sorted(l.pinned), func(entry Entry) bool {
		_, ok := l.Resolved(entry.Input)
		return ok
	})
}

// KeepUnused carries the unused entries over, for a run that has not looked at
// all of the config's inputs.
func (l *Lock) KeepUnused() {
	for _, entry := range l.Unused() {
		l.Record(entry)
	}
}

// Changed reports whether the file must be written: Encode's entries differ from
// the file's, or the file needs repair.
func (l *Lock) Changed() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.isRepaired || !maps.Equal(l.pinned, l.resolved)
}

// Encode returns the file that pins this run's inputs, or nil if none is remote.
func (l *Lock) Encode() []byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.resolved) == 0 {
		return nil
	}
	var file bytes.Buffer
	fmt.Fprintf(&file, "%sversion: %d\ninputs:\n", header, formatVersion)
	for _, entry := range sorted(l.resolved) {
		// YAML's double-quoted strings have all of Go's escapes.
		fmt.Fprintf(&file, "  - input: %s\n", strconv.Quote(entry.Input))
		if entry.Revision != "" {
			fmt.Fprintf(&file, "    revision: %q\n", entry.Revision)
		}
		fmt.Fprintf(&file, "    digest: %q\n", entry.Digest)
	}
	return file.Bytes()
}

func sorted(entries map[string]Entry) []Entry {
	return slices.SortedFunc(maps.Values(entries), func(a, b Entry) int { return cmp.Compare(a.Input, b.Input) })
}
