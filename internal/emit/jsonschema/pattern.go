package jsonschema

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/crdloom/crdloom/internal/parallel"
)

// commonSyntax matches the expressions that mean the same to Go and to JavaScript with its flag u.
// It leaves out the dot and \s, which match other characters there.
var commonSyntax = func() *regexp.Regexp {
	const (
		escaped  = `\\[$()*+./?\[\\\]^{|}fnrt]`
		named    = `\\[dDwW]|\\[pP]\{(L[lmotu]?|[MNPSZ][a-z]?)\}`
		inClass  = `([^-\[\\\]^]|\\-|` + escaped + `)`
		class    = `\[\^?-?(` + inClass + `(-` + inClass + `)?|` + named + `)+-?\]`
		count    = `(0|[1-9]\d*)`
		repeated = `(([*+?]|\{` + count + `(,` + count + `?)?\})\??)?`
	)
	return regexp.MustCompile(`^(([^$(*+.?\[\\\]^{|}]|` + escaped + `|` + named + `|` + class + `)` + repeated + `|\((\?:)?|[$^|]|\\[bB])*$`)
}()

// portable spells a Go regular expression so that editors, which run JavaScript, and
// kubeconform, which runs Go, read it as a server does. It returns "" for one that a server refuses.
// Schemas repeat a few patterns thousands of times, so each is read once.
var portable = parallel.Memoized(respell)

func respell(pattern string) string {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	switch {
	case err != nil:
		return ""
	case commonSyntax.MatchString(pattern):
		return pattern
	default:
		return spell(parsed, true, true)
	}
}

const anyCharacter, noCharacter = `[\s\S]`, `[^\s\S]`

var fixedSpellings = map[syntax.Op]string{
	syntax.OpNoMatch: noCharacter, syntax.OpAnyChar: anyCharacter, syntax.OpAnyCharNotNL: `[^\n]`,
	syntax.OpBeginText: `^`, syntax.OpEndText: `$`, syntax.OpWordBoundary: `\b`, syntax.OpNoWordBoundary: `\B`,
}

// spell is told whether re starts or ends the whole expression. Only there can the start or the end of a
// line be spelled, by taking in the line break. Elsewhere it is left out, so that more strings match.
func spell(re *syntax.Regexp, isFirst, isLast bool) string {
	var parts []string
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			parts = append(parts, spellLiteral(r, re.Flags&syntax.FoldCase != 0))
		}
	case syntax.OpCharClass:
		return spellClass(re.Rune)
	case syntax.OpBeginLine:
		if isFirst {
			return `(^|\n)`
		}
	case syntax.OpEndLine:
		if isLast {
			return `(\n|$)`
		}
	case syntax.OpCapture:
		return spell(re.Sub[0], isFirst, isLast)
	case syntax.OpConcat:
		for i, sub := range re.Sub {
			parts = append(parts, spell(sub, isFirst && i == 0, isLast && i == len(re.Sub)-1))
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			parts = append(parts, spell(sub, isFirst, isLast))
		}
		return "(" + strings.Join(parts, "|") + ")"
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		return spellRepeat(re)
	default:
		return fixedSpellings[re.Op]
	}
	return strings.Join(parts, "")
}

func spellRepeat(re *syntax.Regexp) string {
	sub := re.Sub[0]
	text := spell(sub, false, false)
	isAtom := sub.Op == syntax.OpLiteral && len(sub.Rune) == 1 || slices.Contains([]syntax.Op{syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL}, sub.Op)
	if !isAtom {
		text = "(" + text + ")"
	}
	switch {
	case re.Op != syntax.OpRepeat:
		return text + map[syntax.Op]string{syntax.OpStar: "*", syntax.OpPlus: "+", syntax.OpQuest: "?"}[re.Op]
	case re.Max == re.Min:
		return fmt.Sprintf("%s{%d}", text, re.Min)
	case re.Max < 0:
		return fmt.Sprintf("%s{%d,}", text, re.Min)
	default:
		return fmt.Sprintf("%s{%d,%d}", text, re.Min, re.Max)
	}
}

func spellLiteral(r rune, ignoresCase bool) string {
	text := spellRune(r)
	if !ignoresCase || unicode.SimpleFold(r) == r {
		return text
	}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		text += spellRune(other)
	}
	return "[" + text + "]"
}

// spellClass takes the first and the last character of each range.
func spellClass(ranges []rune) string {
	opening := "["
	if len(ranges) > 0 && ranges[0] == 0 && ranges[len(ranges)-1] == unicode.MaxRune {
		opening, ranges = "[^", slices.Clone(ranges[1:len(ranges)-1])
		for i := 0; i < len(ranges); i += 2 {
			ranges[i], ranges[i+1] = ranges[i]+1, ranges[i+1]-1
		}
	}
	var members strings.Builder
	for pair := range slices.Chunk(ranges, 2) {
		low, high := pair[0], pair[1]
		// No text holds a surrogate, and JSON cannot.
		if utf16.IsSurrogate(low) {
			low = 0xE000
		}
		if utf16.IsSurrogate(high) {
			high = 0xD7FF
		}
		if low <= high {
			members.WriteString(strings.ReplaceAll(spellRune(low), "-", `\-`))
		}
		if low < high {
			members.WriteString("-" + strings.ReplaceAll(spellRune(high), "-", `\-`))
		}
	}
	if members.Len() == 0 {
		return map[string]string{"[": noCharacter, "[^": anyCharacter}[opening]
	}
	return opening + members.String() + "]"
}

func spellRune(r rune) string {
	if r <= unicode.MaxLatin1 && !unicode.IsPrint(r) {
		return fmt.Sprintf(`\x%02X`, r)
	}
	return regexp.QuoteMeta(string(r))
}
