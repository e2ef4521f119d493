package docs

import (
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

// counts writes tags as a line of their own.
func (w *markdownWriter) counts(tags []tag) {
	w.block("%s", strings.TrimPrefix(markdownTags(tags), " · "))
}

func (w *markdownWriter) changeTable(list *changeList) {
	w.table("Change", "Field", "Details")
	for _, row := range list.Rows {
		names := make([]string, len(row.Fields))
		for i, field := range row.Fields {
			names[i] = markdownCell(span{text: field.Text, isCode: true, href: field.Href})
		}
		fields := strings.Join(names, "<br>")
		if len(names) > 1 {
			fields = "<details><summary>" + diag.Counted(len(names), "field") + "</summary>" + fields + "</details>"
		}
		w.row(row.Sort, fields, markdownCell(row.Details...))
	}
	w.WriteByte('\n')
}

func (w *markdownWriter) versionChanges(p *page) {
	if p.Previous != nil {
		w.block("## <a id=\"_changes\"></a>Changes from %s", markdownText(p.Previous.Version))
		if len(p.Changes.Rows) == 0 {
			w.block(sameFields)
		} else {
			w.counts(p.Changes.Counts())
			w.changeTable(p.Changes)
		}
	}
	if next := p.Next; next != nil {
		w.block("## Changes in %s", markdownText(next.Version))
		if len(next.Changes.Rows) == 0 {
			w.block(sameFields)
		} else {
			w.block("[See what %s changes](%s#_changes)%s", markdownText(next.Version), next.Href(), markdownTags(next.Changes.Counts()))
		}
	}
}

const sameFields = "The fields and their constraints are the same."

func (w *markdownWriter) history(c *content) {
	if c.Oldest == nil {
		return
	}
	w.block("## History")
	if len(c.History) == 0 {
		w.block("No release has changed this version since %s.", markdownText(c.Oldest.Label))
	}
	for _, entry := range c.History {
		w.block("### %s", markdownSpans(entry.since()))
		w.counts(entry.List.Counts())
		w.changeTable(entry.List)
	}
}

func markdownRelease(c *releaseContent) []byte {
	var w markdownWriter
	w.block("[API reference](%sindex.md) / Releases", releaseToRoot)
	w.block("# Release %s", markdownText(c.Label))
	if len(c.Sections) == 0 {
		w.block("The kinds, their fields and their constraints are those of %s.", markdownText(c.Previous.Label))
		return w.finished()
	}
	w.block("Changes from %s%s", markdownText(c.Previous.Label), markdownTags(c.Counts))
	if len(c.Overview) > 0 {
		w.facts(c.Overview, "")
		w.WriteByte('\n')
	}
	for _, section := range c.Sections {
		w.block("## %s", section.Title)
		if section.Remark != "" {
			w.block("%s", section.Remark)
		}
		for _, entry := range section.Entries {
			w.block("### %s", strings.TrimSpace(markdownSpans([]span{{text: entry.Name, href: entry.Href}, plain(" " + entry.APIVersion)})))
			if section.IsFolded {
				w.block("<details><summary>%s</summary>", entry.List.Counts()[0].text)
			}
			w.changeTable(entry.List)
			if section.IsFolded {
				w.block("</details>")
			}
		}
	}
	return w.finished()
}
