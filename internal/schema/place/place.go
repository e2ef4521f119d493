// Package place finds values in manifests. A document and a path, as an API server
// spells it, go in; the line, and the paths in our own spelling, come out.
package place

import (
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema"
)

// Place is a value of an object, which the manifest need not have.
type Place struct {
	// Pos is where the value is written, or else its nearest parent.
	Pos diag.Position
	// Path is such as spec.ports[0].name, and SchemaPath such as spec.ports[].name.
	Path, SchemaPath string
	// Written is nil if the manifest lacks the value, and Schema if the schema does.
	Written *yaml.Node
	Schema  *schema.Node

	file string
}

// Root is the place of a whole document. root may be nil.
func Root(file string, document *yaml.Node, root *schema.Node) Place {
	return Place{Pos: yamltree.Position(file, document), Written: document, Schema: root, file: file}
}

// Key steps into an object.
func (p Place) Key(name string) Place {
	inner := Place{Pos: p.Pos, Path: schema.JoinPath(p.Path, name), SchemaPath: schema.JoinPath(p.SchemaPath, name), file: p.file}
	if p.Schema != nil && p.Schema.Type == schema.Map {
		inner.Schema, inner.SchemaPath = p.Schema.Elem, p.SchemaPath+"{}"
	} else {
		inner.Schema = p.Schema.Find(name)
	}
	for key, value := range yamltree.Pairs(p.Written) {
		if key.Value != name {
			continue
		}
		inner.Written, inner.Pos = value, yamltree.Position(p.file, key)
		// A patch may have set the value, under a key that its base has too.
		if value.Kind == yaml.ScalarNode && yamltree.IsMoved(value) {
			inner.Pos = yamltree.Position(p.file, value)
		}
	}
	return inner
}

// Item steps into a list.
func (p Place) Item(index int) Place {
	inner := Place{Pos: p.Pos, Path: fmt.Sprintf("%s[%d]", p.Path, index), SchemaPath: p.SchemaPath + "[]", file: p.file}
	if p.Schema != nil {
		inner.Schema = p.Schema.Elem
	}
	if p.Written != nil && p.Written.Kind == yaml.SequenceNode && index < len(p.Written.Content) {
		inner.Written = p.Written.Content[index]
		inner.Pos = yamltree.Position(p.file, inner.Written)
	}
	return inner
}

// Find follows a path. A server does not quote keys, so a.b may be one key or
// two. The reading that leads to a written value wins, and else the longest key.
func (p Place) Find(path string) Place {
	if path == "" {
		return p
	}
	var best Place
	longest := -1
	for _, key := range p.keys() {
		rest, isNext := cutKey(path, key)
		if !isNext {
			continue
		}
		found := p.Key(key).Find(rest)
		if found.Written != nil {
			return found
		}
		if len(key) > longest {
			best, longest = found, len(key)
		}
	}
	if longest >= 0 {
		return best
	}
	step, rest, isBracketed := cutStep(path)
	if index, err := strconv.Atoi(step); err == nil && index >= 0 && isBracketed {
		return p.Item(index).Find(rest)
	}
	return p.Key(step).Find(rest)
}

// keys returns those that are written, or that the schema has.
func (p Place) keys() (keys []string) {
	for key := range yamltree.Pairs(p.Written) {
		keys = append(keys, key.Value)
	}
	if p.Schema != nil {
		for _, property := range p.Schema.Properties {
			if yamltree.Get(p.Written, property.Key) == nil {
				keys = append(keys, property.Key)
			}
		}
	}
	return keys
}

// cutKey removes a key from the start of a path, in any of its spellings.
func cutKey(path, key string) (rest string, found bool) {
	spellings := []string{key}
	if path = strings.TrimPrefix(path, "."); strings.HasPrefix(path, "[") {
		spellings = append(spellings, "["+key+"]", "["+strconv.Quote(key)+"]")
	}
	for _, spelling := range spellings {
		if rest, found = strings.CutPrefix(path, spelling); found && (rest == "" || rest[0] == '.' || rest[0] == '[') {
			// Each step must shorten the path, and that of an empty key is its dot.
			return rest, key != "" || !strings.HasPrefix(rest, "[")
		}
	}
	return "", false
}

// cutStep removes an index, or a key of which nothing is known.
func cutStep(path string) (step, rest string, isBracketed bool) {
	path = strings.TrimPrefix(path, ".")
	if inside, isBracketed := strings.CutPrefix(path, "["); isBracketed {
		step, rest, _ = strings.Cut(inside, "]")
		return step, rest, true
	}
	if end := strings.IndexAny(path, ".["); end >= 0 {
		return path[:end], path[end:], false
	}
	return path, "", false
}
