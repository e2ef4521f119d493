// Package setup gives the user's module what gen run needs after a migration. The
// authors' module and the config as it is go in; copies of the CRDs and the config
// with its new target come out.
package setup

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/input/manifest"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/load"
)

// CRDFile is a file that defines kinds.
type CRDFile struct {
	// Name is for messages. Input is what a user would give for the file's folder.
	Name, Input string
	Content     []byte
	Kinds       []*schema.Kind
	Parsed      load.File
	// isSample is set in a folder of tests, examples or templates.
	isSample bool
}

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

// OneSet returns a file for each kind. Copies of one definition count as one. If
// definitions differ, it returns the inputs that have them instead.
func OneSet(files []*CRDFile) (set []*CRDFile, rivals []string) {
	isReal := map[string]bool{}
	for _, file := range files {
		for _, kind := range file.Kinds {
			isReal[crdName(kind)] = isReal[crdName(kind)] || !file.isSample
		}
	}
	files = slices.DeleteFunc(slices.Clone(files), func(file *CRDFile) bool {
		return file.isSample && slices.ContainsFunc(file.Kinds, func(kind *schema.Kind) bool { return isReal[crdName(kind)] })
	})
	if rivals = differing(files); rivals != nil {
		return nil, rivals
	}
	return WithoutRepeats(files), nil
}

// WithoutRepeats leaves out the files that add no kind.
func WithoutRepeats(files []*CRDFile) (set []*CRDFile) {
	// The fullest folder has the most kinds, and the descriptions. In it, a file for each CRD goes before a bundle.
	sizes, counts := map[string]int{}, map[*CRDFile]int{}
	for _, file := range files {
		sizes[file.Input], counts[file] = sizes[file.Input]+len(file.Content), len(file.definitions())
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

func crdName(kind *schema.Kind) string { return kind.Group + "_" + kind.Plural }

// definitions returns, for each CRD in a file, all of it that shapes Go.
func (f *CRDFile) definitions() map[string]string {
	definitions := map[string]string{}
	for _, kind := range slices.SortedFunc(slices.Values(f.Kinds), func(a, b *schema.Kind) int { return a.Compare(b.Names) }) {
		var text strings.Builder
		kind.Schema.Walk(func(node *schema.Node) bool {
			fmt.Fprintf(&text, "%s %s %s %t %t %s %s\n", node.Path(), node.Type, node.Format, node.Required, node.Nullable, node.Default, node.Enum)
			return true
		})
		definitions[crdName(kind)] += kind.Version + text.String()
	}
	return definitions
}

// differing names the folders that have a CRD in more than one form, or the files if they share a folder.
func differing(files []*CRDFile) []string {
	forms := map[string]map[string][]*CRDFile{}
	for _, file := range files {
		for name, definition := range file.definitions() {
			if forms[name] == nil {
				forms[name] = map[string][]*CRDFile{}
			}
			forms[name][definition] = append(forms[name][definition], file)
		}
	}
	inputs := map[string]bool{}
	for _, ofCRD := range forms {
		having := slices.Concat(slices.Collect(maps.Values(ofCRD))...)
		for i := 0; len(ofCRD) > 1 && i < len(having); i++ {
			input := having[i].Input
			if slices.ContainsFunc(having, func(other *CRDFile) bool { return other != having[i] && other.Input == input }) {
				input += "/" + filepath.Base(having[i].Name)
			}
			inputs[input] = true
		}
	}
	return slices.Sorted(maps.Keys(inputs))
}

// CopyNames returns a name for each file's copy: its own, so that a newer one can
// be saved over it, or else that of its first CRD.
func CopyNames(files []*CRDFile) []string {
	counts := map[string]int{}
	for _, file := range files {
		counts[strings.ToLower(filepath.Base(file.Name))]++
	}
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = filepath.Base(file.Name)
		if !plainFileName.MatchString(names[i]) || counts[strings.ToLower(names[i])] > 1 {
			first := crdName(slices.MinFunc(file.Kinds, func(a, b *schema.Kind) int { return a.Compare(b.Names) }))
			if names[i] = first + ".yaml"; counts[names[i]] > 0 {
				names[i] = fmt.Sprintf("%s_%d.yaml", first, i)
			}
			counts[names[i]] += 2
		}
	}
	return names
}

var plainFileName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*\.(yaml|yml|json)$`)
