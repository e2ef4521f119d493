package yamltree

import (
	"bytes"
	"fmt"
	"math"
	"slices"
)

// skimSize is the size from which parsing dense text can take long, since a
// value of two bytes becomes a node of 150.
const skimSize = 1 << 20

// inFlow is the level of what stands between brackets, where columns do not count.
const inFlow = math.MaxInt

// skimmer finds a document that is past the limits on nesting or aliases without
// building its tree. It may count too little, as Normalize has the last word, but never too much.
type skimmer struct {
	text          []byte
	at, lineStart int
	// levels has twice the column of each open collection. A list's is one more,
	// since it may stand in the column of its key.
	levels []int
	// added is what aliases have added, and met all so far, those included. Its
	// height is the deepest level since the last open anchor.
	met, added extent
	open       []openAnchor
	anchored   map[string]extent
	fault      string
	faultAt    int
}

// openAnchor names a value whose end has not been met.
type openAnchor struct {
	name   string
	depth  int
	before extent
}

// skim returns a fault and its offset, or "".
func skim(text []byte) (offset int, fault string) {
	// The parser takes these for line breaks too, and the skimmer would lose its way.
	if slices.ContainsFunc([]rune{'\u0085', '\u2028', '\u2029'}, func(r rune) bool { return bytes.ContainsRune(text, r) }) {
		return 0, ""
	}
	s := newSkimmer(text)
	s.document()
	return s.faultAt, s.fault
}

func newSkimmer(text []byte) *skimmer { return &skimmer{text: text, anchored: map[string]extent{}} }

func (s *skimmer) document() {
	for s.goesOn() {
		s.lineStart = s.at
		if s.skipBlanks(); !s.atLineEnd() {
			s.line()
		}
		s.skipLine()
	}
}

func (s *skimmer) line() {
	level := s.level()
	for len(s.levels) > 0 && s.top() > level {
		s.levels = s.levels[:len(s.levels)-1]
	}
	if s.top() == level {
		s.closeAnchorsAt(len(s.levels))
	} else {
		s.closeAnchorsAt(len(s.levels) + 1)
	}
	for s.goesOn() && (s.atIndicator('-') || s.atIndicator('?') || s.atIndicator(':')) {
		s.enter(s.level())
		s.at++
		s.skipBlanks()
	}
	level = s.level()
	isText := s.blockValue()
	if s.skipBlanks(); s.goesOn() && s.atIndicator(':') {
		s.enter(level)
		s.at++
		s.skipBlanks()
		isText = s.blockValue()
	}
	if isText {
		s.skipContinuation()
	}
}

// blockValue passes a key or a value, and reports whether deeper lines are more of its text.
func (s *skimmer) blockValue() (isText bool) {
	outer := len(s.open)
	for s.peek(0) == '&' || s.peek(0) == '!' {
		s.property()
		s.skipBlanks()
	}
	switch first := s.peek(0); {
	case s.atLineEnd() || !s.goesOn():
		// The value stands on the lines below.
		return false
	case first == '[' || first == '{':
		s.flow()
	default:
		isText = s.scalar()
	}
	for len(s.open) > outer {
		s.closeAnchor()
	}
	return isText
}

func (s *skimmer) flow() {
	for outside := len(s.levels); s.goesOn(); {
		switch s.text[s.at] {
		case '[', '{':
			s.enter(inFlow)
			s.at++
		case ']', '}':
			s.closeAnchorsAt(len(s.levels))
			s.at++
			if s.levels = s.levels[:len(s.levels)-1]; len(s.levels) == outside {
				return
			}
		case ',', ':', '?':
			s.closeAnchorsAt(len(s.levels))
			s.at++
		case ' ', '\t', '\r', '\n':
			s.at++
		case '#':
			s.skipLine()
		case '&', '!':
			s.property()
		default:
			s.scalar()
		}
	}
}

// scalar passes an alias, a quoted scalar or the first line of another, and reports the last.
func (s *skimmer) scalar() (isUnquoted bool) {
	switch quote := s.text[s.at]; quote {
	case '*':
		s.alias()
		return false
	case '"', '\'':
		// A doubled single quote reads as two scalars would, but counts once.
		for s.at++; s.at < len(s.text) && (s.text[s.at] != quote || quote == '\'' && s.peek(1) == quote); s.at++ {
			if s.text[s.at] == quote || quote == '"' && s.text[s.at] == '\\' {
				s.at++
			}
		}
		s.at++
	default:
		isUnquoted = true
		for s.at++; s.at < len(s.text) && !s.endsPlainScalar(); {
			s.at++
		}
	}
	s.met.values++
	return isUnquoted
}

func (s *skimmer) endsPlainScalar() bool {
	switch s.text[s.at] {
	case ':':
		return s.atIndicator(':')
	case '#':
		return isSpace(s.text[s.at-1])
	case '\n', '\r':
		return s.top() != inFlow
	case ',', '?', '[', ']', '{', '}':
		return s.top() == inFlow
	default:
		return false
	}
}

// skipContinuation stops at the end of the last line that is deeper than the open collection.
func (s *skimmer) skipContinuation() {
	for s.skipLine(); s.at < len(s.text); s.skipLine() {
		start := s.at
		if s.skipBlanks(); !s.atLineEnd() && 2*(s.at-start) <= s.top() {
			s.at = start - 1
			return
		}
	}
}

// property passes an anchor or a tag.
func (s *skimmer) property() {
	if s.text[s.at] == '!' {
		for s.at < len(s.text) && !isSpace(s.text[s.at]) {
			s.at++
		}
		return
	}
	anchor := openAnchor{name: s.name(), depth: len(s.levels), before: s.met}
	anchor.before.bytes += s.at + len(" ")
	s.open, s.met.height = append(s.open, anchor), 0
}

func (s *skimmer) closeAnchorsAt(depth int) {
	for len(s.open) > 0 && s.open[len(s.open)-1].depth >= depth {
		s.closeAnchor()
	}
}

func (s *skimmer) closeAnchor() {
	anchor := s.open[len(s.open)-1]
	s.anchored[anchor.name] = extent{s.met.values - anchor.before.values, s.met.bytes + s.at - anchor.before.bytes, max(0, s.met.height-anchor.depth)}
	s.open, s.met.height = s.open[:len(s.open)-1], max(s.met.height, anchor.before.height)
}

func (s *skimmer) alias() {
	start := s.at
	size := s.anchored[s.name()]
	s.met.values, s.met.bytes = s.met.values+size.values, s.met.bytes+size.bytes
	s.added.values, s.added.bytes = s.added.values+size.values, s.added.bytes+size.bytes
	s.reach(len(s.levels)+size.height, start)
	if s.added.values > maxAliasedValues {
		s.fault, s.faultAt = fmt.Sprintf(tooManyAliased, maxAliasedValues), start
	} else if s.added.bytes > maxAliasedBytes {
		s.fault, s.faultAt = tooMuchAliased, start
	}
}

// name passes an anchor or an alias.
func (s *skimmer) name() string {
	s.at++
	start := s.at
	for s.at < len(s.text) && bytes.IndexByte([]byte(" \t\r\n,:[]{}"), s.text[s.at]) < 0 {
		s.at++
	}
	return string(s.text[start:s.at])
}

// enter opens a collection, unless this is one more entry of the open one.
func (s *skimmer) enter(level int) {
	if level > s.top() || level == inFlow {
		s.levels = append(s.levels, level)
		s.met.values++
		s.reach(len(s.levels), s.at)
	}
}

func (s *skimmer) reach(depth, offset int) {
	if s.met.height = max(s.met.height, depth); depth > MaxDepth {
		s.fault, s.faultAt = tooDeep, offset
	}
}

func (s *skimmer) top() int {
	if len(s.levels) == 0 {
		return -1
	}
	return s.levels[len(s.levels)-1]
}

func (s *skimmer) level() int {
	if s.atIndicator('-') {
		return 2*(s.at-s.lineStart) + 1
	}
	return 2 * (s.at - s.lineStart)
}

func (s *skimmer) goesOn() bool { return s.at < len(s.text) && s.fault == "" }

// peek finds a line break past the end of the text.
func (s *skimmer) peek(ahead int) byte {
	if s.at+ahead >= len(s.text) {
		return '\n'
	}
	return s.text[s.at+ahead]
}

func (s *skimmer) atIndicator(c byte) bool { return s.peek(0) == c && isSpace(s.peek(1)) }
func (s *skimmer) atLineEnd() bool         { return s.peek(0) == '\n' || s.peek(0) == '\r' || s.peek(0) == '#' }

func (s *skimmer) skipBlanks() {
	for s.peek(0) == ' ' || s.peek(0) == '\t' {
		s.at++
	}
}

func (s *skimmer) skipLine() {
	for s.peek(0) != '\n' && s.peek(0) != '\r' {
		s.at++
	}
	s.at++
}
