package diff

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/crdloom/crdloom/internal/diag"
)

// Render returns the report in a format: text, markdown or json.
func (r *Report) Render(format string) []byte {
	switch format {
	case "json":
		var out bytes.Buffer
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		// Strings and numbers always encode.
		_ = encoder.Encode(r)
		return out.Bytes()
	case "markdown":
		return r.markdown()
	default:
		return r.text()
	}
}

// A section is one list of the report, in words that either format can print.
type section struct {
	title    string
	breaking bool
	entries  []entry
}

type entry struct {
	// heading is the package or the kind. Entries of one heading are adjacent.
	heading  string
	line     string
	override string
}

// sections passes all text of a schema's through quote.
func (r *Report) sections(quote func(string) string) []section {
	line := func(subject string, change Change) string {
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
	objects := func(changes []ObjectChange) (entries []entry) {
		for _, change := range changes {
			entries = append(entries, entry{heading: change.String(), line: line(change.Path, change.Change)})
		}
		return entries
	}
	var code, added []entry
	for _, change := range r.Go {
		code = append(code, entry{change.Package, line(change.Identifier, change.Change), change.Override})
	}
	for _, addition := range r.Added {
		added = append(added, entry{heading: addition.Group + "/" + addition.Version, line: quote(addition.Kind) + ": " + addition.summary()})
	}
	return []section{
		{"Breaks for Go callers", true, code},
		{"Breaks for stored objects and manifests", true, objects(r.Objects)},
		{"Compatible changes", false, objects(r.Compatible)},
		{"Additions", false, added},
	}
}

// counts lists the nouns of which there are any.
func counts(numbers []int, nouns ...string) []string {
	var parts []string
	for i, n := range numbers {
		if n > 0 {
			parts = append(parts, diag.Counted(n, nouns[i]))
		}
	}
	return parts
}

func (a Addition) summary() string {
	if a.New != "" {
		return "new " + a.New
	}
	return strings.Join(counts([]int{len(a.Fields), a.EnumValues}, "field", "enum value"), ", ")
}

func (r *Report) summary() string {
	var versions, fields, values int
	kinds := map[[2]string]bool{}
	for _, addition := range r.Added {
		fields, values = fields+len(addition.Fields), values+addition.EnumValues
		switch addition.New {
		case "kind":
			kinds[[2]string{addition.Group, addition.Kind}] = true
		case "version":
			versions++
		}
	}
	rest := counts([]int{len(r.Compatible), len(kinds), versions, fields, values, r.DescriptionEdits},
		"compatible change", "new kind", "new version", "new field", "new enum value", "description edit")
	verdict := "Nothing breaks."
	switch {
	case r.Breaking:
		verdict = fmt.Sprintf("%s for Go callers, %d for stored objects and manifests.", diag.Counted(len(r.Go), "breaking change"), len(r.Objects))
	case len(rest) == 0:
		return "No changes."
	}
	if len(rest) > 0 {
		verdict += " " + strings.Join(rest, ", ") + "."
	}
	return verdict
}

var lineBreak = regexp.MustCompile(`[ \t]*\n\s*`)

// oneLine keeps a schema's text from moving the cursor or starting a line.
func oneLine(text string) string {
	var line strings.Builder
	for _, r := range lineBreak.ReplaceAllString(text, " ") {
		if unicode.IsPrint(r) {
			line.WriteRune(r)
		} else {
			line.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return line.String()
}

const overrideHint = "to keep the name, add to overrides: "

func (r *Report) text() []byte {
	var out bytes.Buffer
	for _, section := range r.sections(oneLine) {
		if len(section.entries) == 0 {
			continue
		}
		fmt.Fprintf(&out, "%s\n", section.title)
		for i, entry := range section.entries {
			if i == 0 || entry.heading != section.entries[i-1].heading {
				fmt.Fprintf(&out, "  %s\n", entry.heading)
			}
			fmt.Fprintf(&out, "    %s\n", entry.line)
			if entry.override != "" {
				fmt.Fprintf(&out, "      %s%s\n", overrideHint, entry.override)
			}
		}
		out.WriteByte('\n')
	}
	fmt.Fprintln(&out, r.summary())
	return out.Bytes()
}
