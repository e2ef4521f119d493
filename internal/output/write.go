package output

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// Write brings the targets' folders up to date, and makes the updates. On any
// error, everything is left as it was. If held is nil, Write takes its own lock.
func Write(ctx context.Context, held *Lock, targets []Target, updates []Update) ([]Outcome, error) {
	if err := checkApart(targets, updates); err != nil {
		return nil, err
	}
	dirs := dirsOf(targets)
	for _, update := range updates {
		dirs = append(dirs, filepath.Dir(RealPath(update.Path)))
	}
	held, done, err := held.useOrAcquire(ctx, targets, dirs)
	if err != nil {
		return nil, err
	}
	defer done()
	run := new(transaction)
	defer run.close()
	if err := run.apply(ctx, held, targets, updates); err != nil {
		if undoErr := run.undo(); undoErr != nil {
			// The cause is not wrapped, or callers would take a cancellation for one that left the files unchanged.
			return nil, fmt.Errorf("%s\nthe old files could not be put back, so run again to finish: %w", err.Error(), undoErr)
		}
		return nil, err
	}
	outcomes := make([]Outcome, len(targets))
	for i, p := range run.plans {
		outcomes[i] = p.outcome()
	}
	warnings := removeStaged(held.dirs)
	if len(outcomes) > 0 {
		outcomes[0].Warnings = append(outcomes[0].Warnings, warnings...)
	}
	return outcomes, nil
}

// transaction is a Write under way.
type transaction struct {
	plans []*plan
	roots []*os.Root
	// undos reverse the steps taken so far.
	undos []func() error
}

// apply orders its steps so that the same command can finish after a kill. The names file, the lock and the config
// come first, then the code that was generated from them, and last the user's files that import that code.
func (t *transaction) apply(ctx context.Context, held *Lock, targets []Target, updates []Update) error {
	replacements, err := planReplacements(updates)
	for _, target := range targets {
		err = errors.Join(err, t.planFolder(held, target))
	}
	if err != nil {
		return err
	}
	for _, step := range []func() error{
		func() error { return t.stageReplacements(ctx, replacements) },
		func() error { return t.eachChangedFolder(ctx, t.stageFolder) },
		func() error { return t.placeReplacements(ctx, replacements, false) },
		func() error { return t.eachChangedFolder(ctx, t.commitFolder) },
		func() error { return t.placeReplacements(ctx, replacements, true) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (t *transaction) planFolder(held *Lock, target Target) error {
	dir := RealPath(target.Dir)
	if err := t.makeDirs(dir); err != nil {
		return describe(target.Dir, err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return describe(target.Dir, err)
	}
	t.roots = append(t.roots, root)
	p, err := newPlan(held, target, root)
	t.plans = append(t.plans, p)
	return err
}

func (t *transaction) eachChangedFolder(ctx context.Context, step func(context.Context, *plan) error) error {
	for _, p := range t.plans {
		if len(p.changes) == 0 && !p.listChanges() {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := step(ctx, p); err != nil {
			return err
		}
	}
	return nil
}

func (t *transaction) makeDirs(dir string) error {
	created, err := makeDirs(dir)
	for _, dir := range created {
		t.undos = append(t.undos, func() error {
			_ = os.Remove(dir) // It stays if another program has put something in it.
			return nil
		})
	}
	return err
}

// undo stops at its first failure. The disk is then as a killed run would leave it, so a rerun can finish.
func (t *transaction) undo() error {
	for _, undo := range slices.Backward(t.undos) {
		if err := undo(); err != nil {
			return err
		}
	}
	return nil
}

func (t *transaction) close() {
	for _, root := range t.roots {
		_ = root.Close()
	}
}
