package docs

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// span is a run of text that no format has escaped yet.
type span struct {
	text   string
	isCode bool
	href   string
	// isBreak ends a line.
	isBreak bool
}

func plain(text string) span { return span{text: text} }
func code(text string) span  { return span{text: text, isCode: true} }

func codeList(texts []string) []span {
	var spans []span
	for i, text := range texts {
		if i > 0 {
			spans = append(spans, plain(", "))
		}
		spans = append(spans, code(text))
	}
	return spans
}

// paragraph is part of a description. Nothing in one is markup, but web
// addresses become links.
type paragraph struct {
	spans []span
	// isIndented says that its spaces matter, as in a snippet of YAML.
	isIndented bool
}

var (
	blankLine  = regexp.MustCompile(`\n\s*\n`)
	listItem   = regexp.MustCompile(`^\s*([-*+•]|\d+[.)] )`)
	webAddress = regexp.MustCompile(`^https?://[A-Za-z0-9][\w.~:/?#@!$&()+,;=%-]*`)
)

// paragraphs keeps the line ends that an author meant. Those that only wrap a
// comment stay soft, so that text fits any screen.
func paragraphs(description string) []paragraph {
	const shortLine = 45
	description = strings.TrimSpace(printable(description))
	if !strings.Contains(description, "\n") {
		if description == "" {
			return nil
		}
		return []paragraph{{spans: withLinks(nil, description)}}
	}
	var all []paragraph
	for _, block := range blankLine.Split(description, -1) {
		lines := strings.Split(block, "\n")
		p := paragraph{spans: make([]span, 0, 2*len(lines)), isIndented: strings.Contains(block, "\n  ") || strings.Contains(block, "\n\t")}
		for i, line := range lines {
			switch {
			case i == 0:
			case p.isIndented || len(lines[i-1]) < shortLine || strings.HasSuffix(lines[i-1], ":") || listItem.MatchString(line):
				p.spans = append(p.spans, span{isBreak: true})
			default:
				p.spans = append(p.spans, plain(" "))
			}
			p.spans = withLinks(p.spans, line)
		}
		all = append(all, p)
	}
	return all
}

func withLinks(spans []span, text string) []span {
	for from := 0; ; {
		i := strings.Index(text[from:], "http")
		if i < 0 {
			return append(spans, plain(text))
		}
		from += i
		address := webAddress.FindString(text[from:])
		if address == "" {
			from++
			continue
		}
		for strings.ContainsAny(address[len(address)-1:], ".,;:!?(") ||
			strings.HasSuffix(address, ")") && strings.Count(address, ")") > strings.Count(address, "(") {
			address = address[:len(address)-1]
		}
		spans = append(spans, plain(text[:from]), span{text: address, href: address})
		text, from = text[from+len(address):], 0
	}
}

// printable drops carriage returns, and replaces the other control characters
// that are not white space.
func printable(text string) string {
	// Nearly all text is plain ASCII, and a page has much of it.
	plain := 0
	for plain < len(text) && (text[plain] >= ' ' && text[plain] <= '~' || text[plain] == '\n') {
		plain++
	}
	if plain == len(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return -1
		case r != '\n' && r != '\t' && unicode.IsControl(r):
			return utf8.RuneError
		default:
			return r
		}
	}, text)
}

func oneLine(text string) string {
	// Three searches for one byte are quicker than one search for any of three.
	if !strings.Contains(text, "\n") && !strings.Contains(text, "\t") && !strings.Contains(text, "\r") {
		return strings.TrimSpace(text)
	}
	var line strings.Builder
	line.Grow(len(text))
	for word := range strings.FieldsSeq(text) {
		if line.Len() > 0 {
			line.WriteByte(' ')
		}
		line.WriteString(word)
	}
	return line.String()
}
