package schema

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Path returns the way from the root to the node, as diagnostics and the config
// file write it: spec.ports[].name, spec.labels{}, spec["tls.verify"].
func (n *Node) Path() string { return n.PathBelow(nil, "") }

// PathBelow is Path for a caller that knows the path of a node above.
func (n *Node) PathBelow(above *Node, pathAbove string) string {
	if n == above || n.Role == Root {
		return pathAbove
	}
	parent := n.Parent.PathBelow(above, pathAbove)
	switch n.Role {
	case Item:
		return parent + "[]"
	case MapValue:
		return parent + "{}"
	case Property:
		return JoinPath(parent, n.Key)
	default:
		return parent
	}
}

// JoinPath appends a property's key to a path.
func JoinPath(path, key string) string {
	needsQuotes := key == "" || strings.ContainsFunc(key, func(r rune) bool {
		isLetter := r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
		return !isLetter && (strings.ContainsRune(`.[]{}"\ `, r) || !unicode.IsPrint(r))
	})
	switch {
	case needsQuotes:
		return path + "[" + strconv.Quote(key) + "]"
	case path == "":
		return key
	default:
		return path + "." + key
	}
}

// Keys returns the property keys on the way from the root to the node.
func (n *Node) Keys() []string {
	var keys []string
	for ; n != nil; n = n.Parent {
		if n.Role == Property {
			keys = append(keys, n.Key)
		}
	}
	slices.Reverse(keys)
	return keys
}

// Lookup returns the node below n that a path names, or nil. Before a key, the
// [] and {} of lists and maps may be left out.
func (n *Node) Lookup(path string) *Node {
	for path != "" && n != nil {
		switch {
		case strings.HasPrefix(path, "[]") && n.Type == List, strings.HasPrefix(path, "{}") && n.Type == Map:
			n, path = n.Elem, path[2:]
		case strings.HasPrefix(path, `["`):
			quoted, err := strconv.QuotedPrefix(path[1:])
			rest, closed := strings.CutPrefix(path[1+len(quoted):], "]")
			if err != nil || !closed {
				return nil
			}
			key, _ := strconv.Unquote(quoted)
			n, path = n.Innermost().Find(key), rest
		default:
			path = strings.TrimPrefix(path, ".")
			end := strings.IndexAny(path, ".[{")
			if end < 0 {
				end = len(path)
			}
			if end == 0 {
				return nil
			}
			n, path = n.Innermost().Find(path[:end]), path[end:]
		}
	}
	return n
}

// Paths returns the path of every property below the node, for suggestions.
func (n *Node) Paths() []string {
	var paths []string
	n.Walk(func(node *Node) bool {
		if node.Role == Property {
			paths = append(paths, node.Path())
		}
		return true
	})
	return paths
}
