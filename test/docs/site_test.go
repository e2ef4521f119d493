// Package docs_test reads what gen docs writes as its users do: in a browser, as
// rendered Markdown, through a compiler, and through an API server.
package docs_test

import (
	"bytes"
	"cmp"
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/crdloom/crdloom"
	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/test/testenv"
)

var formats = []string{"html", "markdown"}

// request is one run of gen docs.
type request struct {
	inputs, examples []string
	format, config   string
	types            config.Types
	history          config.History
}

// site is the result of a request.
type site struct {
	request
	files map[string]string
	// messages are the diagnostics, one a line.
	messages string
}

func ownCRDs() request { return request{inputs: []string{testenv.Repo("crds")}} }

// sharedSet takes a folder of the public CRDs, with its objects as examples.
func sharedSet(tb testing.TB, folder string) request {
	return request{inputs: []string{testenv.Shared(tb, folder, "crds")}, examples: []string{testenv.Shared(tb, folder, "objects.yaml")}}
}

func (r request) as(format string) request {
	r.format = format
	return r
}

func (r request) withPathNames() request {
	r.types.Naming = "path"
	return r
}

func (r request) generate(tb testing.TB) *site {
	tb.Helper()
	r.types.Module = cmp.Or(r.types.Module, testenv.ModulePath+"/api")
	result, err := crdloom.Docs(tb.Context(), r.options(), crdloom.DocsOptions{
		Dir: tb.TempDir(), Format: r.format, Types: &r.types, Examples: r.examples, History: r.history,
	})
	if err != nil {
		tb.Fatal(err)
	}
	s := &site{request: r, files: byPath(tb, result.Outputs[0].Files)}
	for _, d := range result.Diagnostics {
		s.messages += d.String() + "\n"
	}
	return s
}

func (r request) options() crdloom.Options {
	return crdloom.Options{Inputs: r.inputs, Config: r.config, NoCache: true}
}

// goFiles returns what gen types writes under the options of the site.
func (s *site) goFiles(tb testing.TB) map[string]string {
	tb.Helper()
	options := s.types
	options.Dir = tb.TempDir()
	result, err := crdloom.Types(tb.Context(), s.options(), options)
	if err != nil {
		tb.Fatal(err)
	}
	return byPath(tb, result.Outputs[0].Files)
}

func byPath(tb testing.TB, files []crdloom.File) map[string]string {
	tb.Helper()
	contents := map[string]string{}
	for _, file := range files {
		if _, taken := contents[file.Path]; taken {
			tb.Fatalf("two files are called %s", file.Path)
		}
		contents[file.Path] = string(file.Content)
	}
	return contents
}

// write puts the site in a folder, which it returns.
func (s *site) write(tb testing.TB) string {
	tb.Helper()
	dir := tb.TempDir()
	for name, content := range s.files {
		writeFile(tb, filepath.Join(dir, name), content)
	}
	return dir
}

func writeFile(tb testing.TB, name, content string) string {
	tb.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		tb.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
		tb.Fatal(err)
	}
	return name
}

func (s *site) extension() string {
	if s.format == "markdown" {
		return ".md"
	}
	return ".html"
}

// kindPages lists the pages but the index, without their extension.
func (s *site) kindPages() []string {
	var pages []string
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		if stem, isPage := strings.CutSuffix(name, s.extension()); isPage && stem != "index" {
			pages = append(pages, stem)
		}
	}
	return pages
}

func pageOf(group, version, kind string) string {
	return path.Join(group, version, strings.ToLower(kind))
}

// gitHub lets raw HTML through, so that a test sees all that could get out.
var gitHub = goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))

// page returns a page as a reader without JavaScript gets it.
func (s *site) page(tb testing.TB, stem string) element {
	tb.Helper()
	content, found := s.files[stem+s.extension()]
	if !found {
		tb.Fatalf("there is no page %s", stem)
	}
	if s.format == "markdown" {
		var rendered bytes.Buffer
		if err := gitHub.Convert([]byte(content), &rendered); err != nil {
			tb.Fatal(err)
		}
		content = rendered.String()
	}
	root, err := html.ParseWithOptions(strings.NewReader(content), html.ParseOptionEnableScripting(false))
	if err != nil {
		tb.Fatal(err)
	}
	return element{root}
}

type element struct{ *html.Node }

// all yields the elements below e with a name, or with any name for "".
func (e element) all(name string) iter.Seq[element] {
	return func(yield func(element) bool) {
		for node := range e.Descendants() {
			if node.Type == html.ElementNode && (name == "" || node.Data == name) && !yield(element{node}) {
				return
			}
		}
	}
}

func (e element) attribute(name string) string {
	for _, attribute := range e.Attr {
		if attribute.Key == name {
			return attribute.Val
		}
	}
	return ""
}

func (e element) ids() map[string]element {
	ids := map[string]element{}
	for inner := range e.all("") {
		if id := inner.attribute("id"); id != "" {
			ids[id] = inner
		}
	}
	return ids
}

// text leaves out what is below the elements with the names in skip.
func (e element) text(skip ...string) string {
	var text strings.Builder
	for child := range e.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			text.WriteString(child.Data)
		case child.Data == "br":
			text.WriteByte('\n')
		case child.Data == "dt", child.Data == "td":
			text.WriteString(" " + element{child}.text(skip...) + " ")
		case !slices.Contains(skip, child.Data):
			text.WriteString(element{child}.text(skip...))
		}
	}
	return text.String()
}

// field returns what a page says of a field itself, on one line.
func (e element) field() string {
	if e.Node == nil {
		return ""
	}
	return squeeze(e.holder().text("details"))
}

// holder returns the element of the field whose id e has.
func (e element) holder() element {
	for e.Data != "details" && e.Data != "li" {
		e = element{e.Parent}
	}
	return e
}

// sources returns a page's examples in one language.
func (e element) sources(language string) []string {
	var sources []string
	for code := range e.all("code") {
		if code.attribute("class") == "language-"+language {
			sources = append(sources, code.text())
		}
	}
	return sources
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

func wantAll(tb testing.TB, what, text string, wanted ...string) {
	tb.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			tb.Errorf("%s lacks %q; it has:\n%.1500s", what, want, text)
		}
	}
}
