package setup

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// document is a YAML file that is being edited. A node with no line is new.
type document struct {
	text string
	root yaml.Node
	// changes are those to nodes that the text has.
	changes []change
}

// change gives a scalar another value, or removes a node's lines.
type change struct {
	node      yaml.Node
	value     string
	isRemoved bool
}

func text(value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
}

// child returns the value of a key, and adds one of that kind if it is missing or empty.
func child(mapping *yaml.Node, key string, kind yaml.Kind) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value != key {
			continue
		}
		// What an alias stands for is shared, so only a copy may be added to.
		if shared := pair[1].Alias; shared != nil {
			*pair[1] = yaml.Node{Kind: shared.Kind, Content: slices.Clone(shared.Content)}
		} else if pair[1].Kind != kind {
			*pair[1] = yaml.Node{Kind: kind}
		}
		return pair[1]
	}
	mapping.Content = append(mapping.Content, text(key), &yaml.Node{Kind: kind})
	return mapping.Content[len(mapping.Content)-1]
}

func (d *document) removeKey(mapping *yaml.Node, key string) {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			pair := yaml.Node{Line: mapping.Content[i].Line, Content: []*yaml.Node{mapping.Content[i+1]}}
			d.changes = append(d.changes, change{node: pair, isRemoved: true})
			mapping.Content = slices.Delete(mapping.Content, i, i+2)
		}
	}
}

// addAll adds the values that a list lacks.
func addAll(list *yaml.Node, values []string) {
	for _, value := range values {
		if !slices.ContainsFunc(list.Content, func(item *yaml.Node) bool { return item.Value == value }) {
			list.Content = append(list.Content, text(value))
		}
	}
}

// set gives a scalar a value.
func (d *document) set(scalar *yaml.Node, value string) {
	if scalar.Value != value {
		d.changes = append(d.changes, change{node: *scalar, value: value})
		scalar.SetString(value)
	}
}

// removeAll removes the items of a list that are to go. The list may be nil.
func (d *document) removeAll(list *yaml.Node, isToGo func(item *yaml.Node) bool) {
	if list == nil {
		return
	}
	list.Content = slices.DeleteFunc(list.Content, func(item *yaml.Node) bool {
		if isToGo(item) {
			d.changes = append(d.changes, change{node: *item, isRemoved: true})
		}
		return isToGo(item)
	})
}

func (c change) apply(lines []string) {
	switch {
	case c.node.Line == 0:
	case c.isRemoved:
		clear(lines[c.node.Line-1 : lastLine(&c.node)])
	default:
		lines[c.node.Line-1] = strings.Replace(lines[c.node.Line-1], c.node.Value, c.value, 1)
	}
}

// encode puts new lines into the text, and leaves the others as they are. Where
// that cannot say it, as in a list written [a, b], it lays the file out anew.
func (d *document) encode() ([]byte, error) {
	whole, err := encodeNode(&d.root)
	if err != nil {
		return nil, err
	}
	lines := strings.SplitAfter(d.text, "\n")
	for _, c := range d.changes {
		c.apply(lines)
	}
	if err := insertNew(d.root.Content[0], lines); err != nil {
		return nil, err
	}
	var fromLines, fromWhole any
	result := strings.Join(lines, "")
	if yaml.Unmarshal([]byte(result), &fromLines) != nil || yaml.Unmarshal([]byte(whole), &fromWhole) != nil || !reflect.DeepEqual(fromLines, fromWhole) {
		result = whole
	}
	if strings.Contains(d.text, "\r\n") {
		result = strings.ReplaceAll(strings.ReplaceAll(result, "\r\n", "\n"), "\n", "\r\n")
	}
	return []byte(result), nil
}

func encodeNode(node *yaml.Node) (string, error) {
	var encoded bytes.Buffer
	encoder := yaml.NewEncoder(&encoded)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(node), encoder.Close())
	return encoded.String(), err
}

// insertNew appends the new children of each list and mapping to its last line.
func insertNew(node *yaml.Node, lines []string) error {
	firstNew := len(node.Content)
	for firstNew > 0 && node.Content[firstNew-1].Line == 0 {
		firstNew--
	}
	for _, old := range node.Content[:firstNew] {
		if err := insertNew(old, lines); err != nil {
			return err
		}
	}
	if firstNew == len(node.Content) || node.Line == 0 {
		return nil
	}
	added, err := encodeNode(&yaml.Node{Kind: node.Kind, Content: node.Content[firstNew:]})
	last := &lines[min(lastLine(node), len(lines))-1]
	if *last != "" && !strings.HasSuffix(*last, "\n") {
		*last += "\n"
	}
	if node.Column == 1 && node.Kind == yaml.MappingNode {
		*last += "\n"
	}
	for line := range strings.Lines(added) {
		*last += strings.Repeat(" ", node.Column-1) + line
	}
	return err
}

func lastLine(node *yaml.Node) int {
	line := node.Line
	for _, inner := range node.Content {
		line = max(line, lastLine(inner))
	}
	return line
}
