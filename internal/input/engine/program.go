package engine

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"time"

	"github.com/crdloom/crdloom/internal/memfile"
	"github.com/crdloom/crdloom/internal/toolchain"
)

//go:embed serve.go
var serveSource []byte

// release is set by scripts/dist.sh, whose archives have the engines that gen does not link, as crdloom-NAME-RELEASE.
var release string

// linked has the engines that this very program serves.
var linked = map[string]func(){}

// serveArgument comes before an engine's name, when a program starts itself to serve that.
const serveArgument = "__engine"

// Link lets the running program serve an engine, which then needs no build. A main function calls it
// before all else. In the process that was started to serve, it does not return.
func Link(name string, serve func()) {
	if len(os.Args) == 3 && os.Args[1] == serveArgument && os.Args[2] == name {
		serve()
	}
	linked[name] = serve
}

// Program is an engine's source, which can import what package toolchain pins.
type Program struct {
	Name string
	// Sources become package main, beside serve.go. Their main function calls Serve.
	Sources []memfile.File
}

// Runner is what the sessions of one run share. Its owner must Close it.
type Runner struct {
	// CacheDir keeps built programs, and responses if KeepsResults is set. Empty turns that off.
	CacheDir     string
	KeepsResults bool
	// Progress, if set, is told when a build is taking a while.
	Progress func(stage string, done, total int)

	// mu lets one build run at a time.
	mu     sync.Mutex
	module *toolchain.Module
	builds map[string]func() (string, error)
}

// command finds an engine in this program, or beside it, or else builds it.
func (r *Runner) command(ctx context.Context, program Program) (*exec.Cmd, error) {
	if self, err := os.Executable(); err == nil {
		if linked[program.Name] != nil {
			return exec.CommandContext(ctx, self, serveArgument, program.Name), nil
		}
		// A package manager may have linked to gen from another folder.
		if self, err = filepath.EvalSymlinks(self); err == nil && release != "" {
			if beside, err := exec.LookPath(filepath.Join(filepath.Dir(self), "crdloom-"+program.Name+"-"+release)); err == nil {
				return exec.CommandContext(ctx, beside), nil
			}
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.builds == nil {
		r.builds = map[string]func() (string, error){}
	}
	if r.builds[program.Name] == nil {
		r.builds[program.Name] = sync.OnceValues(func() (string, error) { return r.build(ctx, program) })
	}
	built, err := r.builds[program.Name]()
	switch {
	case err == nil:
		return exec.CommandContext(ctx, built), nil
	case release != "":
		return nil, fmt.Errorf("crdloom-%s-%s, from gen's archive, is not in gen's folder, and building it failed: %w", program.Name, release, err)
	default:
		return nil, fmt.Errorf("the %s engine is built on first need, and that failed: %w", program.Name, err)
	}
}

func (r *Runner) build(ctx context.Context, program Program) (path string, err error) {
	if r.Progress != nil {
		defer time.AfterFunc(time.Second, func() { r.Progress("building the "+program.Name+" engine, once", 0, 1) }).Stop()
	}
	if r.module == nil {
		if r.module, err = toolchain.New(r.CacheDir); err != nil {
			return "", err
		}
	}
	packageClause := regexp.MustCompile(`(?m)^package \w+`)
	sources := append([]memfile.File{{Path: "serve.go", Content: serveSource}}, program.Sources...)
	for i, source := range sources {
		sources[i].Content = packageClause.ReplaceAll(source.Content, []byte("package main"))
	}
	return r.module.Driver(ctx, program.Name, sources...)
}

// Close removes what was built. What stays is left to the system's cleaning of temporary files.
func (r *Runner) Close() {
	if r.module != nil {
		_ = r.module.Close()
	}
}
