package example

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"k8s.io/kube-openapi/pkg/validation/strfmt"

	"github.com/crdloom/crdloom/internal/schema"
)

// formatSamples are by format, without its dashes. Addresses are from the ranges
// that are set aside for documentation.
var formatSamples = map[string][]string{
	"datetime":     {"2025-01-01T00:00:00Z", "2025-01-02T00:00:00Z"},
	"date":         {"2025-01-01", "2025-01-02"},
	"duration":     {"30s", "1m", "1h"},
	"byte":         {"ZXhhbXBsZQ==", "b3RoZXI="},
	"uri":          {"https://example.com", "https://example.org"},
	"url":          {"https://example.com", "https://example.org"},
	"email":        {"user@example.com", "user@example.org"},
	"hostname":     {"example.com", "example.org"},
	"ip":           {"192.0.2.1", "192.0.2.2"},
	"ipv4":         {"192.0.2.1", "192.0.2.2"},
	"ipv6":         {"2001:db8::1", "2001:db8::2"},
	"cidr":         {"192.0.2.0/24", "198.51.100.0/24", "2001:db8::/32"},
	"mac":          {"00:00:5e:00:53:01", "00:00:5e:00:53:02"},
	"uuid":         {"123e4567-e89b-42d3-a456-426614174000", "123e4567-e89b-42d3-a456-426614174001"},
	"uuid3":        {"123e4567-e89b-32d3-a456-426614174000"},
	"uuid4":        {"123e4567-e89b-42d3-a456-426614174000"},
	"uuid5":        {"123e4567-e89b-52d3-a456-426614174000"},
	"bsonobjectid": {"0123456789abcdef01234567"},
	"isbn":         {"9780306406157"},
	"isbn10":       {"0306406152"},
	"isbn13":       {"9780306406157"},
	"creditcard":   {"4111111111111111"},
	"ssn":          {"000-00-0000"},
	"hexcolor":     {"#336699"},
	"rgbcolor":     {"rgb(51,102,153)"},
}

// keyHints give a format to a field whose key ends in one of these words.
var keyHints = [][2]string{
	{"url", "uri"}, {"uri", "uri"}, {"email", "email"}, {"host", "hostname"}, {"hostname", "hostname"}, {"domain", "hostname"},
	{"cidr", "cidr"}, {"cidrblock", "cidr"}, {"cidrrange", "cidr"}, {"ipaddress", "ipv4"},
	{"timeout", "duration"}, {"interval", "duration"}, {"duration", "duration"},
}

// readable are tried before a string is spelled out from a pattern. Addresses come
// late, since they happen to fit many patterns for names.
var readable = []string{
	"example", "example.com", "https://example.com", "1", "30s", "1Gi", "1.0.0", "v1.0.0", "Example", "EXAMPLE", "/example",
	"example.com/example", "user@example.com", "192.0.2.1", "192.0.2.0/24", "2025-01-01T00:00:00Z", "123e4567-e89b-42d3-a456-426614174000",
}

func (l limits) text(node *schema.Node, variant int) string {
	var candidates []string
	if example, isText := decode(node.Example).(string); isText {
		candidates = append(candidates, example)
	}
	candidates = append(candidates, formatSamples[strings.ReplaceAll(l.format, "-", "")]...)
	for _, hint := range keyHints {
		if strings.HasSuffix(strings.ToLower(node.Key), hint[0]) {
			candidates = append(candidates, formatSamples[hint[1]]...)
		}
	}
	if node.Key == "namespace" {
		candidates = append(candidates, "default")
	}
	for i := range variant + 1 {
		candidates = append(candidates, numbered("example", i))
	}
	var allowed []string
	for _, more := range []func() []string{
		func() []string { return candidates },
		func() []string { return describedExamples(node) },
		func() []string { return readable },
		func() []string { return l.spelledOut(variant) },
	} {
		for _, candidate := range more() {
			if l.allowsText(candidate) && !slices.Contains(allowed, candidate) {
				allowed = append(allowed, candidate)
				if len(allowed) > variant {
					return candidate
				}
			}
		}
	}
	if len(allowed) == 0 {
		return candidates[0]
	}
	return allowed[variant%len(allowed)]
}

var describedExample = regexp.MustCompile("(?i)(?:\\bexamples?|\\be\\.g\\.|\\bsuch as)[\\s:,*-]*[\"'`]([^\\s\"'`<>{}]+)[\"'`]")

// describedExamples returns the values that a field's description quotes as examples.
func describedExamples(node *schema.Node) []string {
	description := node.Description
	if node.Role == schema.Item {
		description += "\n" + node.Parent.Description
	}
	var values []string
	for _, match := range describedExample.FindAllStringSubmatch(description, -1) {
		values = append(values, match[1])
	}
	return values
}

func (l limits) allowsText(text string) bool {
	length := utf8.RuneCountInString(text)
	return length >= l.length.least && length <= l.length.most &&
		(l.format == "" || !strfmt.Default.ContainsName(l.format) || strfmt.Default.Validates(l.format, text)) &&
		!slices.ContainsFunc(l.patterns, func(pattern *regexp.Regexp) bool { return !pattern.MatchString(text) })
}

// spelledOut returns strings of about the right length that may match the patterns.
func (l limits) spelledOut(variant int) []string {
	length := l.length.nearest(len("example"))
	var texts []string
	for _, pattern := range l.patterns {
		for pick := range variant + 3 {
			for _, wanted := range []int{max(1, l.length.least), 0} {
				text := matching(pattern.String(), wanted, pick)
				padding := strings.Repeat("x", max(0, l.length.least-utf8.RuneCountInString(text)))
				texts = append(texts, text, text+padding, padding+text)
			}
		}
	}
	for i := range variant + 1 {
		texts = append(texts, strings.Repeat("example", length/7+2)[i%7:][:length])
	}
	return texts
}

// matching spells a string that a pattern matches, repeating what may repeat
// until it has the wanted length. pick chooses among alternatives.
func matching(pattern string, wanted, pick int) string {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return ""
	}
	shortest := speller{pick: pick}
	shortest.spell(parsed)
	longer := speller{pick: pick, spare: wanted - len(shortest.runes)}
	longer.spell(parsed)
	return string(longer.runes)
}

// matchingInFull spells a string that has each optional part of a pattern once.
func matchingInFull(pattern string) string {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return ""
	}
	full := speller{inFull: true}
	full.spell(parsed)
	return string(full.runes)
}

type speller struct {
	runes  []rune
	pick   int
	inFull bool
	// spare is how many more runes optional parts should add.
	spare int
}

func (s *speller) spell(re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			if re.Flags&syntax.FoldCase != 0 {
				r = unicode.ToLower(r)
			}
			s.runes = append(s.runes, r)
		}
	case syntax.OpCharClass:
		s.runes = append(s.runes, runeOf(re.Rune, s.pick))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		s.runes = append(s.runes, 'a')
	case syntax.OpAlternate:
		s.spell(re.Sub[s.pick%len(re.Sub)])
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range re.Sub {
			s.spell(sub)
		}
	case syntax.OpStar:
		s.repeat(re.Sub[0], 0, -1)
	case syntax.OpPlus:
		s.repeat(re.Sub[0], 1, -1)
	case syntax.OpQuest:
		s.repeat(re.Sub[0], 0, 1)
	case syntax.OpRepeat:
		s.repeat(re.Sub[0], re.Min, re.Max)
	default:
	}
}

func (s *speller) repeat(re *syntax.Regexp, least, most int) {
	if s.inFull && most != 0 {
		least = max(least, 1)
	}
	for range least {
		s.spell(re)
	}
	for count := least; s.spare > 0 && count != most; count++ {
		before, spare := len(s.runes), s.spare
		s.spell(re)
		s.spare = spare - max(1, len(s.runes)-before)
	}
}

// runeOf picks a readable member of a class, which is a list of ranges.
func runeOf(ranges []rune, pick int) rune {
	var members []rune
	for _, r := range "abcdef1234567890ghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_./:" {
		for i := 0; i < len(ranges); i += 2 {
			if ranges[i] <= r && r <= ranges[i+1] {
				members = append(members, r)
			}
		}
	}
	switch {
	case len(members) > 0:
		return members[pick%len(members)]
	case len(ranges) > 0:
		return ranges[len(ranges)-2]
	default:
		return 'a'
	}
}
