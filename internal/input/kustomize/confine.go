package kustomize

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/manifest"
)

var errOutside = errors.New("leads out of the repository that holds the input, and nothing there is read; copy it into the repository")

// stat follows links. Of a path that leads out of the repository, it does not even say whether it exists.
func (l *loader) stat(name string) (resolved string, isDir bool, err error) {
	resolved, isDir, exists := l.Tree.Stat(name)
	nearest := resolved
	for dir, ok := name, exists; !ok && dir != path.Dir(dir); {
		dir = path.Dir(dir)
		nearest, _, ok = l.Tree.Stat(dir)
	}
	switch {
	case l.isRepository && !manifest.IsInside(nearest, l.top):
		return "", false, errOutside
	case !exists:
		return "", false, fs.ErrNotExist
	}
	return resolved, isDir, nil
}

// pathFrom returns the path that a kustomization in a folder means.
func (l *loader) pathFrom(dir, written string) string {
	if filepath.IsAbs(written) {
		return l.fromEngine(written)
	}
	return path.Join(dir, written)
}

// find is stat for a path as a kustomization in a folder has written it, with errors for the user.
func (l *loader) find(dir, written string) (resolved string, isDir bool, err error) {
	name := l.pathFrom(dir, written)
	resolved, isDir, err = l.stat(name)
	switch {
	case err != nil && isRemote(written):
		err = fmt.Errorf("%s is remote, and is not fetched, since nothing would pin it; name it as an input of its own, or pipe in `kubectl kustomize`", withoutCredentials(written))
	case errors.Is(err, fs.ErrNotExist):
		var siblings []string
		if parent, _, ok := l.Tree.Stat(path.Dir(name)); ok && manifest.IsInside(parent, l.top) {
			siblings = l.Tree.List(parent)
		}
		err = fmt.Errorf("%s does not exist%s", written, diag.Suggest(path.Base(name), siblings))
	case err != nil:
		err = fmt.Errorf("%s %w", written, err)
	case !l.isRepository && !isDir && !manifest.IsBelow(resolved, strings.TrimSuffix(dir, "/")):
		err = fmt.Errorf("%s leads out of the kustomization's folder, which kubectl refuses; move it there, or keep both in one git repository", written)
	}
	return resolved, isDir, err
}

func isRemote(reference string) bool {
	host, _, _ := strings.Cut(reference, "/")
	return !filepath.IsAbs(reference) && strings.Contains(host, ":") || strings.EqualFold(host, "github.com")
}

func withoutCredentials(address string) string {
	address, query, _ := strings.Cut(address, "?")
	if scheme, rest, ok := strings.Cut(address, "://"); ok {
		if host, _, _ := strings.Cut(rest, "/"); strings.Contains(host, "@") {
			address = scheme + "://" + rest[strings.LastIndex(host, "@")+1:]
		}
	}
	if strings.HasPrefix(query, "ref=") {
		ref, _, _ := strings.Cut(query, "&")
		return address + "?" + ref
	}
	return address
}

// dropLinked leaves out the files that a walk has found in a kustomization's folder by a link
// that leads out of the input. With no repository, kubectl lets such a link lead to a base.
func (l *loader) dropLinked(k *kustomization) {
	for id, file := range l.Files {
		if !file.Found || !manifest.IsBelow(file.Name, k.name) || manifest.IsInside(id, l.top) {
			continue
		}
		relative, _ := filepath.Rel(k.name, file.Name)
		link, shown := k.dir, k.name
		for part := range strings.SplitSeq(filepath.ToSlash(relative), "/") {
			link, shown = path.Join(link, part), filepath.Join(shown, part)
			if resolved, _, ok := l.Tree.Stat(link); ok && !manifest.IsInside(resolved, l.top) {
				delete(l.Files, id)
				if l.isRepository || l.load(resolved) == nil {
					l.problems.Warnf(diag.Position{File: shown}, "passing over a link that leads out of the input from a kustomization's folder; to read it, name it")
				}
				break
			}
		}
	}
}
