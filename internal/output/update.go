package output

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Update is new content for a file that is no part of a target, such as
// crdloom.lock. Nil content removes the file.
type Update struct {
	Path    string
	Content []byte
}

// Change says what the update would do to the file as it is now.
func (u Update) Change() Change {
	old, err := os.ReadFile(u.Path)
	change := Change{Action: Changed, Path: u.Path, Diff: shortDiff(old, u.Content)}
	if u.Content == nil {
		change.Action = Removed
	} else if err != nil {
		change.Action = Added
	}
	return change
}

func (t *transaction) update(u Update) error {
	old, err := os.ReadFile(u.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return describe(u.Path, err)
	}
	if err := t.makeDir(filepath.Dir(u.Path)); err != nil {
		return describe(u.Path, err)
	}
	if err := u.write(); err != nil {
		return err
	}
	t.undos = append(t.undos, Update{u.Path, old}.write)
	return nil
}

func (u Update) write() error {
	if u.Content == nil {
		return os.Remove(u.Path)
	}
	return Replace(u.Path, u.Content)
}
