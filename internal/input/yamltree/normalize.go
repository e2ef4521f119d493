// Package yamltree parses YAML and JSON into trees with positions, makes them
// mean what they mean to kubectl, and reads values out of them.
package yamltree

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
)

// The tags that a scalar has after Normalize.
const (
	Null   = "!!null"
	Bool   = "!!bool"
	Int    = "!!int"
	Float  = "!!float"
	String = "!!str"
)

// MaxDepth is how deep mappings and lists may nest. A level of a schema takes two.
const MaxDepth = 512

// Aliases may add this much to one document. The factor, which is kubectl's,
// keeps many small documents from adding up to a large cost.
const (
	maxAliasedValues = 1_000_000
	maxAliasedBytes  = 32 << 20
	maxAliasFactor   = 100
	// freeAliasedValues are allowed whatever the document's size.
	freeAliasedValues = 10_000
)

var tooDeep = fmt.Sprintf("the document nests deeper than the limit of %d levels", MaxDepth)

// Normalize returns a document's root with no aliases, merge keys or repeated
// keys left in it, with every key a String, and with every scalar tagged as
// kubectl reads it. A Bool's value is "true" or "false". Nodes may be shared, so
// callers must not change them. It returns nil for an empty or refused document.
func Normalize(file string, document *yaml.Node, diags *diag.List) *yaml.Node {
	if len(document.Content) == 0 {
		return nil
	}
	n := normalizer{file: file, diags: diags}
	root, _ := n.node(document.Content[0], 0)
	if n.refused || IsNull(root) {
		return nil
	}
	// The document's own comments would be lost with it.
	root.HeadComment, root.FootComment = document.HeadComment+"\n"+root.HeadComment, root.FootComment+"\n"+document.FootComment
	return root
}

// extent is the size of a tree with its aliases written out.
type extent struct{ values, bytes, height int }

type normalizer struct {
	file     string
	diags    *diag.List
	refused  bool
	warnings int
	// anchored has the anchored nodes that are complete.
	anchored map[*yaml.Node]extent
	// written counts the values met so far, and aliased what aliases have added.
	written int
	aliased extent
}

// refuse reports only the first fault, since the tree is of no use after it.
func (n *normalizer) refuse(at *yaml.Node, format string, args ...any) {
	if !n.refused {
		n.diags.Errorf(Position(n.file, at), format, args...)
	}
	n.refused = true
}

// warn stops after a while, since a dense document could draw a million warnings.
func (n *normalizer) warn(at *yaml.Node, format string, args ...any) {
	const maxWarnings = 100
	n.warnings++
	if n.warnings <= maxWarnings {
		n.diags.Warnf(Position(n.file, at), format, args...)
	}
}

func (n *normalizer) node(node *yaml.Node, depth int) (*yaml.Node, extent) {
	n.written++
	size := extent{values: 1, bytes: len(node.Value)}
	switch {
	case n.refused:
	case node.Kind == yaml.AliasNode:
		return n.alias(node, depth)
	case node.Kind == yaml.ScalarNode:
		n.scalar(node)
	case depth >= MaxDepth:
		n.refuse(node, "%s", tooDeep)
	default:
		size = n.children(node, depth)
	}
	if node.Anchor != "" {
		if n.anchored == nil {
			n.anchored = map[*yaml.Node]extent{}
		}
		n.anchored[node] = size
	}
	return node, size
}

func (n *normalizer) children(node *yaml.Node, depth int) extent {
	size := extent{values: 1, height: 1}
	hasMerge := false
	for i, written := range node.Content {
		isKey := node.Kind == yaml.MappingNode && i%2 == 0
		if isKey && isMergeKey(written) {
			hasMerge = true
			if merged := node.Content[i+1]; merged.Kind == yaml.AliasNode && merged.Alias.Kind == yaml.SequenceNode {
				n.refuse(merged, "<< merges an alias of a list, which kubectl refuses; write the list out")
			}
			continue
		}
		child, childSize := n.node(written, depth+1)
		if isKey {
			child = n.key(written, child)
		}
		node.Content[i] = child
		size = extent{size.values + childSize.values, size.bytes + childSize.bytes, max(size.height, childSize.height+1)}
	}
	if node.Kind == yaml.MappingNode && !n.refused && (hasMerge || mayRepeatKeys(node)) {
		n.settleKeys(node)
	}
	return size
}

func (n *normalizer) alias(alias *yaml.Node, depth int) (*yaml.Node, extent) {
	size, complete := n.anchored[alias.Alias]
	n.aliased.values += size.values
	n.aliased.bytes += size.bytes
	allowed := min(maxAliasedValues, max(freeAliasedValues, maxAliasFactor*n.written))
	switch {
	case !complete:
		n.refuse(alias, "the alias *%s stands inside the value that it names, or in another document; write the value out", alias.Value)
	case depth+size.height > MaxDepth:
		n.refuse(alias, "%s", tooDeep)
	case n.aliased.values > allowed:
		n.refuse(alias, "aliases expand past the limit, which is %d values for this document; write them out", allowed)
	case n.aliased.bytes > maxAliasedBytes:
		n.refuse(alias, "aliases expand past the limit of %d MiB of text; write them out", maxAliasedBytes>>20)
	}
	return alias.Alias, size
}

func isMergeKey(key *yaml.Node) bool {
	return key.Kind == yaml.ScalarNode && key.Tag == "!!merge" && key.Value == "<<"
}

// mayRepeatKeys spares nearly all mappings a hash table: they are small, or sorted.
func mayRepeatKeys(mapping *yaml.Node) bool {
	const fewKeys = 16
	content := mapping.Content
	for i := 2; i < len(content); i += 2 {
		if len(content) > 2*fewKeys {
			if content[i-2].Value >= content[i].Value {
				return true
			}
			continue
		}
		for j := 0; j < i; j += 2 {
			if content[j].Value == content[i].Value {
				return true
			}
		}
	}
	return false
}

// settleKeys applies keys and merges in the order written, as kubectl does.
// Unlike in the YAML specification, a merge so replaces a key that precedes it.
func (n *normalizer) settleKeys(mapping *yaml.Node) {
	type slot struct {
		index  int
		merged bool
	}
	var content []*yaml.Node
	slots := map[string]slot{}
	set := func(key, value, merge *yaml.Node) {
		earlier, repeated := slots[key.Value]
		switch {
		case !repeated:
			earlier.index = len(content)
			content = append(content, nil, nil)
		case earlier.merged:
		case merge != nil:
			n.warn(merge, "this merge replaces the key %q of line %d, as it does for kubectl; put << first to keep the key", key.Value, content[earlier.index].Line)
		default:
			n.warn(key, "the key %q is also on line %d; the last one counts, as for kubectl", key.Value, content[earlier.index].Line)
		}
		content[earlier.index], content[earlier.index+1] = key, value
		slots[key.Value] = slot{earlier.index, merge != nil}
	}
	for key, value := range Pairs(mapping) {
		if !isMergeKey(key) {
			set(key, value, nil)
			continue
		}
		merged := []*yaml.Node{value}
		if value.Kind == yaml.SequenceNode {
			merged = value.Content
		}
		for _, other := range slices.Backward(merged) {
			if other.Kind != yaml.MappingNode {
				n.refuse(key, "<< merges %s; it takes a mapping, or a list of mappings", Describe(other))
			}
			for otherKey, otherValue := range Pairs(other) {
				set(otherKey, otherValue, key)
			}
		}
	}
	mapping.Content = content
}
