package testenv

import (
	"regexp"
	"strings"
	"testing"
)

// Flag is one flag of one command, as gen's help lists it.
type Flag struct {
	Command string
	// Name and Short have their dashes. Short may be empty.
	Name, Short string
	// TakesValue is false for a switch.
	TakesValue bool
	// Choices are the values of a flag that has a fixed set, the default first.
	Choices []string
}

var (
	commandLine = regexp.MustCompile(`(?m)^  ([a-z]+)  +\S`)
	flagLine    = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)(?: (\S+))?  `)
)

// Flags returns the flags of every command of a gen program. Each command has
// at least --help.
func Flags(tb testing.TB, gen string) []Flag {
	tb.Helper()
	_, commands, _ := strings.Cut(MustRun(tb, "", nil, gen, "--help").Stdout, "\nAvailable Commands:\n")
	commands, _, _ = strings.Cut(commands, "\n\n")
	var flags []Flag
	for _, command := range commandLine.FindAllStringSubmatch(commands, -1) {
		_, listing, _ := strings.Cut(MustRun(tb, "", nil, gen, command[1], "--help").Stdout, "Flags:\n")
		for _, match := range flagLine.FindAllStringSubmatch(listing, -1) {
			flag := Flag{Command: command[1], Short: match[1], Name: match[2], TakesValue: match[3] != ""}
			if strings.Contains(match[3], "|") {
				flag.Choices = strings.Split(match[3], "|")
			}
			flags = append(flags, flag)
		}
	}
	if len(flags) == 0 {
		tb.Fatalf("found no flag in the help of %s", gen)
	}
	return flags
}
