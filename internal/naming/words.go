// Package naming makes identifiers, folder names and file names, as pure
// functions of the names in a schema. No result depends on the order in which
// names are met.
package naming

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// goInitialisms are those that Go's linters know, and three from networking.
const goInitialisms = `ACL AMQP API ASCII CIDR CPU CSS DB DNS EOF GID GUID HTML HTTP HTTPS ID IP IPv4 IPv6 JSON QPS RAM RPC
	RTP SIP SLA SMTP SQL SSH TCP TLS TS TTL UDP UI UID URI URL UTF8 UUID VM XML XMPP XSRF XSS`

// Speller spells keys and enum values the way Go does.
type Speller struct {
	initialisms map[string]string
	// learned has the spellings that some schemas give their own words, by the word in lower case.
	learned map[string]string
}

// NewSpeller returns a Speller that knows Go's initialisms and these, which
// are given as they are to be written.
func NewSpeller(initialisms ...string) *Speller {
	speller := &Speller{initialisms: map[string]string{}}
	for _, spelling := range append(strings.Fields(goInitialisms), initialisms...) {
		speller.initialisms[strings.ToLower(spelling)] = spelling
	}
	return speller
}

// Learning returns a Speller that also has these spellings. Its initialisms still come first.
func (s *Speller) Learning(spellings map[string]string) *Speller {
	// A spelling of two words, such as ApiServer, has to agree with how each is spelled alone.
	ofParts := &Speller{initialisms: s.initialisms, learned: spellings}
	learned := make(map[string]string, len(spellings))
	for word, spelling := range spellings {
		learned[word] = ofParts.Segment(spelling)
	}
	return &Speller{initialisms: s.initialisms, learned: learned}
}

// Respell gives the learned words of an identifier their spellings, and leaves the others as they are.
func (s *Speller) Respell(name string) string {
	var respelled strings.Builder
	for _, word := range WholeWords(name) {
		if s.learnedWord(word) != "" {
			word = s.word(word)
		}
		respelled.WriteString(word)
	}
	return respelled.String()
}

// Segment spells a key as one part of a longer identifier: podCidrs is PodCIDRs.
func (s *Speller) Segment(key string) string {
	words := Words(key)
	if s.learned != nil {
		// The Ds of podIDs must not be taken for a learned DS.
		words = WholeWords(key)
	}
	if len(words) == 0 {
		return Escape(key)
	}
	shouted := len(words) > 1 && !strings.ContainsFunc(key, unicode.IsLower) && strings.ContainsFunc(key, isSeparator)
	var segment strings.Builder
	for i, word := range words {
		if shouted {
			word = strings.ToLower(word)
		}
		// 1.2 and 12 must not read alike.
		if i > 0 && isDigit(word[0]) && isDigit(words[i-1][len(words[i-1])-1]) {
			segment.WriteByte('_')
		}
		segment.WriteString(s.word(word))
	}
	return segment.String()
}

// Field spells a key as a whole exported identifier.
func (s *Speller) Field(key string) string { return Exported(s.Segment(key)) }

func (s *Speller) word(word string) string {
	lower := strings.ToLower(word)
	if spelling, known := s.initialisms[lower]; known {
		return spelling
	}
	for _, stem := range []string{strings.TrimRight(lower, "0123456789"), strings.TrimSuffix(lower, "s")} {
		if spelling, known := s.initialisms[stem]; known {
			return spelling + lower[len(stem):]
		}
	}
	return cmp.Or(s.learnedWord(word), Capitalize(word))
}

// learnedWord returns "" for a word that is not learned, or that has capitals of its own past the first letter.
func (s *Speller) learnedWord(word string) string {
	if len(s.learned) == 0 || strings.ContainsFunc(word[1:], unicode.IsUpper) {
		return ""
	}
	lower := strings.ToLower(word)
	stems := []string{lower, strings.TrimRight(lower, "0123456789")}
	// The plural of a shorter word is too often another word: HA and has.
	if len(lower) > len("has") {
		stems = append(stems, strings.TrimSuffix(lower, "s"))
	}
	for _, stem := range stems {
		if spelling, known := s.learned[stem]; known {
			return spelling + lower[len(stem):]
		}
	}
	return ""
}

// Words splits a key at punctuation and at changes of case. Digits stay with
// the word before them: "ipv4HTTPServer-id" is ipv4, HTTP, Server, id.
func Words(key string) []string {
	var words []string
	start, previous := -1, rune(0)
	for i, r := range key {
		if start >= 0 && (isSeparator(r) || unicode.IsUpper(r) && startsWord(previous, key[i+utf8.RuneLen(r):])) {
			words, start = append(words, key[start:i]), -1
		}
		if start < 0 && !isSeparator(r) {
			start = i
		}
		previous = r
	}
	if start >= 0 {
		words = append(words, key[start:])
	}
	return words
}

// WholeWords is Words, except that it keeps IPv4, and a plural such as CIDRs, in one piece.
func WholeWords(key string) []string {
	words := Words(key)
	whole := words[:0]
	for _, word := range words {
		last := len(whole) - 1
		isRest := len(word) == 2 && word[1] == 's' || strings.HasPrefix(word, "Pv") && len(word) > 2 && isDigit(word[2])
		if isRest && last >= 0 && !strings.ContainsFunc(whole[last], isNoCapital) && strings.Contains(key, whole[last]+word) {
			whole[last] += word
		} else {
			whole = append(whole, word)
		}
	}
	return whole
}

func isNoCapital(r rune) bool { return !unicode.IsUpper(r) }

// startsWord reports whether a capital between previous and rest begins a word.
func startsWord(previous rune, rest string) bool {
	next, _ := utf8.DecodeRuneInString(rest)
	return !unicode.IsUpper(previous) || unicode.IsLower(next)
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
func isDigit(b byte) bool     { return b >= '0' && b <= '9' }

// Capitalize upper-cases the first letter of a word.
func Capitalize(word string) string {
	first, size := utf8.DecodeRuneInString(word)
	if upper := unicode.ToUpper(first); upper != first && unicode.IsLetter(upper) {
		return string(upper) + word[size:]
	}
	return word
}

// Exported puts an X before a segment that has no capital to start with.
func Exported(segment string) string {
	if first, _ := utf8.DecodeRuneInString(segment); !unicode.IsUpper(first) {
		return "X" + segment
	}
	return segment
}

// Kind spells a kind as written, but exported and without dashes.
func Kind(kind string) string {
	var name strings.Builder
	for part := range strings.SplitSeq(kind, "-") {
		name.WriteString(Capitalize(part))
	}
	return name.String()
}
