// Package pipeline joins the stages. Options and a config go in; the files of
// each target come out, in memory, with diagnostics. It writes no output.
package pipeline

import (
	"context"
	"sync"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/schema"
)

// Job is one set of inputs, from which any number of targets can be made. What
// its methods return is of no use once Diags has errors.
type Job struct {
	Files  []source.File
	Filter schema.Filter
	// Config is never nil.
	Config *config.Config
	Diags  *diag.List
	// CacheDir is where earlier runs are remembered. Empty turns that off.
	CacheDir string
	// OmitUnchanged spares reading the files that an earlier run has generated.
	OmitUnchanged bool
	// Progress, if set, is told from any goroutine how far a stage has come.
	Progress func(stage string, done, total int)

	// Updates gathers the changes to files that are both input and output.
	Updates []output.Update
	// names is what the names file must become for the last Go view, or nil if it is right.
	names *output.Update
	// saidOfUpdates are the diagnostics that no longer hold once Updates are written.
	saidOfUpdates []diag.Diagnostic

	// session and parent are nil for a job that stands alone.
	session *session
	parent  *Job

	load            sync.Once
	api             *schema.API
	loadDiagnostics []diag.Diagnostic
}

// API returns the model of the inputs, which are read on the first call.
func (j *Job) API() *schema.API {
	j.load.Do(func() {
		if j.parent != nil {
			j.api, j.loadDiagnostics = j.parent.API(), j.parent.loadDiagnostics
		} else {
			reader := j.withOwnDiagnostics()
			j.api, j.loadDiagnostics = reader.readAPI(), reader.Diags.Sorted()
		}
		j.Diags.Add(j.loadDiagnostics...)
	})
	return j.api
}

// withOwnDiagnostics returns a job that shares this one's inputs and model.
func (j *Job) withOwnDiagnostics() *Job {
	return &Job{
		Files: j.Files, Filter: j.Filter, Config: j.Config, Diags: new(diag.List),
		CacheDir: j.CacheDir, Progress: j.Progress, session: j.session, parent: j,
	}
}

// Resolve returns the files of inputs that an option names, such as examples.
// A plan must list such inputs, or a change to them would go unnoticed.
func (j *Job) Resolve(ctx context.Context, inputs []string) []source.File {
	if j.session != nil {
		return j.session.resolveOthers(ctx, inputs)
	}
	return source.Resolve(ctx, inputs, source.Options{}, j.Diags)
}

// stopped records an error if the run was cancelled, since its output is then not whole.
func (j *Job) stopped(ctx context.Context) bool {
	if err := ctx.Err(); err != nil {
		j.Diags.Errorf(diag.Position{}, "stopped: %v", err)
	}
	return ctx.Err() != nil
}

// counter returns a function to call as each of total steps of a stage ends.
func (j *Job) counter(stage string, total int) func() {
	var mu sync.Mutex
	done := 0
	return func() {
		if j.Progress != nil {
			mu.Lock()
			defer mu.Unlock()
			done++
			j.Progress(stage, done, total)
		}
	}
}
