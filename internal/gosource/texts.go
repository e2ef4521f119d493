package gosource

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// maxTextSize is far more than a script, a template or a tool's config has.
const maxTextSize = 1 << 20

// notOwnText matches the names of what only people read, and of what git or a package manager keeps.
var notOwnText = regexp.MustCompile(`^(\.git|vendor|node_modules|go\.(mod|sum|work|work\.sum)|(?i:licen[cs]e|notice).*|.*\.(md|rst|adoc))$`)

// ReadTexts returns the module's text files that are not among Files, by absolute path. It passes over those that it cannot read.
func (m *Module) ReadTexts() map[string][]byte {
	texts, isSource := map[string][]byte{}, map[string]bool{}
	for _, file := range m.Files {
		isSource[file.Path] = true
	}
	_ = filepath.WalkDir(m.Dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == m.Dir || isSource[name] {
			return nil
		}
		isSkipped := notOwnText.MatchString(entry.Name())
		if entry.IsDir() && (isSkipped || exists(filepath.Join(name, "go.mod"))) {
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil && !isSkipped && info.Mode().IsRegular() && info.Size() <= maxTextSize {
			if content, err := os.ReadFile(name); err == nil && !bytes.Contains(content, []byte{0}) {
				texts[name] = content
			}
		}
		return nil
	})
	return texts
}
