package pipeline

import (
	"bytes"
	"errors"
	"path/filepath"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/schema/load"
	"github.com/crdloom/crdloom/internal/view"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/namesfile"
)

// goCode is the Go view of some CRDs, with all that it was made from.
type goCode struct {
	load.CRDs
	config  *config.Config
	options GoOptions
	names   Names
	groups  []*goapi.Group
}

// resolve gives each schema its Go declaration. It returns nil after an error.
func (p *Project) resolve(crds load.CRDs, file *config.Config, options GoOptions, diags, changes *diag.List) *goCode {
	plan, names := view.NewPlan(crds.API, file, options.Types, diags), p.ReadNames(options, diags)
	if diags.HasErrors() {
		return nil
	}
	groups := plan.Groups(names.File, diags, changes)
	if diags.HasErrors() || changes.HasErrors() {
		return nil
	}
	view.WarnOfUnheld(groups, names.File, names.onDisk, diags)
	return &goCode{crds, file, options, names, groups}
}

// Names is a names file that has been read.
type Names struct {
	*namesfile.File
	// Path is where it belongs, or "" if the options have no place for it.
	Path string
	// asRead is nil if Path has no file yet.
	asRead []byte
	// movedFrom is a file in the output folder that Path replaces.
	movedFrom string
}

func namesPath(options config.Types) string {
	if options.Names == "" && options.Dir != "" {
		return filepath.Join(options.Dir, namesfile.FileName)
	}
	return options.Names
}

// ReadNames returns the names file as earlier targets of this run have left it. A
// file that does not exist yet starts as the one that the folder has used so far.
func (p *Project) ReadNames(options GoOptions, diags *diag.List) Names {
	names := Names{File: namesfile.New(), Path: namesPath(options.Types)}
	from := names.Path
	content, err := p.Edits.Read(from)
	isNew := content == nil && err == nil
	if isNew {
		from = options.EarlierNames
		content, err = p.Edits.Read(from)
	}
	switch {
	case err != nil:
		diags.Errorf(diag.Position{File: from}, "%v", errors.Unwrap(err))
	case content != nil:
		names.File = namesfile.Parse(from, content, diags)
	case options.NeedsNames:
		diags.Errorf(diag.Position{File: names.Path}, "the names file is missing, and the names in %s were chosen with one; restore it, or name it with --names. "+
			"To choose all names afresh, which may rename types, create it with the one line \"version: %d\"", options.Dir, namesfile.Version)
	}
	names.FolderKeepsReuse = options.KeepsReuse
	if !isNew {
		names.asRead = content
	} else if content != nil && folderOf(from) == output.RealPath(options.Dir) {
		names.movedFrom = from
	}
	return names
}

// text returns what the file is to hold. A file that says the same keeps its layout and line ends.
func (n Names) text() []byte {
	content := n.Encode()
	if n.asRead != nil && (bytes.Equal(content, n.asRead) || bytes.Equal(content, namesfile.Parse("", n.asRead, new(diag.List)).Encode())) {
		return n.asRead
	}
	return content
}

// onDisk returns the file with the line numbers that it has once it is kept.
func (n Names) onDisk() *namesfile.File { return namesfile.Parse(n.Path, n.text(), new(diag.List)) }

// KeepNames adds the names file to the edits, if it has changed.
func (p *Project) KeepNames(names Names) {
	content := names.text()
	if bytes.Equal(content, names.asRead) {
		return
	}
	p.Edits.Set(names.Path, content)
	if names.movedFrom != "" {
		p.Edits.Set(names.movedFrom, nil)
	}
	if names.asRead == nil {
		p.onceWritten = append(p.onceWritten, diag.Diagnostic{
			Severity: diag.Note, Position: diag.Position{File: names.Path}, Message: "this new file remembers the Go names; commit it",
		})
	}
}
