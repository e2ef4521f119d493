package docs

import (
	"html"
	"regexp"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

func (w *htmlWriter) spans(spans []span) {
	for _, s := range spans {
		if s.href != "" {
			w.markup(`<a href="`, html.EscapeString(s.href), `">`)
		}
		switch {
		case s.isBreak:
			w.markup("<br>\n")
		case s.isCode:
			w.element("code", s.text)
		default:
			w.text(s.text)
		}
		if s.href != "" {
			w.markup("</a>")
		}
	}
}

func (w *htmlWriter) paragraphs(paragraphs []paragraph) {
	for _, p := range paragraphs {
		if !p.isIndented {
			w.markup("<p>")
			w.spans(p.spans)
			w.markup("</p>\n")
			continue
		}
		w.markup(`<p class="as-written">`)
		for _, s := range p.spans {
			if s.isBreak {
				s = plain("\n")
			}
			w.spans([]span{s})
		}
		w.markup("</p>\n")
	}
}

func (w *htmlWriter) tags(tags []tag) {
	for _, t := range tags {
		w.markup(` <span class="tag `, t.class, `">`)
		w.spans([]span{{text: t.text, href: t.href}})
		w.markup("</span>")
	}
}

func (w *htmlWriter) facts(facts []fact) {
	if len(facts) == 0 {
		return
	}
	w.markup(`<dl class="facts">`)
	for _, f := range facts {
		w.element("dt", f.Label)
		w.markup("<dd>")
		w.spans(f.Spans)
		w.markup("</dd>")
	}
	w.markup("</dl>\n")
}

// In a tree of more than largeTree fields, each branch of up to packedBranch fields goes in <noscript>. Without JavaScript it
// shows as usual. With it, tree.js parses a branch only when it is opened, so the page loads several times faster.
const (
	largeTree    = 2000
	packedBranch = 1000
)

// shortDefault is the longest default that a closed field shows.
const shortDefault = 24

func (w *htmlWriter) tree(fields []*field) {
	size := 0
	for _, f := range fields {
		size += 1 + f.size
	}
	for _, f := range fields {
		w.field(f, size > largeTree)
	}
}

func (w *htmlWriter) field(f *field, mayPack bool) {
	w.markup(`<details class="field`)
	if f.size > 0 {
		w.markup(" parent")
	}
	w.markup(`"`)
	if f.startsOpen {
		w.markup(" open")
	}
	w.markup("><summary>")
	w.element("b", shownKey(f.node.Key))
	w.markup(" ")
	w.element("i", typeOf(f.node))
	if value := jsonText(f.node.Default); value != "" && len(value) <= shortDefault {
		w.markup(" ")
		w.element("code", "= "+value)
	}
	w.tags(f.tags)
	described := w.descriptions[f.description]
	if f.description != "" {
		w.markup(" ")
		w.copyOrWrite(&described.summary, func() { w.element("small", summary(f.description, 110)) })
	}
	// A browser unfolds what is around a link's target, so the id goes inside the field.
	w.markup(` <a href="#`, f.anchor, `" aria-label="Link to this field">#</a></summary><div id="`, f.anchor, `">`)
	w.copyOrWrite(&described.paragraphs, func() { w.paragraphs(paragraphs(f.description)) })
	w.descriptions[f.description] = described
	w.facts(f.facts)
	w.spellings(f.spellings)
	packs := mayPack && f.size > 0 && f.size <= packedBranch && !f.startsOpen
	if packs {
		w.markup("<noscript>")
	}
	for _, child := range f.children {
		w.field(child, mayPack && !packs)
	}
	if len(f.standard) > 0 {
		w.markup(`<details class="standard parent" id="_standard-`, f.anchor, `"><summary><b>`, standardTitle, "</b> ")
		w.element("small", keysOf(f.standard))
		w.markup("</summary><div>")
		for _, child := range f.standard {
			w.field(child, mayPack && !packs)
		}
		w.markup("</div></details>")
	}
	if packs {
		w.markup("</noscript>")
	}
	w.markup("</div></details>\n")
}

func (w *htmlWriter) spellings(spellings []spelling) {
	w.markup(`<dl class="spellings">`)
	for _, s := range spellings {
		w.markup("<dt>", s.language, "</dt><dd><code>")
		w.text(s.path)
		if s.typeName != "" {
			w.markup("</code> <code>")
			w.text(s.typeName)
		}
		w.markup("</code></dd>")
	}
	w.markup("</dl>\n")
}

func (w *htmlWriter) parameters(rows []*parameter) {
	for _, row := range rows {
		w.markup(`<tr><th scope="row"><code>`)
		name := row.path
		if parents, found := strings.CutSuffix(row.path, row.key); found && parents != "" {
			w.element("span", parents)
			name = row.key
		}
		w.text(name)
		w.markup("</code>")
		w.tags(row.tags)
		w.markup("</th>")
		for _, f := range row.in {
			if f == nil {
				w.markup("<td>–</td>")
			} else {
				w.markup(`<td><a href="#`, f.anchor, `">✓</a></td>`)
			}
		}
		w.markup("</tr>\n")
	}
}

func (w *htmlWriter) changes(list *changeList) {
	w.markup(`<div class="sheet"><table class="changes">`, "\n<thead><tr><th>Change</th><th>Field</th><th>Details</th></tr></thead>\n<tbody>\n")
	name := func(field link) { w.spans([]span{{text: field.Text, isCode: true, href: field.Href}}) }
	for i, row := range list.Rows {
		w.markup(`<tr><td><span class="tag `, row.Sort, `">`, row.Sort, "</span></td><td>")
		if len(row.Fields) == 1 {
			name(row.Fields[0])
		} else {
			w.markup(`<details class="fold" id="`, list.ID, "_", strconv.Itoa(i), `"><summary>`, diag.Counted(len(row.Fields), "field"), "</summary><ul>\n")
			for _, field := range row.Fields {
				w.markup("<li>")
				name(field)
				w.markup("</li>\n")
			}
			w.markup("</ul></details>")
		}
		w.markup("</td><td>")
		w.spans(row.Details)
		w.markup("</td></tr>\n")
	}
	w.markup("</tbody>\n</table></div>")
}

// siblings links to the kinds of a page's group.
func (w *htmlWriter) siblings(c *content) {
	for _, other := range c.NearKinds() {
		if other == c.Current {
			w.markup(`<a aria-current="page" href="`, html.EscapeString(c.Href()), `">`)
		} else {
			w.markup(`<a href="`, html.EscapeString(other.Href()), `">`)
		}
		w.text(other.Name)
		w.markup("</a>\n")
	}
}

// sourceKey finds a key that starts a line, in YAML, Go and HCL alike.
var sourceKey = regexp.MustCompile(`^[ \t-]*([\w./-]+)(?::(?:\s|$)| += )`)

// source colours the keys and the strings of an example.
func (w *htmlWriter) source(text string) {
	for line := range strings.Lines(text) {
		if match := sourceKey.FindStringSubmatchIndex(line); match != nil {
			w.text(line[:match[2]])
			w.element("b", line[match[2]:match[3]])
			line = line[match[3]:]
		}
		for start := strings.IndexByte(line, '"'); start >= 0; start = strings.IndexByte(line, '"') {
			quoted, err := strconv.QuotedPrefix(line[start:])
			if err != nil {
				break
			}
			w.text(line[:start])
			w.element("i", quoted)
			line = line[start+len(quoted):]
		}
		w.text(line)
	}
}
