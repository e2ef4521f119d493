package lock

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

const repairAdvice = "run `gen run --update` to repair it, which pins the inputs anew"

// Read returns the lock at a path. A file that does not exist pins nothing.
//
// A damaged file, such as one with a merge conflict, is an error unless repair is
// set. A repair keeps each valid entry that no other entry contradicts.
func Read(path string, repair bool, diags *diag.List) *Lock {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return new(Lock)
	}
	var text []byte
	if err == nil {
		text, err = yamltree.DecodeText(content)
	}
	if err != nil {
		diags.Errorf(diag.Position{File: path}, "%v", cmp.Or(errors.Unwrap(err), err))
		return new(Lock)
	}
	r := reader{path: path, entries: map[string]Entry{}}
	sides, conflictLine := splitConflicts(text)
	for _, side := range sides {
		r.parse(side)
	}
	for _, input := range r.disputed {
		delete(r.entries, input)
	}
	switch {
	case r.version > formatVersion:
		diags.Errorf(diag.Position{File: path}, "the lock has format %d, and this crdloom reads format %d; upgrade crdloom", r.version, formatVersion)
	case repair:
		return &Lock{content: content, pinned: r.entries, isRepaired: conflictLine > 0 || r.damage.HasErrors()}
	case conflictLine > 0:
		diags.Errorf(diag.Position{File: path, Line: conflictLine}, "the lock has a merge conflict; %s", repairAdvice)
	default:
		diags.Add(r.damage.Sorted()...)
	}
	return &Lock{content: content, pinned: r.entries}
}

// reader gathers the entries of a lock, or of both sides of a merge conflict.
type reader struct {
	path    string
	version int
	entries map[string]Entry
	// disputed are the inputs that have entries which differ.
	disputed []string
	damage   diag.List
}

func (r *reader) parse(text []byte) {
	var file struct {
		Version int         `yaml:"version"`
		Inputs  []yaml.Node `yaml:"inputs"`
	}
	err := yaml.Unmarshal(text, &file)
	r.version = max(r.version, file.Version)
	if err != nil || file.Version != formatVersion {
		r.damage.Errorf(diag.Position{File: r.path}, "the lock is damaged (%v); restore it, or %s", cmp.Or(err, errors.New("it has no version")), repairAdvice)
		return
	}
	for _, node := range file.Inputs {
		var entry Entry
		err := node.Decode(&entry)
		earlier, isPinned := r.entries[entry.Input]
		switch at := (diag.Position{File: r.path, Line: node.Line}); {
		case err != nil || !entry.isValid():
			r.damage.Errorf(at, "the entry needs one input, one sha256 digest, and one full revision or none; %s", repairAdvice)
		case isPinned && earlier != entry:
			r.damage.Errorf(at, "the input is pinned twice; %s", repairAdvice)
			r.disputed = append(r.disputed, entry.Input)
		default:
			r.entries[entry.Input] = entry
		}
	}
}

// Digests become file names, and revisions become arguments of git.
var (
	digestPattern   = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)
	revisionPattern = regexp.MustCompile(`^((sha256:)?[0-9a-f]{40,64})?$`)
	// versionPattern fits the revision of a chart or a Go module, and of a module that replaces another.
	versionPattern = regexp.MustCompile(`^\w[\w.+~/@-]*$`)
)

func (e Entry) isValid() bool {
	revision := revisionPattern
	if strings.HasPrefix(e.Input, "go:") || strings.HasPrefix(e.Input, "helm+") {
		revision = versionPattern
	}
	return e.Input != "" && digestPattern.MatchString(e.Digest) && revision.MatchString(e.Revision)
}
