package naming

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

var symbolNames = map[rune]string{
	' ': "Space", '!': "Not", '"': "Quote", '#': "Hash", '$': "Dollar", '%': "Percent", '&': "And", '\'': "Apostrophe",
	'(': "OpenParen", ')': "CloseParen", '*': "Star", '+': "Plus", ',': "Comma", '-': "Dash", '.': "Dot", '/': "Slash",
	':': "Colon", ';': "Semicolon", '<': "Less", '=': "Equal", '>': "Greater", '?': "Question", '@': "At",
	'[': "OpenBracket", '\\': "Backslash", ']': "CloseBracket", '^': "Caret", '`': "Backtick", '{': "OpenBrace",
	'|': "Pipe", '}': "CloseBrace", '~': "Tilde",
}

// Escape writes a key in the characters of an identifier, and keeps its case
// and punctuation apart: "blue-green" is blueDashgreen, "<=" is LessEqual.
func Escape(key string) string {
	switch key {
	case "":
		return "Empty"
	case "_":
		return "Underscore"
	}
	var escaped strings.Builder
	for _, r := range key {
		if name, isSymbol := symbolNames[r]; isSymbol {
			escaped.WriteString(name)
		} else if r == '_' || !isSeparator(r) {
			escaped.WriteRune(r)
		} else {
			fmt.Fprintf(&escaped, "U%04X", r)
		}
	}
	return escaped.String()
}

// Digest returns a short hash, as the suffix of last resort for names that clash.
func Digest(identity string) string {
	sum := sha256.Sum256([]byte(identity))
	return fmt.Sprintf("%x", sum[:5])
}

// Claim asks a Scope for an identifier.
type Claim struct {
	// Name holds the plain name, and is replaced if that cannot be had.
	Name *string
	// Fallbacks returns the other names in order of preference. If all are taken, a Digest of
	// identity is added, so identity must differ between claims. It is called only after a clash.
	Fallbacks func() (names []string, identity string)
}

// Scope is a set of identifiers that must differ.
type Scope map[string]bool

// Reserve takes names out of use.
func (s Scope) Reserve(names ...string) {
	for _, name := range names {
		s[name] = true
	}
}

// FirstKeeps settles claims that are sorted by precedence: the first to ask for
// a plain name keeps it.
func (s Scope) FirstKeeps(claims []Claim) {
	var losers []Claim
	for _, claim := range claims {
		if s[*claim.Name] {
			losers = append(losers, claim)
		}
		s[*claim.Name] = true
	}
	s.fallBack(losers)
}

// NoneKeeps settles claims so that a name that two ask for goes to neither.
// A later clash then breaks callers' builds instead of changing their meaning.
func (s Scope) NoneKeeps(claims []Claim) { s.fallBack(s.grantUncontested(claims)) }

func (s Scope) grantUncontested(claims []Claim) (losers []Claim) {
	demand := make(map[string]int, len(claims))
	for _, claim := range claims {
		demand[*claim.Name]++
	}
	for _, claim := range claims {
		if s[*claim.Name] || demand[*claim.Name] > 1 {
			losers = append(losers, claim)
		}
		s[*claim.Name] = true
	}
	return losers
}

func (s Scope) fallBack(claims []Claim) {
	for round := 0; len(claims) > 0; round++ {
		for _, claim := range claims {
			if names, identity := claim.Fallbacks(); round < len(names) {
				*claim.Name = names[round]
			} else {
				*claim.Name += "_" + Digest(identity)
			}
		}
		claims = s.grantUncontested(claims)
	}
}

// ID spells a type's name in small letters, digits and dashes, as the names file
// refers to it. Four digits of a digest follow, unless place is empty.
func ID(name, place string) string {
	id := strings.Join(strings.FieldsFunc(strings.ToLower(strings.Join(Words(name), "-")), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	}), "-")
	if place == "" {
		return id
	}
	return strings.TrimPrefix(id+"-", "-") + Digest(place)[:4]
}
