package short

import (
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

// separate splits places of one shape where they are alike only by chance.
//
// Places stay together if they are in fields of one name, or if their fields have the same descriptions, as all uses of
// one Go type do. Two whose types are known by different names, such as HTTPHeaderMatch and GRPCHeaderMatch, never do.
func (c *policy) separate(places []*resolve.Place) [][]*resolve.Place {
	if len(places) == 1 {
		return [][]*resolve.Place{places}
	}
	sets := c.newSets(places)
	own := slices.Clone(sets.identities)
	sets.mergeEqual(func(i int) string { return own[i].pin })
	sets.mergeEqual(func(i int) string { return own[i].name })
	sets.mergeEqual(func(i int) string { return typeDescriptions(places[i]) })
	sets.mergeEqual(func(i int) string { return keyEnding(places[i]) })
	sets.mergeEqual(func(i int) string { return siblingsKey(places[i]) })
	return sets.parts()
}

// identity is what is known of which type some places have. Any part may be "".
type identity struct {
	// pin is a type name from the config.
	pin string
	// name is the name by which readers know the type.
	name string
	// typeName repeats name where that is surely a type's. A property's description may give the name of a field instead.
	typeName string
	// section repeats name for a kind, its spec or its status.
	section string
}

func (c *policy) identityOf(p *resolve.Place, alike *sections) identity {
	id := identity{pin: c.Overrides[p.Node].TypeName}
	switch {
	case p.Holder == nil:
		id.name, id.section = p.String(), p.String()
	case commonOf(p) != nil:
		id.name, id.typeName = commonOf(p).Name, commonOf(p).Name
	case isSection(p):
		id.name = alike.baseKind(p) + naming.Capitalize(p.Holder.Node.Key)
		id.section = id.name
	case variantOf(p) != "":
	case p.Node.Role == schema.Property:
		// Fields have names such as PasswordRef, and types seldom do.
		if name := nameInDescription(p.Node); !strings.HasSuffix(name, "Ref") {
			id.name = name
		}
	default:
		id.name = nameInDescription(p.Node)
		id.typeName = id.name
	}
	return id
}

// sections are places of one shape. byKind has the indexes of those for which isSection holds, by the name of their kind.
type sections struct {
	places []*resolve.Place
	byKind map[string][]int
}

func sectionsAmong(places []*resolve.Place) *sections {
	s := &sections{places, map[string][]int{}}
	for i, p := range places {
		if p.Holder != nil && isSection(p) {
			s.byKind[p.Kind.Schema.Name] = append(s.byKind[p.Kind.Schema.Name], i)
		}
	}
	return s
}

// baseKind returns the kind whose spec or status a section is. A ClusterIssuer has that of an Issuer.
// It goes through the sections in order, and moves on to each whose kind is a shorter form of the last.
func (s *sections) baseKind(p *resolve.Place) string {
	kind := p.Kind.Schema.Name
	for last := -1; ; {
		next := len(s.places)
		consider := func(shorter string, needsSameDescriptions bool) {
			for _, i := range s.byKind[shorter] {
				if last < i && i < next && (!needsSameDescriptions || typeDescriptions(p) == typeDescriptions(s.places[i])) {
					next = i
				}
			}
		}
		for start := 1; start < len(kind); start++ {
			consider(kind[start:], false)
		}
		for _, shorter := range withoutOneInnerWord(kind) {
			consider(shorter, true)
		}
		if next == len(s.places) {
			return kind
		}
		kind, last = s.places[next].Kind.Schema.Name, next
	}
}

// withoutOneInnerWord lists the ways to drop a word from the middle of a name: MeshClusterPolicy gives MeshPolicy.
func withoutOneInnerWord(name string) (names []string) {
	words := naming.Words(name)
	for i := 1; i < len(words)-1; i++ {
		names = append(names, strings.Join(words[:i], "")+strings.Join(words[i+1:], ""))
	}
	return names
}

// undescribed is what typeDescriptions returns for a place that has none. It is not "", so that such places match each other.
const undescribed = "descriptions:"

// typeDescriptions joins the descriptions that a Go type brings to every use: those of its fields.
func typeDescriptions(p *resolve.Place) string {
	if variantOf(p) != "" {
		return ""
	}
	texts := append(make([]string, 0, len(p.Slots)+2), undescribed)
	if p.Form == goapi.Enum {
		texts = append(texts, p.Holder.Node.Description)
	}
	for _, slot := range p.Slots {
		texts = append(texts, slot.Node.Description)
	}
	return strings.Join(texts, "")
}

// areDescribedAlike reports whether two structs of one shape have the same descriptions, and enough of them to rule out chance.
func areDescribedAlike(a, b *resolve.Place) bool {
	described := 0
	for i, slot := range a.Slots {
		if slot.Node.Description != b.Slots[i].Node.Description {
			return false
		}
		if slot.Node.Description != "" {
			described++
		}
	}
	return described >= 2 || described == 1 && len(a.Slots) >= 3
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

// siblingsKey is equal for the enums of one struct. It is "" for a small enum, such as on and off, which may be alike by chance.
func siblingsKey(p *resolve.Place) string {
	if len(p.Values) < 4 {
		return ""
	}
	return p.Parent().String()
}
