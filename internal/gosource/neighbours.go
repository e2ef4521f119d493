package gosource

import (
	"context"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/output/gomod"
)

// Neighbour is another module of the user's: one in the workspace, one in a folder
// below, or the one above if it builds on this module.
type Neighbour struct {
	Dir, Path string
	Files     []*File
	// IsInWorkspace says that it shares its requirements with the module.
	IsInWorkspace bool
	// SeesChanges says that it takes the module from its folder, and not from a release.
	SeesChanges bool
}

// Neighbours reads the user's other modules.
func (m *Module) Neighbours(diags *diag.List) (neighbours []*Neighbour) {
	dirs := slices.Concat(m.members, m.nested)
	if above, _ := gomod.Enclosing(filepath.Dir(m.Dir)); above != nil && m.neighbourIn(filepath.Dir(above.File)).SeesChanges {
		dirs = append(dirs, filepath.Dir(above.File))
	}
	isRead := map[string]bool{m.Dir: true}
	for i := 0; i < len(dirs); i++ {
		if isRead[dirs[i]] {
			continue
		}
		isRead[dirs[i]] = true
		neighbour := m.neighbourIn(dirs[i])
		files, nested, err := m.readFiles(neighbour.Dir, neighbour.Path)
		if err != nil {
			diags.Warnf(diag.Position{File: m.Shown(neighbour.Dir)}, "this module is not checked in full: %v", err)
		}
		for _, dir := range nested {
			if IsWithin(dir, m.Dir) || m.neighbourIn(dir).SeesChanges {
				dirs = append(dirs, dir)
			}
		}
		neighbour.Files, neighbours = files, append(neighbours, neighbour)
	}
	return neighbours
}

// neighbourIn reads only go.mod.
func (m *Module) neighbourIn(dir string) *Neighbour {
	parsed := goModIn(dir)
	n := &Neighbour{Dir: dir, Path: parsed.Module.Mod.Path, IsInWorkspace: slices.Contains(m.members, dir)}
	n.SeesChanges = n.IsInWorkspace || slices.ContainsFunc(parsed.Replace, func(replace *modfile.Replace) bool {
		return replace.New.Version == "" && folderFrom(dir, replace.New.Path) == m.Dir
	})
	return n
}

// ListImportsOf makes known the packages that a neighbour imports. Those that are known already keep their version.
func (m *Module) ListImportsOf(ctx context.Context, neighbour *Neighbour) error {
	_, err := m.listIn(ctx, neighbour.Dir, neighbour.env(), m.unknownImports(slices.Concat(m.Files, neighbour.Files)))
	return err
}

// env is what the go command needs to run in the neighbour's folder.
func (n *Neighbour) env() []string {
	if n.IsInWorkspace {
		return nil
	}
	return []string{"GOWORK=off"}
}
