package convert_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/testenv"
)

const note = "apiVersion: text.example.com/v1\nkind: Note\nmetadata:\n  name: a\n"

// textSet has seeded texts, in each sort of place where one can stand.
func textSet(t *testing.T) set {
	source := random.New(0)
	common := []string{"\n", "\n", "\n", "\n", "\n", " ", "  ", "\t", "word", "$", "%", "{", "}", "${", "%{", "~", `\`, `"`, "#", "<<", "EOT", "\nEOT\n", "é"}
	rare := []string{"\r", "\r\n", "`", "\uFEFF", "\x00", "\u00a0", "\u2028", "\n\u20d7", "🏽", "\u200d"}
	text := func() string {
		var text strings.Builder
		for range 1 + source.IntN(12) {
			pieces := common
			if source.IntN(20) == 0 {
				pieces = rare
			}
			text.WriteString(pieces[source.IntN(len(pieces))])
		}
		return text.String() + strings.Repeat("\n", source.IntN(2))
	}
	var objects []map[string]any
	for i := range 60 {
		objects = append(objects, map[string]any{
			"apiVersion": "text.example.com/v1", "kind": "Note", "metadata": map[string]any{"name": fmt.Sprint("n", i)},
			"spec": map[string]any{
				"text": text(), "textOrNumber": text(), "list": []any{text(), text()}, "byName": map[string]any{"a": text(), "longer": text()},
				"free": map[string]any{"a": []any{text()}, "b": text()}, "freeItems": []any{text(), map[string]any{"a": text()}},
			},
		})
	}
	notes := testenv.Repo("test/convert/testdata/notes.yaml")
	return newSet(t, notes, notes).with(t, objects)
}

func TestATextOfSeveralLinesKeepsItsLinesWhereThatIsExact(t *testing.T) {
	for _, c := range []struct{ text, inGo, inHCL string }{
		{`a\n\n  b\n`, "`a\n\n  b\n`", "<<-EOT\n      a\n\n        b\n    EOT\n"},
		{`a\nb`, "`a\nb`", "chomp(<<-EOT\n      a\n      b\n    EOT\n    )\n"},
		{` a\n\tb\n`, "`" + " a\n\tb\n`", "<<EOT\n a\n\tb\nEOT\n"},
		{`${a}\nEOT\n`, "`${a}\nEOT\n`", "<<-EOT_\n      $${a}\n      EOT\n    EOT_\n"},
		{`a\r\nb\r\n`, `"a\r\nb\r\n"`, `"a\r\nb\r\n"`},
		{`\uFEFFa\nb\n`, `"\ufeffa\nb\n"`, `"\uFEFFa\nb\n"`},
		{"`$${a}`\\nb\\n", "\"`$${a}`\\nb\\n\"", "\"`$\\u0024{a}`\\nb\\n\""},
	} {
		for to, want := range map[string]string{"go": c.inGo, "hcl": "text = " + c.inHCL} {
			code, _ := convertText(t, to, note+`spec: {text: "`+c.text+`"}`)
			wantAll(t, code, want)
		}
	}
}

func TestARoundedNumberGetsAWarning(t *testing.T) {
	const claim = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: a}\nspec: {resources: {requests: {storage: %s}}}\n"
	storage := func(quantity string) string { return fmt.Sprintf(claim, quantity) }
	for _, c := range []struct{ manifest, inGo, inHCL string }{
		{note + "spec: {ratio: 0.1234567890123456789}", ":5:8: warning: spec.ratio is rounded to 0.12345678901234568,", "rounded to 0.12345678901234568,"},
		{note + "spec: {free: [18446744073709551615]}", "spec.free[0] is rounded to 1.8446744073709552e+19,", "rounded to 1.8446744073709552e+19,"},
		{note + "spec: {count: 9007199254740993.0}", "rounded to 9007199254740992,", "rounded to 9007199254740992,"},
		{note + "spec: {ratio: 1e-400}", "rounded to 0,", "rounded to 0,"},
		{note + "spec: {ratio: 9007199254740993}", "rounded to 9007199254740992 by its Go type, float64", ""},
		{storage(`"1.0000000001"`), "rounded to 1000000001n by its Go type, resource.Quantity", ""},
		{storage("10Ei"), "rounded to 9223372036854775807 by", ""},
		{storage("1.5Gi"), "", ""},
		{storage("1e3"), "", ""},
		{storage(`"12E2"`), "", ""},
		{storage("0.1"), "", ""},
		{note + "spec: {count: 9223372036854775807, ratio: 0.1, free: [1e19, 1_000.50, 0400, 0x1F, -0.0, .5, 9007199254740993]}", "", ""},
	} {
		for to, want := range map[string]string{"go": c.inGo, "hcl": c.inHCL} {
			if code, messages := convertText(t, to, c.manifest); code == "" || !strings.Contains(messages, want) || want == "" && messages != "" {
				t.Errorf("--to %s of\n%s\ngives %d bytes and %q, want some and %q", to, c.manifest, len(code), messages, want)
			}
		}
	}
}
