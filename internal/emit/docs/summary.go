package docs

import (
	"regexp"
	"strings"
)

// markdownMarks each match a piece of Markdown, with its words as the one group.
var markdownMarks = []struct {
	// sign is in every match, and is much quicker to look for.
	sign    string
	pattern *regexp.Regexp
}{
	{"](", regexp.MustCompile(`!?\B\[([^\[\]]+)\]\((?:[^()\s]|\([^()\s]*\))+(?: "[^"]*")?\)`)},
	{"<http", regexp.MustCompile(`<(https?://[^\s<>]+)>`)},
	{"`", regexp.MustCompile("`+([^`]+)`+")},
	{"*", regexp.MustCompile(`\B\*{1,2}(\w(?:[^*]*[\w.:!])?)\*{1,2}\B`)},
	{"# ", regexp.MustCompile(`^#+ (.)`)},
}

// withoutMarkdown keeps the words of links, code, emphasis and a heading.
func withoutMarkdown(text string) string {
	for _, mark := range markdownMarks {
		if strings.Contains(text, mark.sign) {
			text = mark.pattern.ReplaceAllString(text, "$1")
		}
	}
	return text
}

// summary returns a description's first sentence as plain text, in about limit bytes at most.
func summary(description string, limit int) string {
	const shortSentence = 24
	text := withoutMarkdown(oneLine(printable(description)))
	for end := shortSentence; end < min(len(text), limit); end++ {
		if strings.HasPrefix(text[end:], ". ") && !strings.HasSuffix(text[:end], "e.g") && !strings.HasSuffix(text[:end], "i.e") {
			return text[:end+1]
		}
	}
	if len(text) <= limit {
		return text
	}
	end := strings.LastIndexByte(text[:limit], ' ')
	if end < 0 {
		end = limit
	}
	return strings.ToValidUTF8(text[:end], "") + "…"
}
