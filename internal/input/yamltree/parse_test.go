package yamltree

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/diag"
)

func TestPositionsAreThoseOfTheFile(t *testing.T) {
	roots, messages := parse("# one\n---\na: 1\n%YAML 1.2\n---#two\n\n\na:   2\n---\n{\"é\": 0, \"a\": 3} {\n\t\"a\": \"\\ud83d\\ude00\\/\"}\n--- {a: 5}")
	var got []string
	for _, root := range roots {
		got = append(got, Position("f", Get(root, "a")).String()+" "+Text(root, "a"))
	}
	if want := []string{"f:3:4 1", "f:8:6 2", "f:10:15 3", "f:11:7 😀/", "f:12:9 5"}; !reflect.DeepEqual(got, want) || messages != "" {
		t.Errorf("got %q, want %q\n%s", got, want, messages)
	}
}

func TestMessages(t *testing.T) {
	laughs := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	tower := "a0: &a0 " + strings.Repeat("[", 300) + strings.Repeat("]", 300) + "\nb: " + strings.Repeat("[", 300) + "*a0" + strings.Repeat("]", 300)
	for i := 1; i < 30; i++ {
		laughs += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	for text, want := range map[string]string{
		"a: 1\n---\nb:\n  c: 1\n  d:\n    e: 1\n   f: 2\n": "f:7: invalid YAML: did not find expected key",
		"```yaml\na: 1\n```":               "f:1: invalid YAML: found character that cannot start any token; remove the Markdown fence",
		"a:\u00a01\nb: 2":                  "f:2: invalid YAML: mapping values are not allowed in this context; replace the no-break spaces",
		"// note\n{\n\"a\": 1}":            "f:3: invalid YAML: mapping values are not allowed in this context; JSON has no comments",
		"a: 1\n<<<<<<< HEAD\nb: 2":         "f:2: invalid YAML: could not find expected ':'; resolve the merge conflict",
		"a:\n\u00a0 b: 1":                  "f:2:1: warning: the key starts with a no-break space",
		"a: b: c":                          "f:1: invalid YAML: mapping values are not allowed",
		"a:\n  b: 1\n\tc: 2\n":             "f:3: invalid YAML: found a tab character that violates indentation; indent with spaces",
		"a:\n\tc: 2\n":                     "f:2: invalid YAML: found character that cannot start any token; indent with spaces",
		"a: 1\nb: \"open\nc: 2\nd: 3\n":    "f:2: invalid YAML: found unexpected end of stream",
		"a: 1\nb: *.example\n":             "f:2: invalid YAML",
		"a: &x 1\n---\nb: 1\nc: *x\n":      "f:4:4: the alias has no anchor",
		"a: 1\nb: caf\xe9\n":               "f:2:7: the text is not UTF-8",
		"{\"a\": 1,\n\"b\": \"caf\xe9\"}":  "f:2:6: the text is not UTF-8",
		"a\x00:\x00":                       "f:1:2: the text has a NUL byte",
		"a: 1\nb: \"x\ufeff\"":             `f:2:6: the text has an invisible U+FEFF; remove it, or write it as \uFEFF`,
		"a: 1\nb: \x1b[0m":                 "f:2:4: YAML does not allow the character U+001B",
		"{\"a\": 1}\n{\"a\": 1,\n\"b\" 2}": "f:3:5: invalid JSON: invalid character '2' after object key",
		"{\"a\": [1,\n2":                   "f:2:1: invalid JSON: unexpected end of JSON input",
		`{"a": 1e999}`:                     "f:1:7: the number 1e999 is too large",
		"a: 1\nb: 2\na: 3":                 `f:3:1: warning: the key "a" is also on line 1; the last one counts`,
		"{\"a\": 1,\n\"a\": 3}":            `f:2:1: warning: the key "a" is also on line 1`,
		"x: 1\ny: 2":                       `f:2:1: warning: kubectl reads this key as the boolean true, so its name is "true"`,
		"1.10: 2":                          `f:1:1: warning: kubectl reads the key 1.10 as a number, so its name is "1.1"`,
		"x: 1\n<<: {x: 2}":                 `f:2:1: warning: this merge replaces the key "x" of line 1`,
		"a: 1\nnull: 2":                    "f:2:1: a key is null, which kubectl refuses",
		"a: &x [*x]":                       "f:1:8: the alias *x stands inside the value that it names",
		laughs:                             "f:5:10: aliases expand past the limit",
		tower:                              "f:2:304: the document nests deeper than the limit of 512 levels",
		strings.Repeat("- ", MaxDepth+1):   "f:1:1025: the document nests deeper",
		strings.Repeat("[", 1<<19):         "f:1: the document nests deeper",
		"a: &x " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*x,", 40) + "]": "f:2:101: aliases expand past the limit of 32 MiB",
	} {
		if _, got := parse(text); !strings.HasPrefix(got, want) {
			t.Errorf("%.60q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestWhatIsWithinBoundsDrawsNoMessage(t *testing.T) {
	for _, text := range []string{strings.Repeat("- ", MaxDepth) + "x", "a: &m {x: 1}\nb: {<<: *m, x: 2}", "200: ok", `{"a": 1,}`, "{\"a\": \"\ufeff\"}", "a: 1\r---\rb: 2\r"} {
		if roots, got := parse(text); got != "" || len(roots) == 0 {
			t.Errorf("%.60q: %d roots, %s", text, len(roots), got)
		}
	}
}

func TestCutItemsGivesTheSameItemsAsAWholeParse(t *testing.T) {
	for _, text := range []string{
		"apiVersion: v1\nitems:\n- a: |\n    - text\n\n    # text\n  b:\n  - 1\n# comment\n-\n  a: 2\nkind: List\n",
		"kind: List\r\nitems: # all\r\n\r\n  - a: 1\r\n    items:\r\n    - 3\r\n  - {a: 2}",
		"{\"note\": \"\\\"items\\\": [\", \"n\": 1, \"items\" : [\n{\"a\": \"]}\"},\n {\"a\": [2]}\n], \"kind\": \"List\"}",
	} {
		var diags diag.List
		for document := range NewSpan("f", []byte(text)).Documents() {
			want := Get(document.Parse(&diags)[0], "items").Content
			wrapper, items, ok := document.CutItems()
			if !ok || Text(wrapper.Parse(&diags)[0], "kind") != "List" {
				t.Fatalf("%q is not cut", text)
			}
			for item := range items {
				got := item.Parse(&diags)[0]
				if !item.isJSON {
					got = got.Content[0]
				}
				if !reflect.DeepEqual(Value(got), Value(want[0])) || Position("", got) != Position("", want[0]) {
					t.Errorf("got %v at line %d, want %v at line %d", Value(got), got.Line, Value(want[0]), want[0].Line)
				}
				want = want[1:]
			}
			if len(want) > 0 || diags.HasErrors() {
				t.Errorf("%q: %d items are missing; %v", text, len(want), diags.Sorted())
			}
		}
	}
}
