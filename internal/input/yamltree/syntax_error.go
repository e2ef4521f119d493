package yamltree

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	kubectlyaml "sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/internal/diag"
)

const (
	notUTF8      = "the text is not UTF-8; save the file as UTF-8"
	noBreakSpace = "\u00a0"
)

var (
	errorPattern  = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced$`)
	startsAsJSON  = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`)
	// grammarFault matches the faults whose lines the parsers count from 0.
	grammarFault = regexp.MustCompile(`^did not find expected (key|node content|'-' indicator|',' or|<document start>)`)
)

// explain places the YAML parser's error, which has a wrong line or none for
// many faults, and words it for users.
func (s Span) explain(err error) (diag.Position, string) {
	line, problem := splitError(err)
	if strings.Contains(problem, "exceeded max depth") {
		return s.line(line), tooDeep
	}
	if offset, message := unreadableCharacter(s.Text); message != "" {
		return s.From(offset).Start, message
	}
	var syntax *json.SyntaxError
	if startsAsJSON.Match(s.Text) && errors.As(json.Unmarshal(s.Text, new(struct{})), &syntax) {
		return s.From(max(0, int(syntax.Offset)-1)).Start, "invalid JSON: " + syntax.Error()
	}
	if match := unknownAnchor.FindStringSubmatch(problem); match != nil {
		return s.From(max(0, bytes.Index(s.Text, []byte("*"+match[1])))).Start,
			"the alias has no anchor before it in this document; if it is meant as text, put it in quotes"
	}
	if isGrammar := grammarFault.MatchString(problem); isGrammar || strings.Contains(problem, "tab character") || strings.Contains(problem, "escape") {
		// That line is where the enclosing value starts. kubectl's parser names the fault's own.
		if _, err := kubectlyaml.YAMLToJSON(s.Text); err != nil {
			if exact, same := splitError(err); same == problem {
				line = exact
			}
		}
		if isGrammar {
			line++
		}
	}
	return s.line(line), "invalid YAML: " + problem + s.advice(max(line, 1))
}

func splitError(err error) (line int, problem string) {
	match := errorPattern.FindStringSubmatch(err.Error())
	line, _ = strconv.Atoi(match[1]) // No line reads as 0.
	return line, match[2]
}

// line returns the position of one of a span's lines, counted from 1.
func (s Span) line(number int) diag.Position {
	last := bytes.Count(bytes.TrimRight(s.Text, "\n"), []byte{'\n'}) + 1
	return diag.Position{File: s.Start.File, Line: s.Start.Line + min(max(number, 1), last) - 1}
}

// advice names a usual cause of a fault, if one shows on its line or just before.
func (s Span) advice(number int) string {
	const linesBefore = 2
	advice := ""
	for line := range bytes.Lines(s.Text) {
		number--
		if number < 0 {
			break
		} else if number > linesBefore {
			continue
		}
		switch text := strings.TrimLeft(string(line), " "); {
		case strings.HasPrefix(text, "\t") && number == 0:
			advice = "; indent with spaces, not tabs"
		case strings.HasPrefix(text, noBreakSpace) || strings.Contains(text, ":"+noBreakSpace):
			advice = "; replace the no-break spaces (U+00A0) with spaces"
		case bytes.HasPrefix(line, []byte("```")):
			advice = "; remove the Markdown fence"
		case bytes.HasPrefix(line, []byte("<<<<<<<")):
			advice = "; resolve the merge conflict"
		case bytes.HasPrefix(line, []byte("//")):
			advice = "; JSON has no comments, and YAML's start with #"
		}
	}
	return advice
}

// unreadableCharacter finds the first character that YAML does not allow.
func unreadableCharacter(text []byte) (offset int, message string) {
	for offset < len(text) {
		character, size := utf8.DecodeRune(text[offset:])
		switch {
		case character == 0:
			return offset, "the text has a NUL byte; if it is UTF-16 without a byte order mark, save the file as UTF-8"
		case character == utf8.RuneError && size == 1:
			return offset, notUTF8
		case unicode.IsControl(character) && !strings.ContainsRune("\t\n\r\u0085", character), character == 0xfffe, character == 0xffff:
			return offset, fmt.Sprintf("YAML does not allow the character %U; remove it, or write it as an escape in double quotes", character)
		}
		offset += size
	}
	return 0, ""
}
