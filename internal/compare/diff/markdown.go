package diff

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

// The limits keep a report below the 65,536 characters of a comment on GitHub.
const (
	breakingBytes   = 25_000
	compatibleBytes = 6_000
	spanRunes       = 400
	// A longer list is folded.
	openEntries = 40
)

func (r *Report) markdown() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "## CRD changes\n\n%s\n", r.summary())
	for _, section := range r.sections(codeSpan) {
		if len(section.entries) == 0 {
			continue
		}
		fmt.Fprintf(&out, "\n### %s\n", section.title)
		folded := len(section.entries) > openEntries
		if folded {
			fmt.Fprintf(&out, "\n<details><summary>%s</summary>\n", diag.Counted(len(section.entries), "change"))
		}
		section.markdownList(&out)
		if folded {
			out.WriteString("\n</details>\n")
		}
	}
	return out.Bytes()
}

func (s section) markdownList(out *bytes.Buffer) {
	limit := out.Len() + compatibleBytes
	if s.breaking {
		limit = out.Len() + breakingBytes
	}
	for i, entry := range s.entries {
		var text string
		if i == 0 || entry.heading != s.entries[i-1].heading {
			text = "\n**" + codeSpan(entry.heading) + "**\n\n"
		}
		text += "- " + entry.line + "\n"
		if entry.override != "" {
			text += "  - " + overrideHint + fenced(entry.override) + "\n"
		}
		if out.Len()+len(text) > limit {
			fmt.Fprintf(out, "\n%d more are left out; `gen diff --format text` lists them all.\n", len(s.entries)-i)
			return
		}
		out.WriteString(text)
	}
}

// codeSpan shows a schema's text as it is, with no markup, link or mention.
func codeSpan(text string) string {
	runes := []rune(oneLine(text))
	if len(runes) > spanRunes {
		runes = append(runes[:spanRunes], '…')
	}
	return fenced(string(runes))
}

func fenced(line string) string {
	fence := "`"
	for strings.Contains(line, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		line = " " + line + " "
	}
	return fence + line + fence
}
