package setup

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/input/source"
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
	// isPart says that Content is one document of a larger file.
	isPart bool
}

// Parse fills in Parsed and Kinds.
func (f *CRDFile) Parse(keepsDocuments bool) {
	f.Parsed, f.Kinds = load.Parse([]source.File{f.source(f.Name, "")}, keepsDocuments, nil)[0], nil
	for _, definition := range f.Parsed.Definitions {
		f.Kinds = append(f.Kinds, definition.Kinds...)
	}
}

// As returns the parsed file as it is found under another name, in the folder that an input names.
func (f *CRDFile) As(name, input string) load.File {
	*f.Parsed.Source = f.source(name, input)
	return f.Parsed
}

func (f *CRDFile) source(name, input string) source.File {
	return source.File{Name: name, ID: name, Input: input, Found: true, Read: func() ([]byte, error) { return f.Content, nil }}
}

// Has reports whether the file defines a kind that is wanted.
func (f *CRDFile) Has(isWanted func(schema.Names) bool) bool {
	return slices.ContainsFunc(f.Kinds, func(kind *schema.Kind) bool { return isWanted(kind.Names) })
}

func (f *CRDFile) crdNames() []string {
	var names []string
	for _, kind := range f.Kinds {
		names = append(names, crdName(kind))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func crdName(kind *schema.Kind) string { return kind.Group + "_" + kind.Plural }

// openingComment matches the lines before a file's first document, which hold the authors' licence.
var openingComment = regexp.MustCompile(`\A(?:(?:#.*)?\r?\n)*`)

// Only returns the file if all its CRDs are wanted, and else a file for each of its documents that is.
func (f *CRDFile) Only(isWanted func(schema.Names) bool, keepsDocuments bool) (parts []*CRDFile) {
	wanted := &CRDFile{Kinds: slices.DeleteFunc(slices.Clone(f.Kinds), func(kind *schema.Kind) bool { return !isWanted(kind.Names) })}
	text, err := yamltree.DecodeText(f.Content)
	if len(wanted.Kinds) == 0 {
		return nil
	} else if err != nil || slices.Equal(wanted.crdNames(), f.crdNames()) {
		return []*CRDFile{f}
	}
	opening := openingComment.Find(text)
	for document := range yamltree.NewSpan(f.Name, text).From(len(opening)).Documents() {
		part := &CRDFile{Name: f.Name, Input: f.Input, isSample: f.isSample, isPart: true}
		// The empty lines keep the positions in messages true to the authors' file.
		part.Content = slices.Concat(bytes.Repeat([]byte("\n"), document.Start.Line-1), document.Text)
		if part.Parse(keepsDocuments); part.Has(isWanted) {
			part.Content = slices.Concat(opening, bytes.TrimLeft(document.Text, "\r\n"))
			parts = append(parts, part)
		}
	}
	return parts
}

// CopyNames returns a name for each file's copy: its own where that is plain and free, or else that of its first CRD.
func CopyNames(files []*CRDFile, isTaken func(name string, file *CRDFile) bool) []string {
	counts := map[string]int{}
	for _, file := range files {
		counts[strings.ToLower(filepath.Base(file.Name))]++
	}
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = filepath.Base(file.Name)
		if !file.isPart && plainFileName.MatchString(names[i]) && counts[strings.ToLower(names[i])] == 1 && !isTaken(names[i], file) {
			continue
		}
		names[i] = file.crdNames()[0] + ".yaml"
		for number := 2; counts[names[i]] > 0 || isTaken(names[i], file); number++ {
			names[i] = fmt.Sprintf("%s_%d.yaml", file.crdNames()[0], number)
		}
		counts[names[i]] += 2
	}
	return names
}

var plainFileName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*\.(yaml|yml|json)$`)
