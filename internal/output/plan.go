package output

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/parallel"
)

// plan is the difference between a target and its folder.
type plan struct {
	Target
	// root is nil if the folder does not exist.
	root *os.Root
	// listed has the paths in the folder's list, and stale those no longer generated.
	listed           map[string]bool
	stale            []string
	oldList, newList []byte
	oldListInfo      fs.FileInfo
	changes          []Change
	warnings         []string
	// folders remembers what checkFolder said.
	folders sync.Map
}

// errInTheWay marks a path that is, or leads through, something other than the
// plain files and folders that we make.
var errInTheWay = errors.New("move it away, or choose another output folder")

func newPlan(held *Lock, target Target, root *os.Root) (*plan, error) {
	p := &plan{Target: target, root: root}
	if err := checkSettings(target.Settings); err != nil {
		return nil, describe(p.shown(ListName), err)
	}
	generated := make(map[string]bool, len(target.Files))
	for _, file := range target.Files {
		if !isWritable(file.Path) {
			return nil, fmt.Errorf("%q cannot be the name of a file in %s", file.Path, target.Dir)
		}
		if generated[file.Path] {
			return nil, fmt.Errorf("%s would be written twice", p.shown(file.Path))
		}
		generated[file.Path] = true
	}
	p.newList = target.formatList(slices.Collect(maps.Keys(generated)))
	if err := p.readList(); err != nil {
		return nil, err
	}
	if target.stamp != nil {
		if err := p.confirmStamp(held); err != nil || !p.listChanges() {
			return p, err
		}
	}
	p.stale = slices.DeleteFunc(slices.Sorted(maps.Keys(p.listed)), func(path string) bool { return generated[path] })
	if err := p.planRemovals(); err != nil {
		return nil, err
	}
	return p, p.planWrites()
}

func (p *plan) shown(name string) string { return filepath.Join(p.Dir, name) }

func (p *plan) readList() error {
	info, err := p.stat(ListName)
	if info == nil {
		return err
	}
	p.oldListInfo = info
	if p.oldList, err = p.root.ReadFile(ListName); err != nil {
		return describe(p.shown(ListName), err)
	}
	p.listed, err = p.parseList(p.oldList)
	return err
}

func (p *plan) planRemovals() error {
	for _, name := range p.stale {
		info, err := p.stat(name)
		switch {
		case errors.Is(err, errInTheWay), info != nil && path.Ext(name) == ".go" && !p.hasHeader(name):
			p.warnings = append(p.warnings, p.shown(name)+" is no longer generated, but is not as crdloom wrote it; it is left alone")
		case err != nil:
			return err
		case info != nil:
			p.changes = append(p.changes, Change{Action: Removed, Path: name})
		}
	}
	return nil
}

func (p *plan) planWrites() error {
	removed := map[string]string{}
	for _, change := range p.changes {
		removed[strings.ToLower(change.Path)] = change.Path
	}
	type verdict struct {
		action Action
		old    fs.FileInfo
		err    error
	}
	verdicts := parallel.Map(p.Files, func(file emit.File) verdict {
		old, err := p.stat(file.Path)
		if err != nil {
			return verdict{err: err}
		}
		action, err := p.compare(file, old, removed[strings.ToLower(file.Path)])
		return verdict{action, old, err}
	})
	var faults []error
	seen := map[string]bool{}
	for i, v := range verdicts {
		if v.err != nil && !seen[v.err.Error()] {
			seen[v.err.Error()] = true
			faults = append(faults, v.err)
		} else if v.action != "" {
			p.changes = append(p.changes, Change{Action: v.action, Path: p.Files[i].Path, content: p.Files[i].Content, replaces: v.old})
		}
	}
	slices.SortFunc(p.changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return errors.Join(faults...)
}

// compare returns what must happen to a file, or "" for nothing. info is of the file
// on disk, and otherCase is a file to be removed whose name differs only in case, if any.
func (p *plan) compare(file emit.File, info fs.FileInfo, otherCase string) (Action, error) {
	if info == nil || p.isSameFile(info, otherCase) {
		return Added, nil
	}
	if info.Size() == int64(len(file.Content)) {
		if same, err := p.startsWith(file.Path, file.Content); same || err != nil {
			return "", err
		}
	}
	// The header proves a file ours even when the list has been lost.
	if !p.listed[file.Path] && !p.hasHeader(file.Path) {
		return "", fmt.Errorf("%s: crdloom did not write this file, and will not overwrite it; %w", p.shown(file.Path), errInTheWay)
	}
	return Changed, nil
}

// isSameFile is true of two spellings on a file system that ignores case.
func (p *plan) isSameFile(info fs.FileInfo, other string) bool {
	if other == "" {
		return false
	}
	otherInfo, err := p.root.Lstat(other)
	return err == nil && os.SameFile(info, otherInfo)
}

// stat describes a plain file, or returns nil where there is none.
func (p *plan) stat(name string) (fs.FileInfo, error) {
	if p.root == nil {
		return nil, nil
	}
	if err := p.checkFolder(path.Dir(name)); err != nil {
		return nil, err
	}
	return p.statAs(name, 0)
}

func (p *plan) statAs(name string, wanted fs.FileMode) (fs.FileInfo, error) {
	info, err := p.root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, describe(p.shown(name), err)
	case info.Mode().Type() != wanted:
		return nil, fmt.Errorf("%s: this is %s, where crdloom needs %s; %w", p.shown(name), sortOf(info.Mode()), sortOf(wanted), errInTheWay)
	}
	return info, nil
}

// checkFolder refuses a folder that is, or is below, a file or a symbolic link.
func (p *plan) checkFolder(name string) error {
	if name == "." {
		return nil
	}
	if known, ok := p.folders.Load(name); ok {
		err, _ := known.(error)
		return err
	}
	err := p.checkFolder(path.Dir(name))
	if err == nil {
		_, err = p.statAs(name, fs.ModeDir)
	}
	p.folders.Store(name, err)
	return err
}

func sortOf(mode fs.FileMode) string {
	switch mode.Type() {
	case 0:
		return "a file"
	case fs.ModeDir:
		return "a folder"
	case fs.ModeSymlink:
		return "a symbolic link"
	default:
		return "a special file"
	}
}

func (p *plan) hasHeader(name string) bool {
	has, _ := p.startsWith(name, []byte(strings.TrimSpace(printer.Header)))
	return has
}

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// startsWith compares a piece at a time, so that a large output is not held twice.
func (p *plan) startsWith(name string, prefix []byte) (bool, error) {
	file, err := p.root.Open(name)
	if err != nil {
		return false, describe(p.shown(name), err)
	}
	defer file.Close()
	buffer := buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buffer)
	for piece := range slices.Chunk(prefix, len(buffer)) {
		n, err := io.ReadFull(file, buffer[:len(piece)])
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return false, describe(p.shown(name), err)
		}
		if !bytes.Equal(buffer[:n], piece) {
			return false, nil
		}
	}
	return true, nil
}

func (p *plan) listChanges() bool { return !bytes.Equal(p.oldList, p.newList) }

func (p *plan) outcome() Outcome {
	outcome := Outcome{Changes: p.changes, Warnings: p.warnings}
	if len(p.changes) == 0 && p.listChanges() {
		outcome.Changes = []Change{{Action: Changed, Path: ListName, content: p.newList}}
		if p.oldList == nil {
			outcome.Changes[0].Action = Added
		}
	}
	return outcome
}
