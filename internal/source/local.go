package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

const wildcards = "*?["

func (r resolver) local(ctx context.Context, input string) ([]entry, error) {
	// A path that exists is never taken for a pattern.
	name := r.fromBase(input)
	if _, err := os.Lstat(name); err == nil {
		return r.named(ctx, name, "")
	}
	if archive, subpath, ok := strings.Cut(input, "//"); ok && isArchive(archive) {
		return r.named(ctx, r.fromBase(archive), subpath)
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
func (r resolver) named(ctx context.Context, name, subpath string) ([]entry, error) {
	file, info, err := openFile(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var content []byte
	switch {
	case info.IsDir():
		walk := folderWalk{diags: r.diags, visited: map[string]bool{}}
		walk.folder(name, realPath(name))
		return expand(walk.entries, nil, 0, r.diags)
	case !info.Mode().IsRegular():
		// A pipe, such as the shell's <(...), can be read only once.
		content, err = readStream(ctx, file)
	case subpath == "" && !startsAsArchive(file):
		return []entry{localEntry(name, realPath(name))}, nil
	default:
		content, err = readSized(file, info.Size())
	}
	if err != nil {
		return nil, cause(err)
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
	return entry{path: filepath.ToSlash(resolved), File: File{Name: name, Path: name, Read: func() ([]byte, error) { return readFile(name) }}}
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
	diags   *diag.List
	visited map[string]bool
	entries []entry
}

func (w *folderWalk) folder(dir, resolvedDir string) {
	if w.visited[resolvedDir] {
		return
	}
	w.visited[resolvedDir] = true
	children, err := os.ReadDir(dir)
	if err != nil {
		w.diags.Errorf(diag.Position{File: dir}, "%v", cause(err))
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
					w.diags.Errorf(diag.Position{File: name}, "the link cannot be followed: %v", cause(err))
				} else if filepath.Ext(name) == "" {
					w.diags.Warnf(diag.Position{File: name}, "passing over a link that cannot be followed: %v", cause(err))
				}
				continue
			}
			resolved, mode = realPath(name), target.Mode()
		}
		switch {
		case mode.IsDir():
			w.folder(name, resolved)
		case mode.IsRegular() && isWanted(filepath.ToSlash(resolvedDir)+"/"+child.Name()):
			w.entries = append(w.entries, localEntry(name, resolved))
		}
	}
}

func (r resolver) glob(ctx context.Context, pattern string) ([]entry, error) {
	pattern = filepath.Clean(pattern)
	start := r.fromBase(".")
	if filepath.IsAbs(pattern) {
		start = filepath.VolumeName(pattern) + string(filepath.Separator)
	}
	segments := strings.Split(strings.TrimPrefix(filepath.ToSlash(pattern[len(filepath.VolumeName(pattern)):]), "/"), "/")
	for _, segment := range segments {
		if _, err := filepath.Match(segment, ""); err != nil {
			return nil, err
		}
	}
	// crds/* is not meant to take the README, but crds/*.txt means what it says.
	extension := filepath.Ext(pattern)
	namesExtension := extension != "" && !strings.ContainsAny(extension, wildcards)
	var entries []entry
	matched := false
	for _, name := range match(start, segments) {
		if info, err := os.Stat(name); !namesExtension && !isManifest(name) && !isArchive(name) && (err != nil || !info.IsDir()) {
			continue
		}
		matched = true
		found, err := r.named(ctx, name, "")
		if err != nil {
			r.diags.Errorf(diag.Position{File: name}, "%v", err)
		}
		entries = append(entries, found...)
	}
	if !matched {
		return nil, errors.New("the pattern matches no folder, manifest or archive")
	}
	return entries, nil
}

// match returns the paths below dir that fit a pattern's segments. As in a shell,
// wildcards pass over hidden names, and ** does not follow links.
func match(dir string, segments []string) []string {
	if len(segments) == 0 || slices.Equal(segments, []string{"**"}) {
		if _, err := os.Lstat(dir); err != nil {
			return nil
		}
		return []string{dir}
	}
	segment, rest := segments[0], segments[1:]
	if !strings.ContainsAny(segment, wildcards) {
		return match(filepath.Join(dir, segment), rest)
	}
	var matches []string
	if segment == "**" {
		matches = match(dir, rest)
	}
	// What is no readable folder has no matches.
	children, _ := os.ReadDir(dir)
	for _, child := range children {
		fits, _ := filepath.Match(segment, child.Name())
		switch name := filepath.Join(dir, child.Name()); {
		case !fits || isHidden(child.Name()) && !isHidden(segment):
		case segment != "**":
			matches = append(matches, match(name, rest)...)
		case child.IsDir():
			matches = append(matches, match(name, segments)...)
		}
	}
	return matches
}
