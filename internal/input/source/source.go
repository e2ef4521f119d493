// Package source turns the inputs that users name (paths, globs, archives, URLs,
// git repositories, Go modules, charts, Crossplane packages and clusters) into
// files, and files into YAML documents with positions.
package source

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/engine"
	"github.com/crdloom/crdloom/internal/input/helm"
	"github.com/crdloom/crdloom/internal/input/lock"
	"github.com/crdloom/crdloom/internal/input/manifest"
	"github.com/crdloom/crdloom/internal/parallel"
)

// File is one input file, not yet read.
type File = manifest.File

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
	// ExcludePaths are globs of files and folders to leave out.
	ExcludePaths []string
	// Helm has the user's values for charts, and the version of Kubernetes.
	Helm helm.Options
	// PlainObjects is for inputs that hold objects and not CRDs. Their charts and
	// kustomizations are not built.
	PlainObjects bool
	// MarksUnbuilt is PlainObjects, but keeps every file, and marks those that only a build would use.
	MarksUnbuilt bool
	// AllObjects builds charts and kustomizations for all that they install, and not only for their CRDs.
	AllObjects bool
	// APIVersions must be set with AllObjects. It is called, from any goroutine, only if there is a chart.
	APIVersions func() []string
	// UsedExcludePaths, if set, has those of ExcludePaths that have matched, in this call or an earlier one.
	UsedExcludePaths *sync.Map
	// RenderAnew keeps what charts and kustomizations make out of the cache.
	RenderAnew bool
	// Progress, if set, is told while an engine is built.
	Progress func(stage string, done, total int)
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
	return File{Name: name, ID: name, Read: func() ([]byte, error) { return content, nil }}
}

type resolver struct {
	Options
	diags *diag.List
	// lockedOnly leaves out what Lock does not pin, and records nothing.
	lockedOnly bool
	// engines is nil where charts and kustomizations are only read.
	engines *engine.Runner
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
	r.engines = &engine.Runner{CacheDir: r.CacheDir, KeepsResults: !r.RenderAnew, Progress: r.Progress}
	r.UsedExcludePaths = cmp.Or(r.UsedExcludePaths, new(sync.Map))
	defer r.engines.Close()
	files := parallel.FlatMap(inputs, func(input string) []File {
		listings, err := r.one(ctx, input)
		if err != nil {
			r.diags.Errorf(diag.Position{File: Redact(input)}, "%s", withoutSecrets(err.Error(), input))
		}
		var files []File
		for _, found := range listings {
			files = append(files, r.expand(ctx, found)...)
		}
		for i, shown := 0, Redact(input); i < len(files); i++ {
			files[i].Input = shown
		}
		return files
	})
	for _, pattern := range r.ExcludePaths {
		if _, isUsed := r.UsedExcludePaths.Load(pattern); !doublestar.ValidatePattern(pattern) {
			r.diags.Errorf(diag.Position{}, "the excluded path %q is not a valid glob", pattern)
		} else if !isUsed && !r.lockedOnly && !r.AllObjects && !r.MarksUnbuilt && !r.diags.HasErrors() {
			r.diags.Warnf(diag.Position{}, "the excluded path %q matches no file of the inputs", pattern)
		}
	}
	return eachOnce(files)
}

// eachOnce sorts files by name. Of a file that several inputs lead to, it keeps the first name.
func eachOnce(files []File) []File {
	slices.SortStableFunc(files, func(a, b File) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) })
	var distinct []File
	indexes := map[string]int{}
	for _, file := range files {
		if index, seen := indexes[file.ID]; seen {
			distinct[index] = distinct[index].Join(file)
		} else {
			indexes[file.ID], distinct = len(distinct), append(distinct, file)
		}
	}
	return distinct
}

func (r resolver) one(ctx context.Context, input string) ([]listing, error) {
	var found listing
	var err error
	switch {
	case input == "":
		err = errors.New("an input is empty; give a path or a URL")
	case input == "-" && r.Stdin == nil:
		err = errors.New("there is no standard input to read")
	case input == "-":
		var content []byte
		if content, err = readStream(ctx, r.Stdin); err == nil {
			found, err = unpack("<stdin>", content, "", r.diags)
		}
	case IsLocal(input) && !r.isBareRepository(input):
		return r.local(ctx, input)
	default:
		found, err = r.remote(ctx, input)
	}
	return []listing{found}, err
}

// readStream reads to the end, but returns on Ctrl-C even while a terminal or a pipe blocks.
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
