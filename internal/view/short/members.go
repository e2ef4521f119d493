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
		return spelling
	}
	return naming.Exported(letters(c.speller.Segment(property.Key)))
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
	candidates := make([][]string, len(fresh))
	keys := make([]string, len(fresh))
	for i, m := range fresh {
		usual := c.fieldSpelling(m.Slots[0].Node)
		candidates[i], keys[i] = []string{usual}, m.Key
		for _, spelling := range spellings(m.Key) {
			candidates[i] = append(candidates[i], naming.Exported(spelling))
		}
		candidates[i] = append(candidates[i], usual+"Field", usual+"Value")
	}
	for i, name := range pickNames(keys, candidates, func(name string) bool { return !taken[name] }, func(name string) { taken[name] = true }) {
		fresh[i].Name = name
	}
}

// pickNames picks one of its candidates for each text. Where several want one name, the
// text that is closest to it wins: podIP gets PodIP, and podIp its next candidate.
func pickNames(texts []string, candidates [][]string, isFree func(string) bool, take func(string)) []string {
	names := make([]string, len(texts))
	for _, written := range []func(string) string{func(text string) string { return text }, naming.Capitalize, func(string) string { return "" }} {
		for i, text := range texts {
			if usual := candidates[i][0]; names[i] == "" && isFree(usual) && strings.HasSuffix(usual, written(text)) {
				names[i] = usual
				take(usual)
			}
		}
	}
	for i := range texts {
		if names[i] == "" {
			names[i] = firstFree(candidates[i], isFree)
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
	candidates := make([][]string, len(fresh))
	values := make([]string, len(fresh))
	hasShoutedWords := slices.ContainsFunc(e.KnownConstants, func(constant *goapi.Constant) bool {
		return isShouted(constant.Value) && len(constant.Value) > len("ICMP") && strings.ContainsAny(constant.Value, "AEIOUY")
	})
	for i, constant := range fresh {
		values[i] = constant.Value
		usual := constant.Value
		// If some value is a word in capitals, such as DELETE, all are taken for words: Delete, Get. Known acronyms stay.
		if hasShoutedWords && isShouted(usual) {
			usual = strings.ToLower(usual)
		}
		usual = letters(c.speller.Segment(usual))
		for _, spelling := range slices.Concat([]string{usual}, spellings(constant.Value), []string{usual + letterCase(constant.Value), usual + "Value"}) {
			candidates[i] = append(candidates[i], e.Name+spelling)
		}
	}
	for i, name := range pickNames(values, candidates, func(name string) bool { return c.IsFree(e, name) }, func(name string) { c.Take(e, name) }) {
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
