package gosource

import (
	"context"
	"go/parser"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/output/gomod"
)

// Callers is the user's Go around an output folder: that of its module, and of the modules
// that take that one from its folder. Files are parsed no further than their imports until Broken needs more.
type Callers struct {
	module     *Module
	neighbours []*Neighbour
	// dir is the output folder, and root its import path.
	dir, root string
	// own are the user's files. generated are those that the output folder has now.
	own, generated []*File
	// goErr says why the go command cannot be asked. That matters only if types must be checked.
	goErr error
}

// FindCallers returns nil for a folder that is in no module. The folder need not exist.
func FindCallers(ctx context.Context, dir string, diags *diag.List) (*Callers, error) {
	dir = output.RealPath(dir)
	enclosing, err := gomod.Enclosing(dir)
	if enclosing == nil {
		return nil, err
	}
	m := newModule(filepath.Dir(enclosing.File), ModulePath(enclosing, dir))
	m.stopAt = parser.ImportsOnly
	c := &Callers{module: m, dir: dir, root: enclosing.ImportPath}
	m.Workspace, c.goErr = readWorkspace(ctx, m.Dir)
	if m.Files, m.nested, err = m.readFiles(m.Dir, m.Path); err != nil {
		return nil, err
	}
	files := slices.Clone(m.Files)
	for _, neighbour := range m.Neighbours(diags) {
		if neighbour.SeesChanges {
			c.neighbours, files = append(c.neighbours, neighbour), append(files, neighbour.Files...)
		}
	}
	for _, file := range files {
		if IsWithin(file.Path, dir) && printer.IsGenerated(file.Content) {
			c.generated = append(c.generated, file)
		} else if !file.IsNeverBuilt() {
			c.own = append(c.own, file)
		}
	}
	return c, nil
}

// Used returns the import paths in and below the output folder that the user's files import or are in.
func (c *Callers) Used() (importPaths []string) {
	for _, file := range c.own {
		importPaths = append(append(importPaths, file.ImportPath), file.Imports()...)
	}
	importPaths = slices.DeleteFunc(importPaths, func(importPath string) bool { return !IsBelow(importPath, c.root) })
	slices.Sort(importPaths)
	return slices.Compact(importPaths)
}

// FoldersWith returns the folders of the current module that have a file of this name, as they are reached from the current folder.
func FoldersWith(fileName string) (dirs []string) {
	enclosing, _ := gomod.Enclosing(output.RealPath("."))
	if enclosing == nil {
		return nil
	}
	m := newModule(filepath.Dir(enclosing.File), "")
	_ = filepath.WalkDir(m.Dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == m.Dir:
		case entry.IsDir() && IsIgnored(entry.Name()):
			return fs.SkipDir
		case entry.Name() == fileName:
			dirs = append(dirs, m.Shown(filepath.Dir(name)))
		}
		return nil
	})
	return dirs
}
