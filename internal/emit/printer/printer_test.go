package printer

import (
	"bytes"
	gofmt "go/format"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crdloom/crdloom/internal/seeded"
)

// pieces are what gofmt, the compiler or controller-gen read meaning into.
var pieces = []string{
	"\n", "\n", "\n\n", " ", "  ", "\t", "- ", "* ", "1. ", "2) ", "• ", "# ", "Heading", "words", "''", "``", "```", "[a]: https://a.example", "[a]",
	"{", "}", `\`, ":", "*/", "//go:generate x", "go:build x", "+build x", "+optional", "TODO", "---", "\r", "\x00", "\uFEFF", "\u00a0", "\f", "\xff", "é",
}

func text() *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 14), func(parts []string) string { return strings.Join(parts, "") })
}

// letters is a comment without its white space and escapes.
func letters(lines []string) string {
	return strings.ReplaceAll(strings.Join(strings.Fields(strings.Join(lines, " ")), ""), `\`, "")
}

func TestOutputEqualsGofmtsAndTextStaysText(t *testing.T) {
	field := rapid.Custom(func(t *rapid.T) Field {
		return Field{
			Comment: Comment{Doc: Text(rapid.OneOf(rapid.Just(""), text()).Draw(t, "doc"))},
			Name:    rapid.SampledFrom([]string{"", "A", "Longer", "Größe"}).Draw(t, "name"),
			Type:    rapid.SampledFrom([]string{"T", "*Longer"}).Draw(t, "type"),
			Tag:     rapid.SampledFrom([]string{"", `json:"a"`, "tf:\"`\""}).Draw(t, "tag"),
		}
	})
	property := func(t *rapid.T) {
		f := NewFile("p")
		f.Type(Comment{}, "A", f.Qualifier("example.com/apps/v1")+".T")
		f.Type(Comment{}, "B", f.Qualifier("time")+".Time")
		doc := Text(text().Draw(t, "doc"))
		if stable := stableDoc(doc); letters(stable) != letters(doc) {
			t.Fatalf("%q became %q", doc, stable)
		}
		f.Struct(Comment{Doc: doc}, "T", rapid.SliceOfN(field, 0, 4).Draw(t, "fields"))
		f.Constants(nil, "A", []Constant{{Name: "Größe", Value: text().Draw(t, "value")}, {Name: "B", Value: "1", IsLiteral: true}})
		printed := f.Bytes()
		if formatted, err := gofmt.Source(printed); err != nil || !bytes.Equal(printed, formatted) {
			t.Fatalf("printed:\n%s\ngofmt (%v):\n%s", printed, err, formatted)
		}
		for line := range strings.Lines(string(printed)) {
			comment, isComment := strings.CutPrefix(strings.TrimSpace(line), "//")
			words := strings.TrimSpace(comment)
			if isComment && (comment != "" && words == comment || strings.HasPrefix(words, "+") || strings.HasPrefix(words, "TODO")) {
				t.Fatalf("the line %q would be read as a directive or a marker", line)
			}
		}
	}
	seeded.Check(t, 5000, property)
}

func TestDocCommentKeepsItsWords(t *testing.T) {
	for _, description := range []string{"One.\nself.a != '' here\nTwo.", "Pick:\n  * a\n  * b", "One.\n\nA Heading\n\nTwo.", "x == '' is false"} {
		if got := stableDoc(Text(description)); !sameWords(got, []string{description}) {
			t.Errorf("%q became %q", description, got)
		}
	}
}
