package yamltree

import (
	"bytes"
	"fmt"
	"iter"
	"unicode"
)

const (
	// MaxDocumentSize is the most text that is parsed at once.
	MaxDocumentSize = 32 << 20
	// MaxIndicators bounds the number of values in a document. Size alone does
	// not: the two bytes of "1," become a node of 190.
	MaxIndicators = 1_000_000
)

// OverLimit says why a span is too large to parse, or returns "".
func (s Span) OverLimit() string {
	const advice = "; put a --- line between objects"
	switch {
	case len(s.Text) > MaxDocumentSize:
		return fmt.Sprintf("the document is larger than the limit of %d MiB%s", MaxDocumentSize>>20, advice)
	case len(s.Text) > MaxIndicators && countIndicators(s.Text) > MaxIndicators:
		return fmt.Sprintf("the document has more values than the limit of %d, counted by its , : [ { ? and list dashes%s", MaxIndicators, advice)
	}
	return ""
}

// countIndicators counts the characters that can introduce a value, inside strings too.
func countIndicators(text []byte) int {
	count := 0
	for i, c := range text {
		switch c {
		case ',', ':', '[', '{', '?':
			count++
		case '-':
			// Some of YAML's line breaks are outside ASCII.
			if i+1 < len(text) && (isSpace(text[i+1]) || text[i+1] >= 0x80) {
				count++
			}
		}
	}
	return count
}

// MayHaveAliases reports whether the text has both &name and *name for some name.
func (s Span) MayHaveAliases() bool {
	// Past this many, it is cheaper to assume so than to keep their names.
	const manyAnchors = 10_000
	if s.isJSON {
		return false
	}
	anchors := map[string]bool{}
	for name := range namesAfter(s.Text, "&") {
		anchors[string(name)] = true
		if len(anchors) > manyAnchors {
			return true
		}
	}
	for name := range namesAfter(s.Text, "*") {
		if anchors[string(name)] {
			return true
		}
	}
	return false
}

func namesAfter(text []byte, sign string) iter.Seq[[]byte] {
	endsName := func(r rune) bool { return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return func(yield func([]byte) bool) {
		_, rest, _ := bytes.Cut(text, []byte(sign))
		for name := range bytes.SplitSeq(rest, []byte(sign)) {
			if end := bytes.IndexFunc(name, endsName); end >= 0 {
				name = name[:end]
			}
			if len(name) > 0 && !yield(name) {
				return
			}
		}
	}
}
