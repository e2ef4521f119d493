// Package source turns the inputs that users name (paths, globs, archives, URLs,
// git repositories, Crossplane packages and clusters) into files, and files into
// YAML documents with positions. It is the only package that reads inputs.
package source

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/lock"
	"github.com/crdloom/crdloom/internal/parallel"
)

// File is one input file, not yet read.
type File struct {
	// Name is what diagnostics call the file.
	Name string
	// Path is set for a plain file on disk, for callers that need not hold it whole.
	Path string
	// Read may be called more than once, from any goroutine. Callers must not
	// change what it returns.
	Read func() ([]byte, error)
}

// Options say how inputs are found.
type Options struct {
	// BaseDir is what relative paths start from.
	BaseDir string
	// Stdin is what the input "-" reads. Each call of Resolve reads it anew.
	Stdin io.Reader
	// CacheDir keeps locked content, in its subfolder inputs. Empty turns that off.
	CacheDir string
	// Lock pins remote inputs, and records what they resolve to. Without one
	// they are fetched on every call.
	Lock *lock.Lock
	// Update fetches remote inputs anew, whatever Lock pins.
	Update bool
}

// entry is a file in a folder, an archive or a repository.
type entry struct {
	File
	// path has slashes, and is the same for all names of one file.
	path string
	// link is where a symbolic link points. Such an entry cannot be read.
	link string
}

func inMemory(name string, content []byte) File {
	return File{Name: name, Read: func() ([]byte, error) { return content, nil }}
}

type resolver struct {
	Options
	diags *diag.List
	// lockedOnly leaves out what Lock does not pin, and records nothing.
	lockedOnly bool
}

// Resolve lists the files that inputs stand for, each once, in order of name.
func Resolve(ctx context.Context, inputs []string, options Options, diags *diag.List) []File {
	return resolver{Options: options, diags: diags}.all(ctx, inputs)
}

// ResolveLocked lists the files that inputs stood for when options.Lock was
// written: local inputs as they are, and the pinned content of remote ones. Call
// it after Resolve, since it adds the pinned inputs that the run no longer names.
func ResolveLocked(ctx context.Context, inputs []string, options Options, diags *diag.List) []File {
	options.Lock = cmp.Or(options.Lock, new(lock.Lock))
	inputs = slices.Clone(inputs)
	for _, unused := range options.Lock.Unused() {
		inputs = append(inputs, unused.Input)
	}
	return resolver{Options: options, diags: diags, lockedOnly: true}.all(ctx, inputs)
}

func (r resolver) all(ctx context.Context, inputs []string) []File {
	inputs = slices.Compact(slices.Sorted(slices.Values(inputs)))
	entries := parallel.FlatMap(inputs, func(input string) []entry {
		entries, err := r.one(ctx, input)
		if err != nil {
			r.diags.Errorf(diag.Position{File: Redact(input)}, "%s", withoutSecrets(err.Error(), input))
		}
		return entries
	})
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.Name, b.Name) })
	var files []File
	seen := map[string]bool{}
	for _, entry := range entries {
		if !seen[entry.path] {
			seen[entry.path] = true
			files = append(files, entry.File)
		}
	}
	return files
}

func (r resolver) one(ctx context.Context, input string) ([]entry, error) {
	switch {
	case input == "":
		return nil, errors.New("an input is empty; give a path or a URL")
	case input == "-" && r.Stdin == nil:
		return nil, errors.New("there is no standard input to read")
	case input == "-":
		content, err := readStream(ctx, r.Stdin)
		if err != nil {
			return nil, err
		}
		return unpack("<stdin>", content, "", r.diags)
	case IsLocal(input):
		return r.local(ctx, input)
	default:
		return r.remote(ctx, input)
	}
}

// readStream gives way to Ctrl-C, though a terminal or a pipe stays silent.
func readStream(ctx context.Context, stream io.Reader) ([]byte, error) {
	var content []byte
	done := make(chan error, 1)
	go func() {
		var err error
		content, err = readAll(stream)
		done <- err
	}()
	select {
	case err := <-done:
		return content, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
