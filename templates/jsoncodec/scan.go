package jsoncodec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// maxDepth is how deeply encoding/json lets lists and objects nest.
const maxDepth = 10000

var errTooDeep = errors.New("exceeded max depth")

// scanner moves through JSON text, and refuses what encoding/json would. It keeps
// the first error, after which there is nothing more to read.
type scanner struct {
	data      []byte
	at, depth int
	err       error
}

func (s *scanner) fail(err error) {
	if s.err == nil && err != nil {
		s.err, s.at = err, len(s.data)
	}
}

func (s *scanner) failSyntax() { s.fail(fmt.Errorf("invalid JSON at offset %d", s.at)) }

// peek returns the next byte that is not a space, or zero at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.data); s.at++ {
		if c := s.data[s.at]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (s *scanner) take(c byte) bool {
	found := s.peek() == c
	if found {
		s.at++
	}
	return found
}

func (s *scanner) expect(c byte) {
	if !s.take(c) {
		s.failSyntax()
	}
}

func (s *scanner) end() {
	if s.peek(); s.at < len(s.data) {
		s.failSyntax()
	}
}

// open starts the list or object that peek has found, and reports whether it has a first part.
func (s *scanner) open(closing byte) bool {
	s.at++
	if s.depth == maxDepth {
		s.fail(errTooDeep)
	}
	if s.err != nil || s.take(closing) {
		return false
	}
	s.depth++
	return true
}

// next reports whether a list or an object has another part, and else ends it.
func (s *scanner) next(closing byte) bool {
	if s.take(',') {
		return true
	}
	s.expect(closing)
	s.depth--
	return false
}

func (s *scanner) key() []byte {
	key := s.text()
	s.expect(':')
	return key
}

// text reads a string, and returns what it stands for.
func (s *scanner) text() []byte {
	quoted, isPlain := s.quoted()
	if s.err != nil {
		return nil
	}
	if inner := quoted[1 : len(quoted)-1]; isPlain || bytes.IndexByte(inner, '\\') < 0 && utf8.Valid(inner) {
		return inner
	}
	// Go's escapes are JSON's, less \/ and pairs of surrogates, and are quicker to read.
	text, err := strconv.Unquote(string(quoted))
	if err != nil {
		var slowly string
		s.fail(json.Unmarshal(quoted, &slowly))
		text = slowly
	}
	return []byte(text)
}

// isPlainByte is true for the ASCII characters that a string holds with no escape.
var isPlainByte = func() (table [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		table[c] = c != '"' && c != '\\'
	}
	return table
}()

// quoted reads a string. It returns it as it is written, and whether it has only plain bytes.
func (s *scanner) quoted() (written []byte, isPlain bool) {
	s.expect('"')
	data, start := s.data, s.at-1
	isPlain = true
	for at := s.at; at < len(data); at++ {
		switch c := data[at]; {
		case isPlainByte[c]:
			continue
		case c == '"':
			s.at = at + 1
			return data[start:s.at], isPlain
		case c == '\\' && isEscape(data[at+1:]):
			at++
		case c < utf8.RuneSelf:
			at = len(data)
		}
		isPlain = false
	}
	s.failSyntax()
	return nil, false
}

// isEscape reports whether some text may follow a backslash.
func isEscape(text []byte) bool {
	if len(text) > 4 && text[0] == 'u' {
		return len(bytes.Trim(text[1:5], "0123456789abcdefABCDEF")) == 0
	}
	return len(text) > 0 && strings.IndexByte(`"\/bfnrt`, text[0]) >= 0
}

// skip reads a value, and returns it as it is written. After an error that is nil.
func (s *scanner) skip() []byte {
	first := s.peek()
	start := s.at
	switch first {
	case '"':
		s.quoted()
	case '{':
		for more := s.open('}'); more; more = s.next('}') {
			s.quoted()
			s.expect(':')
			s.skip()
		}
	case '[':
		for more := s.open(']'); more; more = s.next(']') {
			s.skip()
		}
	case 'n':
		s.word("null")
	case 't':
		s.word("true")
	case 'f':
		s.word("false")
	default:
		s.number()
	}
	if s.err != nil {
		return nil
	}
	return s.data[start:s.at]
}

func (s *scanner) word(word string) {
	if !bytes.HasPrefix(s.data[s.at:], []byte(word)) {
		s.failSyntax()
		return
	}
	s.at += len(word)
}

func (s *scanner) number() {
	s.takeOneOf("-")
	if !s.takeOneOf("0") {
		s.digits()
	}
	if s.takeOneOf(".") {
		s.digits()
	}
	if s.takeOneOf("eE") {
		s.takeOneOf("+-")
		s.digits()
	}
}

func (s *scanner) takeOneOf(characters string) bool {
	found := s.at < len(s.data) && strings.IndexByte(characters, s.data[s.at]) >= 0
	if found {
		s.at++
	}
	return found
}

func (s *scanner) digits() {
	start := s.at
	for s.at < len(s.data) && '0' <= s.data[s.at] && s.data[s.at] <= '9' {
		s.at++
	}
	if s.at == start {
		s.failSyntax()
	}
}
