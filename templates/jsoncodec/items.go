package jsoncodec

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"
)

// Item recognises an item of a list that may since have been reordered, shortened
// or edited, so that what was kept for it can follow it. All but Patch are digests.
// Conversion stores items in an annotation, so neither their JSON nor the digests may change.
type Item[Kept any] struct {
	Content string `json:"is"`
	// ID is that of the list's keys. Where it does not tell an item from the others, the item
	// has Marks, one for each field that is not empty. If those fields nest, it also has
	// Leaves, one for each scalar at any depth.
	ID     string   `json:"id,omitempty"`
	Marks  []string `json:"marks,omitempty"`
	Leaves []string `json:"leaves,omitempty"`
	Patch  *Kept    `json:"patch,omitempty"`
}

// Describe returns an Item for each JSON value. Without keys, name identifies an item.
// An entry of keys such as protocol="TCP" gives a key's default, which counts as no value.
func Describe[Kept any](values [][]byte, keys []string) []Item[Kept] {
	items, uses := make([]Item[Kept], len(values)), map[string]int{}
	for i, value := range values {
		items[i] = Item[Kept]{Content: Digest(value), ID: identity(value, keys)}
		uses[items[i].ID]++
	}
	for i := range items {
		if item := &items[i]; item.ID == "" || uses[item.ID] > 1 {
			item.addMarks(values[i])
		}
	}
	return items
}

// Digest returns eight characters that stand for some JSON.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return base64.RawURLEncoding.EncodeToString(sum[:6])
}

func identity(value []byte, keys []string) string {
	if len(keys) == 0 {
		keys = []string{"name"}
	}
	object := make([]byte, 0, 128)
	eachPart(value, func(quotedKey, field []byte) {
		if quotedKey == nil {
			return
		}
		s := scanner{data: quotedKey}
		if key := string(s.text()); slices.Contains(keys, key) && !isZeroJSON(field) && !slices.Contains(keys, key+"="+string(field)) {
			object = append(append(append(append(object, ','), quotedKey...), ':'), field...)
		}
	})
	if len(object) == 0 {
		return ""
	}
	object[0] = '{'
	return Digest(append(object, '}'))
}

func (item *Item[Kept]) addMarks(value []byte) {
	eachPart(value, func(quotedKey, field []byte) {
		if quotedKey != nil && !isZeroJSON(field) {
			item.Marks = append(item.Marks, mark(quotedKey, field))
		}
	})
	item.addLeaves(nil, value)
	slices.Sort(item.Marks)
	slices.Sort(item.Leaves)
	if item.Leaves = slices.Compact(item.Leaves); slices.Equal(item.Leaves, item.Marks) {
		item.Leaves = nil
	}
}

// addLeaves leaves list indices out of a path, since items may move.
func (item *Item[Kept]) addLeaves(path, value []byte) {
	eachPart(value, func(quotedKey, part []byte) {
		switch inner := slices.Concat(path, quotedKey); {
		case part[0] == '{' || part[0] == '[':
			item.addLeaves(inner, part)
		case !isZeroJSON(part):
			item.Leaves = append(item.Leaves, mark(inner, part))
		}
	})
}

func (item *Item[Kept]) leaves() []string {
	if item.Leaves == nil {
		return item.Marks
	}
	return item.Leaves
}

func mark(path, value []byte) string {
	pair := append(append(make([]byte, 0, 256), '['), path...)
	return Digest(append(append(append(pair, ','), value...), ']'))
}

// isZeroJSON finds what Go writes for a required field that was never set, which says nothing about an item.
func isZeroJSON(value []byte) bool {
	switch string(value) {
	case `null`, `""`, `0`, `false`, `[]`:
		return true
	}
	isZero := value[0] == '{'
	if isZero {
		eachPart(value, func(_, field []byte) { isZero = isZero && isZeroJSON(field) })
	}
	return isZero
}

// eachPart visits the fields of an object, or with a nil key the items of a list.
func eachPart(value []byte, visit func(quotedKey, part []byte)) {
	s := scanner{data: value}
	closing := byte('}')
	if first := s.peek(); first == '[' {
		closing = ']'
	} else if first != '{' {
		return
	}
	for more := s.open(closing); more; more = s.next(closing) {
		var quotedKey []byte
		if closing == '}' {
			quotedKey, _ = s.quoted()
			s.expect(':')
		}
		if part := s.skip(); part != nil {
			visit(quotedKey, part)
		}
	}
}
