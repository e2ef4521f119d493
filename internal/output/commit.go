package output

import (
	"context"
	"errors"
	"io/fs"
	"path"
)

// commitFolder renames the staged files into place. Meanwhile the list names both the
// old files and the new, so that the run after a kill knows them all as ours.
func (t *transaction) commitFolder(ctx context.Context, p *plan) error {
	if p.listChanges() {
		if err := t.place(p, stagedInterimList, ListName, p.oldList != nil); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := t.removeStale(p); err != nil {
		return err
	}
	made := map[string]bool{".": true}
	for i, change := range p.changes {
		if change.Action == Removed {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := t.makeFolder(p, path.Dir(change.Path), made); err != nil {
			return err
		}
		if err := t.place(p, stagedName(i), change.Path, change.Action == Changed); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil || !p.listChanges() {
		return err
	}
	return t.place(p, stagedList, ListName, true)
}

func (t *transaction) removeStale(p *plan) error {
	for i, change := range p.changes {
		if change.Action == Removed {
			if err := t.moveAside(p, change.Path, stagedName(i)); err != nil {
				return err
			}
		}
	}
	for _, name := range p.stale {
		// Remove refuses a folder that still holds anything.
		for folder := path.Dir(name); folder != "." && p.checkFolder(folder) == nil; folder = path.Dir(folder) {
			if err := p.root.Remove(folder); err == nil {
				t.undos = append(t.undos, func() error { return p.root.Mkdir(folder, 0o777) })
			} else if !errors.Is(err, fs.ErrNotExist) {
				break
			}
		}
	}
	return nil
}

func (t *transaction) moveAside(p *plan, name, backup string) error {
	if err := p.root.Rename(name, backup); err != nil {
		return describe(p.shown(name), err)
	}
	t.undos = append(t.undos, func() error { return p.root.Rename(backup, name) })
	return nil
}

func (t *transaction) makeFolder(p *plan, folder string, made map[string]bool) error {
	if made[folder] {
		return nil
	}
	made[folder] = true
	if err := t.makeFolder(p, path.Dir(folder), made); err != nil {
		return err
	}
	if err := p.root.Mkdir(folder, 0o777); err == nil {
		t.undos = append(t.undos, func() error { return p.root.Remove(folder) })
	} else if !errors.Is(err, fs.ErrExist) {
		return describe(p.shown(folder), err)
	}
	return nil
}

// place renames a staged file into place. The old file is backed up with a hard link where
// the file system has those, so that the name is never missing.
func (t *transaction) place(p *plan, staged, name string, replaces bool) error {
	undo := func() error { return p.root.Remove(name) }
	if backup := staged + ".old"; replaces {
		if p.root.Link(name, backup) == nil {
			undo = func() error { return p.root.Rename(backup, name) }
		} else if err := t.moveAside(p, name, backup); err != nil {
			return err
		}
	}
	if err := p.root.Rename(staged, name); err != nil {
		return describe(p.shown(name), err)
	}
	t.undos = append(t.undos, undo)
	return nil
}
