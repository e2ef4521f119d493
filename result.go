package crdloom

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/pipeline"
)

// Result is what a run generated, in memory.
type Result struct {
	// Outputs has one entry for each target. It is there to be read: Write and
	// Check go by what was generated.
	Outputs []Output
	// Diagnostics are the run's warnings and notes. Write and Check add theirs.
	Diagnostics []Diagnostic

	targets     []output.Target
	updates     []output.Update
	onceWritten []Diagnostic
	// lock is nil without Options.HoldLock.
	lock *output.Lock
}

// Output is the content of one folder.
type Output struct {
	Dir string
	// Files are sorted by path.
	Files []File
}

// File is one generated file.
type File struct {
	// Path is relative to its Output's Dir, with forward slashes.
	Path    string
	Content []byte
}

// Action is what happens to a file.
type Action string

// The ways in which a file changes.
const (
	Added   Action = "added"
	Changed Action = "changed"
	Removed Action = "removed"
)

// Change is a file that a run changes, or would.
type Change struct {
	Action Action
	// Path starts with the output folder, or is that of crdloom.lock or of a names file.
	Path string
	// Diff is the start of a unified diff. Only Check fills it in.
	Diff string
}

func generate(ctx context.Context, work func(*diag.List) pipeline.Result) (*Result, error) {
	made, diagnostics, err := runStages(ctx, work)
	if err != nil {
		made.Lock.Release()
		return nil, err
	}
	result := &Result{
		Diagnostics: append(diagnostics, exported(made.Advice)...),
		targets:     made.Targets, updates: made.Updates, onceWritten: exported(made.OnceWritten), lock: made.Lock,
	}
	for _, target := range made.Targets {
		files := make([]File, len(target.Files))
		for i, file := range target.Files {
			files[i] = File{Path: file.Path, Content: file.Content}
		}
		result.Outputs = append(result.Outputs, Output{Dir: target.Dir, Files: files})
	}
	return result, nil
}

// Check returns what Write would change, and writes nothing.
func (r *Result) Check() ([]Change, error) {
	defer r.lock.Release()
	outcomes, err := output.Check(r.lock, r.targets)
	if err != nil {
		return nil, err
	}
	changes := r.changes(outcomes)
	for _, update := range r.updates {
		change := update.Change()
		changes = append(changes, Change{Action(change.Action), change.Path, change.Diff})
	}
	return changes, nil
}

// Write brings the output folders, crdloom.lock and any names file up to date. In
// a folder it touches only files that differ, and never one that crdloom did not
// write. It fails if a file that it would update has changed since the run read
// it. After an error, everything is as it was.
func (r *Result) Write(ctx context.Context) ([]Change, error) {
	defer r.lock.Release()
	outcomes, err := output.Write(ctx, r.lock, r.targets, r.updates)
	if err != nil {
		return nil, err
	}
	changes := r.changes(outcomes)
	for _, update := range r.updates {
		changes = append(changes, Change{Action: Action(update.Action()), Path: update.Path})
	}
	r.Diagnostics = append(r.Diagnostics, r.onceWritten...)
	r.updates, r.onceWritten = nil, nil
	return changes, nil
}

// changes lists those of all folders, and adds their warnings to the diagnostics.
func (r *Result) changes(outcomes []output.Outcome) []Change {
	var changes []Change
	for i, outcome := range outcomes {
		for _, change := range outcome.Changes {
			changes = append(changes, Change{Action(change.Action), filepath.Join(r.targets[i].Dir, change.Path), change.Diff})
		}
		for _, message := range outcome.Warnings {
			if warning := (Diagnostic{Severity: SeverityWarning, Message: message}); !slices.Contains(r.Diagnostics, warning) {
				r.Diagnostics = append(r.Diagnostics, warning)
			}
		}
	}
	return changes
}
