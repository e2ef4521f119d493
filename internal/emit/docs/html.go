package docs

import (
	"bytes"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"sync"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/templates"
)

// The templates hold a page's frame. What a page has thousands of is written by
// htmlWriter, which is many times faster.
var htmlTemplates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"counted":    diag.Counted[int],
		"spans":      asHTML((*htmlWriter).spans),
		"paragraphs": asHTML((*htmlWriter).paragraphs),
		"tags":       asHTML((*htmlWriter).tags),
		"facts":      asHTML((*htmlWriter).facts),
		"tree":       asHTML((*htmlWriter).tree),
		"parameters": asHTML((*htmlWriter).parameters),
		"changes":    asHTML((*htmlWriter).changes),
		"siblings":   asHTML((*htmlWriter).siblings),
		"source":     asHTML((*htmlWriter).source),
	}).Parse(string(unixLines([]byte(templates.DocsPages)))))
})

func asHTML[Part any](write func(*htmlWriter, Part)) func(Part) template.HTML {
	return func(part Part) template.HTML {
		var w htmlWriter
		write(&w, part)
		return template.HTML(w.String())
	}
}

func htmlPage(c *content) []byte           { return execute("kind", c) }
func htmlIndex(i *index) []byte            { return execute("index", i) }
func htmlRelease(c *releaseContent) []byte { return execute("release", c) }

// execute panics on a fault of the templates, which no input can cause.
func execute(name string, data any) []byte {
	var out bytes.Buffer
	if err := htmlTemplates().ExecuteTemplate(&out, name, data); err != nil {
		panic(fmt.Errorf("docs: %w", err))
	}
	return out.Bytes()
}

// assets go in a folder that no group has, since a group's name has a dot unless it is built in.
func assets() []emit.File {
	var files []emit.File
	names, _ := fs.Glob(templates.DocsAssets, "docs/*")
	for _, name := range names {
		content, _ := templates.DocsAssets.ReadFile(name)
		files = append(files, emit.File{Path: "assets/" + path.Base(name), Content: unixLines(content)})
	}
	return files
}

// unixLines undoes what a checkout on Windows may have done to a template.
func unixLines(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
