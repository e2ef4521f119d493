package diff

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

// The limits keep a report below the 65,536 characters of a comment on GitHub.
const (
	// The lists of breaks share breakingBytes. Each of the three others has compatibleBytes.
	breakingBytes   = 48_000
	compatibleBytes = 5_000
	spanRunes       = 400
	// A longer list is folded.
	openEntries = 40
)

func (r *Report) markdown() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "## CRD changes\n\n%s\n", r.summary())
	sections := r.sections(codeSpan)
	breaking := slices.DeleteFunc(slices.Clone(sections), func(s section) bool { return !s.breaking })
	for _, section := range sections {
		room := compatibleBytes
		if section.breaking {
			room = breakingBytes / len(breaking)
		}
		fmt.Fprintf(&out, "\n### %s\n", section.title)
		folded := len(section.entries) > openEntries
		if folded {
			fmt.Fprintf(&out, "\n<details><summary>%s</summary>\n", diag.Counted(len(section.entries), "change"))
		}
		section.markdownList(&out, room)
		if folded {
			out.WriteString("\n</details>\n")
		}
	}
	return out.Bytes()
}

func (s section) markdownList(out *bytes.Buffer, room int) {
	limit := out.Len() + room
	for i, entry := range s.entries {
		var text string
		if s.startsHeading(i) {
			text = "\n**" + codeSpan(entry.heading) + "**\n\n"
		} else if i == 0 {
			text = "\n"
		}
		text += "- " + entry.line + "\n"
		for _, note := range entry.notes {
			text += "  - " + note + "\n"
		}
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
