package yamltree

import (
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/seeded"
)

// measures returns a document's depth and the values that its aliases add, as
// skimmed and as parsed. ok is false for text that is refused anyway.
func measures(text string) (skimmed, parsed [2]int, ok bool) {
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil || len(document.Content) == 0 {
		return skimmed, parsed, false
	}
	n := normalizer{diags: new(diag.List)}
	_, size := n.node(document.Content[0], 0)
	s := newSkimmer([]byte(text))
	s.document()
	s.closeAnchorsAt(0)
	return [2]int{s.met.height, s.added.values}, [2]int{size.height, n.aliased.values}, !n.refused
}

func TestSkimmingMeasuresWhatParsingDoes(t *testing.T) {
	for _, text := range []string{
		"a: &x\n- 1\n- [2, {b: 3}]\nc: *x\nd: [*x, *x]\n",
		"a: &x\n  b: &y\n    c: 1\n  d: *y\ne:\n- - *x\n",
		"&k a: &v 1\nb: [*k, *v]\n",
		"a: [&x {b: &y [1, 2], c: *y}, *x] # [[[\n",
		"a: |\n  [[[ &x\n\n  - - *x\nb: >-\n  \"\nc: [1]\n",
		"a: one\n  [[[ two\n  \" three\nb: {c: [d]}\n",
		"a: \"[[ \\\" \n  [[\"\nb: '[[ ''\n  [['\nc: [\"]\", ']', x#]\n",
		"? a\n: - b\n", "a: !!seq [b,\n  # ]\n  [c]]\n", "a:\r\n  b: &x [1]\r\n  c: *x\r\n", "a:\r  b: [1]\r",
		`{"a":{"b":["]",{"c":"\\"}]}}`,
	} {
		if skimmed, parsed, ok := measures(text); !ok || skimmed != parsed {
			t.Errorf("%q: skimmed %v, parsed %v (%t)", text, skimmed, parsed, ok)
		}
	}
}

func checkSkimming(t rapid.TB, text string) {
	if skimmed, parsed, ok := measures(text); ok && (skimmed[0] > parsed[0] || skimmed[1] > parsed[1]) {
		t.Fatalf("%q: skimmed %v, parsed only %v", text, skimmed, parsed)
	}
}

func TestSkimmingNeverCountsTooMuch(t *testing.T) {
	words := rapid.SampledFrom([]string{
		"a: ", "b: ", "c:", "- ", "? ", ": ", "&x ", "&y ", "*x", "*y", "[", "]", "{", "}", ", ", "[1]", "{d: [*x]}",
		"word", `"`, `'`, `\`, " #", "|", ">-", "!t ", "\n", "\n", "\n ", "\n  ", "\n    ", "\r\n",
	})
	seeded.Check(t, 100, func(t *rapid.T) {
		for range 200 {
			checkSkimming(t, "z: &x [0]\ny: "+strings.Join(rapid.SliceOfN(words, 1, 10).Draw(t, "words"), ""))
		}
	})
}

func TestALargeDocumentIsRefusedBeforeItIsParsed(t *testing.T) {
	// The parser would stop at the last line.
	padding, unparsable := "pad: ["+strings.Repeat("a,", skimSize)+"]\n", "\n]"
	laughs := "a0: &a0\n- x\n- x\n"
	for i := 1; i < 30; i++ {
		laughs += fmt.Sprintf("a%d: &a%d\n- *a%d\n- *a%[3]d\n", i, i, i-1)
	}
	for text, want := range map[string]string{
		laughs: "f:55:3: aliases expand past the limit, which is 1000000 values",
		"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 40) + "]": "f:3:101: aliases expand past the limit of 32 MiB",
		"a: " + strings.Repeat("[", 600) + strings.Repeat("]", 600):                        "f:2:515: the document nests deeper",
		"a:\n" + strings.Repeat("- ", 600):                                                 "f:3:1023: the document nests deeper",
	} {
		if _, messages := parse(padding + text + unparsable); !strings.Contains(messages, want) {
			t.Errorf("got %q, want %q", messages, want)
		}
	}
}
