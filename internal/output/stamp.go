package output

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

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

// Paths lists the stamp's files.
func (s Stamp) Paths() (paths []string) {
	for _, file := range s {
		paths = append(paths, file.Path)
	}
	return paths
}

// Fill gives a target the stamp's files from its folder, and reports whether all
// are there with the stamp's content.
//
// With omitContent the files get only their paths. Write and Check then read them
// again unless their lock is older than this call, and fail if one has changed.
func (s Stamp) Fill(target *Target, omitContent bool) bool {
	started := time.Now()
	files := parallel.Map(s, func(file StampedFile) emit.File {
		name := filepath.Join(target.Dir, filepath.FromSlash(file.Path))
		if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() != int64(file.Fingerprint.Size) {
			return emit.File{}
		}
		if omitContent {
			if cache.FingerprintOfFile(name) == file.Fingerprint {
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
	target.Files, target.stamp = files, nil
	if omitContent {
		target.stamp, target.filledAt = s, started
	}
	return true
}

// confirmStamp checks that the folder still matches a target whose Files have no content.
// If the list has to change, it loads their content, which planning then needs.
func (p *plan) confirmStamp(held *Lock) error {
	omitContent := !p.listChanges()
	if omitContent && held.since.Before(p.filledAt) || p.stamp.Fill(&p.Target, omitContent) {
		return nil
	}
	return fmt.Errorf("%s: this folder has changed since crdloom found it up to date; run again", p.Dir)
}
