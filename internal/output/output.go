// Package output puts generated files on disk. Files in memory go in; the
// changes that bring their folders up to date come out, made or only listed.
//
// A run changes all of its files or none, under one lock. Content is first staged
// under hidden names, then renamed into place, and the renames are undone if one
// fails. After a kill, the same run finishes the job.
package output

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/crdloom/crdloom/internal/emit"
)

// Target is what one folder should hold.
type Target struct {
	// Generator is the command that writes it, such as "types". A folder belongs to one.
	Generator string
	Dir       string
	Files     []emit.File
	// Imports are the packages that the Go among Files imports.
	Imports []string
	// Settings are what the folder remembers of how it was made. See ReadSettings.
	Settings map[string]string

	// stamp and filledAt are set where Files have no content. See Stamp.Fill.
	stamp    Stamp
	filledAt time.Time
}

// Action is what happens to a file.
type Action string

// The ways in which a file changes.
const (
	Added   Action = "added"
	Changed Action = "changed"
	Removed Action = "removed"
)

// Change is one file that is not as it should be.
type Change struct {
	Action Action
	// Path is relative to the target's folder, with forward slashes.
	Path string
	// Diff is the start of a unified diff. Only Check fills it in.
	Diff string

	content  []byte
	replaces fs.FileInfo
}

// Outcome is what a run changes in one folder.
type Outcome struct {
	// Changes are sorted by path. The list of files is among them only when
	// nothing else changes.
	Changes  []Change
	Warnings []string
}

// Check says what Write would change, and changes nothing. If held is nil, Check
// takes its own lock.
func Check(held *Lock, targets []Target) ([]Outcome, error) {
	if err := checkApart(targets, nil); err != nil {
		return nil, err
	}
	held, done, err := held.useOrAcquire(context.Background(), targets, slices.DeleteFunc(dirsOf(targets), isMissing))
	if err != nil {
		return nil, err
	}
	defer done()
	outcomes := make([]Outcome, len(targets))
	var faults []error
	for i, target := range targets {
		outcome, err := check(held, target)
		outcomes[i], faults = outcome, append(faults, err)
	}
	return outcomes, errors.Join(faults...)
}

func check(held *Lock, target Target) (Outcome, error) {
	root, err := os.OpenRoot(target.Dir)
	if err == nil {
		defer root.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return Outcome{}, describe(target.Dir, err)
	}
	p, err := newPlan(held, target, root)
	if err != nil {
		return Outcome{}, err
	}
	outcome := p.outcome()
	p.addDiffs(outcome.Changes)
	return outcome, nil
}

func dirsOf(targets []Target) []string {
	var dirs []string
	for _, target := range targets {
		dirs = append(dirs, target.Dir)
	}
	return dirs
}

// checkApart refuses to write one file twice: for two targets with one folder,
// for a target inside another's folder, or for an update of a generated file.
func checkApart(targets []Target, updates []Update) error {
	if len(targets)+len(updates) < 2 {
		return nil
	}
	owners := map[string]string{}
	for _, target := range targets {
		dir := RealPath(target.Dir)
		for _, file := range append([]emit.File{{Path: ListName}}, target.Files...) {
			place := filepath.Join(dir, file.Path)
			if owner, taken := owners[place]; taken {
				return fmt.Errorf("the targets in %s and %s both write %s; give each a folder of its own",
					owner, target.Dir, filepath.Join(target.Dir, file.Path))
			}
			owners[place] = target.Dir
		}
	}
	for _, update := range updates {
		if owner, taken := owners[RealPath(update.Path)]; taken {
			return fmt.Errorf("%s is also a generated file of %s; choose another name for it", update.Path, owner)
		}
	}
	return nil
}

// describe names the file as the user knows it, in place of the system call
// and the staged file that an error of package os names.
func describe(name string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	} else if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkError.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}
