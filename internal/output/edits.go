package output

import (
	"errors"
	"io/fs"
	"os"
	"slices"
)

// Edits are a run's changes to files that users keep. Until they are written, Read
// gives each file as it will be. The zero value has none.
type Edits struct {
	// files are by real path. changed has those that were set, in that order.
	files   map[string]*Update
	changed []*Update
}

// Read returns nil for a file that does not exist.
func (e *Edits) Read(path string) ([]byte, error) {
	if path == "" {
		return nil, nil
	}
	file, err := e.file(path)
	return file.Content, err
}

// Set gives a file new content. With nil it is removed.
func (e *Edits) Set(path string, content []byte) {
	// The error can be ignored: Write reports a file that cannot be read.
	file, _ := e.file(path)
	file.Content, file.Last = content, content == nil
	if !slices.Contains(e.changed, file) {
		e.changed = append(e.changed, file)
	}
}

// Updates returns the files that differ from what was first read.
func (e *Edits) Updates() []Update {
	var updates []Update
	for _, file := range e.changed {
		if !sameContent(file.Old, file.Content) {
			updates = append(updates, *file)
		}
	}
	return updates
}

func (e *Edits) file(path string) (*Update, error) {
	if file := e.files[RealPath(path)]; file != nil {
		return file, nil
	}
	content, err := os.ReadFile(path)
	file := &Update{Path: path, Content: content, Old: content}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	if e.files == nil {
		e.files = map[string]*Update{}
	}
	e.files[RealPath(path)] = file
	return file, nil
}
