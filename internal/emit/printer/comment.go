package printer

import (
	"fmt"
	"go/doc/comment"
	"slices"
	"strings"
	"unicode"
)

// Text turns text from a schema into comment lines that stay text. A backslash
// goes before what controller-gen would act on at the start of a line, and
// characters that Go refuses, or that reorder source, become escapes.
func Text(text string) []string {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil
	}
	if strings.ContainsFunc(text, isUnsafe) {
		text = escapeUnsafe(text)
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		line = strings.TrimRightFunc(line, unicode.IsSpace)
		words := strings.TrimLeftFunc(line, unicode.IsSpace)
		if strings.HasPrefix(words, "+") || strings.HasPrefix(words, "TODO") || strings.HasPrefix(words, "---") {
			line = line[:len(line)-len(words)] + `\` + words
		}
		lines[i] = line
	}
	return lines
}

func isUnsafe(r rune) bool {
	if r < 0x7f {
		return r < ' ' && r != '\n' && r != '\t'
	}
	return unicode.IsControl(r) || r == '\uFEFF' || r == '\u2028' || r == '\u2029' || r == unicode.ReplacementChar ||
		unicode.Is(unicode.Bidi_Control, r)
}

func escapeUnsafe(text string) string {
	var escaped strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		switch {
		case !isUnsafe(r) || r == unicode.ReplacementChar:
			escaped.WriteRune(r)
		case r == '\r' || unicode.IsSpace(r):
			escaped.WriteByte('\n')
		default:
			fmt.Fprintf(&escaped, `\u%04X`, r)
		}
	}
	return escaped.String()
}

func appendComment(out []byte, indent string, lines []string) []byte {
	for _, line := range lines {
		out = append(append(out, indent...), "//"...)
		if line != "" && line[0] != '\t' {
			out = append(out, ' ')
		}
		out = append(append(out, line...), '\n')
	}
	return out
}

// appendTopComment writes the comment of a top-level declaration. Markers get a
// block of their own, since gofmt rewrites the quotes in a doc comment.
func appendTopComment(out []byte, doc, markers []string) []byte {
	if len(markers) > 0 {
		out = append(appendComment(out, "", markers), '\n')
	}
	return appendComment(out, "", stableDoc(doc))
}

// stableDoc returns a doc comment that gofmt leaves alone. gofmt may rewrite quotes, bullets and
// headings. Where it would, the text is flattened, or else set as code, so that the words survive.
func stableDoc(lines []string) []string {
	if !slices.ContainsFunc(lines, mayBeRewritten) {
		return lines
	}
	for _, layout := range []func([]string) []string{slices.Clone[[]string], flattened} {
		if formatted, settled := gofmtDoc(layout(lines)); settled && sameWords(formatted, lines) {
			return formatted
		}
	}
	return asCode(lines)
}

// asCode sets text as a code block, which gofmt never rewrites. A block needs prose before it and must
// not start like a list, so one backslash serves as the prose and another starts the code.
func asCode(lines []string) []string {
	code := []string{`\`, ""}
	for _, line := range lines {
		if line = strings.TrimSpace(line); line != "" {
			code = append(code, "\t"+line)
		}
	}
	code[2] = "\t\\" + code[2][1:]
	return code
}

func mayBeRewritten(line string) bool {
	return line == "" || line[0] == ' ' || line[0] == '\t' || line[0] == '[' || line[0] == '#' || doubledQuote(line) >= 0
}

// doubledQuote returns where a line has what gofmt makes a curly quote of, or -1.
func doubledQuote(line string) int {
	return strings.Index(strings.ReplaceAll(line, "``", "''"), "''")
}

// flattened makes one paragraph, in which gofmt finds no list or heading, and
// sets lines with doubled quotes as code, where they are left alone.
func flattened(lines []string) []string {
	var flat []string
	for _, line := range lines {
		line = strings.TrimSpace(line)
		switch {
		case line == "":
		case doubledQuote(line) < 0:
			flat = append(flat, line)
		case len(flat) > 0:
			flat = append(flat, "\t"+line)
		default:
			// A comment that is all indented is unindented, so prose must come first.
			cut := strings.LastIndex(line[:doubledQuote(line)], " ")
			if cut < 0 {
				return lines
			}
			flat = append(flat, line[:cut], "\t"+Text(line[cut:])[0])
		}
	}
	return flat
}

// gofmtDoc applies gofmt's rewriting until it changes nothing more.
func gofmtDoc(lines []string) (formatted []string, settled bool) {
	for range 4 {
		rewritten := new(comment.Printer).Comment(new(comment.Parser).Parse(strings.Join(lines, "\n") + "\n"))
		formatted = strings.Split(strings.TrimSuffix(string(rewritten), "\n"), "\n")
		for i, line := range formatted {
			formatted[i] = strings.TrimRightFunc(line, unicode.IsSpace)
		}
		if slices.Equal(formatted, lines) {
			return formatted, true
		}
		lines = formatted
	}
	return formatted, false
}

func sameWords(a, b []string) bool {
	return slices.Equal(a, b) || slices.Equal(strings.Fields(strings.Join(a, " ")), strings.Fields(strings.Join(b, " ")))
}
