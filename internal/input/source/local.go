package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/crdloom/crdloom/internal/diag"
)

const wildcards = "*?[{"

func (r resolver) local(ctx context.Context, input string) ([]listing, error) {
	// A path that exists is never taken for a pattern.
	name := r.fromBase(input)
	if _, err := os.Lstat(name); err == nil {
		found, err := r.named(ctx, name, "")
		return []listing{found}, err
	}
	// An archive is known by its content, so any file may be one.
	if archive, subpath, ok := strings.Cut(input, "//"); ok {
		if info, err := os.Stat(r.fromBase(archive)); isArchive(archive) || err == nil && !info.IsDir() {
			found, err := r.named(ctx, r.fromBase(archive), subpath)
			return []listing{found}, err
		}
	}
	if strings.ContainsAny(input, wildcards) {
		return r.glob(ctx, input)
	}
	_, err := os.Stat(name)
	return nil, fmt.Errorf("%w%s", cause(err), adviceForMissing(input, name))
}

func (r resolver) fromBase(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(r.BaseDir, name)
}

func adviceForMissing(input, name string) string {
	host, rest, _ := strings.Cut(input, "/")
	if strings.Contains(strings.Trim(host, "."), ".") && strings.ContainsAny(rest, ":@") {
		return "; for a package in a registry, put oci:// before it"
	}
	// An unreadable folder has no names to suggest.
	siblings, _ := os.ReadDir(filepath.Dir(name))
	var names []string
	for _, sibling := range siblings {
		if isManifest(sibling.Name()) == isManifest(name) && !isHidden(sibling.Name()) {
			names = append(names, sibling.Name())
		}
	}
	return diag.Suggest(filepath.Base(name), names)
}

// cause strips the path from an error, since a diagnostic starts with it.
func cause(err error) error {
	if pathError := new(fs.PathError); errors.As(err, &pathError) {
		return pathError.Err
	}
	return err
}

// named lists a folder, or takes a file whatever it is called.
func (r resolver) named(ctx context.Context, name, subpath string) (listing, error) {
	file, info, err := openFile(name)
	if err != nil {
		return listing{}, err
	}
	defer file.Close()
	var content []byte
	switch {
	case info.IsDir():
		tree, walk := newDiskTree(name), folderWalk{visited: map[string]bool{}}
		walk.folder(name, tree.root)
		for _, link := range walk.deadLinks {
			r.diags.Warnf(diag.Position{File: link}, "passing over a link that cannot be followed")
		}
		return listing{entries: walk.entries, tree: tree, root: filepath.ToSlash(tree.root)}, nil
	case !info.Mode().IsRegular():
		// A pipe, such as the shell's <(...), can be read only once.
		content, err = readStream(ctx, file)
	case subpath == "" && !startsAsArchive(file):
		tree := newDiskTree(filepath.Dir(name))
		return listing{entries: []entry{localEntry(name, realPath(name))}, tree: tree, root: filepath.ToSlash(tree.root)}, nil
	default:
		content, err = readSized(file, info.Size())
	}
	if err != nil {
		return listing{}, cause(err)
	}
	return unpack(name, content, subpath, r.diags)
}

func startsAsArchive(file io.ReaderAt) bool {
	head := make([]byte, tarBlockSize)
	// A file that cannot be read is reported when its turn comes.
	count, _ := file.ReadAt(head, 0)
	return isPacked(head[:count])
}

// realPath resolves links where it can. It serves only to recognise a file again.
func realPath(name string) string {
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return name
}

func localEntry(name, resolved string) entry {
	resolved = filepath.ToSlash(resolved)
	return entry{path: resolved, File: File{Name: name, ID: resolved, Path: name, Read: func() ([]byte, error) { return readFile(name) }}}
}

func openFile(name string) (*os.File, fs.FileInfo, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, nil, cause(err)
	}
	info, err := file.Stat()
	if err != nil {
		return nil, nil, errors.Join(cause(err), file.Close())
	}
	return file, info, nil
}

func readFile(name string) ([]byte, error) {
	file, info, err := openFile(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := readSized(file, info.Size())
	return content, cause(err)
}

// folderWalk follows symbolic links, and enters each folder once.
type folderWalk struct {
	visited map[string]bool
	entries []entry
	// deadLinks may have led to folders.
	deadLinks []string
}

// unreadable lists what may hide a manifest, so that it fails the run unless it is excluded.
func (w *folderWalk) unreadable(name string, err error) {
	w.entries = append(w.entries, entry{File: File{Name: name, ID: name, Found: true, Read: func() ([]byte, error) { return nil, err }}})
}

func (w *folderWalk) folder(dir, resolvedDir string) {
	if w.visited[resolvedDir] {
		return
	}
	w.visited[resolvedDir] = true
	children, err := os.ReadDir(dir)
	if err != nil {
		w.unreadable(dir, cause(err))
	}
	for _, child := range children {
		if isHidden(child.Name()) {
			continue
		}
		name, resolved, mode := filepath.Join(dir, child.Name()), filepath.Join(resolvedDir, child.Name()), child.Type()
		if mode&fs.ModeSymlink != 0 {
			target, err := os.Stat(name)
			if err != nil {
				if isManifest(name) {
					w.unreadable(name, fmt.Errorf("the link cannot be followed: %w", cause(err)))
				} else if filepath.Ext(name) == "" {
					w.deadLinks = append(w.deadLinks, name)
				}
				continue
			}
			resolved, mode = realPath(name), target.Mode()
		}
		switch {
		case mode.IsDir():
			w.folder(name, resolved)
		case mode.IsRegular() && isWanted(filepath.ToSlash(resolvedDir)+"/"+child.Name()):
			found := localEntry(name, resolved)
			found.Found = true
			w.entries = append(w.entries, found)
		}
	}
}

func (r resolver) glob(ctx context.Context, pattern string) ([]listing, error) {
	start, rest := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(pattern)))
	// A last ** stands for the folder, which is walked anyway.
	rest = path.Clean(strings.TrimSuffix("./"+rest, "/**"))
	options := []doublestar.GlobOption{doublestar.WithNoHidden()}
	if strings.Contains(rest, "**") {
		// A link to a folder above would lead in circles.
		options = append(options, doublestar.WithNoFollow())
	}
	start = r.fromBase(start)
	matches, err := doublestar.Glob(os.DirFS(start), rest, options...)
	if err != nil {
		return nil, err
	}
	// crds/* is not meant to take the README, but crds/*.txt means what it says.
	extension := filepath.Ext(pattern)
	namesExtension := extension != "" && !strings.ContainsAny(extension, wildcards)
	// What is on disk makes one listing, since a kustomization may patch another match.
	tree := newDiskTree(start)
	listings := []listing{{tree: tree, root: filepath.ToSlash(tree.root)}}
	matched := false
	for _, match := range matches {
		name := filepath.Join(start, match)
		if info, err := os.Stat(name); !namesExtension && !isManifest(name) && !isArchive(name) && (err != nil || !info.IsDir()) {
			continue
		}
		matched = true
		found, err := r.named(ctx, name, "")
		if err != nil {
			r.diags.Errorf(diag.Position{File: name}, "%v", err)
		}
		if _, isOnDisk := found.tree.(diskTree); isOnDisk {
			listings[0].entries = append(listings[0].entries, found.entries...)
		} else {
			listings = append(listings, found)
		}
	}
	if !matched {
		return nil, errors.New("the pattern matches no folder, manifest or archive")
	}
	return listings, nil
}
