// Package gomod knows the user's Go module. An output folder goes in; its import
// path, its package name and the go get line for what go.mod lacks come out.
package gomod

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"

	"golang.org/x/mod/modfile"
)

// Module is the go.mod that encloses a folder.
type Module struct {
	// File is the absolute path of go.mod.
	File string
	// ImportPath is that of the folder.
	ImportPath string

	path     string
	requires map[string]string
}

// Enclosing finds the go.mod in or above a folder, which need not exist yet. It
// returns nil if there is none.
func Enclosing(dir string) (*Module, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	for below := ""; ; dir, below = filepath.Dir(dir), path.Join(filepath.Base(dir), below) {
		file := filepath.Join(dir, "go.mod")
		content, err := os.ReadFile(file)
		switch {
		case err == nil:
			return parse(file, content, below)
		case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) && !errors.Is(err, syscall.EISDIR):
			return nil, err
		case filepath.Dir(dir) == dir:
			return nil, nil
		}
	}
}

func parse(file string, content []byte, below string) (*Module, error) {
	// The lax parser passes over directives that a newer Go may add.
	parsed, err := modfile.ParseLax(file, content, nil)
	if err != nil {
		return nil, err
	}
	if parsed.Module == nil {
		return nil, fmt.Errorf("%s has no module line", file)
	}
	m := &Module{File: file, path: parsed.Module.Mod.Path, requires: map[string]string{}}
	m.ImportPath = path.Join(m.path, below)
	for _, require := range parsed.Require {
		m.requires[require.Mod.Path] = require.Mod.Version
	}
	return m, nil
}
