package pipeline

import (
	"context"
	"os"
	"path/filepath"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/output"
)

func generateUnderLock(ctx context.Context, options config.Options, diags *diag.List, targetsOf func(*Project) []target) Result {
	p := Open(options, diags)
	if p.stopped(ctx) {
		return Result{}
	}
	var folders []string
	for _, t := range targetsOf(p) {
		folders = append(folders, foldersOf(t.Target)...)
	}
	if p.stopped(ctx) {
		return Result{}
	}
	return underLock(ctx, options, folders, func() Result {
		// Another run may have changed the config or its lock while this one waited. A pipe can be read only once.
		if info, err := os.Stat(options.Config); err == nil && info.Mode().IsRegular() {
			p = Open(options, diags)
		}
		if p.stopped(ctx) {
			return Result{}
		}
		return p.generateTargets(ctx, targetsOf(p))
	})
}

// UnderLock does work that writes a types target and the config, which need not exist yet.
func UnderLock(ctx context.Context, options config.Options, flags config.Types, work func() Result) Result {
	var unreported diag.List
	t := typesTarget(&flags)
	if p := Open(options, &unreported); !unreported.HasErrors() {
		t = p.targetFor(t).Target
	}
	return underLock(ctx, options, foldersOf(t), work)
}

// foldersOf returns the folders in which a target writes.
func foldersOf(t config.Target) []string {
	switch {
	case t.Dir() == "":
		return nil
	case t.Types == nil:
		return []string{t.Dir()}
	default:
		return []string{t.Dir(), folderOf(namesPath(config.Overlay(recorded(t.Dir(), new(diag.List)), t.Types.Options)))}
	}
}

func folderOf(file string) string { return filepath.Dir(output.RealPath(file)) }

func underLock(ctx context.Context, options config.Options, folders []string, work func() Result) (result Result) {
	if !options.HoldLock {
		return work()
	}
	if options.Config != "" {
		folders = append(folders, folderOf(options.Config), filepath.Dir(options.Config))
	}
	held, err := output.Acquire(ctx, folders...)
	if err != nil {
		// It fails only once ctx is done, which the caller reports.
		return Result{}
	}
	defer func() {
		if panicked := result.Lock == nil; panicked {
			held.Release()
		}
	}()
	result = work()
	result.Lock = held
	return result
}
