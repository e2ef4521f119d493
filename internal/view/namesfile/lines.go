package namesfile

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// lines is YAML that is written a key at a time, with the user's comments.
type lines struct {
	bytes.Buffer
	// comments are those not yet written, by path. keys lead to the last line.
	comments map[string]comment
	keys     []string
}

// longestKey is below YAML's limit for a key on the line of its value.
const longestKey = 1000

const spaces = "            "

func (w *lines) line(depth int, key, value string) {
	indent := spaces[:2*depth]
	c := w.takeComment(depth, key)
	for _, line := range c.above {
		w.WriteString(indent + line + "\n")
	}
	key = scalar(key)
	if len(key) > longestKey {
		key = "? " + key + "\n" + indent
	}
	w.WriteString(indent)
	w.WriteString(key)
	w.WriteByte(':')
	for _, part := range []string{value, c.beside} {
		if part != "" {
			w.WriteByte(' ')
			w.WriteString(part)
		}
	}
	w.WriteByte('\n')
}

// optional writes a line unless its value, which is text, is empty.
func (w *lines) optional(depth int, key, value string) {
	if value != "" {
		w.line(depth, key, scalar(value))
	}
}

func (w *lines) takeComment(depth int, key string) comment {
	if len(w.comments) == 0 {
		return comment{}
	}
	w.keys = append(w.keys[:depth], key)
	path := "\n" + strings.Join(w.keys, "\n")
	defer delete(w.comments, path)
	return w.comments[path]
}

// remainingComments ends the file with the comments that stood there, and with those whose line has gone.
func (w *lines) remainingComments(all comments) {
	for _, c := range all {
		if _, remains := w.comments[c.path]; !remains {
			continue
		}
		for _, line := range append(slices.Clone(c.above), c.beside) {
			if line != "" {
				w.WriteString(line + "\n")
			}
		}
	}
}

// scalar quotes text that YAML could read as anything else.
func scalar(text string) string {
	isPlain := text != "" && text != "<<" && !strings.HasSuffix(text, ":")
	for i := 0; i < len(text) && isPlain; i++ {
		c := text[i]
		isPlain = c|0x20 >= 'a' && c|0x20 <= 'z' || c == '<' || i > 0 && (c >= '0' && c <= '9' || strings.IndexByte("-_./:*[]>", c) >= 0 ||
			c == ' ' && text[i-1] != ':' && i < len(text)-1)
	}
	if isPlain && (len(text) > len("false") || !slices.Contains(yamlWords, strings.ToLower(text))) {
		return text
	}
	return strconv.Quote(text)
}

var yamlWords = strings.Fields("y n yes no on off true false null")
