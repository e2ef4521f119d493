package short

import (
	"slices"
	"strings"
	"unicode"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

// prefixes are no words of their own, so ReDirect does not say how to spell redirect.
var prefixes = wordSet("Re Un De Sub Pre Non Auto")

// vocabulary is how a group's keys and descriptions write the words that its Go names are made of.
// It only counts, so the order in which they are read does not matter.
type vocabulary struct {
	// usages and spellings are by the word in lower case. Only words with capitals inside have a spelling.
	usages    map[string]*usage
	spellings map[string]string
}

// texts is what a group's generated types have to learn from, with nothing twice.
type texts struct {
	// names are keys and kinds. typeNames are kinds, and the names that descriptions give to items.
	names, typeNames, values map[string]bool
	descriptions             map[description]bool
}

type description struct{ key, text string }

func textsOf(entries []*resolve.Entry) texts {
	t := texts{names: map[string]bool{}, typeNames: map[string]bool{}, values: map[string]bool{}, descriptions: map[description]bool{}}
	for _, e := range entries {
		for key, m := range e.Members {
			for i, slot := range m.Slots {
				if i == 0 || slot.Node.Description != m.Slots[i-1].Node.Description {
					t.names[key], t.descriptions[description{key, slot.Node.Description}] = true, true
				}
			}
		}
		for _, p := range e.Places {
			for _, value := range p.Values {
				t.values[value] = true
			}
			if p.Holder == nil {
				t.names[p.Kind.Schema.Name], t.typeNames[p.Kind.Schema.Name] = true, true
				t.descriptions[description{"", p.Node.Description}] = true
			} else if p.Node.Role != schema.Property {
				t.typeNames[nameInDescription(p.Node)] = true
				t.descriptions[description{p.Holder.Node.Key, p.Node.Description}] = true
			}
		}
	}
	return t
}

func learnVocabulary(entries []*resolve.Entry, speller *naming.Speller) *vocabulary {
	v, t := &vocabulary{usages: map[string]*usage{}, spellings: map[string]string{}}, textsOf(entries)
	for value := range t.values {
		v.addWordsOf(value, !strings.ContainsFunc(value, unicode.IsLower))
	}
	for _, names := range []map[string]bool{t.names, t.typeNames} {
		for name := range names {
			v.addWordsOf(name, false)
		}
	}
	for name := range t.names {
		v.readIdentifier(name)
	}
	for name := range t.typeNames {
		v.readTypeName(name, speller)
	}
	for d := range t.descriptions {
		v.readProse(d.text, d.key)
	}
	for word, u := range v.usages {
		if spelling := u.spelling(word); spelling != "" {
			v.spellings[word] = spelling
		}
	}
	return v
}

// addWordsOf notes the words whose spelling matters.
func (v *vocabulary) addWordsOf(name string, isShoutedValue bool) {
	for _, word := range naming.WholeWords(name) {
		lower := strings.ToLower(word)
		for _, form := range []string{lower, strings.TrimRight(lower, "0123456789"), strings.TrimSuffix(lower, "s")} {
			if v.usages[form] == nil && len(form) > 1 {
				v.usages[form] = new(usage)
			}
		}
		if isShoutedValue && v.usages[lower] != nil {
			v.usages[lower].isShoutedValue = true
		}
	}
}

// usageOf returns nil for a word that no name has. It is called for every word of prose, so it does not allocate.
func (v *vocabulary) usageOf(word string) *usage {
	var lower [32]byte
	if len(word) > len(lower) {
		return nil
	}
	for i := range len(word) {
		lower[i] = word[i]
		if isCapital(word[i]) {
			lower[i] += 'a' - 'A'
		}
	}
	return v.usages[string(lower[:len(word)])]
}

func isCapital(b byte) bool { return b >= 'A' && b <= 'Z' }

func (v *vocabulary) readProse(text, key string) {
	for field := range strings.FieldsSeq(text) {
		// What has other punctuation is quoted, or is a URL, a variable or a label such as "NOTE:".
		word := strings.TrimRight(strings.TrimLeft(field, "("), ".,;)?")
		if word == "" || !isAlphanumeric(word) {
			continue
		}
		u := v.usageOf(word)
		switch {
		case !strings.ContainsFunc(word[1:], unicode.IsUpper):
			// A description starts with its field's name, which says nothing of how prose spells the word.
			isFieldName := strings.HasPrefix(text, word) && strings.EqualFold(word, key)
			if u != nil && !isFieldName {
				u.plain++
			}
		case isAcronym(strings.TrimSuffix(word, "s")):
			v.readAcronym(strings.TrimSuffix(word, "s"), key)
		default:
			v.readIdentifier(word)
		}
	}
}

func isAcronym(word string) bool {
	return len(word) > 1 && isCapital(word[0]) && isCapital(word[1]) && !strings.ContainsFunc(word, unicode.IsLower)
}

func (v *vocabulary) readAcronym(word, key string) {
	u := v.count(word)
	if u != nil && !u.isAcronymInOwnText {
		u.isAcronymInOwnText = slices.ContainsFunc(naming.Words(key), func(own string) bool {
			return strings.EqualFold(own, word) || strings.EqualFold(own, word+"s")
		})
	}
}

// readIdentifier finds acronyms in a name, and pairs of words that some key writes as one: OpenStack for openstack.
func (v *vocabulary) readIdentifier(name string) {
	if !strings.ContainsFunc(name, unicode.IsLower) || !isAlphanumeric(name) {
		return
	}
	words := naming.WholeWords(name)
	countAsPart := func(spelling string) {
		if u := v.count(spelling); u != nil && len(spelling) < len(name) {
			u.isInName = true
		}
	}
	for i, word := range words {
		isLast := i == len(words)-1
		// Words cuts NVMe into NV and Me, and OOMed into OO and Med.
		isCutShort := !isLast && len(words[i+1]) <= len("Med")
		if one := strings.TrimSuffix(word, "s"); isAcronym(one) && !isCutShort {
			countAsPart(one)
		}
		if !isLast && len(words[i+1]) > 1 && !prefixes[naming.Capitalize(word)] {
			countAsPart(naming.Capitalize(word) + words[i+1])
		}
	}
}

// readTypeName passes over the usual acronyms, which fields have in capitals whatever a type is called.
func (v *vocabulary) readTypeName(name string, speller *naming.Speller) {
	for _, word := range naming.WholeWords(name) {
		if u := v.usageOf(word); u != nil && !strings.ContainsFunc(speller.Segment(word)[1:], unicode.IsUpper) {
			u.isPlainInTypeName = true
		}
	}
}

func (v *vocabulary) count(spelling string) *usage {
	u := v.usageOf(spelling)
	if u == nil {
		return nil
	}
	if u.others == nil {
		u.others = map[string]int{}
	}
	u.others[spelling]++
	return u
}

// isOrdinary reports whether a word in capitals, such as NONE, is known to be no acronym.
func (v *vocabulary) isOrdinary(word string) bool {
	u := v.usageOf(word)
	return plainWords[strings.ToLower(word)] && len(word) > 2 || u != nil && u.plain > 0 && len(word) > len("OOM") && hasVowel(word)
}
