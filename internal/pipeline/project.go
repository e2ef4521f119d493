package pipeline

import (
	"context"
	"os"
	"path/filepath"
	"sync"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/lock"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/schema/load"
)

// Project is what the targets of one command share.
type Project struct {
	// Config is never nil.
	Config *config.Config
	// Edits are the changes so far to files that users keep.
	Edits output.Edits
	// KeepsDocuments is for --embed-crds, and must be set before inputs are parsed.
	KeepsDocuments bool

	options     config.Options
	diags       *diag.List
	onceWritten []diag.Diagnostic
	// lock is crdloom.lock. It is nil without a config.
	lock *lock.Lock
	// readsAllInputs says that lock entries which this command does not use are out of date.
	readsAllInputs bool
	readStdin      bool
	// usedExcludePaths keeps a path that only the manifests have from drawing a warning about the CRDs.
	usedExcludePaths *sync.Map
	// These three keep a list of inputs from being fetched or parsed twice.
	resolved map[string][]source.File
	parsers  map[string]func() []load.File
	selected map[string]*inputs
}

// Open reads the config and its lock, if the options name one.
func Open(options config.Options, diags *diag.List) *Project {
	if options.Stdin == nil {
		options.Stdin = os.Stdin
	}
	p := &Project{
		Config: new(config.Config), options: options, diags: diags, usedExcludePaths: new(sync.Map),
		resolved: map[string][]source.File{}, parsers: map[string]func() []load.File{}, selected: map[string]*inputs{},
	}
	if options.Config != "" {
		p.Config = config.Load(options.Config, diags)
		p.lock = lock.Read(p.lockPath(), options.Update, diags)
	}
	return p
}

func (p *Project) stopped(ctx context.Context) bool { return p.diags.HasErrors() || ctx.Err() != nil }

func (p *Project) lockPath() string { return p.Config.Path(lock.FileName) }

// lockUpdate returns what crdloom.lock must become, if it is not right.
func (p *Project) lockUpdate() []output.Update {
	if p.lock == nil {
		return nil
	}
	if !p.readsAllInputs {
		p.lock.KeepUnused()
	}
	if !p.lock.Changed() {
		return nil
	}
	content := p.lock.Encode()
	return []output.Update{{Path: p.lockPath(), Content: content, Old: p.lock.Content(), Last: content == nil}}
}

// counter returns a function to call as each of total steps of a stage ends.
func (p *Project) counter(stage string, total int) func() {
	var mu sync.Mutex
	done := 0
	return func() {
		if p.options.Progress != nil {
			mu.Lock()
			defer mu.Unlock()
			done++
			p.options.Progress(stage, done, total)
		}
	}
}

// cacheDir is "" on a machine that has no place for one.
func cacheDir() string {
	if dir := os.Getenv("CRDLOOM_CACHE"); dir != "" {
		return dir
	}
	if dir, err := os.UserCacheDir(); err == nil {
		return filepath.Join(dir, "crdloom")
	}
	return ""
}

// outputCache is where earlier runs are remembered, or "" if they are not.
func (p *Project) outputCache() string {
	if dir := cacheDir(); dir != "" && !p.options.NoCache {
		return filepath.Join(dir, "output")
	}
	return ""
}
