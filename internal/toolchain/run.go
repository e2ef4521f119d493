package toolchain

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/crdloom/crdloom/internal/cache"
	"github.com/crdloom/crdloom/internal/memfile"
	"github.com/crdloom/crdloom/templates"
)

// driversLimit is room in the cache for every driver, from two releases of Go.
const driversLimit = 256 << 20

// Driver builds a main package that imports nothing of the module's own, and
// returns the program's path. With a cache, it is built once per Go release.
func (m *Module) Driver(ctx context.Context, name string, files ...memfile.File) (string, error) {
	folder := path.Join("drivers", name)
	if err := m.Write(folder, files...); err != nil {
		return "", err
	}
	if m.cacheDir == "" {
		return m.Build(ctx, folder)
	}
	release, err := m.Run(ctx, nil, m.goCommand, "env", "GOVERSION", "GOROOT")
	if err != nil {
		return "", explain(err)
	}
	sources := fmt.Appendf(nil, "%q %q", release, templates.ToolchainGoMod)
	for _, file := range files {
		sources = fmt.Appendf(sources, " %q %q", file.Path, file.Content)
	}
	store, key := cache.Store[[]byte]{Dir: filepath.Join(m.cacheDir, "toolchain"), Limit: driversLimit}, cache.Sum(sources)
	if content := store.Load(key); content != nil {
		return m.install(name, content)
	}
	program, err := m.Build(ctx, folder)
	if err != nil {
		return "", err
	}
	// A program that is not kept only makes the next run slower.
	if content, err := os.ReadFile(program); err == nil {
		store.Save(key, content)
	}
	return program, nil
}

func (m *Module) install(name string, content []byte) (string, error) {
	// A child that is forked during the write would hold the file open, and running it would fail with "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	program := filepath.Join(m.Dir, executable("_cached-"+name))
	if err := os.WriteFile(program, content, 0o755); err != nil {
		return "", fmt.Errorf("writing to the scratch folder: %w", err)
	}
	return program, nil
}

// Build builds the main package in a folder of the module, and returns the
// program's path.
func (m *Module) Build(ctx context.Context, folder string) (string, error) {
	program := filepath.Join(m.Dir, "_bin", executable(path.Base(folder)))
	if _, err := m.Run(ctx, nil, m.goCommand, "build", "-ldflags=-s -w", "-o", program, "./"+folder); err != nil {
		return "", explain(err)
	}
	return program, nil
}

func executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

// Run runs a program in the module's folder, and returns what it printed. The
// error has the program's standard error.
func (m *Module) Run(ctx context.Context, stdin []byte, program string, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = m.Dir, bytes.NewReader(stdin), &stdout, &stderr
	command.Env = append(command.Environ(), overrides(os.Getenv("GOFLAGS"))...)
	if err := command.Run(); err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return stdout.Bytes(), fmt.Errorf("%s: %w\n%s", filepath.Base(program), err, m.excerpt(stderr.String()))
	}
	return stdout.Bytes(), nil
}

// overrides are environment variables that undo Go settings meant for the user's own module. Proxies and caches stay.
func overrides(userFlags string) []string {
	flags := []string{"-mod=readonly", "-buildvcs=false"}
	for flag := range strings.FieldsSeq(userFlags) {
		// Keeping -trimpath and -gcflags lets the tools share the user's build cache, so Kubernetes is not compiled twice.
		if flag == "-trimpath" || strings.HasPrefix(flag, "-gcflags=") || flag == "-modcacherw" {
			flags = append(flags, flag)
		}
	}
	return []string{
		"GOFLAGS=" + strings.Join(flags, " "), "GOWORK=off", "GO111MODULE=on", "GOPACKAGESDRIVER=off",
		"GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH,
	}
}

// excerpt returns the start of a program's complaints, without scratch paths.
func (m *Module) excerpt(stderr string) string {
	const limit = 20
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(stderr, m.Dir+string(filepath.Separator), "")), "\n")
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "go: downloading ") })
	if len(lines) > limit {
		lines = append(lines[:limit], fmt.Sprintf("and %d more lines", len(lines)-limit))
	}
	return "\t" + strings.Join(lines, "\n\t")
}

// explain says what to do about the go command's usual failures.
func explain(err error) error {
	mentions := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(err.Error(), phrase) })
	}
	switch {
	case mentions("requires go >=", "toolchain not available", "invalid go version"):
		return fmt.Errorf("the tool needs a newer Go; install it, or set GOTOOLCHAIN=auto: %w", err)
	case mentions("GOPROXY", "dial tcp", "reading http", `Get "http`, "reading file:"):
		return fmt.Errorf("cannot download the tool's modules; the first run needs a Go module proxy, so check the network and GOPROXY: %w", err)
	default:
		return err
	}
}
