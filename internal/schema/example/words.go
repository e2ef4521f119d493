package example

import (
	"strings"
	"unicode"
)

// wordsOf returns the stem of each word of a text. A key such as matchLabels or match_labels is one word.
func wordsOf(text string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		words[stem(word)] = true
	}
	return words
}

// stem makes the spellings of a word equal: backendRefs, BackendRef and backend_refs.
func stem(word string) string {
	word = strings.ToLower(strings.ReplaceAll(word, "_", ""))
	for _, ending := range []string{"s", "e"} {
		word = strings.TrimSuffix(word, ending)
	}
	return word
}
