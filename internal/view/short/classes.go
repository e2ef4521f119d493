package short

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// class is the sites that are to have one type. They have one shape, and nothing
// says that their authors meant two things by it.
type class struct {
	number int
	sites  []*site
	// entries are the types that its sites have so far.
	entries []*entry

	borrowed      *goapi.Type
	triedToBorrow bool
}

// classify gives every site its class. A shape includes the classes below it, so
// the work goes from the leaves upward.
func (c *chooser) classify(sites []*site) {
	c.shapeBlocks(sites)
	var byHeight [][]*site
	for _, s := range sites {
		byHeight = append(byHeight, make([][]*site, max(s.height+1-len(byHeight), 0))...)
		byHeight[s.height] = append(byHeight[s.height], s)
	}
	classes := 0
	var text []byte
	for _, level := range byHeight {
		for _, alike := range partition(level, func(s *site) string {
			text = c.appendShape(text[:0], s, func(child *site) int { return child.class.number })
			if s.block != nil {
				text = append(append(text, s.variant...), s.block.shape...)
			}
			return string(text)
		}) {
			for _, part := range c.separate(alike) {
				classes++
				shared := &class{number: classes, sites: part}
				for _, s := range part {
					s.class = shared
				}
			}
		}
	}
}

// shapeBlocks describes each block of a managed resource by its key and all its
// variants. Two blocks then share all three types or none, and the three can
// have one name.
func (c *chooser) shapeBlocks(sites []*site) {
	numbers, numberOf := map[string]int{}, map[*site]int{}
	var text []byte
	for _, s := range sites {
		if !s.kind.Schema.IsManaged() {
			continue
		}
		text = c.appendShape(text[:0], s, func(child *site) int { return numberOf[child] })
		if numbers[string(text)] == 0 {
			numbers[string(text)] = len(numbers) + 1
		}
		if numberOf[s] = numbers[string(text)]; s.block != nil {
			s.block.shape += fmt.Sprint(s.variant, numberOf[s], strconv.Quote(s.holder.Key))
		}
	}
}

// appendShape describes a site by its fields, their Go types and their keywords.
// Descriptions do not count, and neither do the keywords of the site itself.
func (c *chooser) appendShape(text []byte, s *site, numberOf func(*site) int) []byte {
	text = strconv.AppendBool(append(text, byte(s.Form)), s.Open)
	values := make([]string, len(s.Constants))
	for i, constant := range s.Constants {
		values[i] = strconv.Quote(constant.Value) + c.Built.Overrides[s.Node].Constants[constant.Value]
	}
	slices.Sort(values)
	text = append(append(text, strings.Join(values, "")...), s.headerShape()...)
	for _, held := range s.slots {
		text = append(strconv.AppendInt(append(text, '|'), int64(len(held.Key)), 10), ':')
		text = append(append(append(text, held.Key...), byte(held.Presence), byte(held.Flag)), held.ExtraTags...)
		t := held.Type
		for ; t.Elem != nil; t = t.Elem {
			text = append(text, byte(t.Form))
		}
		if text = append(append(text, t.ImportPath...), t.Name...); held.child != nil {
			text = strconv.AppendInt(text, int64(numberOf(held.child)), 10)
		}
		text = append(goapi.AppendKeywords(append(text, '|'), held.Node), c.Built.Overrides[held.Node].FieldName...)
	}
	return text
}

func (s *site) headerShape() string {
	shape := ""
	for _, field := range s.header {
		shape += field.Name + field.Type.String() + strings.Join(slices.Sorted(maps.Keys(field.KeptLists)), " ")
	}
	return shape
}

// partition groups items by a key, in the order of each group's first.
func partition[Item any, Key comparable](items []Item, keyOf func(Item) Key) (parts [][]Item) {
	index := map[Key]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, known := index[key]; !known {
			index[key], parts = len(parts), append(parts, nil)
		}
		parts[index[key]] = append(parts[index[key]], item)
	}
	return parts
}

// separate splits sites of one shape where they are alike only by chance.
//
// Sites stay together if they are in fields of one name, or if their fields have
// the same descriptions, as all uses of one Go type do. Two that are known by
// different names, such as HTTPHeaderMatch and GRPCHeaderMatch, never do.
func (c *chooser) separate(sites []*site) [][]*site {
	if len(sites) == 1 {
		return [][]*site{sites}
	}
	sets := newSets(len(sites))
	for i, s := range sites {
		sets.pins[i], sets.names[i] = c.Built.Overrides[s.Node].TypeName, knownName(s, sites)
	}
	for _, link := range []func(*site) string{
		func(s *site) string { return c.Built.Overrides[s.Node].TypeName }, func(s *site) string { return knownName(s, sites) }, wording, lastWord,
	} {
		// Each text leads to one set for each name that it is found under.
		leads := map[string][]int{}
		for i, s := range sites {
			if text := link(s); text != "" && !slices.ContainsFunc(leads[text], func(other int) bool { return sets.merge(other, i) }) {
				leads[text] = append(leads[text], i)
			}
		}
	}
	i := -1
	return partition(sites, func(*site) int { i++; return sets.find(i) })
}

// knownName is a name that a site's type must have for a reader to find it, or "".
func knownName(s *site, alike []*site) string {
	switch {
	case s.holder == nil:
		return s.String()
	case s.common() != nil:
		return s.common().Name
	case s.isSection():
		// A ClusterIssuer has the spec of an Issuer.
		kind := s.kind.Schema.Name
		for _, other := range alike {
			if other.holder != nil && other.isSection() && strings.HasSuffix(kind, other.kind.Schema.Name) {
				kind = other.kind.Schema.Name
			}
		}
		return kind + " " + s.holder.Key
	case s.variant != "":
		return ""
	default:
		return nameInDescription(s.Node)
	}
}

// wording is the descriptions that come with a site's type wherever it is used.
// It is the same for all sites that have none.
func wording(s *site) string {
	if s.block != nil {
		return ""
	}
	var text strings.Builder
	text.WriteString("wording")
	if s.Form == goapi.Enum {
		text.WriteString(s.holder.Node.Description)
	}
	for _, held := range s.slots {
		text.WriteString(held.Node.Description)
	}
	return text.String()
}

// lastWord is the end of a site's key, which minVersion and maxVersion share. For a
// struct it is the whole key, since many keys end in Config or Ref.
func lastWord(s *site) string {
	if s.holder == nil || s.isSection() {
		return ""
	}
	words := naming.Words(s.holder.Key)
	if s.Node.Role != schema.Property && len(words) > 0 {
		words[len(words)-1] = singular(words[len(words)-1])
	}
	if s.Form == goapi.Enum {
		words = words[max(len(words)-1, 0):]
	}
	return "key " + strings.ToLower(strings.Join(words, ""))
}

// sets are disjoint sets of indexes, each with at most one name from the config
// and one from the schema.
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

// merge reports whether two indexes are in one set afterwards.
func (s *sets) merge(a, b int) bool {
	a, b = s.find(a), s.find(b)
	differ := func(texts []string) bool { return texts[a] != "" && texts[b] != "" && texts[a] != texts[b] }
	if isPinnedAlike := s.pins[a] != "" && s.pins[a] == s.pins[b]; differ(s.pins) || differ(s.names) && !isPinnedAlike {
		return false
	}
	s.parents[b], s.pins[a], s.names[a] = a, cmp.Or(s.pins[a], s.pins[b]), cmp.Or(s.names[a], s.names[b])
	return true
}
