// Package toolchain builds the tools that are too large or too unruly to link
// into gen (Kubernetes' own generators, and Helm's engine) in a scratch Go module
// with pinned versions. Files and a driver program go in; what the program prints
// or writes comes out.
package toolchain

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"

	"github.com/crdloom/crdloom/internal/memfile"
	"github.com/crdloom/crdloom/templates"
)

// ModulePath is the import path of every Module.
const ModulePath = "crdloom.invalid/scratch"

// Module is a Go module in a temporary folder. It can import k8s.io/code-generator,
// sigs.k8s.io/controller-tools and what templates/toolchain/pins.go.txt lists.
type Module struct {
	Dir       string
	goCommand string
	cacheDir  string
}

// New makes an empty module, which the caller must Close. Drivers are kept
// below cacheDir, unless that is empty.
func New(cacheDir string) (*Module, error) {
	goCommand, err := exec.LookPath("go")
	if err != nil {
		return nil, errors.New("the go command is not on PATH; install Go, which builds the tools that this needs")
	}
	dir, err := os.MkdirTemp("", "crdloom-")
	if err != nil {
		return nil, fmt.Errorf("making a scratch folder: %w", err)
	}
	m := &Module{Dir: dir, goCommand: goCommand}
	// Programs run in Dir, so a relative path would point elsewhere.
	m.Dir, err = filepath.Abs(dir)
	if err == nil && cacheDir != "" {
		m.cacheDir, err = filepath.Abs(cacheDir)
	}
	if err == nil {
		err = m.Write("", memfile.File{Path: "go.mod", Content: templates.ToolchainGoMod}, memfile.File{Path: "go.sum", Content: templates.ToolchainGoSum})
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return m, nil
}

// Close removes the module's folder.
func (m *Module) Close() error { return os.RemoveAll(m.Dir) }

// Write puts files below a folder of the module.
func (m *Module) Write(folder string, files ...memfile.File) error {
	for _, file := range files {
		target := filepath.Join(m.Dir, filepath.FromSlash(path.Join(folder, file.Path)))
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return fmt.Errorf("writing to the scratch folder: %w", err)
		}
		if err := os.WriteFile(target, file.Content, 0o644); err != nil {
			return fmt.Errorf("writing to the scratch folder: %w", err)
		}
	}
	return nil
}

// Read returns the files below a folder of the module, sorted, with paths
// relative to that folder.
func (m *Module) Read(folder string) ([]memfile.File, error) {
	tree := os.DirFS(filepath.Join(m.Dir, filepath.FromSlash(folder)))
	var files []memfile.File
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(tree, name)
		files = append(files, memfile.File{Path: name, Content: content})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("reading from the scratch folder: %w", err)
	}
	return files, nil
}
