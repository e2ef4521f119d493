package short

import (
	"maps"
	"slices"
	"strings"
)

// plainWords are English words that descriptions write in capitals for emphasis, or as a keyword of some
// protocol or language, and those that identifiers often cut in two, as TimeOut does.
var plainWords = wordSet(`must shall not no note all any only and or but if else then is are be was do does may can will never always
	none one two new old both each same this that the it its in on off of at by to as an up us am me we so for from with out per via
	true false yes null nil empty todo fixme warn info debug error trace fatal alpha beta use used set unset get put post patch head
	read write add drop allow deny skip stop start first last next after over more less very now here also max min auto
	name value key type kind file path host port user group role table view grant where order limit count time date size list
	log env arg pod job run end raw low high timeout timestamp hostname username filename namespace metadata endpoint whitespace regex`)

// longestAcronym is the length past which a word in capitals is taken for an ordinary one.
const longestAcronym = len("HTTPS")

// usage counts the ways in which a word is written.
type usage struct {
	// plain counts it in prose, with no capital past its first letter.
	plain int
	// others counts its other spellings, in prose or in identifiers.
	others map[string]int
	// isInName says that one of those is part of an identifier, as OOM is of evictAfterOOM. That is never emphasis.
	isInName bool
	// isPlainInTypeName says that a kind, or a type that a description names, has it with one capital.
	isPlainInTypeName bool
	// isAcronymInOwnText says that it stands in capitals in the description of a key that has it.
	isAcronymInOwnText bool
	// isShoutedValue says that an enum has it in capitals, so that prose may only be quoting that value.
	isShoutedValue bool
}

// spelling returns how a word is to be written, or "" if it has only its first letter in capitals.
func (u *usage) spelling(word string) string {
	if len(u.others) == 0 || plainWords[word] || u.isPlainInTypeName && !u.isInName {
		return ""
	}
	best := slices.MaxFunc(slices.Sorted(maps.Keys(u.others)), func(a, b string) int { return u.others[a] - u.others[b] })
	// Prose writes an acronym in lower case now and then, and an ordinary word nearly always.
	isCommonest, isCommon := u.others[best] > u.plain, 3*u.others[best] > u.plain
	letterCount := len(strings.TrimRight(word, "0123456789"))
	isShort := letterCount <= len("OOM")
	var isRight bool
	switch {
	case !isAcronym(best):
		isRight = isCommonest
	case letterCount > longestAcronym:
		return ""
	case !hasVowel(word):
		isRight = true
	case u.isInName:
		isRight = isCommon
	case u.isShoutedValue:
		return ""
	case u.isAcronymInOwnText:
		isRight = isCommonest || isShort && isCommon
	default:
		isRight = isCommonest && isShort
	}
	if !isRight {
		return ""
	}
	return best
}

func hasVowel(word string) bool { return strings.ContainsAny(word, "aeiouyAEIOUY") }
