package output

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/crdloom/crdloom/internal/parallel"
)

// stagingName is the folder in a target that holds new content until it is all
// there, and old content until the run has succeeded. It also ends the name of
// a staged Update. The go command ignores a name that starts with a dot.
const stagingName = ".crdloom-staging"

const (
	stagedList        = stagingName + "/list"
	stagedInterimList = stagingName + "/interim-list"
)

func stagedName(change int) string { return stagingName + "/" + strconv.Itoa(change) }

// stagedFile is new content under a temporary name.
type stagedFile struct {
	name    string
	content []byte
	// replaces is the file whose mode it takes, if any.
	replaces fs.FileInfo
	// sync waits for the disk, so that a power cut leaves the old content or the
	// new. It is too slow for thousands of files that can be generated again.
	sync bool
}

func (s stagedFile) write(open func(string, int, fs.FileMode) (*os.File, error)) error {
	file, err := open(s.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if s.replaces != nil {
		_ = file.Chmod(s.replaces.Mode()) // Some file systems have no modes.
	}
	_, err = file.Write(s.content)
	if err == nil && s.sync {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// stageFolder does all the writing that can fill a disk, and touches no old file.
func (t *transaction) stageFolder(ctx context.Context, p *plan) error {
	// A killed run may have left one.
	if err := p.root.RemoveAll(stagingName); err != nil {
		return describe(p.shown(stagingName), err)
	}
	if err := p.root.Mkdir(stagingName, 0o777); err != nil {
		return describe(p.Dir, err)
	}
	t.undos = append(t.undos, func() error { return p.root.RemoveAll(stagingName) })

	type write struct {
		path string
		stagedFile
	}
	interim := slices.Collect(maps.Keys(p.listed))
	var writes []write
	for i, change := range p.changes {
		if change.Action != Removed {
			interim = append(interim, change.Path)
			writes = append(writes, write{change.Path, stagedFile{name: stagedName(i), content: change.content, replaces: change.replaces}})
		}
	}
	if p.listChanges() {
		// The list is synced because its settings cannot be generated again.
		writes = append(writes,
			write{ListName, stagedFile{name: stagedInterimList, content: p.formatList(interim), replaces: p.oldListInfo, sync: true}},
			write{ListName, stagedFile{name: stagedList, content: p.newList, replaces: p.oldListInfo, sync: true}})
	}
	return eachUntilError(ctx, writes, func(w write) error {
		if err := w.write(p.root.OpenFile); err != nil {
			return describe(p.shown(w.path), err)
		}
		return nil
	})
}

// eachUntilError works in parallel, and starts on no more items after an error.
func eachUntilError[Item any](ctx context.Context, items []Item, work func(Item) error) error {
	var failure atomic.Pointer[error]
	parallel.Each(items, func(item Item) {
		if failure.Load() != nil || ctx.Err() != nil {
			return
		}
		if err := work(item); err != nil {
			failure.CompareAndSwap(nil, &err)
		}
	})
	if err := failure.Load(); err != nil {
		return *err
	}
	return ctx.Err()
}

// removeStaged clears locked folders of what this run, or a killed one, has staged there.
// It lists each folder first, so that a read-only file system gives no warning.
func removeStaged(dirs []string) (warnings []string) {
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), ".") || !strings.HasSuffix(entry.Name(), stagingName) {
				continue
			}
			name := filepath.Join(dir, entry.Name())
			if err := os.RemoveAll(name); err != nil {
				warnings = append(warnings, describe(name, err).Error())
			}
		}
	}
	return warnings
}
