package output

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"
)

// Write brings the targets' folders up to date, and then makes the updates. On
// any error, everything is left as it was.
func Write(ctx context.Context, targets []Target, updates []Update) ([]Outcome, error) {
	if err := checkApart(targets); err != nil {
		return nil, err
	}
	run := &transaction{plans: make([]*plan, len(targets))}
	defer run.close()
	err := run.apply(ctx, targets)
	for _, update := range updates {
		if err == nil {
			err = cmp.Or(ctx.Err(), run.update(update))
		}
	}
	if err != nil {
		if undoErr := run.undo(); undoErr != nil {
			return nil, errors.Join(err, fmt.Errorf("the old output could not be put back, so run again to repair it: %w", undoErr))
		}
		return nil, err
	}
	outcomes := make([]Outcome, len(targets))
	for i, p := range run.plans {
		outcomes[i] = p.outcome()
		// A run with nothing to do must be quiet on a read-only file system too.
		if _, err := p.root.Lstat(stagingName); err != nil {
			continue
		}
		if err := p.root.RemoveAll(stagingName); err != nil {
			outcomes[i].Warnings = append(outcomes[i].Warnings, describe(p.shown(stagingName), err).Error())
		}
	}
	return outcomes, nil
}

// transaction is a Write under way.
type transaction struct {
	plans []*plan
	// undos reverse the steps taken so far, and closers free what they opened.
	undos, closers []func() error
}

func (t *transaction) apply(ctx context.Context, targets []Target) error {
	// Runs that lock their folders in one order cannot wait for each other.
	order := make([]int, len(targets))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(RealPath(targets[a].Dir), RealPath(targets[b].Dir)) })
	var faults []error
	for _, i := range order {
		if err := t.makeDir(filepath.Clean(targets[i].Dir)); err != nil {
			faults = append(faults, describe(targets[i].Dir, err))
			continue
		}
		root, err := t.lock(ctx, targets[i].Dir)
		if err == nil {
			t.plans[i], err = newPlan(ctx, targets[i], root)
		}
		faults = append(faults, err)
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	for _, step := range []func(context.Context, *plan) error{t.stage, t.commit} {
		for _, p := range t.plans {
			if len(p.changes) == 0 && !p.listChanges() {
				continue
			}
			if err := step(ctx, p); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// lock opens a folder, and waits until no other run is writing in it.
func (t *transaction) lock(ctx context.Context, dir string) (*os.Root, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, describe(dir, err)
	}
	t.closers = append(t.closers, root.Close)
	folder, err := root.Open(".")
	if err != nil {
		return nil, describe(dir, err)
	}
	t.closers = append(t.closers, folder.Close)
	return root, lockFolder(ctx, folder)
}

func (t *transaction) makeDir(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || filepath.Dir(dir) == dir {
		return err
	}
	if err := t.makeDir(filepath.Dir(dir)); err != nil {
		return err
	}
	err := os.Mkdir(dir, 0o777)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err == nil {
		t.undos = append(t.undos, func() error {
			// It stays if another run has put something in it meanwhile.
			_ = os.Remove(dir)
			return nil
		})
	}
	return err
}

// undo stops at its first failure, which leaves what a killed run would.
func (t *transaction) undo() error {
	for _, undo := range slices.Backward(t.undos) {
		if err := undo(); err != nil {
			return err
		}
	}
	return nil
}

func (t *transaction) close() {
	for _, closer := range t.closers {
		_ = closer()
	}
}

// Replace gives one file new content, whole or not at all.
func Replace(name string, content []byte) error {
	if err := maybe.WriteFile(name, content, 0o666); err != nil {
		return describe(name, err)
	}
	return nil
}

// Create writes a file that must not exist yet.
func Create(name string, content []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return describe(name, err)
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(name)
		return describe(name, err)
	}
	return nil
}
