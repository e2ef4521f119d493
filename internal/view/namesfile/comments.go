package namesfile

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// comments are the user's own, in the order of the file.
type comments []comment

// comment is what stands above and beside one key.
type comment struct {
	// path has the keys that lead to it, each after a line break. It is empty at the end of the file.
	path   string
	above  []string
	beside string
}

// readComments gives each line of comment to the key that follows it. The parser
// would give some to the key before, or to the whole document.
func readComments(text string, root *yaml.Node) (found comments) {
	if !strings.Contains(strings.Replace(text, heading, "", 1), "#") {
		return nil
	}
	lines, next := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), 0
	linesBefore := func(end int) (above []string) {
		for ; next < min(end, len(lines)); next++ {
			line := strings.TrimSpace(lines[next])
			if strings.HasPrefix(line, "#") && !slices.Contains(strings.Split(heading, "\n"), line) {
				above = append(above, line)
			}
		}
		return above
	}
	var visit func(mapping *yaml.Node, path string)
	visit = func(mapping *yaml.Node, path string) {
		for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
			key, value := mapping.Content[i], mapping.Content[i+1]
			c := comment{path + "\n" + key.Value, linesBefore(key.Line), strings.TrimSpace(key.LineComment + " " + value.LineComment)}
			if c.above != nil || c.beside != "" {
				found = append(found, c)
			}
			visit(value, c.path)
		}
	}
	visit(root, "")
	if last := linesBefore(len(lines)); last != nil {
		found = append(found, comment{above: last})
	}
	return found
}

// byPath joins the comments of a key that a merge has left twice.
func (all comments) byPath() map[string]comment {
	byPath := map[string]comment{}
	for _, c := range all {
		earlier := byPath[c.path]
		byPath[c.path] = comment{c.path, append(earlier.above, c.above...), strings.TrimSpace(earlier.beside + " " + c.beside)}
	}
	return byPath
}
