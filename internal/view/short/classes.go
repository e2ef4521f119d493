package short

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

// Classify puts places of one shape in one class, unless their keys or descriptions show that the authors
// meant different things. A shape includes the classes below it, so the work goes from the leaves upward.
func (c *policy) Classify(places []*resolve.Place) {
	c.findBlocks(places)
	var byHeight [][]*resolve.Place
	for _, p := range places {
		byHeight = append(byHeight, make([][]*resolve.Place, max(p.Height+1-len(byHeight), 0))...)
		byHeight[p.Height] = append(byHeight[p.Height], p)
	}
	var text []byte
	shapeOf := func(p *resolve.Place) string {
		text = c.appendShape(text[:0], p, func(child *resolve.Place) int { return child.Class.Number })
		if block := c.blocks[p]; block != nil {
			text = append(append(text, variantOf(p)...), block.shape...)
		}
		return string(text)
	}
	classes := 0
	for _, level := range byHeight {
		for _, alike := range resolve.Partition(level, shapeOf) {
			for _, part := range c.separate(alike) {
				classes++
				class := &resolve.Class{Number: classes, Places: part}
				for _, p := range part {
					p.Class = class
				}
			}
		}
	}
}

// appendShape describes a place by its fields, their Go types and their keywords.
// Descriptions do not count, and neither do the keywords of the place itself.
func (c *policy) appendShape(text []byte, p *resolve.Place, numberOf func(*resolve.Place) int) []byte {
	text = strconv.AppendBool(append(text, byte(p.Form)), p.Node.Open)
	for _, value := range slices.Sorted(slices.Values(p.Values)) {
		text = append(strconv.AppendQuote(text, value), c.Overrides[p.Node].Constants[value]...)
	}
	text = append(text, p.HeaderShape()...)
	for _, slot := range p.Slots {
		text = append(strconv.AppendInt(append(text, '|'), int64(len(slot.Node.Key)), 10), ':')
		text = append(append(append(text, slot.Node.Key...), byte(slot.Presence), byte(slot.Flag)), slot.ExtraTags...)
		t := slot.Type
		for ; t.Elem != nil; t = t.Elem {
			text = append(text, byte(t.Form))
		}
		text = append(append(text, t.ImportPath...), t.Name...)
		if slot.Child != nil {
			text = strconv.AppendInt(text, int64(numberOf(slot.Child)), 10)
		}
		text = append(goapi.AppendKeywords(append(text, '|'), slot.Node), c.Overrides[slot.Node].FieldName...)
	}
	return text
}

// separate splits places of one shape where they are alike only by chance.
//
// Places stay together if they are in fields of one name, or if their fields have the same descriptions, as all uses of
// one Go type do. Two that are known by different names, such as HTTPHeaderMatch and GRPCHeaderMatch, never do.
func (c *policy) separate(places []*resolve.Place) [][]*resolve.Place {
	if len(places) == 1 {
		return [][]*resolve.Place{places}
	}
	sets := newSets(len(places))
	for i, p := range places {
		sets.pins[i], sets.names[i] = c.Overrides[p.Node].TypeName, knownName(p, places)
	}
	pins, names := slices.Clone(sets.pins), slices.Clone(sets.names)
	sets.mergeEqual(func(i int) string { return pins[i] })
	sets.mergeEqual(func(i int) string { return names[i] })
	sets.mergeEqual(func(i int) string { return typeDescriptions(places[i]) })
	sets.mergeEqual(func(i int) string { return keyEnding(places[i]) })
	i := -1
	return resolve.Partition(places, func(*resolve.Place) int { i++; return sets.find(i) })
}

// knownName is the name by which readers know a place's type, or "". Places with different ones never share a type.
func knownName(p *resolve.Place, alike []*resolve.Place) string {
	switch {
	case p.Holder == nil:
		return p.String()
	case commonOf(p) != nil:
		return commonOf(p).Name
	case isSection(p):
		// A ClusterIssuer has the spec of an Issuer.
		kind := p.Kind.Schema.Name
		for _, other := range alike {
			if other.Holder != nil && isSection(other) && strings.HasSuffix(kind, other.Kind.Schema.Name) {
				kind = other.Kind.Schema.Name
			}
		}
		return kind + " " + p.Holder.Node.Key
	case variantOf(p) != "":
		return ""
	default:
		return nameInDescription(p.Node)
	}
}

// typeDescriptions joins the descriptions that a Go type brings to every use: those of its fields. Places without any all get one text.
func typeDescriptions(p *resolve.Place) string {
	if variantOf(p) != "" {
		return ""
	}
	texts := append(make([]string, 0, len(p.Slots)+2), "wording")
	if p.Form == goapi.Enum {
		texts = append(texts, p.Holder.Node.Description)
	}
	for _, slot := range p.Slots {
		texts = append(texts, slot.Node.Description)
	}
	return strings.Join(texts, "")
}

// keyEnding is the last word of an enum's key, so that minVersion and maxVersion match. For
// a struct it is the whole key, since many unrelated keys end in Config or Ref.
func keyEnding(p *resolve.Place) string {
	if p.Holder == nil || isSection(p) {
		return ""
	}
	words := naming.Words(p.Holder.Node.Key)
	if p.Node.Role != schema.Property && len(words) > 0 {
		words[len(words)-1] = singular(words[len(words)-1])
	}
	if p.Form == goapi.Enum {
		words = words[max(len(words)-1, 0):]
	}
	return "key " + strings.ToLower(strings.Join(words, ""))
}

// sets is a union-find over the indexes of places. Each set has at most one pin, which is
// a type name from the config, and one name from knownName.
type sets struct {
	parents     []int
	pins, names []string
}

func newSets(size int) *sets {
	s := &sets{parents: make([]int, size), pins: make([]string, size), names: make([]string, size)}
	for i := range s.parents {
		s.parents[i] = i
	}
	return s
}

func (s *sets) find(i int) int {
	for s.parents[i] != i {
		s.parents[i] = s.parents[s.parents[i]]
		i = s.parents[i]
	}
	return i
}

// mergeEqual merges the indexes that have the same text, other than "". Conflicting names
// can leave several sets for one text; an index then joins the first that accepts it.
func (s *sets) mergeEqual(textOf func(int) string) {
	firsts := map[string][]int{}
	for i := range s.parents {
		text := textOf(i)
		if text == "" {
			continue
		}
		isMerged := slices.ContainsFunc(firsts[text], func(first int) bool { return s.merge(first, i) })
		if !isMerged {
			firsts[text] = append(firsts[text], i)
		}
	}
}

// merge joins the sets of two indexes unless their pins or names conflict, and reports whether it did.
func (s *sets) merge(a, b int) bool {
	a, b = s.find(a), s.find(b)
	differ := func(texts []string) bool { return texts[a] != "" && texts[b] != "" && texts[a] != texts[b] }
	if isPinnedAlike := s.pins[a] != "" && s.pins[a] == s.pins[b]; differ(s.pins) || differ(s.names) && !isPinnedAlike {
		return false
	}
	s.parents[b], s.pins[a], s.names[a] = a, cmp.Or(s.pins[a], s.pins[b]), cmp.Or(s.names[a], s.names[b])
	return true
}
