package pipeline

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit/types"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/namesfile"
	"github.com/crdloom/crdloom/internal/view/reuse"
	"github.com/crdloom/crdloom/internal/view/short"
)

// namesPath returns where the names file is, or "" if the options have none.
func namesPath(options config.Types) string {
	if options.HasShortNames() && options.Names == "" && options.Dir != "" {
		return filepath.Join(options.Dir, namesfile.FileName)
	}
	return options.Names
}

// readKept returns a file that users keep, as earlier targets of this run have left it.
func (j *Job) readKept(path string) ([]byte, error) {
	updates := j.Updates
	if j.session != nil {
		updates = slices.Concat(j.session.updates, updates)
	}
	for _, update := range slices.Backward(updates) {
		if filepath.Clean(update.Path) == filepath.Clean(path) {
			return update.Content, nil
		}
	}
	return os.ReadFile(path)
}

// chooseShortNames applies the names file to the groups. What it adds to the file is
// kept in j.names, for gen types to write and for the newer side of a diff to go by.
func (j *Job) chooseShortNames(groups []*goapi.Group, built goapi.Options, options config.Types) {
	path, said := namesPath(options), new(diag.List)
	old, _ := j.readKept(path) // readNames reports a failure.
	file, before := j.readNames(path, options, said)
	if !said.HasErrors() {
		short.Apply(groups, file, short.Options{Built: built, Holds: matcherFor(options).Holds, Lookup: reuse.Lookup}, said)
	}
	j.Diags.Add(said.Sorted()...)
	j.names = nil
	// A file that says the same stays as it is, with the user's comments and line ends.
	if after := file.Encode(); !bytes.Equal(before, after) {
		j.names, j.saidOfUpdates = &output.Update{Path: path, Content: after, Old: old}, said.Sorted()
	}
}

// readNames also returns the file as crdloom would write it, or nil if there is none.
func (j *Job) readNames(path string, options config.Types, diags *diag.List) (*namesfile.File, []byte) {
	content, err := j.readKept(path)
	switch at := (diag.Position{File: path}); {
	case err == nil:
		if file := namesfile.Parse(path, content, diags); !diags.HasErrors() {
			return file, file.Encode()
		}
	case !errors.Is(err, fs.ErrNotExist):
		diags.Errorf(at, "%v", errors.Unwrap(err))
	case hasShortNames(options.Dir):
		diags.Errorf(at, "the names file is missing, and the short names in %s were chosen with one; restore it. "+
			"To choose all names afresh, which may rename types, create it with the one line \"version: %d\"", options.Dir, namesfile.Version)
	}
	return namesfile.New(), nil
}

// hasShortNames reports whether a folder holds the output of --naming short.
func hasShortNames(dir string) bool {
	content, err := os.ReadFile(filepath.Join(dir, types.RootFile))
	return dir != "" && err == nil && bytes.Contains(content, []byte(types.ShortNamesNotice))
}

// checkNamesOption refuses a names file that would have no effect.
func (s *session) checkNamesOption(at diag.Position, options config.Types) {
	if options.Names != "" && !options.HasShortNames() {
		s.diags.Errorf(at, "only short names have a names file; add --naming short, or leave out --names")
	}
}
