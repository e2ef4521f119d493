package source

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/kustomize"
	"github.com/crdloom/crdloom/internal/input/manifest"
)

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

func isManifest(name string) bool { return manifest.HasExtension(name) }
func isArchive(name string) bool  { return hasExtension(name, ".tgz", ".gz", ".tar", ".zip", ".xpkg") }

// isHidden includes the folder in which macOS puts resource forks when it zips.
func isHidden(base string) bool { return strings.HasPrefix(base, ".") || base == "__MACOSX" }

// isWanted reports whether a file counts when only its folder is named: a
// manifest, a kustomization, or what may be a chart's packed dependency.
func isWanted(name string) bool {
	return isManifest(name) || kustomize.IsFile(name) || hasExtension(name, ".tgz") && path.Base(path.Dir(name)) == "charts"
}

// cleanPath makes a path in an archive or a repository relative to its root.
func cleanPath(name string) string {
	return strings.TrimPrefix(path.Clean("/"+strings.ReplaceAll(name, `\`, "/")), "/")
}

// pick returns the entries of an archive or a repository that count when subpath
// is named. Links lead to other entries, and never to the disk.
func pick(entries []entry, subpath string, diags *diag.List) ([]entry, error) {
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.path, b.path) })
	counts := func(e entry) bool { return e.link != "" || e.path == subpath || isWanted(e.path) }
	if subpath != "" && !slices.ContainsFunc(below(entries, subpath), counts) {
		return nil, fmt.Errorf("found no .yaml, .yml or .json file at the path %q%s", subpath, diag.Suggest(subpath, folders(entries)))
	}
	var picked []entry
	seen := map[string]bool{}
	queued := map[string]bool{subpath: true}
	for roots := []string{subpath}; len(roots) > 0; roots = roots[1:] {
		root := roots[0]
		for _, entry := range below(entries, root) {
			if seen[entry.path] || slices.ContainsFunc(strings.Split(entry.path[len(root):], "/"), isHidden) {
				continue
			}
			switch {
			case entry.link == "" && (entry.path == root || isWanted(entry.path)):
				seen[entry.path] = true
				picked = append(picked, entry)
			case entry.link != "" && (entry.path == root || isManifest(entry.path) || !isFileLink(entries, entry)):
				seen[entry.path] = true
				target, ok := linkTarget(entries, entry)
				if !ok && (isManifest(entry.path) || path.Base(entry.path) == "crds") {
					diags.Warnf(diag.Position{File: entry.Name}, "passing over a link to %s, which is not in the input", entry.link)
				} else if ok && !queued[target] {
					queued[target] = true
					roots = append(roots, target)
				}
			}
		}
	}
	return picked, nil
}

func linkTarget(entries []entry, link entry) (target string, ok bool) {
	target = path.Join(path.Dir(link.path), link.link)
	return target, !path.IsAbs(link.link) && len(below(entries, target)) > 0
}

// isFileLink reports whether a link leads straight to a file, as a README's may.
func isFileLink(entries []entry, link entry) bool {
	target, ok := linkTarget(entries, link)
	return ok && below(entries, target)[0].path == target && below(entries, target)[0].link == ""
}

// below returns the file at a path, or the files in that folder, from sorted entries.
func below(entries []entry, root string) []entry {
	if root == "" {
		return entries
	}
	search := func(name string) (int, bool) {
		return slices.BinarySearchFunc(entries, name, func(e entry, name string) int { return cmp.Compare(e.path, name) })
	}
	if index, ok := search(root); ok {
		return entries[index : index+1]
	}
	// 0 is the character after the slash.
	start, _ := search(root + "/")
	end, _ := search(root + "0")
	return entries[start:end]
}

// folders returns the folders that hold manifests.
func folders(entries []entry) []string {
	var names []string
	for _, entry := range entries {
		if dir := path.Dir(entry.path); dir != "." && isManifest(entry.path) {
			names = append(names, dir)
		}
	}
	return slices.Compact(names)
}
