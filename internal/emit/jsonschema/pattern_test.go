package jsonschema

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crdloom/crdloom/internal/seeded"
)

func TestRespellings(t *testing.T) {
	for pattern, want := range map[string]string{
		`^(?:[-a-z\d]+|\p{L}\.){1,3}?$`: `^(?:[-a-z\d]+|\p{L}\.){1,3}?$`,
		`(?i)^a-b$`:                     `^[Aa]-[Bb]$`,
		`\A[[:alpha:]_]+\z`:             `^[A-Z_a-z]+$`,
		`^\Qa.b\E\:(?P<port>\d{2,})$`:   `^a\.b:[0-9]{2,}$`,
		`^.[^\s]$`:                      `^[^\n][^\x09-\x0A\x0C-\x0D ]$`,
		`(?s)a.{`:                       `a[\s\S]\{`,
		`(?m)^a$`:                       `(^|\n)a(\n|$)`,
		`[\w-.]`:                        `[\--\.0-9A-Z_a-z]`,
		`(?!a)`:                         ``,
	} {
		if got := portable(pattern); got != want {
			t.Errorf("%s is respelled as %s, want %s", pattern, got, want)
		}
	}
}

func TestRespellingKeepsTheMeaning(t *testing.T) {
	parts := strings.Fields(`a b K é - ] } { . * + ? {2} {1,2} {2,} | ( (?: (?i) (?i: (?s) (?U) ) ^ $ \A \z \b \B \s \S \d \W \pL \PL \p{Greek} \x{1F600} \101 \- \_ ` +
		`[^a] []a] [a-c-] [^\s\S] [[:upper:]] [[:^alpha:]] [\x{D700}-\x{DFFF}] \Q.\E`)
	seeded.Check(t, 200, func(t *rapid.T) {
		for range 20 {
			pattern := strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 1, 6).Draw(t, "pattern"), "")
			theirs, err := regexp.Compile(pattern)
			if err != nil {
				continue
			}
			ours := regexp.MustCompile(portable(pattern))
			for _, text := range rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("abAkKé-]}{. \n\r1λ😀")), 0, 4, -1), 20, 20).Draw(t, "texts") {
				if ours.MatchString(text) != theirs.MatchString(text) {
					t.Fatalf("%s and its respelling %s differ on %q", pattern, ours, text)
				}
			}
		}
	})
}
