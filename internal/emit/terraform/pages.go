package terraform

import (
	"fmt"
	"strings"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/view/tfapi"
)

const (
	// pageLimit is the size in bytes above which the Terraform Registry cuts a page off.
	pageLimit = 500_000
	// textLimit keeps any one text of a schema far below pageLimit.
	textLimit = 100_000
)

// passage is a part of a data source's documentation that stays on one page.
type passage struct {
	text string
	// anchor is the section that starts here, if any.
	anchor string
	// link is the section that the passage ends with a link to, if any.
	link string
}

// paginate returns a data source's page. What does not fit goes on in numbered guides.
func paginate(source *tfapi.DataSource, passages []passage) []emit.File {
	pathOf := func(page int) string {
		if page == 0 {
			return "data-sources/" + source.Page + ".md"
		}
		return "guides/" + tfapi.FileName(fmt.Sprintf("%s_%d", source.ShortName, page+1), ".md") + ".md"
	}
	if whole := render(passages, func(string) string { return "" }); len(whole) <= pageLimit {
		return []emit.File{{Path: "docs/" + pathOf(0), Content: []byte(whole)}}
	}

	// A link's length depends on the page that it leads to, so the longest is assumed.
	longestLink := "../" + pathOf(0) + "_1000"
	const roomForHeadAndFoot = 5000
	pages, pageOf, size := [][]passage{nil}, map[string]int{}, 0
	for _, each := range passages {
		length := len(render([]passage{each}, func(string) string { return longestLink }))
		size += length
		if size > pageLimit-roomForHeadAndFoot {
			pages, size = append(pages, nil), length
		}
		last := len(pages) - 1
		pages[last], pageOf[each.anchor] = append(pages[last], each), last
	}
	files := make([]emit.File, len(pages))
	for page, content := range pages {
		text := render(content, func(anchor string) string {
			if pageOf[anchor] == page {
				return ""
			}
			return "../" + pathOf(pageOf[anchor])
		})
		if page > 0 {
			title := fmt.Sprintf("%s, part %d", source.Name, page+1)
			text = fmt.Sprintf("---\npage_title: %q\nsubcategory: %q\n---\n\n# %s\n\nContinued from [part %d](../%s).\n\n%s",
				title, source.Kind.GroupName(), title, page, pathOf(page-1), strings.TrimLeft(text, "\n"))
		}
		if page < len(pages)-1 {
			text += fmt.Sprintf("\nContinued in [part %d](../%s).\n", page+2, pathOf(page+1))
		}
		files[page] = emit.File{Path: "docs/" + pathOf(page), Content: []byte(text)}
	}
	return files
}

// render joins passages. pageOf returns the page of an anchor, or "" for the same one.
func render(passages []passage, pageOf func(anchor string) string) string {
	var out strings.Builder
	for _, each := range passages {
		out.WriteString(each.text)
		if each.link != "" {
			out.WriteString(" (see [below for nested schema](" + pageOf(each.link) + "#" + each.link + "))")
		}
		out.WriteByte('\n')
	}
	return out.String()
}

// clip shortens a line of Markdown to textLimit, at a space.
func clip(line string) string {
	if len(line) <= textLimit {
		return line
	}
	return line[:max(0, strings.LastIndexByte(line[:textLimit], ' '))] + " … (the schema has the rest)"
}
