package output

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

const (
	separator = string(filepath.Separator)
	// maxDanglingLinks ends the search in a loop of links.
	maxDanglingLinks = 40
)

// RealPath returns the one name of a file or folder that need not exist yet:
// absolute, and with no symbolic link in it, not even a dangling one.
func RealPath(name string) string {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return name
	}
	// Abs drops "link/..", which on Unix is the parent of the link's target.
	if current, err := os.Getwd(); err == nil && runtime.GOOS != "windows" {
		absolute = pathFrom(current, name)
	}
	linksLeft := maxDanglingLinks
	return resolve(absolute, &linksLeft)
}

func resolve(absolute string, linksLeft *int) string {
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	parent, base := filepath.Split(strings.TrimRight(absolute, separator))
	if parent == "" || base == "" {
		return absolute
	}
	parent = resolve(parent, linksLeft)
	name := filepath.Join(parent, base)
	if target, err := os.Readlink(name); err == nil && *linksLeft > 0 {
		*linksLeft--
		return resolve(pathFrom(parent, target), linksLeft)
	}
	return name
}

// pathFrom joins without cleaning, so that ".." keeps its meaning after a link.
func pathFrom(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return dir + separator + name
}

// makeDirs is os.MkdirAll that returns the folders that it created, parents first.
func makeDirs(dir string) (created []string, err error) {
	parent := filepath.Dir(dir)
	info, err := os.Stat(dir)
	if err == nil && !info.IsDir() {
		return nil, syscall.ENOTDIR
	}
	if !errors.Is(err, fs.ErrNotExist) || parent == dir {
		return nil, err
	}
	for {
		parents, err := makeDirs(parent)
		created = append(created, parents...)
		if err != nil {
			return created, err
		}
		err = os.Mkdir(dir, 0o777)
		switch {
		case err == nil:
			return append(created, dir), nil
		case errors.Is(err, fs.ErrExist) && !isLink(dir):
			return created, nil
		case !isMissing(parent):
			return created, err
		}
		// Another run has failed, and removed the parent that it had created.
	}
}

func isMissing(name string) bool {
	_, err := os.Stat(name)
	return errors.Is(err, fs.ErrNotExist)
}

func isLink(name string) bool {
	_, err := os.Readlink(name)
	return err == nil
}
