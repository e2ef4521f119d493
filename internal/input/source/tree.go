package source

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/manifest"
)

// diskTree is the file system. Its paths are absolute.
type diskTree struct {
	// name is what the user calls the folder or file at root.
	name, root string
}

func newDiskTree(name string) diskTree { return diskTree{name: name, root: realPath(name)} }

func (diskTree) Stat(name string) (resolved string, isDir, ok bool) {
	info, err := os.Stat(name)
	if err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return "", false, false
	}
	return filepath.ToSlash(realPath(name)), info.IsDir(), true
}

func (diskTree) List(dir string) []string {
	// The walk of the input reports a folder that cannot be read.
	children, _ := os.ReadDir(dir)
	var names []string
	for _, child := range children {
		names = append(names, child.Name())
	}
	return names
}

func (t diskTree) File(name string) File {
	resolved := realPath(name)
	if relative, err := filepath.Rel(t.root, name); err == nil && (filepath.IsLocal(relative) || realPath(filepath.Join(t.name, relative)) == resolved) {
		name = filepath.Join(t.name, relative)
	}
	return localEntry(name, resolved).File
}

func (t diskTree) Unpack(name string) (manifest.Tree, error) {
	return unpackTree(t.File(name), archive{})
}

func (diskTree) Repository(dir string) (root string, ok bool) {
	for dir = realPath(dir); ; dir = filepath.Dir(dir) {
		// In a submodule or a work tree, .git is a file.
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return filepath.ToSlash(dir), true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}

// packedTree is the entries of an archive, a repository or a module. No path
// or link in it leads to the disk.
type packedTree struct {
	archive archive
	// entries are sorted by path.
	entries []entry
}

func newPackedTree(from archive, entries []entry) *packedTree {
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.path, b.path) })
	return &packedTree{archive: from, entries: entries}
}

func (t *packedTree) Stat(name string) (resolved string, isDir, ok bool) {
	const maxLinks = 40
	resolved, isDir = ".", true
	for rest, links := strings.Split(name, "/"), 0; len(rest) > 0; {
		parent := resolved
		resolved, rest = path.Join(parent, rest[0]), rest[1:]
		if resolved == "." {
			continue
		}
		found := below(t.entries, resolved)
		if len(found) == 0 {
			return "", false, false
		}
		isDir = found[0].path != resolved
		if !isDir && found[0].link != "" {
			links++
			if links > maxLinks || path.IsAbs(found[0].link) {
				return "", false, false
			}
			resolved, isDir, rest = parent, true, append(strings.Split(found[0].link, "/"), rest...)
		}
	}
	return resolved, isDir, true
}

func (t *packedTree) List(dir string) []string {
	dir, isDir, _ := t.Stat(dir)
	if !isDir {
		return nil
	}
	dir = cleanPath(dir)
	var names []string
	for _, entry := range below(t.entries, dir) {
		child, _, _ := strings.Cut(strings.TrimPrefix(entry.path[len(dir):], "/"), "/")
		names = append(names, child)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (t *packedTree) File(name string) File {
	if resolved, isDir, ok := t.Stat(name); ok && !isDir {
		return below(t.entries, resolved)[0].File
	}
	shown := strings.TrimSuffix(t.archive.entryName(name), "//.")
	return File{Name: shown, ID: shown, Read: func() ([]byte, error) { return nil, fs.ErrNotExist }}
}

func (t *packedTree) Unpack(name string) (manifest.Tree, error) {
	return unpackTree(t.File(name), t.archive)
}

func (*packedTree) Repository(string) (root string, ok bool) { return ".", true }

// unpackTree opens a file that lies in another archive, or in none.
func unpackTree(file File, around archive) (manifest.Tree, error) {
	content, err := file.Read()
	if err != nil {
		return nil, err
	}
	if manifest.IsLFSPointer(content) {
		return nil, errors.New(manifest.LFSAdvice)
	}
	inner := archive{name: file.Name, content: content, allowed: cmp.Or(around.allowed, newAllowance(int64(len(content)))), depth: around.depth + 1, diags: new(diag.List)}
	found, err := inner.list("")
	if err == nil && found.tree == nil {
		err = errNoArchive
	}
	return found.tree, err
}
