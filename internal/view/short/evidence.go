package short

import (
	"go/token"
	"strings"
	"unicode"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
)

// A Go comment starts with the name of what it describes, and controller-gen makes
// descriptions of comments. So a description often gives the authors' name away.

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	articles = wordSet("A An The")
	// notNames are words that often start a description before a verb, as in "This is", and name no type.
	notNames = wordSet(`This It Each That There These Those What Which One All Any Only If When Here Optional Required Deprecated
		Note NOTE TODO WARNING List Array Map Set Use Define Specify Configure Represents Contains Defines Describes Holds Specifies`)
	verbs = wordSet(`is are defines define describes describe represents represent contains contain holds specifies configures provides
		identifies references refers embodies allows selects indicates stores encapsulates maps wraps captures declares
		controls determines lists includes has can matches sets enables exposes tracks records reports expresses models
		details summarizes groups associates points gives tells denotes instructs keeps shows carries helps lets extends
		struct`)
)

// opening returns the first word of a description, past an article, and the word after it.
func opening(description string) (first, next string, hasArticle bool) {
	var words [3]string
	count := 0
	for word := range strings.FieldsSeq(description[:min(len(description), 200)]) {
		words[count] = word
		if count++; count == len(words) {
			break
		}
	}
	if hasArticle = articles[words[0]]; hasArticle {
		words[0], words[1] = words[1], words[2]
	}
	return strings.Trim(words[0], "`:,."), strings.ToLower(words[1]), hasArticle
}

// nameInDescription returns the name of the type that a description was written for, or "".
func nameInDescription(node *schema.Node) string {
	first, next, hasArticle := opening(node.Description)
	if notNames[first] || len(first) > longestName || !isASCIIName(first) {
		return ""
	}
	// A plural acronym, such as URLs, is one word.
	isCompound := len(naming.Words(first)) > 1 && strings.ContainsFunc(strings.TrimSuffix(first, "s"), unicode.IsLower)
	if node.Role != schema.Property {
		if isCompound && !hasArticle || verbs[next] || isCompound && (next == "" || next == "for" || next == "to") {
			return first
		}
		return ""
	}
	// A field's description starts with the field's name, unless it is that of its type.
	key := strings.ToLower(node.Key)
	if lower := strings.ToLower(first); isCompound && (verbs[next] || next == "for" || next == "to") && !hasArticle && lower != letters(key) && !strings.Contains(key, lower) {
		return first
	}
	return ""
}

func isASCIIName(word string) bool {
	return token.IsExported(word) && isAlphanumeric(word)
}

// isAlphanumeric reports whether a text has only ASCII letters and digits.
func isAlphanumeric(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') })
}

// letters removes all but letters and digits.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}

// spellingInDescription returns a key as its description spells it: CABundle, from
// "CABundle is". It returns "" if the description only capitalises the first letter.
func spellingInDescription(property *schema.Node) string {
	first, _, hasArticle := opening(property.Description)
	isShouted := len(first) > len("HTTPS") && !strings.ContainsFunc(first, unicode.IsLower)
	if hasArticle || !isASCIIName(first) || !strings.EqualFold(first, letters(property.Key)) || isShouted || first == naming.Capitalize(property.Key) {
		return ""
	}
	if len(naming.Words(first)) < len(naming.Words(property.Key)) && !strings.ContainsFunc(first[1:], unicode.IsUpper) {
		return ""
	}
	return first
}
