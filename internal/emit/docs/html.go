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

// renderer writes one page at a time. The templates hold a page's frame. What a page
// has thousands of is written by htmlWriter, which is many times faster.
type renderer struct {
	templates *template.Template
	out       *htmlWriter
}

var renderers = sync.Pool{New: func() any {
	w := &htmlWriter{descriptions: map[string]describedAt{}}
	return &renderer{out: w, templates: template.Must(template.New("").Funcs(template.FuncMap{
		"counted":    diag.Counted[int],
		"spans":      inPlace(w.spans),
		"paragraphs": inPlace(w.paragraphs),
		"tags":       inPlace(w.tags),
		"facts":      inPlace(w.facts),
		"tree":       inPlace(w.tree),
		"parameters": inPlace(w.parameters),
		"changes":    inPlace(w.changes),
		"siblings":   inPlace(w.siblings),
		"source":     inPlace(w.source),
	}).Parse(string(unixLines([]byte(templates.DocsPages)))))}
}}

// inPlace makes a template function that writes straight to the page, since a result would be
// copied several times. A template can call it only as a whole action: {{tags .Tags}}.
func inPlace[Part any](write func(Part)) func(Part) template.HTML {
	return func(part Part) template.HTML {
		write(part)
		return ""
	}
}

func htmlPage(c *content) []byte           { return execute("kind", c) }
func htmlIndex(i *index) []byte            { return execute("index", i) }
func htmlRelease(c *releaseContent) []byte { return execute("release", c) }

// execute panics on a fault of the templates, which no input can cause.
func execute(name string, data any) []byte {
	r := renderers.Get().(*renderer)
	defer renderers.Put(r)
	r.out.reset()
	if err := r.templates.ExecuteTemplate(r.out, name, data); err != nil {
		panic(fmt.Errorf("docs: %w", err))
	}
	return bytes.Clone(r.out.page)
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
