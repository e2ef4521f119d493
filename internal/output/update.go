package output

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Update is new content for a file that cannot be generated again, such as a
// names file or the user's own Go. A symbolic link stays one, and its target changes.
type Update struct {
	Path string
	// Content is nil to remove the file.
	Content []byte
	// Old is the content as it was read: nil if the file did not exist, and not nil
	// if it was empty. Write stops if the file has changed since.
	Old []byte
	// Last puts the file in place after the generated folders, not before them.
	// It is for the user's Go files, which import those, and for removals.
	Last bool
}

// Action says what the update does to the file.
func (u Update) Action() Action {
	switch {
	case u.Content == nil:
		return Removed
	case u.Old == nil:
		return Added
	default:
		return Changed
	}
}

// Change is Action, with the start of a diff.
func (u Update) Change() Change {
	return Change{Action: u.Action(), Path: u.Path, Diff: shortDiff(u.Old, u.Content)}
}

// sameContent tells an empty file from a missing one.
func sameContent(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

// replacement is an Update under way.
type replacement struct {
	Update
	// file is the real path.
	file string
	// oldInfo is nil if the file did not exist.
	oldInfo fs.FileInfo
}

// planReplacements keeps one of several updates that reach a file through links.
func planReplacements(updates []Update) ([]replacement, error) {
	var replacements []replacement
	var faults []error
	byFile := map[string]Update{}
	for _, update := range updates {
		r := replacement{Update: update, file: RealPath(update.Path)}
		if earlier, isRepeat := byFile[r.file]; isRepeat {
			if !sameContent(earlier.Content, update.Content) {
				faults = append(faults, fmt.Errorf("%s and %s are one file, but need different content; make them two files", earlier.Path, update.Path))
			}
			continue
		}
		byFile[r.file] = update
		r.oldInfo, _ = os.Stat(r.file) // checkUnchanged reports what is wrong with it.
		faults = append(faults, r.checkUnchanged())
		if !sameContent(r.Old, r.Content) {
			replacements = append(replacements, r)
		}
	}
	return replacements, errors.Join(faults...)
}

func (r replacement) checkUnchanged() error {
	const advice = "since crdloom looked at it; run again"
	current, err := os.ReadFile(r.file)
	switch exists := err == nil; {
	case !exists && !errors.Is(err, fs.ErrNotExist):
		return describe(r.Path, err)
	case exists && r.Old == nil:
		return fmt.Errorf("%s: %w: it was created %s", r.Path, fs.ErrExist, advice)
	case !exists && r.Old != nil:
		return fmt.Errorf("%s: this file was deleted %s", r.Path, advice)
	case !bytes.Equal(current, r.Old):
		return fmt.Errorf("%s: this file was edited %s", r.Path, advice)
	}
	return nil
}

// stagedPath is beside the file, which may be on another disk than any target. The name is
// fixed, so that the next run replaces a staged file that a killed run left.
func (r replacement) stagedPath() string {
	return filepath.Join(filepath.Dir(r.file), "."+filepath.Base(r.file)+stagingName)
}

func (r replacement) stage() error {
	if r.Content == nil {
		return nil
	}
	_ = os.Remove(r.stagedPath()) // If one is there and stays, creating it fails.
	staged := stagedFile{name: r.stagedPath(), content: r.Content, replaces: r.oldInfo, sync: true}
	if err := staged.write(os.OpenFile); err != nil {
		return describe(r.Path, err)
	}
	return nil
}

func (r replacement) discardStaged() error {
	_ = os.Remove(r.stagedPath()) // It is gone if it was put in place.
	return nil
}

func (r replacement) place() error {
	err := r.checkUnchanged()
	if err != nil {
		return err
	}
	if r.Content == nil {
		err = os.Remove(r.file)
	} else {
		err = os.Rename(r.stagedPath(), r.file)
	}
	if err != nil {
		return describe(r.Path, err)
	}
	return nil
}

// revert writes the old content back from memory. A backup on disk would stay
// for good after a kill, since the next run has no reason to visit this folder.
func (r replacement) revert() error {
	r.Old, r.Content = r.Content, r.Old
	err := r.stage()
	if err == nil {
		err = r.place()
	}
	return errors.Join(err, r.discardStaged())
}

func (t *transaction) stageReplacements(ctx context.Context, replacements []replacement) error {
	for _, r := range replacements {
		if err := t.makeDirs(filepath.Dir(r.file)); err != nil {
			return describe(r.Path, err)
		}
		t.undos = append(t.undos, r.discardStaged)
	}
	return eachUntilError(ctx, replacements, replacement.stage)
}

// placeReplacements places those whose Last is as given, in their order.
func (t *transaction) placeReplacements(ctx context.Context, replacements []replacement, last bool) error {
	for _, r := range replacements {
		if r.Last != last {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := r.place(); err != nil {
			return err
		}
		t.undos = append(t.undos, r.revert)
	}
	return nil
}
