package yamltree

import (
	"bytes"
	"iter"
	"unicode/utf8"

	"github.com/crdloom/crdloom/internal/diag"
)

// maxListHead is how much text may stand before a list's items, and after them.
const maxListHead = 1 << 20

const byteOrderMark = "\ufeff"

// Span is a stretch of a UTF-8 file that can be parsed on its own.
type Span struct {
	Text []byte
	// Start is where Text begins.
	Start diag.Position
	// isJSON is set once Text is known to be one valid JSON value.
	isJSON bool
}

// NewSpan returns the span of a whole file.
func NewSpan(file string, text []byte) Span {
	return Span{Text: text, Start: diag.Position{File: file, Line: 1, Column: 1}}
}

// From returns what is left of a span from an offset on.
func (s Span) From(offset int) Span {
	skipped := s.Text[:offset]
	if breaks := bytes.Count(skipped, []byte{'\n'}); breaks > 0 {
		s.Start.Line, s.Start.Column = s.Start.Line+breaks, 1
		skipped = skipped[bytes.LastIndexByte(skipped, '\n')+1:]
	}
	return Span{Text: s.Text[offset:], Start: diag.Position{File: s.Start.File, Line: s.Start.Line, Column: s.Start.Column + utf8.RuneCount(skipped)}}
}

func (s Span) until(offset int) Span { return Span{Text: s.Text[:offset], Start: s.Start} }

// Documents yields what stands between --- lines, and each of several JSON
// values in a row, without parsing them.
func (s Span) Documents() iter.Seq[Span] {
	s.Text = TrimDocumentMarks(s.Text)
	return func(yield func(Span) bool) {
		for rest := s; len(rest.Text) > 0; {
			end := nextSeparator(rest.Text)
			document := rest.until(withoutDirectives(rest.Text[:end]))
			for value := range document.afterSeparator().jsonValues() {
				if len(bytes.TrimSpace(value.Text)) > 0 && !yield(value) {
					return
				}
			}
			// Counting the lines of the last document would only delay its refusal.
			if end == len(rest.Text) {
				return
			}
			rest = rest.From(end)
		}
	}
}

// TrimDocumentMarks removes the byte order mark that YAML allows before each document,
// and that parsers refuse. Joining files with cat leaves them there.
func TrimDocumentMarks(text []byte) []byte {
	text = bytes.TrimLeft(text, byteOrderMark)
	if !bytes.Contains(text, []byte(byteOrderMark)) {
		return text
	}
	return bytes.ReplaceAll(text, []byte("\n"+byteOrderMark), []byte("\n"))
}

// nextSeparator returns where the first --- line after the first line starts.
func nextSeparator(text []byte) int {
	for offset := 0; ; {
		found := bytes.Index(text[offset:], []byte("\n---"))
		if found < 0 {
			return len(text)
		}
		offset += found + 1
		if isSeparator(text[offset:]) {
			return offset
		}
	}
}

func isSeparator(text []byte) bool {
	rest, ok := bytes.CutPrefix(text, []byte("---"))
	return ok && (len(rest) == 0 || isSpace(rest[0]) || rest[0] == '#')
}

// afterSeparator drops a leading --- line, unless the document starts on it.
func (s Span) afterSeparator() Span {
	if !isSeparator(s.Text) {
		return s
	}
	line := firstLine(s.Text)
	if rest := bytes.TrimSpace(line[len("---"):]); len(rest) == 0 || rest[0] == '#' && !bytes.Contains(rest, []byte{'\r'}) {
		return s.From(len(line))
	}
	return s
}

// withoutDirectives returns a document's length without a last line such as
// %YAML 1.2, which speaks of the next document and changes nothing for kubectl.
func withoutDirectives(text []byte) int {
	const longestDirective = 1 << 10
	trimmed := bytes.TrimRight(text, "\r\n")
	tail := max(0, len(trimmed)-longestDirective)
	last := tail + bytes.LastIndexByte(trimmed[tail:], '\n') + 1
	if (last > tail || tail == 0) && bytes.HasPrefix(trimmed[last:], []byte("%YAML ")) && !bytes.Contains(trimmed[last:], []byte{'\r'}) {
		return last
	}
	return len(text)
}

// CutItems splits a document with a top-level list called items, such as the
// output of kubectl get, into the rest of it and a span for each item. An item
// parses as itself, or as a list of one.
func (s Span) CutItems() (wrapper Span, items iter.Seq[Span], ok bool) {
	if s.isJSON {
		return s.cutJSONItems()
	}
	start, indent := firstItem(s.Text[:min(len(s.Text), maxListHead)])
	if indent < 0 {
		return s, nil, false
	}
	end := start
	for end < len(s.Text) && itemIndent(firstLine(s.Text[end:])) == indent {
		end += itemLength(s.Text[end:], indent)
	}
	if len(s.Text)-end > maxListHead {
		return s, nil, false
	}
	wrapper = Span{Text: append(bytes.Clone(s.Text[:start]), s.Text[end:]...), Start: s.Start}
	return wrapper, func(yield func(Span) bool) {
		for rest := s.until(end).From(start); len(rest.Text) > 0; {
			length := itemLength(rest.Text, indent)
			if !yield(rest.until(length)) {
				return
			}
			rest = rest.From(length)
		}
	}, true
}

// firstItem returns the offset and indent of the line that follows "items:". The
// indent is -1 unless that line starts a list.
func firstItem(text []byte) (offset, indent int) {
	inItems := false
	for line := range bytes.Lines(text) {
		if inItems && !isBlankOrComment(line) {
			return offset, itemIndent(line)
		}
		if rest, ok := bytes.CutPrefix(line, []byte("items:")); ok && isBlankOrComment(rest) {
			inItems = true
		}
		offset += len(line)
	}
	return 0, -1
}

// itemIndent returns the indent of a line that starts a list item, or -1.
func itemIndent(line []byte) int {
	rest := bytes.TrimLeft(line, " ")
	if len(rest) > 1 && rest[0] == '-' && isSpace(rest[1]) {
		return len(line) - len(rest)
	}
	return -1
}

func itemLength(text []byte, indent int) int {
	length := len(firstLine(text))
	for line := range bytes.Lines(text[length:]) {
		if len(bytes.TrimLeft(line[:min(indent+1, len(line))], " ")) > 0 && !isBlankOrComment(line) {
			break
		}
		length += len(line)
	}
	return length
}

func firstLine(text []byte) []byte {
	if end := bytes.IndexByte(text, '\n'); end >= 0 {
		return text[:end+1]
	}
	return text
}

func isBlankOrComment(line []byte) bool {
	line = bytes.TrimLeft(line, " \t\r\n")
	return len(line) == 0 || line[0] == '#'
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }
