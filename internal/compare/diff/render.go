package diff

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/crdloom/crdloom/internal/compare/validate"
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
	accepted := 0
	for _, taken := range r.Accepted {
		accepted += len(taken.Go) + len(taken.Objects)
	}
	rest := counts([]int{accepted, len(r.Compatible), len(kinds), versions, fields, values, r.DescriptionEdits},
		"accepted break", "compatible change", "new kind", "new version", "new field", "new enum value", "description edit")
	sentences := r.ownBreaks()
	switch {
	case len(r.Go)+len(r.Objects) > 0:
		breaks := fmt.Sprintf("%s for Go callers, %d for stored objects and manifests", diag.Counted(len(r.Go), "breaking change"), len(r.Objects))
		if count := len(r.objectsThatAre(possible)); count > 0 {
			breaks += fmt.Sprintf(" (%d certain, %d possible)", len(r.Objects)-count, count)
		}
		sentences = append(sentences, breaks)
	case len(r.Lines)+len(r.Affected) > 0:
	case len(rest) == 0:
		return "No changes."
	case accepted > 0:
		sentences = append(sentences, "Nothing else breaks")
	default:
		sentences = append([]string{"Nothing breaks"}, sentences...)
	}
	if len(rest) > 0 {
		sentences = append(sentences, strings.Join(rest, ", "))
	}
	return strings.Join(sentences, ". ") + "."
}

// ownBreaks returns a sentence on the user's Go and one on the user's objects, if they were checked.
func (r *Report) ownBreaks() (sentences []string) {
	if len(r.Lines) > 0 {
		sentences = append(sentences, "Your Go gets "+diag.Counted(len(r.Lines), "error"))
	} else if r.Lines != nil && len(r.Go) > 0 {
		sentences = append(sentences, "Your Go still compiles")
	}
	type object struct {
		file string
		validate.Identity
	}
	isAffected := map[object]bool{}
	for _, effect := range r.Affected {
		isAffected[object{effect.File, effect.Identity}] = true
	}
	if r.CheckedObjects > 0 {
		sentences = append(sentences, fmt.Sprintf("The bump affects %d of your %s", len(isAffected), diag.Counted(r.CheckedObjects, "object")))
	}
	if r.CheckedObjects > 0 && len(r.objectsThatAre(possible)) > 0 {
		sentences = append(sentences, "A possible break may show only once you update one")
	}
	return sentences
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
		fmt.Fprintf(&out, "%s\n", section.title)
		for i, entry := range section.entries {
			if section.startsHeading(i) {
				fmt.Fprintf(&out, "  %s\n", oneLine(entry.heading))
			}
			indent := "    "
			if entry.heading == "" {
				indent = "  "
			}
			fmt.Fprintf(&out, "%s%s\n", indent, entry.line)
			for _, note := range entry.notes {
				fmt.Fprintf(&out, "      %s\n", note)
			}
			if entry.override != "" {
				fmt.Fprintf(&out, "      %s%s\n", overrideHint, entry.override)
			}
		}
		out.WriteByte('\n')
	}
	fmt.Fprintln(&out, r.summary())
	return out.Bytes()
}
