package tfapi

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// fixedBreak stands for a line break after which indent must add nothing. No other
// part of an expression has this character, and finished makes it a newline.
const fixedBreak = "\r"

func finished(source string) string { return strings.ReplaceAll(source, fixedBreak, "\n") }

// unescapable matches where HCL would misread the escapes $${ and %%{, which are all that a heredoc has.
var unescapable = regexp.MustCompile(`[$%][$%]\{`)

var templateEscapes = strings.NewReplacer("${", "$${", "%{", "%%{")

// heredoc writes a text of several lines, or returns "" if only a quoted string holds it exactly.
func heredoc(text string) string {
	body, endsLine := strings.CutSuffix(text, "\n")
	isHidden := func(r rune) bool { return !unicode.IsPrint(r) && r != '\n' && r != '\t' }
	if isOneLine(body) || strings.ContainsFunc(body, isHidden) || unescapable.MatchString(body) {
		return ""
	}
	marker := "EOT"
	for strings.Contains(body, marker) {
		marker += "_"
	}
	lines := strings.Split(templateEscapes.Replace(body), "\n")
	var source strings.Builder
	if canIndent(lines) {
		source.WriteString("<<-" + marker)
		for _, line := range lines {
			// HCL takes no indentation off a blank line.
			if strings.TrimSpace(line) == "" {
				source.WriteString(fixedBreak + line)
			} else {
				source.WriteString("\n  " + line)
			}
		}
		source.WriteString("\n" + marker)
	} else {
		source.WriteString("<<" + marker + fixedBreak + strings.Join(lines, fixedBreak) + fixedBreak + marker)
	}
	if !endsLine {
		return call("chomp", source.String())
	}
	return source.String()
}

// canIndent reports whether <<- would take off just the indentation that is added. It takes off
// all that the lines share, and counts a space and an accent after it as one character.
func canIndent(lines []string) bool {
	hasMargin := slices.ContainsFunc(lines, func(line string) bool { return line != "" && line[0] != ' ' && line[0] != '\t' })
	mayJoinSpace := slices.ContainsFunc(lines, func(line string) bool { return line != "" && line[0] >= utf8.RuneSelf })
	return hasMargin && !mayJoinSpace
}

func isHeredoc(expression string) bool { return strings.HasPrefix(expression, "<<") }

// closed returns an expression that more can follow. Nothing may follow a heredoc's marker on its line.
func closed(expression string) string {
	if isHeredoc(expression) {
		return expression + "\n"
	}
	return expression
}

func call(function, argument string) string { return function + "(" + closed(argument) + ")" }
