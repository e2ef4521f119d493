// Package gomod knows the user's Go module. An output folder goes in; its import
// path, its package name and the go get line for what go.mod lacks come out.
package gomod

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/crdloom/crdloom/internal/view/skew"
)

// Module is the go.mod that encloses a folder.
type Module struct {
	// File is the absolute path of go.mod.
	File string
	// ImportPath is that of the folder.
	ImportPath string

	path string
	// requires has the version of each module, or that of its replacement.
	requires map[string]string
	// replacements has what stands in for a module: another version, a fork, or a folder, which has no version.
	replacements map[string]module.Version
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
	parsed, err := modfile.Parse(file, content, nil)
	if err != nil {
		// The lax parser passes over directives that a newer Go may add, and over replace.
		parsed, err = modfile.ParseLax(file, content, nil)
	}
	if err != nil {
		return nil, err
	}
	if parsed.Module == nil {
		return nil, fmt.Errorf("%s has no module line", file)
	}
	m := &Module{File: file, path: parsed.Module.Mod.Path, requires: map[string]string{}, replacements: map[string]module.Version{}}
	m.ImportPath = path.Join(m.path, below)
	for _, require := range parsed.Require {
		m.requires[require.Mod.Path] = require.Mod.Version
	}
	for _, replace := range parsed.Replace {
		_, isReplaced := m.replacements[replace.Old.Path]
		// A replacement for the very version wins over one for all versions.
		if replace.Old.Version == "" && !isReplaced || replace.Old.Version != "" && replace.Old.Version == m.requires[replace.Old.Path] {
			m.replacements[replace.Old.Path] = replace.New
		}
	}
	// Projects that import k8s.io/kubernetes choose their release this way.
	for replaced, replacement := range m.replacements {
		if m.requires[replaced] != "" && replacement.Path == replaced {
			m.requires[replaced] = replacement.Version
		}
	}
	return m, nil
}

// Kubernetes returns the release of the module's Kubernetes libraries, or zero
// if it has none. Where they differ, apimachinery decides.
func (m *Module) Kubernetes() skew.Release {
	if m == nil {
		return 0
	}
	release, _ := skew.ParseRelease(cmp.Or(m.requires[apimachinery], m.kubernetesVersion()))
	if minor, known := skew.ParseRelease(m.requires[controllerRuntime]); release == 0 && known {
		return minor + controllerRuntimeLag
	}
	return release
}

func (m *Module) kubernetesVersion() (newest string) {
	for _, module := range kubernetes {
		if version := m.requires[module]; semver.Major(version) == "v0" && semver.Compare(version, newest) > 0 {
			newest = version
		}
	}
	return newest
}
