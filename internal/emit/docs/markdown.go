package docs

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

// markdownWriter writes GitHub's dialect. Its only raw HTML is <details>,
// <summary>, <br> and anchors, and none of that holds text from a schema.
type markdownWriter struct{ bytes.Buffer }

// block writes a line or several, and the blank line after them.
func (w *markdownWriter) block(format string, args ...any) {
	fmt.Fprintf(w, format+"\n\n", args...)
}

func (w *markdownWriter) row(cells ...string) {
	w.WriteString("| " + strings.Join(cells, " | ") + " |\n")
}

func (w *markdownWriter) table(headings ...string) {
	w.row(headings...)
	w.WriteString(strings.Repeat("|---", len(headings)) + "|\n")
}

func (w *markdownWriter) finished() []byte { return append(bytes.TrimRight(w.Bytes(), "\n"), '\n') }

func markdownIndex(i *index) []byte {
	var w markdownWriter
	w.block("# API reference\n\n%s in %s.", diag.Counted(i.Kinds(), "kind"), diag.Counted(len(i.Groups), "group"))
	if len(i.Releases) > 0 {
		w.block("## Releases")
		for _, r := range i.Releases {
			w.WriteString("- " + markdownSpans([]span{{text: r.Label, href: r.Path}}) + markdownTags(r.Counts) + "\n")
		}
		w.WriteByte('\n')
	}
	for _, g := range i.Groups {
		w.block("## %s", markdownText(g.Name))
		w.table("Kind", "Versions", "Description")
		for _, p := range g.Kinds {
			w.row(markdownCell(span{text: p.Name, href: p.Path}), versionLinks(p.Versions, nil, ""), markdownCell(plain(p.Summary())))
		}
		w.WriteByte('\n')
	}
	return w.finished()
}

func versionLinks(versions []*page, shown *page, root string) string {
	var links []string
	for _, version := range versions {
		if version == shown {
			links = append(links, "**"+markdownText(version.Version)+"**")
		} else {
			links = append(links, markdownSpans([]span{{text: version.Version, href: root + version.Path}}))
		}
	}
	return strings.Join(links, " · ")
}

func markdownPage(c *content) []byte {
	var w markdownWriter
	w.block("[API reference](%sindex.md) / %s", toRoot, markdownText(c.GroupName()))
	w.block("# %s", markdownText(c.Name))
	versions := versionLinks(c.NearVersions(), c.page, toRoot)
	if len(c.Versions) > linkedVersions {
		versions += fmt.Sprintf(" · [all %d](%sindex.md)", len(c.Versions), toRoot)
	}
	w.block("Version: %s%s", versions, markdownTags(c.Tags()))
	if warning := c.Warning(); warning != "" {
		w.block("> [!WARNING]\n> %s", markdownSpans([]span{plain(strings.TrimSpace(warning))}))
	}
	for _, p := range c.Description {
		w.block("%s", markdownSpans(p.spans))
	}
	w.facts(c.Identity, "")
	w.block("\n## Example")
	for i, s := range c.Examples {
		w.sample(s, i == 0, len(c.Examples) > 1)
	}
	w.block("[%s](%s)", markdownText(c.ExampleFile()), c.ExampleFile())
	w.block("## <a id=\"_fields\"></a>Fields")
	if len(c.Facts) > 0 {
		w.facts(c.Facts, "")
		w.block("\n---")
	}
	for _, f := range c.Fields {
		w.field(f, "")
	}
	w.parameters(c.Parameters)
	w.relations(c.page)
	w.versionChanges(c.page)
	w.history(c)
	w.columns(c.page)
	return w.finished()
}

func markdownTags(tags []tag) string {
	text := ""
	for _, t := range tags {
		text += " · **" + markdownSpans([]span{{text: t.text, href: t.href}}) + "**"
	}
	return text
}

func (w *markdownWriter) facts(facts []fact, indent string) {
	for _, f := range facts {
		w.WriteString(indent + "- " + f.Label + ": " + markdownSpans(f.Spans) + "\n")
	}
}

func (w *markdownWriter) sample(s *sample, isFirst, isOneOfSeveral bool) {
	if isOneOfSeveral {
		w.block("### %s", markdownText(s.Name))
	}
	if len(s.Problems) > 0 {
		w.WriteString("> [!WARNING]\n> " + refusal + "\n")
		for _, problem := range s.Problems {
			w.WriteString("> - " + markdownSpans([]span{plain(problem)}) + "\n")
		}
		w.WriteByte('\n')
	}
	for i, form := range [][2]string{{"YAML", s.YAML}, {"Go", s.Go}, {"HCL", s.HCL}} {
		if language, source := form[0], form[1]; source != "" {
			fence := fenceFor(source, 3)
			w.block("<details%s><summary>%s</summary>", openIf(isFirst && i == 0), language)
			w.block("%s%s\n%s%s\n\n</details>", fence, strings.ToLower(language), source, fence)
		}
	}
	if origin := s.Origin(); origin != "" {
		w.block("%s", origin)
	}
}

func openIf(isOpen bool) string {
	if isOpen {
		return " open"
	}
	return ""
}

func (w *markdownWriter) field(f *field, indent string) {
	name := markdownSpans([]span{{text: shownKey(f.node.Key), isCode: true, href: "#" + f.anchor}})
	w.WriteString(indent + `- <a id="` + f.anchor + `"></a>**` + name + "** " + markdownCode(typeOf(f.node)) + markdownTags(f.tags) + "\n\n")
	indent += "  "
	for _, p := range paragraphs(f.description) {
		w.WriteString(indent + markdownSpans(p.spans) + "\n\n")
	}
	w.facts(f.facts, indent)
	for _, s := range f.spellings {
		w.WriteString(indent + "- " + s.language + ": " + markdownCode(s.path))
		if s.typeName != "" {
			w.WriteString(" " + markdownCode(s.typeName))
		}
		w.WriteByte('\n')
	}
	w.WriteByte('\n')
	w.branch(f.children, diag.Counted(len(f.children), "field"), f.startsOpen, indent)
	w.branch(f.standard, standardTitle, false, indent)
}

func (w *markdownWriter) branch(fields []*field, title string, isOpen bool, indent string) {
	if len(fields) == 0 {
		return
	}
	w.block("%s<details%s><summary>%s</summary>", indent, openIf(isOpen), title)
	for _, f := range fields {
		w.field(f, indent)
	}
	w.block("%s</details>", indent)
}

func (w *markdownWriter) parameters(rows []*parameter) {
	if len(rows) == 0 {
		return
	}
	w.block("## Where each field is")
	w.table(append([]string{"Field"}, sectionNames[:]...)...)
	for _, row := range rows {
		cells := []string{markdownCell(code(row.path)) + markdownTags(row.tags), "–", "–", "–"}
		for i, f := range row.in {
			if f != nil {
				cells[1+i] = "[✓](#" + f.anchor + ")"
			}
		}
		w.row(cells...)
	}
	w.WriteByte('\n')
}

// relations draws with Mermaid. Names of kinds have only letters, digits and dashes.
func (w *markdownWriter) relations(p *page) {
	if len(p.RefersTo)+len(p.ReferredBy) == 0 {
		return
	}
	fmt.Fprintf(w, "## References\n\n```mermaid\nflowchart LR\n  self([%q])\n", p.Name)
	for i, from := range p.ReferredBy {
		fmt.Fprintf(w, "  from%d[%q] --> self\n", i, from.Kind)
	}
	for i, to := range p.RefersTo {
		fmt.Fprintf(w, "  self --> to%d[%q]\n", i, to.Kind)
	}
	w.block("```")
	w.table("Direction", "Kind", "Group", "Through")
	for i, relations := range [][]*relation{p.RefersTo, p.ReferredBy} {
		for _, r := range relations {
			var fields []string
			for _, via := range r.Via {
				fields = append(fields, markdownCell(span{text: via.Text, isCode: true, href: via.Href}))
			}
			w.row([]string{"Refers to", "Referred to by"}[i], markdownCell(span{text: r.Kind, href: r.Href()}), markdownText(r.Group), strings.Join(fields, ", "))
		}
	}
	w.WriteByte('\n')
}

func (w *markdownWriter) columns(p *page) {
	if len(p.Columns) == 0 {
		return
	}
	w.block("## Columns of kubectl get")
	w.table("Column", "Source", "Description")
	for _, column := range p.Columns {
		w.row(markdownCell(plain(column.Name)), markdownCell(code(column.JSONPath)), markdownCell(plain(column.Description)))
	}
}
