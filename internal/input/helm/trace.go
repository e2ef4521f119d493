package helm

import (
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/manifest"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// traced makes the positions in a rendered file lead to its origins.
func traced(file manifest.File, rendered []byte, origins []source) manifest.File {
	positions := sync.OnceValue(func() []diag.Position { return align(rendered, origins) })
	file.SourceOf = func(line int) diag.Position { return positions()[min(max(line, 1), len(positions()))-1] }
	file.Trace = func(object *yaml.Node) {
		var move func(*yaml.Node)
		move = func(node *yaml.Node) {
			// Aliases share nodes, and none may be moved twice.
			if !yamltree.IsMoved(node) {
				yamltree.Move(node, file.SourceOf(node.Line))
				for _, child := range node.Content {
					move(child)
				}
			}
		}
		move(object)
	}
	return file
}

// align finds each rendered line in the origins, going forward where it can. A
// line that an action has made gets the position of that action.
func align(rendered []byte, origins []source) []diag.Position {
	// Three lines in a row are seldom found in the wrong place.
	const run = 3
	var lines []string
	var places []diag.Position
	for _, o := range origins {
		for i, line := range trimmedLines(o.text) {
			lines, places = append(lines, line), append(places, diag.Position{File: o.Name, Line: i + 1})
		}
	}
	// keyLines has the lines of the template itself that start with each key.
	keyLines := map[string][]int{}
	for i, line := range strings.Split(string(origins[0].text), "\n") {
		keyLines[indentedKey(line)] = append(keyLines[indentedKey(line)], i)
	}
	delete(keyLines, "")
	untrimmed := strings.Split(string(rendered), "\n")
	starts := map[[run]string][]int{}
	for i := range len(lines) - run + 1 {
		starts[[run]string(lines[i:])] = append(starts[[run]string(lines[i:])], i)
	}
	output := trimmedLines(rendered)
	positions := make([]diag.Position, len(output))
	next := 0
	for i, line := range output {
		// Actions may have made the lines before this one, or none at all.
		found, sameKey := next, keyLines[indentedKey(untrimmed[i])]
		isMatch := func(at int) bool {
			return lines[at] == line || strings.Contains(lines[at], "{{") && slices.Contains(sameKey, at)
		}
		for found < len(lines) && !isMatch(found) && (lines[found] == "" || strings.Contains(lines[found], "{{")) {
			found++
		}
		if found == len(lines) || !isMatch(found) {
			found = -1
			if i+run <= len(output) {
				if candidates := starts[[run]string(output[i:])]; len(candidates) > 0 {
					ahead, _ := slices.BinarySearch(candidates, next)
					found = candidates[ahead%len(candidates)]
				}
			}
		}
		// A condition has skipped some lines, or a range has gone back.
		if found < 0 && len(sameKey) > 0 {
			found = slices.MinFunc(sameKey, func(a, b int) int { return max(a-next, next-a) - max(b-next, next-b) })
		}
		if positions[i] = places[min(next, len(places)-1)]; found >= 0 && line != "" {
			positions[i], next = places[found], found+1
		}
	}
	return positions
}

// indentedKey returns a line up to its first colon, or else up to the dash of a list item.
func indentedKey(line string) string {
	literal, _, _ := strings.Cut(line, "{{")
	if key, _, isKey := strings.Cut(literal, ":"); isKey {
		return key + ":"
	}
	if indent, _, isItem := strings.Cut(literal, "- "); isItem && strings.TrimSpace(indent) == "" {
		return indent + "- "
	}
	return ""
}

func trimmedLines(text []byte) []string {
	lines := strings.Split(string(text), "\n")
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	return lines
}
