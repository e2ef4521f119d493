package yamltree

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

// These functions return new nodes and change none, since an alias can make one
// node part of several schemas. A new node stands where at does.

// Mapping returns an empty mapping.
func Mapping(at *yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Tag: "!!map", Line: at.Line, Column: at.Column}
}

// TextAt returns a string.
func TextAt(at *yaml.Node, value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: String, Value: value, Line: at.Line, Column: at.Column}
}

// TrueAt returns the boolean true.
func TrueAt(at *yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: Bool, Value: "true", Line: at.Line, Column: at.Column}
}

// Only returns a mapping with just some of its keys.
func Only(source *yaml.Node, keys ...string) *yaml.Node { return filtered(source, keys, true) }

// Without returns a mapping less some of its keys.
func Without(source *yaml.Node, keys ...string) *yaml.Node { return filtered(source, keys, false) }

func filtered(source *yaml.Node, keys []string, keepsThose bool) *yaml.Node {
	result := Mapping(source)
	for key, value := range Pairs(source) {
		if slices.Contains(keys, key.Value) == keepsThose {
			result.Content = append(result.Content, key, value)
		}
	}
	return result
}

// With returns a mapping in which a key has this value.
func With(source *yaml.Node, key string, value *yaml.Node) *yaml.Node {
	result := Mapping(source)
	result.Content = slices.Clone(source.Content)
	for i := 0; i < len(result.Content); i += 2 {
		if result.Content[i].Value == key {
			result.Content[i+1] = value
			return result
		}
	}
	result.Content = append(result.Content, TextAt(value, key), value)
	return result
}

// WithNested is With for a key inside mappings that exist.
func WithNested(source, value *yaml.Node, keys ...string) *yaml.Node {
	if len(keys) > 1 {
		value = WithNested(Get(source, keys[0]), value, keys[1:]...)
	}
	return With(source, keys[0], value)
}

// Merged returns the keys of both mappings. Where they share one, over wins.
func Merged(under, over *yaml.Node) *yaml.Node {
	result := Mapping(under)
	for key, value := range Pairs(under) {
		if Get(over, key.Value) == nil {
			result.Content = append(result.Content, key, value)
		}
	}
	result.Content = append(result.Content, over.Content...)
	return result
}

// Placed returns a deep copy that stands where at does.
func Placed(source, at *yaml.Node) *yaml.Node {
	result := *source
	result.Line, result.Column, result.Content = at.Line, at.Column, nil
	for _, child := range source.Content {
		result.Content = append(result.Content, Placed(child, at))
	}
	return &result
}
