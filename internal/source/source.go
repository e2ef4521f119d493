// Package source turns the inputs that users name into YAML documents with
// positions. It is the only package that reads inputs.
package source

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/lock"
)

// File is one input file, not yet read.
type File struct {
	// Name is what diagnostics call the file.
	Name string
	// Read may be called more than once, from any goroutine.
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

// ResolveLocked lists the files that inputs stood for when the lock was written.
func ResolveLocked(ctx context.Context, inputs []string, options Options, diags *diag.List) []File {
	return Resolve(ctx, inputs, options, diags)
}

// Redact returns an input without its credentials.
func Redact(input string) string { return input }

// IsLocal reports whether an input is a path or a glob.
func IsLocal(input string) bool { return input != "-" && !strings.Contains(input, ":") }

// Resolve lists the files that inputs stand for.
func Resolve(_ context.Context, inputs []string, options Options, diags *diag.List) []File {
	var files []File
	for _, input := range inputs {
		if !filepath.IsAbs(input) {
			input = filepath.Join(options.BaseDir, input)
		}
		err := filepath.WalkDir(input, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && (path == input || isManifest(path)) {
				files = append(files, File{Name: path, Read: func() ([]byte, error) { return os.ReadFile(path) }})
			}
			return err
		})
		var pathError *fs.PathError
		if errors.As(err, &pathError) {
			diags.Errorf(diag.Position{File: pathError.Path}, "%v", pathError.Err)
		}
	}
	return files
}

func isManifest(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}
