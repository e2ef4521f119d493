// Package lock reads and encodes crdloom.lock, which pins the content of remote
// inputs. The file's entries go in, and the entries of this run come out.
package lock

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
)

// FileName is the name of the lock, which stands beside the config file.
const FileName = "crdloom.lock"

const (
	formatVersion = 1
	header        = "# Written by crdloom. Commit this file; gen run --update renews it.\n"
)

// Digests become file names, and revisions become arguments of git.
var (
	digestPattern   = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)
	revisionPattern = regexp.MustCompile(`^((sha256:)?[0-9a-f]{40,64})?$`)
	// versionPattern fits the revision of a chart or a Go module, and of a module that replaces another.
	versionPattern = regexp.MustCompile(`^\w[\w.+~/@-]*$`)
)

// Entry pins one remote input.
type Entry struct {
	// Input is the input as written, without credentials.
	Input string `yaml:"input"`
	// Revision is the git commit, OCI manifest or version that held the content, if any.
	Revision string `yaml:"revision,omitempty"`
	Digest   string `yaml:"digest"`
}

func (e Entry) hasValidRevision() bool {
	if strings.HasPrefix(e.Input, "go:") || strings.HasPrefix(e.Input, "helm+") {
		return versionPattern.MatchString(e.Revision)
	}
	return revisionPattern.MatchString(e.Revision)
}

// Lock holds what the file pins and what this run has resolved. Its zero value
// pins nothing. It is safe for concurrent use.
type Lock struct {
	pinned map[string]Entry

	mu       sync.Mutex
	resolved map[string]Entry
}

// Read returns the lock at a path. A file that does not exist pins nothing.
func Read(path string, diags *diag.List) *Lock {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return new(Lock)
	}
	if err != nil {
		diags.Errorf(diag.Position{File: path}, "%v", cmp.Or(errors.Unwrap(err), err))
		return new(Lock)
	}
	const repair = "restore the file, or delete it and run gen run"
	var file struct {
		Version int         `yaml:"version"`
		Inputs  []yaml.Node `yaml:"inputs"`
	}
	err = yaml.Unmarshal(content, &file)
	switch {
	case file.Version > formatVersion:
		diags.Errorf(diag.Position{File: path}, "the lock has format %d, and this crdloom reads format %d; upgrade crdloom", file.Version, formatVersion)
		return new(Lock)
	case err != nil || file.Version != formatVersion:
		diags.Errorf(diag.Position{File: path}, "the lock is damaged (%v); %s", cmp.Or(err, errors.New("it has no version")), repair)
		return new(Lock)
	}
	pinned := map[string]Entry{}
	for _, node := range file.Inputs {
		var entry Entry
		at := diag.Position{File: path, Line: node.Line}
		if node.Decode(&entry) != nil || entry.Input == "" || !digestPattern.MatchString(entry.Digest) || !entry.hasValidRevision() {
			diags.Errorf(at, "the entry needs an input, a sha256 digest, and a full revision or none; %s", repair)
		} else if earlier, ok := pinned[entry.Input]; ok && earlier != entry {
			diags.Errorf(at, "the input is pinned twice; %s", repair)
		} else {
			pinned[entry.Input] = entry
		}
	}
	return &Lock{pinned: pinned}
}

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

// Changed reports whether Encode's entries differ from the file's.
func (l *Lock) Changed() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return !maps.Equal(l.pinned, l.resolved)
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
