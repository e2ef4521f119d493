package verify

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
)

// Report is the outcome for every kind and object, in the order given.
type Report struct {
	// Files is nil unless the user's folder was read.
	Files *FilesResult
	// LacksMarkers says that no CRD could be made, so that Kinds is empty.
	LacksMarkers bool
	Kinds        []KindResult
	Objects      []ObjectResult
}

// FilesResult is how the user's folder compares with what gen types writes.
type FilesResult struct {
	Dir         string
	Checked     int
	Differences []Finding
}

func (r *FilesResult) differs() bool { return r != nil && len(r.Differences) > 0 }

// KindResult is how one version of a CRD came back.
type KindResult struct {
	Kind          *schema.Kind
	Differences   []Finding
	Inexpressible []Finding
}

// ObjectResult is how one object came back.
type ObjectResult struct {
	Object  Object
	Changes []Finding
}

// Finding is one thing that differs.
type Finding struct {
	Pos diag.Position
	// Path is empty for the whole kind or object.
	Path    string
	Message string
}

// Differs reports whether anything differs that could have been kept.
func (r *Report) Differs() bool {
	return r.Files.differs() ||
		slices.ContainsFunc(r.Kinds, func(kind KindResult) bool { return len(kind.Differences) > 0 }) ||
		slices.ContainsFunc(r.Objects, func(object ObjectResult) bool { return len(object.Changes) > 0 })
}

// Text returns the report for people, with what needs their attention last.
func (r *Report) Text() []byte {
	var inexpressible, differences, changes section
	for _, result := range r.Kinds {
		inexpressible.add(result.Kind.String(), result.Inexpressible)
		differences.add(result.Kind.String(), result.Differences)
	}
	for _, result := range r.Objects {
		changes.add(result.Object.String(), result.Changes)
	}
	var text bytes.Buffer
	inexpressible.write(&text, "What no marker can express")
	differences.write(&text, "Differences")
	changes.write(&text, "Changed objects")
	if r.Files.differs() {
		var files section
		files.add(r.Files.Dir, r.Files.Differences)
		files.write(&text, "Not what gen types writes with these options")
	}
	if r.Files != nil {
		fmt.Fprintf(&text, "Files: %d checked, %d differ\n", r.Files.Checked, len(r.Files.Differences))
	}
	if r.LacksMarkers {
		fmt.Fprintln(&text, "CRD versions: not checked, since "+withoutMarkers)
	} else {
		fmt.Fprintf(&text, "CRD versions: %d checked, %d differ, %d have parts that no marker can express\n",
			len(r.Kinds), differences.subjects, inexpressible.subjects)
	}
	if len(r.Objects) > 0 {
		fmt.Fprintf(&text, "Objects: %d checked, %d changed\n", len(r.Objects), changes.subjects)
	}
	return text.Bytes()
}

type section struct {
	lines    bytes.Buffer
	subjects int
}

func (s *section) add(subject string, findings []Finding) {
	if len(findings) == 0 {
		return
	}
	s.subjects++
	fmt.Fprintf(&s.lines, "  %s\n", subject)
	for _, finding := range findings {
		fmt.Fprintf(&s.lines, "    %s: ", finding.Pos)
		if finding.Path != "" {
			fmt.Fprintf(&s.lines, "%s: ", finding.Path)
		}
		fmt.Fprintln(&s.lines, finding.Message)
	}
}

func (s *section) write(text *bytes.Buffer, heading string) {
	if s.subjects > 0 {
		fmt.Fprintf(text, "%s:\n%s\n", heading, &s.lines)
	}
}

// change says how a value differs. Both are JSON, or empty where there is none.
func change(was, became string) string {
	switch {
	case became == "":
		return "was " + excerpt(was, 0) + ", and is lost"
	case was == "":
		return "appeared as " + excerpt(became, 0)
	}
	a, b := []rune(was), []rune(became)
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return "was " + excerpt(was, same) + ", and became " + excerpt(became, same)
}

// excerpt returns the part of a long text around a position, safe for a terminal.
func excerpt(text string, around int) string {
	const width = 80
	runes := []rune(text)
	start := max(min(around-width/2, len(runes)-width), 0)
	end := min(start+width, len(runes))
	var shown []byte
	if start > 0 {
		shown = append(shown, "..."...)
	}
	for _, r := range runes[start:end] {
		if strconv.IsPrint(r) {
			shown = append(shown, string(r)...)
		} else {
			shown = fmt.Appendf(shown, `\u%04x`, r)
		}
	}
	if end < len(runes) {
		shown = append(shown, "..."...)
	}
	return string(shown)
}
