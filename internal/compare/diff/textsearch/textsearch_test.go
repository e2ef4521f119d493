package textsearch

import (
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestInclusion(t *testing.T) {
	const label = `[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?`
	for _, test := range []struct {
		old, new string
		want     Result
	}{
		{`^http(s)?://.+$`, `^(http|https|socks5)://.+$`, Result{Outcome: Impossible}},
		{`^http(s)?:\/\/.+$`, `^https?://.+$`, Result{Outcome: Impossible}},
		{`^(http|https|socks5)://.+$`, `^https?://.+$`, Result{Found, "socks5://a"}},
		{`^` + label + `$`, `^` + label + `(\.` + label + `)*$`, Result{Outcome: Impossible}},
		{`^\d+$`, `[0-9]`, Result{Outcome: Impossible}},
		{`[0-9]`, `^\d+$`, Result{Found, "a0"}},
		{`^(?i)k$`, `^[kK]$`, Result{Found, "\u212a"}},
		{`^[^a]$`, `^.$`, Result{Found, "\n"}},
		{`^[ab]*a[ab]{30}$`, `^[ab]*a[ab]{30}$|c`, Result{}},
		{`(`, `a`, Result{}},
	} {
		if got := Find(Query{Match: []string{test.old}, Avoid: test.new, MaxLength: math.MaxInt}); got != test.want {
			t.Errorf("%s to %s: got %+v, want %+v", test.old, test.new, got, test.want)
		}
	}
}

func TestALongText(t *testing.T) {
	got := Find(Query{Match: []string{`^x[0-9]+y$`}, MinLength: 5000, MaxLength: math.MaxInt})
	if want := "x" + strings.Repeat("0", 4998) + "y"; got.Text != want {
		t.Errorf("got %.40q", got.Text)
	}
}

func randomPattern(random *rand.Rand, depth int) string {
	atoms := []string{"a", "b", "[ab]", "[^a]", ".", `\b`, `\B`, "^", "$", "(?m:^)", "(?m:$)", " ", `\n`, "(?i:A)", `\w`, `\s`}
	if depth == 0 {
		return atoms[random.IntN(len(atoms))]
	}
	left, right := randomPattern(random, depth-1), randomPattern(random, random.IntN(depth))
	return []string{left + right, left + right, "(" + left + "|" + right + ")", "(" + left + ")*", "(" + left + "){1,2}", "^" + left + "$"}[random.IntN(6)]
}

func TestAgreesWithRegexp(t *testing.T) {
	texts := []string{""}
	for i := 0; len(texts[i]) < 4; i++ {
		for _, r := range "abA \n" {
			texts = append(texts, texts[i]+string(r))
		}
	}
	random, outcomes := rand.New(rand.NewPCG(1, 0)), map[Outcome]int{}
	for range 1500 {
		query := Query{Match: []string{randomPattern(random, 3)}, Avoid: randomPattern(random, 2), MinLength: random.IntN(3), MaxLength: 2 + random.IntN(5)}
		match, avoid := regexp.MustCompile(query.Match[0]), regexp.MustCompile(query.Avoid)
		fits := func(text string) bool {
			length := utf8.RuneCountInString(text)
			return length >= query.MinLength && length <= query.MaxLength && match.MatchString(text) && !avoid.MatchString(text)
		}
		got := Find(query)
		outcomes[got.Outcome]++
		if got.Outcome == Found && !fits(got.Text) {
			t.Fatalf("%+v: %q does not fit", query, got.Text)
		}
		for _, text := range texts {
			if got.Outcome == Impossible && fits(text) {
				t.Fatalf("%+v: %q fits", query, text)
			}
		}
	}
	if outcomes[Found] < 100 || outcomes[Impossible] < 100 || outcomes[Undecided] > 0 {
		t.Errorf("outcomes: %v", outcomes)
	}
}
