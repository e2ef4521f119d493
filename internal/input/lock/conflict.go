package lock

import (
	"bytes"
	"regexp"
)

var conflictMarker = regexp.MustCompile(`^(<{7,}|\|{7,}|={7,}|>{7,})`)

// splitConflicts returns the file as each side of a merge had it, and the line of
// the first conflict marker. A file without markers has one side, and the line 0.
func splitConflicts(text []byte) (sides [][]byte, firstLine int) {
	var ours, theirs []byte
	// section is the first character of the last marker. The lines after | are the common ancestor's.
	section := byte('>')
	number, markerSize := 0, 0
	for line := range bytes.Lines(text) {
		number++
		marker := conflictMarker.Find(line)
		if marker != nil && firstLine == 0 {
			firstLine, markerSize = number, len(marker)
		}
		switch {
		// Git gives longer markers to a conflict within the ancestor's lines.
		case marker != nil && len(marker) == markerSize:
			section = marker[0]
		case section == '<':
			ours = append(ours, line...)
		case section == '=':
			theirs = append(theirs, line...)
		case section == '>':
			ours, theirs = append(ours, line...), append(theirs, line...)
		}
	}
	if firstLine == 0 {
		return [][]byte{text}, 0
	}
	return [][]byte{ours, theirs}, firstLine
}
