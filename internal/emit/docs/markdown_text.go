package docs

import (
	"regexp"
	"strings"
)

// markdownEscapes keep text from being markup, raw HTML, a table, or one of
// GitHub's formulas, emoji or automatic links, which would swallow the escapes.
var markdownEscapes = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "\n", " ", "\t", " ", "://", "&#58;//", "www.", "www&#46;",
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`, "#", `\#`, "{", `\{`,
)

var (
	startsBlock = regexp.MustCompile(`^(?:[-+=:]|\d+[.)])`)
	emoji       = regexp.MustCompile(`:([a-z0-9+-]+):`)
)

func markdownText(text string) string {
	text = markdownEscapes.Replace(printable(text))
	if strings.Count(text, ":") > 1 {
		text = emoji.ReplaceAllString(text, `:${1}&#58;`)
	}
	return text
}

// markdownCode writes a code span, whose fence is longer than any run of
// backticks inside.
func markdownCode(text string) string {
	text = printable(text)
	if strings.Contains(text, "\n") {
		text = oneLine(text)
	}
	fence := fenceFor(text, 1)
	if len(fence) > 1 || strings.HasPrefix(text, " ") && strings.HasSuffix(text, " ") {
		text = " " + text + " "
	}
	return fence + text + fence
}

func fenceFor(text string, least int) string {
	fence := strings.Repeat("`", least)
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

// markdownSpans writes spans on one line, so that none of them can start a block.
func markdownSpans(spans []span) string {
	var line strings.Builder
	startsLine := true
	for _, s := range spans {
		switch {
		case s.isBreak:
			line.WriteString("<br>")
		case s.href != "" && s.href == s.text:
			line.WriteString("<" + s.href + ">")
		case s.href != "":
			text := markdownText(s.text)
			if s.isCode {
				text = markdownCode(s.text)
			}
			line.WriteString("[" + text + "](" + s.href + ")")
		case s.isCode:
			line.WriteString(markdownCode(s.text))
		case startsLine:
			text := strings.TrimLeft(s.text, " \t")
			line.WriteString(strings.Repeat("&nbsp;", len(s.text)-len(text)) + markdownText(text))
		default:
			line.WriteString(markdownText(s.text))
		}
		startsLine = s.isBreak
	}
	text := line.String()
	if start := startsBlock.FindString(text); start != "" {
		return start[:len(start)-1] + `\` + text[len(start)-1:]
	}
	return text
}

// markdownCell is markdownSpans inside a table, where even code must escape its pipes.
func markdownCell(spans ...span) string {
	escaped := make([]span, len(spans))
	for i, s := range spans {
		// A backslash before a pipe has no spelling in a table's code spans.
		if s.isCode && strings.Contains(s.text, `\|`) {
			s.isCode = false
		} else if s.isCode {
			s.text = strings.ReplaceAll(s.text, "|", `\|`)
		}
		escaped[i] = s
	}
	return markdownSpans(escaped)
}
