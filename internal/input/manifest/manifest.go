// Package manifest has what the packages of the input stage hand each other:
// input files, and the trees of folders in which they are found.
package manifest

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
)

// File is one input file, not yet read, or what a chart or a kustomization has made.
type File struct {
	// Name is what diagnostics call the file.
	Name string
	// Path is set for a plain file on disk, for callers that need not hold it whole.
	Path string
	// Read may be called more than once, from any goroutine. Callers must not
	// change what it returns.
	Read func() ([]byte, error)

	// ID is the same for all names of one file.
	ID string
	// Input is the input that led to the file, without credentials.
	Input string
	// Found says that the user did not name the file, but only a folder above it.
	Found bool
	// IsStored says that the file is an object as a cluster stores it.
	IsStored bool
	// Project is the folder of the chart or kustomization that installs the file, if any.
	Project string
	// Unbuilt is set for a file that is of use only to build Project, where that was not done.
	Unbuilt ProjectSort
	// Ranks has, for each chart or kustomization around the file, how far the file is
	// from what that installs by default, which has rank 0. Where copies of a CRD
	// differ within one of them, the lowest rank counts.
	Ranks map[string]int

	// Trace, if set, moves the nodes of an object to the places that they were made from.
	Trace func(object *yaml.Node)
	// SourceOf, if set, returns the place in a template that a line was made from.
	SourceOf func(line int) diag.Position
}

// ProjectSort says which program builds a folder.
type ProjectSort string

// The sorts of project.
const (
	Chart         ProjectSort = "chart"
	Kustomization ProjectSort = "kustomization"
)

// Ranked returns the file with a rank in one more project, or with a lower one.
func (f File) Ranked(project string, rank int) File {
	if earlier, ok := f.Ranks[project]; !ok || rank < earlier {
		ranks := map[string]int{}
		maps.Copy(ranks, f.Ranks)
		ranks[project], f.Ranks = rank, ranks
	}
	return f
}

// Join adds what another way to the same file has shown.
func (f File) Join(other File) File {
	f.Found, f.Project = f.Found && other.Found, cmp.Or(f.Project, other.Project)
	f.Unbuilt = cmp.Or(f.Unbuilt, other.Unbuilt)
	for project, rank := range other.Ranks {
		f = f.Ranked(project, rank)
	}
	return f
}

// Tree is the disk, or the inside of an archive or a repository. Its paths have slashes.
type Tree interface {
	// Stat follows links. ok is false if there is neither a file nor a folder.
	Stat(path string) (resolved string, isDir, ok bool)
	// List returns the sorted names in a folder.
	List(dir string) []string
	// File returns the file at a path. For a folder, only its Name is of use.
	File(path string) File
	// Unpack opens the archive at a path, whose root is then ".".
	Unpack(path string) (Tree, error)
	// Repository returns the root of the repository or archive that holds a folder, if one does.
	Repository(dir string) (root string, ok bool)
}

// IsInside reports whether a chart or a kustomization that is confined to a folder may read a path, whose
// links have been followed. Git's own folder does not count as inside, since it may hold credentials.
func IsInside(resolved, dir string) bool {
	relative, err := filepath.Rel(dir, resolved)
	return err == nil && filepath.IsLocal(relative) && !slices.Contains(strings.Split(strings.ToLower(filepath.ToSlash(relative)), "/"), ".git")
}

// Folder is what one input names, while its charts and kustomizations are applied.
type Folder struct {
	Tree Tree
	// Root is the folder's path in Tree.
	Root string
	// Files are those that the input stands for so far, by ID.
	Files map[string]File
	// Excludes reports whether the user has left out the file of this name.
	Excludes func(name string) bool
	Diags    *diag.List
}

// Add makes a file one of those that the input stands for.
func (f Folder) Add(file File) {
	if earlier, ok := f.Files[file.ID]; ok {
		file = earlier.Join(file)
	}
	f.Files[file.ID] = file
}

// IsBelow reports whether a name or a path is that of a folder, or of something in it.
func IsBelow(name, dir string) bool {
	if dir == "." {
		return filepath.IsLocal(name)
	}
	rest, ok := strings.CutPrefix(name, dir)
	return ok && (rest == "" || os.IsPathSeparator(rest[0]))
}

// Summary names some files in a few words.
func Summary(names []string) string {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	switch len(names) {
	case 1, 2:
		return strings.Join(names, " and ")
	default:
		return fmt.Sprintf("%s and %d other files", names[0], len(names)-1)
	}
}

// HasExtension reports whether a name ends in .yaml, .yml or .json.
func HasExtension(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name)))
}

// LFSAdvice is the message for a file that IsLFSPointer.
const LFSAdvice = "this is a Git LFS pointer, not the file itself; run `git lfs pull` in a checkout, and use that as the input"

// IsLFSPointer reports whether content is what Git LFS stores in place of a file.
func IsLFSPointer(content []byte) bool {
	return bytes.HasPrefix(content, []byte("version https://git-lfs.github.com/spec/"))
}

// The patterns start with a literal, which makes a search fast.
var definitionSigns = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`openAPIV3Schema["']?\s*:`),
		regexp.MustCompile(`kind["']?\s*:[\s\x{a0}]*["']?(Custom|Composite|Managed)ResourceDefinition`),
		regexp.MustCompile(`apiVersion["']?\s*:[\s\x{a0}]*["']?apiextensions\.k8s\.io`),
		regexp.MustCompile(`x-kubernetes-group-version-kind["']?\s*:`),
	}
})

// NamesDefinition reports whether a file, which need not parse or even decode, may
// hold a CRD, an XRD or an OpenAPI document. Callers use it to tell an error from a file that they can skip.
func NamesDefinition(content []byte) bool {
	// UTF-16 without a byte order mark cannot be decoded, but a CRD in it must not be
	// skipped. Without its zeros it reads as ASCII.
	if bytes.IndexByte(content, 0) >= 0 {
		content = bytes.ReplaceAll(content, []byte{0}, nil)
	}
	return slices.ContainsFunc(definitionSigns(), func(sign *regexp.Regexp) bool { return sign.Match(content) })
}
