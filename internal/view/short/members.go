package short

import (
	"slices"
	"strings"
	"unicode"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

// fieldSpelling is a property's key as a Go name.
func (c *policy) fieldSpelling(property *schema.Node) string {
	if spelling := spellingInDescription(property); spelling != "" {
		return c.speller.Respell(spelling)
	}
	if c.spelledKeys[property.Key] == "" {
		c.spelledKeys[property.Key] = naming.Exported(letters(c.speller.Segment(property.Key)))
	}
	return c.spelledKeys[property.Key]
}

// spellings lists other ways to write a key or a value, for when the usual one is taken.
func spellings(text string) []string {
	var capitalized string
	for _, word := range naming.Words(text) {
		capitalized += naming.Capitalize(word)
	}
	escaped := naming.Capitalize(strings.ReplaceAll(naming.Escape(text), "_", "Underscore"))
	if capitalized == "" {
		return []string{escaped}
	}
	return []string{capitalized, escaped}
}

func (c *policy) nameFields(e *resolve.Entry) {
	fresh, taken := c.TakeKnownFieldNames(e)
	if len(fresh) == 0 {
		return
	}
	taken.Reserve(e.ReservedFieldNames()...)
	keys, usual := make([]string, len(fresh)), make([]string, len(fresh))
	for i, m := range fresh {
		keys[i], usual[i] = m.Key, c.fieldSpelling(m.Slots[0].Node)
	}
	others := func(i int) (names []string) {
		for _, spelling := range spellings(keys[i]) {
			names = append(names, naming.Exported(spelling))
		}
		return append(names, usual[i]+"Field", usual[i]+"Value")
	}
	for i, name := range pickNames(keys, usual, others, func(name string) bool { return !taken[name] }, func(name string) { taken[name] = true }) {
		fresh[i].Name = name
	}
}

// pickNames gives each text its usual name, or else one of its others. Where several want one
// name, the text that is closest to it wins: podIP gets PodIP, and podIp another.
func pickNames(texts, usual []string, others func(i int) []string, isFree func(string) bool, take func(string)) []string {
	names := make([]string, len(texts))
	for _, written := range []func(string) string{func(text string) string { return text }, naming.Capitalize, func(string) string { return "" }} {
		for i, text := range texts {
			if names[i] == "" && isFree(usual[i]) && strings.HasSuffix(usual[i], written(text)) {
				names[i] = usual[i]
				take(usual[i])
			}
		}
	}
	for i := range texts {
		if names[i] == "" {
			names[i] = firstFree(append([]string{usual[i]}, others(i)...), isFree)
			take(names[i])
		}
	}
	return names
}

// nameConstants names the constant of each new value of an enum.
func (c *policy) nameConstants(e *resolve.Entry) {
	fresh := e.UnnamedConstants()
	if len(fresh) == 0 || e.Name == "" {
		return
	}
	values, usual := make([]string, len(fresh)), make([]string, len(fresh))
	hasShoutedWords := slices.ContainsFunc(e.KnownConstants, func(constant *goapi.Constant) bool {
		return isShouted(constant.Value) && len(constant.Value) > len("ICMP") && hasVowel(constant.Value)
	})
	for i, constant := range fresh {
		words := constant.Value
		// If some value is a word in capitals, such as DELETE, all that could be are taken for words: Delete, Get. Known acronyms stay.
		if isShouted(words) && (hasShoutedWords && hasVowel(words) || c.vocabulary.isOrdinary(words)) {
			words = strings.ToLower(words)
		}
		values[i], usual[i] = constant.Value, e.Name+letters(c.speller.Segment(words))
	}
	others := func(i int) (names []string) {
		for _, spelling := range spellings(values[i]) {
			names = append(names, e.Name+spelling)
		}
		return append(names, usual[i]+letterCase(values[i]), usual[i]+"Value")
	}
	for i, name := range pickNames(values, usual, others, func(name string) bool { return c.IsFree(e, name) }, func(name string) { c.Take(e, name) }) {
		fresh[i].Name = name
	}
}

func isShouted(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsUpper(r) })
}

func letterCase(text string) string {
	switch text {
	case strings.ToLower(text):
		return "Lower"
	case strings.ToUpper(text):
		return "Upper"
	default:
		return "Value"
	}
}
