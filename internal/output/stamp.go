package output

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/crdloom/crdloom/internal/cache"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/parallel"
)

// Stamp has a fingerprint of each file that a run generated. A later run of the
// same inputs need not generate them again while the folder matches it.
type Stamp []StampedFile

// StampedFile is one file of a Stamp.
type StampedFile struct {
	Path        string
	Fingerprint cache.Fingerprint
}

// StampOf returns the stamp of some files.
func StampOf(files []emit.File) Stamp {
	return parallel.Map(files, func(file emit.File) StampedFile { return StampedFile{file.Path, cache.FingerprintOf(file.Content)} })
}

// Fill gives a target the stamp's files from its folder, and reports whether all are there.
//
// With omitContent it looks only at their sizes. Another run may be writing the
// folder, so Write and Check compare the content once they hold its lock, and
// call generate if it differs.
func (s Stamp) Fill(target *Target, omitContent bool, generate func(context.Context) ([]emit.File, error)) bool {
	files := parallel.Map(s, func(file StampedFile) emit.File {
		name := filepath.Join(target.Dir, filepath.FromSlash(file.Path))
		if omitContent {
			if info, err := os.Lstat(name); err == nil && info.Mode().IsRegular() && info.Size() == int64(file.Fingerprint.Size) {
				return emit.File{Path: file.Path}
			}
		} else if content, err := os.ReadFile(name); err == nil && cache.FingerprintOf(content) == file.Fingerprint {
			return emit.File{Path: file.Path, Content: content}
		}
		return emit.File{}
	})
	if len(files) == 0 || slices.ContainsFunc(files, func(file emit.File) bool { return file.Path == "" }) {
		return false
	}
	if target.Files = files; omitContent {
		target.stamp, target.generate = s, generate
	}
	return true
}

func (s Stamp) matches(dir string) bool {
	return !slices.Contains(parallel.Map(s, func(file StampedFile) bool {
		return cache.FingerprintOfFile(filepath.Join(dir, filepath.FromSlash(file.Path))) == file.Fingerprint
	}), false)
}
