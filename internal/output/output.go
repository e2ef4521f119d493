// Package output puts generated files on disk. Files in memory go in; the
// changes that bring their folders up to date come out, made or only listed.
//
// A run changes all of its folders or none. Content is first staged in a hidden
// folder, then renamed into place, and the renames are undone if one fails.
package output

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/crdloom/crdloom/internal/emit"
)

// Target is what one folder should hold.
type Target struct {
	// Generator is "types", "terraform" or "docs". A folder belongs to one.
	Generator string
	Dir       string
	Files     []emit.File
	// Imports are the packages that the Go among Files imports.
	Imports []string

	// stamp and generate are set where Files have no content. See Stamp.Fill.
	stamp    Stamp
	generate func(context.Context) ([]emit.File, error)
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

	content []byte
}

// Outcome is what a run changes in one folder.
type Outcome struct {
	// Changes are sorted by path. The list of files is among them only when
	// nothing else changes.
	Changes  []Change
	Warnings []string
}

// Check says what Write would change, and changes nothing.
func Check(targets []Target) ([]Outcome, error) {
	if err := checkApart(targets); err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(targets))
	var faults []error
	for i, target := range targets {
		outcome, err := check(target)
		outcomes[i], faults = outcome, append(faults, err)
	}
	return outcomes, errors.Join(faults...)
}

func check(target Target) (Outcome, error) {
	ctx, reading := context.Background(), new(transaction)
	defer reading.close()
	root, err := reading.lock(ctx, target.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Outcome{}, err
	}
	p, err := newPlan(ctx, target, root)
	if err != nil {
		return Outcome{}, err
	}
	outcome := p.outcome()
	p.addDiffs(outcome.Changes)
	return outcome, nil
}

// RealPath returns the one name of a folder that need not exist yet: absolute,
// and with no symbolic link in it.
func RealPath(dir string) string {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return dir
	}
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	if parent := filepath.Dir(absolute); parent != absolute {
		return filepath.Join(RealPath(parent), filepath.Base(absolute))
	}
	return absolute
}

// checkApart refuses targets that would write the same file, as two with one
// folder do, and as one inside another's folder can.
func checkApart(targets []Target) error {
	if len(targets) < 2 {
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
