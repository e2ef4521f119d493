package migrate

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/migrate/learn"
	"github.com/crdloom/crdloom/internal/migrate/setup"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/load"
)

// copyCRDs adds to the edits a source's CRDs of the gained kinds. Under --to, or from
// INPUT, it also renews the earlier copies. m.files is then as gen run will find it.
func (m *migration) copyCRDs(authors *authorsModule, gained []schema.Names) {
	if len(authors.offered) == 0 {
		return
	}
	if authors.Copies == "" {
		authors.Copies = m.unrecordedCopies(authors)
	}
	var outdated []load.File
	if authors.Copies != "" && (m.to != "" || len(m.options.Inputs) > 0) {
		outdated = slices.DeleteFunc(slices.Clone(m.files), func(file load.File) bool {
			return file.Source.Path == "" || !gosource.IsWithin(output.RealPath(file.Source.Path), output.RealPath(m.project.Config.Path(authors.Copies)))
		})
	}
	files := m.filesToCopy(authors, gained, outdated)
	if len(files) == 0 && m.to == "" || m.diags.HasErrors() {
		return
	}
	if authors.Copies == "" {
		authors.Copies = m.freeFolder(authors, files)
	}
	dir := m.project.Config.Path(authors.Copies)
	sums := setup.ReadSums(m.mustRead(filepath.Join(dir, setup.SumsFile)))
	recorded := maps.Clone(sums)
	for _, old := range outdated {
		if m.removeCopy(old, dir, files, recorded) {
			delete(sums, filepath.Base(old.Source.Path))
		}
	}
	// After a killed run, the copy may be there already.
	isTaken := func(name string, file *setup.CRDFile) bool {
		content := m.mustRead(filepath.Join(dir, name))
		return content != nil && !bytes.Equal(content, file.Content)
	}
	for i, name := range setup.CopyNames(files, isTaken) {
		sums.Set(name, files[i].Content)
		name = filepath.Join(dir, name)
		m.project.Edits.Set(name, files[i].Content)
		m.files = append(m.files, files[i].As(name, authors.Copies))
	}
	m.project.Edits.Set(filepath.Join(dir, setup.SumsFile), sums.Encode())
	m.target.Inputs = withAll(m.target.Inputs, authors.Copies)
}

func (m *migration) mustRead(name string) []byte {
	content, err := m.project.Edits.Read(name)
	if err != nil {
		m.failf("%v", err)
	}
	return content
}

// filesToCopy returns one file for each CRD that the target lacks, or has among the outdated copies.
func (m *migration) filesToCopy(authors *authorsModule, gained []schema.Names, outdated []load.File) []*setup.CRDFile {
	renewed := kindsIn(outdated)
	kept := slices.DeleteFunc(kindsIn(m.files), func(kind schema.Names) bool { return slices.Contains(renewed, kind) })
	isSelected := func(kind schema.Names) bool {
		return slices.Contains(gained, kind) || outdated != nil && m.before.filter.Selects(kind)
	}
	isWanted := func(kind schema.Names) bool {
		isRenewed := slices.ContainsFunc(renewed, isVersionOf(kind))
		// A file with an excluded kind is copied too, so that the config's pattern has something to match.
		return !slices.Contains(kept, kind) && (isRenewed || isSelected(kind) || slices.ContainsFunc(m.target.Exclude, kind.Matches))
	}
	var files []*setup.CRDFile
	for _, file := range authors.offered {
		files = append(files, file.Only(isWanted, m.project.KeepsDocuments)...)
	}
	if !authors.isSearched {
		return setup.WithoutRepeats(files)
	}
	set, rivals := setup.OneSet(files, func(kind schema.Names) bool {
		return isSelected(kind) || slices.ContainsFunc(m.before.selected, func(old schema.Names) bool { return old.Name == kind.Name && outdated != nil })
	})
	if rivals != nil {
		m.failf("%s has several sets of CRDs that differ; give the one that your clusters run as INPUT:\n  %s", authors.Module, strings.Join(rivals, "\n  "))
	}
	return set
}

// removeCopy removes an earlier copy that the new files replace, or whose CRD the release no longer has, and
// reports whether it did. sums is empty for a folder that was filled before digests were recorded.
func (m *migration) removeCopy(old load.File, dir string, files []*setup.CRDFile, sums setup.Sums) bool {
	name, kinds := old.Source.Path, kindsIn([]load.File{old})
	isReplaced := slices.ContainsFunc(files, func(file *setup.CRDFile) bool {
		return file.Has(func(kind schema.Names) bool { return slices.ContainsFunc(kinds, isVersionOf(kind)) })
	})
	content := m.mustRead(name)
	below, _ := filepath.Rel(output.RealPath(dir), output.RealPath(name))
	isNew := slices.ContainsFunc(files, func(file *setup.CRDFile) bool { return bytes.Equal(file.Content, content) })
	switch {
	case !isReplaced && (m.to == "" || len(kinds) == 0):
		return false
	case !isReplaced && sums[below] == "":
		m.diags.Notef(diag.Position{File: name}, "the release has no CRD to replace this one, so it stays; delete it if the authors have removed the kind")
		return false
	case isNew || m.force:
	case sums.Differs(below, content):
		m.diags.Errorf(diag.Position{File: name}, "this copy was changed after gen migrate made it; to replace it and lose the change, give --force")
	case len(sums) > 0 && sums[below] == "":
		m.diags.Errorf(diag.Position{File: name},
			"gen migrate did not make this file, and the release has one of its CRDs; move it to an input of your own, or give --force to replace it")
	}
	m.project.Edits.Set(name, nil)
	m.files = slices.DeleteFunc(m.files, func(file load.File) bool { return file.Source == old.Source })
	return true
}

// copyParent returns the folders in which copies may go, in the order in which they are tried.
func copyParent(attempt int) string {
	if attempt < 2 {
		return []string{"crds", "upstream-crds"}[attempt]
	}
	return fmt.Sprintf("upstream-crds-%d", attempt)
}

// unrecordedCopies returns the input of the target that holds a source's copies, where the config does not say so.
func (m *migration) unrecordedCopies(authors *authorsModule) string {
	for attempt := 0; attempt < 2 && m.existing >= 0; attempt++ {
		dir := path.Join(copyParent(attempt), learn.Subject(authors.Module))
		isOthers := slices.ContainsFunc(m.project.Config.Sources, func(other config.Source) bool { return other.Copies == dir })
		if !isOthers && slices.Contains(config.Values(m.earlierSelection().Inputs), dir) {
			return dir
		}
	}
	return ""
}

// freeFolder returns a new folder for a source's copies, such as crds/NAME, whose parent has nothing of the user's.
func (m *migration) freeFolder(authors *authorsModule, files []*setup.CRDFile) string {
	others := m.target.Inputs
	for _, record := range m.project.Config.Sources {
		others = withAll(others, record.Copies)
	}
	for attempt := 0; ; attempt++ {
		parent := copyParent(attempt)
		dir := path.Join(parent, learn.Subject(authors.Module))
		isOutput := output.RealPath(m.project.Config.Path(parent)) == output.RealPath(m.types.Dir)
		if !isOutput && !slices.Contains(others, dir) && m.holdsOnlyCopies(parent, dir, files) {
			return dir
		}
	}
}

// holdsOnlyCopies reports whether a folder has nothing but other sources' copies, and in dir
// some of the files, which is what a killed run leaves. Hidden files do not count.
func (m *migration) holdsOnlyCopies(parent, dir string, files []*setup.CRDFile) bool {
	parent, dir = m.project.Config.Path(parent), m.project.Config.Path(dir)
	return !exists(parent) || filepath.WalkDir(parent, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || strings.HasPrefix(entry.Name(), "."):
			return err
		case entry.IsDir() && name != dir && exists(filepath.Join(name, setup.SumsFile)):
			return fs.SkipDir
		case entry.IsDir():
			return nil
		}
		content, _ := os.ReadFile(name)
		if filepath.Dir(name) != dir || !slices.ContainsFunc(files, func(file *setup.CRDFile) bool { return bytes.Equal(file.Content, content) }) {
			return fs.ErrExist
		}
		return nil
	}) == nil
}
