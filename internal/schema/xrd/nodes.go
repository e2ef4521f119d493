package xrd

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// These functions return new nodes and change none, since an alias can make one
// node part of several versions. A new node stands where at does.

func mapping(at *yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Tag: "!!map", Line: at.Line, Column: at.Column}
}

func text(at *yaml.Node, value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: yamltree.String, Value: value, Line: at.Line, Column: at.Column}
}

// only returns a mapping with just some of its keys.
func only(source *yaml.Node, keys ...string) *yaml.Node {
	result := mapping(source)
	for key, value := range yamltree.Pairs(source) {
		if slices.Contains(keys, key.Value) {
			result.Content = append(result.Content, key, value)
		}
	}
	return result
}

// with returns a mapping in which a key has this value.
func with(source *yaml.Node, key string, value *yaml.Node) *yaml.Node {
	result := mapping(source)
	result.Content = slices.Clone(source.Content)
	for i := 0; i < len(result.Content); i += 2 {
		if result.Content[i].Value == key {
			result.Content[i+1] = value
			return result
		}
	}
	result.Content = append(result.Content, text(value, key), value)
	return result
}

// withNested is with for a key inside mappings that exist.
func withNested(source, value *yaml.Node, keys ...string) *yaml.Node {
	if len(keys) > 1 {
		value = withNested(yamltree.Get(source, keys[0]), value, keys[1:]...)
	}
	return with(source, keys[0], value)
}

// merged returns the keys of both mappings. Where they share one, over wins.
func merged(under, over *yaml.Node) *yaml.Node {
	result := mapping(under)
	for key, value := range yamltree.Pairs(under) {
		if yamltree.Get(over, key.Value) == nil {
			result.Content = append(result.Content, key, value)
		}
	}
	result.Content = append(result.Content, over.Content...)
	return result
}

// placed returns a deep copy that stands where at does.
func placed(source, at *yaml.Node) *yaml.Node {
	result := *source
	result.Line, result.Column, result.Content = at.Line, at.Column, nil
	for _, child := range source.Content {
		result.Content = append(result.Content, placed(child, at))
	}
	return &result
}
