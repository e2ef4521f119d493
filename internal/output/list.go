package output

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// ListName is the file in a target's folder that lists what was written there.
const ListName = ".crdloom-files"

const (
	listComment = "# The files that crdloom wrote here, and may replace or remove. Commit it; do not edit it."
	listVersion = "1"
)

// settingKey does not match the list's comment, or git's conflict markers.
var settingKey = regexp.MustCompile(`^\w\S*$`)

func checkSettings(settings map[string]string) error {
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if !settingKey.MatchString(key) || key == "version" || key == "target" {
			return fmt.Errorf("%q cannot be the name of a setting", key)
		}
		if strings.ContainsAny(settings[key], "\r\n") {
			return fmt.Errorf("the setting %s is %q, and cannot hold a line break", key, settings[key])
		}
	}
	return nil
}

func (t Target) formatList(paths []string) []byte {
	var list bytes.Buffer
	fmt.Fprintf(&list, "%s\nversion %s\ntarget %s\n", listComment, listVersion, t.Generator)
	for _, key := range slices.Sorted(maps.Keys(t.Settings)) {
		list.WriteString(key)
		if value := t.Settings[key]; value != "" {
			list.WriteString(" " + value)
		}
		list.WriteString("\n")
	}
	list.WriteString("\n")
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		list.WriteString(path + "\n")
	}
	return list.Bytes()
}

// splitList returns the "key value" lines at the head of a list, and the lines of
// its body. Where a merge has kept both sides of a key, the first one counts.
func splitList(content []byte) (head map[string]string, body []string) {
	// What is no text has no head, and is refused for that.
	content, _ = yamltree.DecodeText(content)
	text := strings.ReplaceAll(string(content), "\r\n", "\n")
	headText, bodyText, _ := strings.Cut(text, "\n\n")
	head = map[string]string{}
	for line := range strings.SplitSeq(headText, "\n") {
		key, value, _ := strings.Cut(line, " ")
		if _, isRepeat := head[key]; !isRepeat && settingKey.MatchString(key) {
			head[key] = value
		}
	}
	return head, strings.Split(bodyText, "\n")
}

// readListIn treats a list that cannot be read as empty. Check and Write report the error.
func readListIn(dir string) (head map[string]string, body []string) {
	content, _ := os.ReadFile(filepath.Join(dir, ListName))
	return splitList(content)
}

// ReadSettings returns the Settings of the target that was last written to a
// folder. It returns nil if the folder has no list that can be read.
func ReadSettings(dir string) map[string]string {
	head, _ := readListIn(dir)
	if head["version"] != listVersion || head["target"] == "" {
		return nil
	}
	delete(head, "version")
	delete(head, "target")
	return head
}

// Listed returns the paths that the last run wrote in a folder.
func Listed(dir string) []string {
	_, paths := readListIn(dir)
	return slices.DeleteFunc(paths, func(path string) bool { return dir == "" || !isWritable(path) })
}

// FilesOf returns the files that a folder lists. If its list is lost, it returns all but those of other targets.
func FilesOf(dir string) (files []string) {
	for _, name := range Listed(dir) {
		files = append(files, filepath.Join(dir, name))
	}
	if files != nil {
		return files
	}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch path := filepath.Join(dir, name); {
		case err != nil:
		case !entry.IsDir():
			files = append(files, path)
		case name != "." && ReadSettings(path) != nil:
			return fs.SkipDir
		}
		return nil
	})
	return files
}

// IsForeign reports whether a target's folder has a file that no run wrote there.
func IsForeign(dir, path string) bool {
	if _, err := os.Lstat(filepath.Join(dir, path)); err != nil {
		return false
	}
	return !slices.Contains(Listed(dir), path)
}

// parseList returns the paths in the folder's list. Anyone can have edited it,
// so an entry that we could not have written is dropped.
func (p *plan) parseList(content []byte) (map[string]bool, error) {
	name := p.shown(ListName)
	head, body := splitList(content)
	switch version, generator := head["version"], head["target"]; {
	case version == "" || generator == "":
		return nil, fmt.Errorf("%s: this is not crdloom's list of files; restore it, or remove it and run again", name)
	case version != listVersion:
		return nil, fmt.Errorf("%s: version %s is not known; this crdloom reads version %s, so use a newer one", name, version, listVersion)
	case generator != p.Generator:
		return nil, fmt.Errorf("%s holds the output of gen %s; give gen %s a folder of its own", p.Dir, generator, p.Generator)
	}
	listed := map[string]bool{}
	for _, path := range body {
		if isWritable(path) {
			listed[path] = true
		} else if path != "" {
			p.warnings = append(p.warnings, fmt.Sprintf("%s lists %q, which crdloom cannot have written in %s; it is left alone", name, path, p.Dir))
		}
	}
	return listed, nil
}

// isWritable reports whether a path stays inside its folder, fits on a line of
// the list, and keeps clear of our own files and of git's.
func isWritable(path string) bool {
	if path == "." || !fs.ValidPath(path) || !filepath.IsLocal(path) || strings.ContainsAny(path, "\\\n\r\x00") {
		return false
	}
	for part := range strings.SplitSeq(strings.ToLower(path), "/") {
		if part == ListName || strings.HasSuffix(part, stagingName) || part == ".git" {
			return false
		}
	}
	return true
}
