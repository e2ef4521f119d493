package naming

import (
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// windowsDevice matches the names that Go refuses in an import path on every
// system, since Windows cannot have such a file.
var windowsDevice = regexp.MustCompile(`^(con|prn|aux|nul|com[1-9]|lpt[1-9])$`)

// Folder returns the folder of a group or a version: its name, with
// ReservedSuffix where Go could not import a folder of that name, or where
// the output has a file of that name.
func Folder(name string) string {
	first, _, _ := strings.Cut(name, ".")
	if windowsDevice.MatchString(first) || slices.Contains([]string{"internal", "vendor", "testdata", "addtoscheme.go"}, name) {
		return first + ReservedSuffix + name[len(first):]
	}
	return name
}

// Package returns a valid name for an importable package in this folder.
func Package(folder string) string {
	name := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r == '_' {
			return r
		}
		return -1
	}, strings.ToLower(folder))
	switch {
	case name == "" || name[0] == '_' || isDigit(name[0]):
		return "api" + name
	// The go command ignores the files of a package called documentation.
	case token.IsKeyword(name) || name == "main" || name == "init" || name == "documentation" || strings.HasSuffix(name, "_test"):
		return name + ReservedSuffix
	default:
		return name
	}
}

// FileStems returns the start of each kind's file names. They differ even on a
// file system that ignores case.
func FileStems(kinds []string) []string {
	stems := make([]string, len(kinds))
	claims := make([]Claim, len(kinds))
	for i, kind := range kinds {
		stems[i] = strings.ToLower(kind)
		claims[i] = Claim{Name: &stems[i], Fallbacks: func() ([]string, string) { return nil, kind }}
	}
	Scope{}.NoneKeeps(claims)
	return stems
}
