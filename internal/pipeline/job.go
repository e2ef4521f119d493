// Package pipeline joins the stages. Input files and a config go in; the files
// of a target come out, in memory, with diagnostics. It writes nothing.
package pipeline

import (
	"sync"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/source"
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
	// OmitUnchanged spares holding the content of files that the cache finds on disk.
	OmitUnchanged bool
	// Progress, if set, is told from any goroutine how far a stage has come.
	Progress func(stage string, done, total int)

	load sync.Once
	api  *schema.API
	// parsed has the files that cached runs have had to parse, by name, for the next target.
	parsed map[string]parsedFile
}

// API returns the model of the inputs, which are read on the first call.
func (j *Job) API() *schema.API {
	j.load.Do(func() { j.api = j.merge(j.parseFiles(j.Files), nil) })
	return j.api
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
