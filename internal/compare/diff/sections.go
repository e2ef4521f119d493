package diff

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/compare/diff/witness"
	"github.com/crdloom/crdloom/internal/compare/validate"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit/docs"
)

// A section is one list of the report, in words that either format can print.
type section struct {
	title    string
	breaking bool
	entries  []entry
}

type entry struct {
	// heading is the package, the kind or the file. Entries of one heading are adjacent.
	heading  string
	line     string
	notes    []string
	override string
}

// A quoter shows text that is not ours, such as a schema's.
type quoter func(string) string

// sections leaves out the empty ones.
func (r *Report) sections(quote quoter) []section {
	var lines, accepted, added []entry
	for _, line := range r.Lines {
		at := diag.Position{File: line.File, Line: line.Line, Column: line.Column}
		lines = append(lines, entry{line: quote(at.String()) + ": " + quote(line.Message)})
	}
	for _, taken := range r.Accepted {
		for _, e := range slices.Concat(quote.objects(taken.Objects), quote.goChanges(taken.Go), quote.effects(taken.Affected)) {
			accepted = append(accepted, entry{heading: taken.Reason, line: strings.TrimPrefix(e.headingAs(quote)+" "+e.line, " ")})
		}
	}
	for _, addition := range r.Added {
		added = append(added, entry{heading: path.Join(addition.Group, addition.Version), line: quote(addition.Kind) + ": " + addition.summary()})
	}
	return slices.DeleteFunc([]section{
		{"Your Go that stops compiling", true, lines},
		{"Your objects that are affected", true, quote.effects(r.Affected)},
		{"Breaks for Go callers", true, quote.goChanges(r.Go)},
		{"Breaks for stored objects and manifests (certain)", true, quote.objects(r.objectsThatAre(certain))},
		{"Breaks for stored objects and manifests (possible)", true, quote.objects(r.objectsThatAre(possible))},
		{"Accepted breaks", false, accepted},
		{"Compatible changes", false, quote.objects(r.Compatible)},
		{"Additions", false, added},
	}, func(s section) bool { return len(s.entries) == 0 })
}

func (e entry) headingAs(quote quoter) string {
	if e.heading == "" {
		return ""
	}
	return quote(e.heading)
}

// startsHeading reports whether an entry is the first under its heading.
func (s section) startsHeading(i int) bool {
	return s.entries[i].heading != "" && (i == 0 || s.entries[i].heading != s.entries[i-1].heading)
}

func (r *Report) objectsThatAre(certainty string) []ObjectChange {
	return slices.DeleteFunc(slices.Clone(r.Objects), func(c ObjectChange) bool { return c.Certainty != certainty })
}

func (quote quoter) line(subject string, change Change) string {
	text := change.Message
	if subject != "" {
		text = quote(subject) + ": " + text
	}
	switch {
	case change.Code == renamedCode:
		return text + " to " + quote(change.New)
	case change.Old != "" && change.New != "":
		return text + " from " + quote(change.Old) + " to " + quote(change.New)
	case change.Old != "" || change.New != "":
		return text + ": " + quote(change.Old+change.New)
	default:
		return text
	}
}

func (quote quoter) objects(changes []ObjectChange) (entries []entry) {
	for _, change := range changes {
		e := entry{heading: change.String(), line: quote.line(change.Path, change.Change)}
		for _, note := range change.notes() {
			for i := 1; i < len(note); i += 2 {
				note[i] = quote(note[i])
			}
			e.notes = append(e.notes, strings.Join(note, ""))
		}
		entries = append(entries, e)
	}
	return entries
}

func (quote quoter) goChanges(changes []GoChange) (entries []entry) {
	for _, change := range changes {
		entries = append(entries, entry{heading: change.Package, line: quote.line(change.Identifier, change.Change), override: change.Override})
	}
	return entries
}

func (quote quoter) effects(effects []validate.Effect) (entries []entry) {
	for _, effect := range effects {
		entries = append(entries, entry{line: quote(effect.String())})
	}
	return entries
}

// notes returns a rule's message, and the offending value of a witness.
func (c ObjectChange) notes() (notes []docs.Note) {
	if c.RuleMessage != "" {
		notes = append(notes, docs.Note{"with the message: ", c.RuleMessage})
	}
	if c.Proof == nil {
		return notes
	}
	example := docs.Note{"for example, ", clipped(string(c.Value)), " "}
	if c.Value == nil {
		example = docs.Note{"for example, a missing value "}
	}
	add := func(words string, rest ...string) {
		example[len(example)-1] += words
		example = append(example, rest...)
	}
	if strings.ReplaceAll(c.At, "[0]", "[]") != c.Path {
		add("at ", c.At, " ")
	}
	switch {
	case c.Effect == witness.Changed && c.Stored == nil:
		add("is no longer filled in")
	case c.Effect == witness.Refused || c.Stored == nil:
		add("is " + c.Effect)
	default:
		add("is stored as ", clipped(string(c.Stored)))
	}
	return append(notes, example)
}

// clipped keeps a value that breaks a large limit from filling the screen.
func clipped(value string) string {
	const shown = 160
	if runes := []rune(value); len(runes) > shown {
		return fmt.Sprintf("%s… (%d characters of JSON)", string(runes[:shown]), len(runes))
	}
	return value
}
