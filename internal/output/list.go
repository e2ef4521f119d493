package output

import (
	"bytes"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// ListName is the file in a target's folder that lists what was written there.
const ListName = ".crdloom-files"

const (
	listComment = "# The files that crdloom wrote here, and may replace or remove. Commit it; do not edit it."
	listVersion = "1"
)

func formatList(generator string, paths []string) []byte {
	var list bytes.Buffer
	fmt.Fprintf(&list, "%s\nversion %s\ntarget %s\n\n", listComment, listVersion, generator)
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		list.WriteString(path + "\n")
	}
	return list.Bytes()
}

// parseList returns the paths in the folder's list. Anyone can have edited it,
// so an entry that we could not have written is dropped.
func (p *plan) parseList(content []byte) (map[string]bool, error) {
	name := p.shown(ListName)
	head, body, _ := strings.Cut(strings.ReplaceAll(string(content), "\r\n", "\n"), "\n\n")
	settings := map[string]string{}
	for line := range strings.SplitSeq(head, "\n") {
		key, value, _ := strings.Cut(line, " ")
		settings[key] = value
	}
	switch version, generator := settings["version"], settings["target"]; {
	case version == "" || generator == "":
		return nil, fmt.Errorf("%s: this is not crdloom's list of files; restore it, or remove it and run again", name)
	case version != listVersion:
		return nil, fmt.Errorf("%s: version %s is not known; this crdloom reads version %s, so use a newer one", name, version, listVersion)
	case generator != p.Generator:
		return nil, fmt.Errorf("%s holds the output of gen %s; give gen %s a folder of its own", p.Dir, generator, p.Generator)
	}
	listed := map[string]bool{}
	for path := range strings.SplitSeq(body, "\n") {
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
		if part == ListName || part == stagingName || part == ".git" {
			return false
		}
	}
	return true
}
