package jsoncodec

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"
)

// decoder moves through JSON text. It checks only as much as it needs to find
// its way, since encoding/json checks all of the text before it calls a method.
// It keeps the first error, after which there is nothing more to read.
type decoder struct {
	data []byte
	at   int
	err  error
}

func (d *decoder) fail(err error) {
	if d.err == nil && err != nil {
		d.err, d.at = err, len(d.data)
	}
}

func (d *decoder) failSyntax() { d.fail(fmt.Errorf("invalid JSON at offset %d", d.at)) }

// peek returns the next byte that is not a space, or zero at the end.
func (d *decoder) peek() byte {
	for ; d.at < len(d.data); d.at++ {
		if c := d.data[d.at]; c > ' ' {
			return c
		}
	}
	return 0
}

func (d *decoder) take(c byte) bool {
	found := d.peek() == c
	if found {
		d.at++
	}
	return found
}

func (d *decoder) takeWord(word string) bool {
	found := len(d.data)-d.at >= len(word) && d.data[d.at] == word[0] && string(d.data[d.at:d.at+len(word)]) == word
	if found {
		d.at += len(word)
	}
	return found
}

func (d *decoder) expect(c byte) {
	if !d.take(c) {
		d.failSyntax()
	}
}

func (d *decoder) end() {
	if d.peek() != 0 {
		d.failSyntax()
	}
}

// open starts a list or an object, and reports whether it has a first part.
func (d *decoder) open(opening, closing byte) bool {
	d.expect(opening)
	return d.err == nil && !d.take(closing)
}

// next reports whether a list or an object has another part, and else ends it.
func (d *decoder) next(closing byte) bool {
	if d.take(',') {
		return true
	}
	d.expect(closing)
	return false
}

func (d *decoder) key() []byte {
	key := d.text()
	d.expect(':')
	return key
}

// text reads a string, and returns what it stands for.
func (d *decoder) text() []byte {
	if d.peek() != '"' {
		d.failSyntax()
	}
	quoted := d.skip()
	if d.err != nil {
		return nil
	}
	if plain := quoted[1 : len(quoted)-1]; bytes.IndexByte(plain, '\\') < 0 && utf8.Valid(plain) {
		return plain
	}
	var text string
	d.fail(json.Unmarshal(quoted, &text))
	return []byte(text)
}

// skip reads a value, and returns it as it is written.
func (d *decoder) skip() []byte {
	first := d.peek()
	start := d.at
	switch first {
	case '"':
		d.skipString()
	case '{', '[':
		d.skipBrackets()
	default:
		for d.at < len(d.data) && d.data[d.at] > ' ' && d.data[d.at] != ',' && d.data[d.at] != '}' && d.data[d.at] != ']' {
			d.at++
		}
		if d.at == start {
			d.failSyntax()
		}
	}
	return d.data[start:d.at]
}

func (d *decoder) skipString() {
	for d.at++; d.at < len(d.data); d.at++ {
		switch d.data[d.at] {
		case '\\':
			d.at++
		case '"':
			d.at++
			return
		}
	}
	d.at = len(d.data)
	d.failSyntax()
}

func (d *decoder) skipBrackets() {
	for depth := 0; d.at < len(d.data); {
		switch d.data[d.at] {
		case '"':
			d.skipString()
			continue
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		if d.at++; depth == 0 {
			return
		}
	}
	d.failSyntax()
}
