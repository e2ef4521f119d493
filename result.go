package crdloom

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/output"
)

// Result is what a run generated, in memory.
type Result struct {
	// Outputs has one entry for each target. It is there to be read: Write and
	// Check go by what was generated.
	Outputs []Output
	// Diagnostics are the run's warnings and notes. Write and Check add theirs.
	Diagnostics []Diagnostic

	targets []output.Target
	lock    *lockChange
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
	// Path starts with the output folder, or is that of crdloom.lock.
	Path string
	// Diff is the start of a unified diff. Only Check fills it in.
	Diff string
}

func (r *Result) add(target output.Target) {
	slices.SortFunc(target.Files, func(a, b emit.File) int { return strings.Compare(a.Path, b.Path) })
	files := make([]File, len(target.Files))
	for i, file := range target.Files {
		files[i] = File{Path: file.Path, Content: file.Content}
	}
	r.targets, r.Outputs = append(r.targets, target), append(r.Outputs, Output{Dir: target.Dir, Files: files})
}

// Check returns what Write would change, and writes nothing.
func (r *Result) Check() ([]Change, error) {
	outcomes, err := output.Check(r.targets)
	if err != nil {
		return nil, err
	}
	changes := r.changes(outcomes)
	if r.lock != nil {
		changes = append(changes, r.lock.change())
	}
	return changes, nil
}

// Write brings the output folders and crdloom.lock up to date. It touches only
// files that differ, and never one that crdloom did not write. After an error,
// everything is as it was.
func (r *Result) Write(ctx context.Context) ([]Change, error) {
	var lockChanges []Change
	outcomes, err := output.Write(ctx, r.targets, func() error {
		if r.lock == nil {
			return nil
		}
		lockChanges = []Change{{Action: r.lock.change().Action, Path: r.lock.path}}
		return r.lock.write()
	})
	if err != nil {
		return nil, err
	}
	r.lock = nil
	return append(r.changes(outcomes), lockChanges...), nil
}

func (r *Result) changes(outcomes []output.Outcome) []Change {
	var changes []Change
	for i, outcome := range outcomes {
		// What the run saw on disk holds for its first Check or Write alone, unless there is nothing else to go by.
		for j, file := range r.targets[i].Files {
			r.targets[i].Files[j].OnDisk = file.OnDisk && file.Content == nil
		}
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

// lockChange is the new content of crdloom.lock, which is nil for no file.
type lockChange struct {
	path    string
	content []byte
}

func (l *lockChange) change() Change {
	old, err := os.ReadFile(l.path)
	change := Change{Action: Changed, Path: l.path, Diff: output.ShortDiff(old, l.content)}
	if l.content == nil {
		change.Action = Removed
	} else if err != nil {
		change.Action = Added
	}
	return change
}

func (l *lockChange) write() error {
	if l.content == nil {
		return os.Remove(l.path)
	}
	return output.Replace(l.path, l.content)
}
