package namesfile

import (
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/view/goapi"
)

// tagWords returns a field's struct tags as words of its line, in which a space is spelled \x20.
func tagWords(field *goapi.Field) (words []string) {
	for _, tag := range field.OtherTags {
		words = append(words, strings.ReplaceAll(tag, " ", `\x20`))
	}
	return words
}

// takeTags gives a field the struct tags among the words of its line, and returns the other words.
func takeTags(field *goapi.Field, words []string) (others []string) {
	for _, word := range words {
		name, quoted, _ := strings.Cut(word, ":")
		if value, err := strconv.Unquote(quoted); err == nil && name != "json" && StructTag.MatchString(word) {
			field.OtherTags = append(field.OtherTags, goapi.StructTag(name, value))
		} else {
			others = append(others, word)
		}
	}
	return others
}
