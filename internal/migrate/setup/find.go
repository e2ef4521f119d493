// Package setup gives the user's module what gen run needs after a migration. The
// authors' module and the config as it is go in; copies of the CRDs and the config
// with its new target come out.
package setup

import (
	"bytes"
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/input/manifest"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema"
)

var sampleFolders = []string{"test", "tests", "testdata", "e2e", "example", "examples", "hack", "vendor", "third_party", "templates"}

// Candidates returns the files below a module's folder that may define kinds, with
// no Kinds yet. prefix is how an input names that folder.
func Candidates(dir, prefix string) (files []*CRDFile, err error) {
	err = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !manifest.HasExtension(name) {
			return err
		}
		content, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		text, err := yamltree.DecodeText(content)
		if bytes.Contains(text, []byte("CustomResourceDefinition")) {
			below, _ := filepath.Rel(dir, filepath.Dir(name))
			parts := strings.Split(filepath.ToSlash(below), "/")
			isSample := slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(sampleFolders, part) })
			files = append(files, &CRDFile{Name: name, Input: prefix + path.Join(parts...), Content: content, isSample: isSample})
		}
		return err
	})
	return files, err
}

// OneSet returns a file for each kind. Copies that gen types takes for equal count as one.
// If those of a selected kind differ, it returns the inputs that have them instead.
func OneSet(files []*CRDFile, isSelected func(schema.Names) bool) (set []*CRDFile, rivals []string) {
	isReal := map[string]bool{}
	for _, file := range files {
		for _, kind := range file.Kinds {
			isReal[crdName(kind)] = isReal[crdName(kind)] || !file.isSample
		}
	}
	files = slices.DeleteFunc(slices.Clone(files), func(file *CRDFile) bool {
		return file.isSample && slices.ContainsFunc(file.Kinds, func(kind *schema.Kind) bool { return isReal[crdName(kind)] })
	})
	if rivals = differing(files, isSelected); rivals != nil {
		return nil, rivals
	}
	return WithoutRepeats(files), nil
}

// WithoutRepeats leaves out the files that add no kind.
func WithoutRepeats(files []*CRDFile) (set []*CRDFile) {
	// The fullest folder has the most kinds, and the descriptions. In it, a file for each CRD goes before a bundle.
	sizes, counts := map[string]int{}, map[*CRDFile]int{}
	for _, file := range files {
		sizes[file.Input], counts[file] = sizes[file.Input]+len(file.Content), len(file.crdNames())
		if file.isPart {
			counts[file]++
		}
	}
	slices.SortStableFunc(files, func(a, b *CRDFile) int {
		return cmp.Or(cmp.Compare(counts[a], counts[b]), cmp.Compare(sizes[b.Input], sizes[a.Input]))
	})
	isTaken := map[string]bool{}
	for _, file := range files {
		if slices.ContainsFunc(file.Kinds, func(kind *schema.Kind) bool { return !isTaken[kind.String()] }) {
			set = append(set, file)
		}
		for _, kind := range file.Kinds {
			isTaken[kind.String()] = true
		}
	}
	return set
}

// differing names the folders whose copies of a selected kind are not all equal, or the files if they share a folder.
func differing(files []*CRDFile, isSelected func(schema.Names) bool) []string {
	having, first, differs := map[schema.Names][]*CRDFile{}, map[schema.Names]*schema.Kind{}, map[schema.Names]bool{}
	for _, file := range files {
		for _, kind := range file.Kinds {
			name := schema.Names{Group: kind.Group, Version: kind.Version, Name: kind.Name}
			having[name], first[name] = append(having[name], file), cmp.Or(first[name], kind)
			differs[name] = differs[name] || first[name] != kind && isSelected(kind.Names) && !first[name].Equal(kind)
		}
	}
	inputs := map[string]bool{}
	for name, rivals := range having {
		for i := 0; differs[name] && i < len(rivals); i++ {
			input := rivals[i].Input
			if slices.ContainsFunc(rivals, func(other *CRDFile) bool { return other.Name != rivals[i].Name && other.Input == input }) {
				input += "/" + filepath.Base(rivals[i].Name)
			}
			inputs[input] = true
		}
	}
	return slices.Sorted(maps.Keys(inputs))
}
