package reuse

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
)

// resemblance is the evidence that a schema was made from a type. Small shapes
// are alike by chance, so being able to hold the values is not enough.
type resemblance struct {
	*structure
	// shared counts the keys that both have.
	shared int
	// named says that the node's key is one that Kubernetes uses for the type.
	named bool
	// quoted counts the properties whose description starts as the field's does.
	quoted int
}

// largeShape is the number of shared keys that is no coincidence.
const largeShape = 8

// resembling returns the types that a node may have been made from, likeliest first.
func resembling(node *schema.Node) []resemblance {
	catalog := known()
	shared := map[*structure]int{}
	for _, property := range node.Properties {
		for _, s := range catalog.having[property.Key] {
			shared[s]++
		}
	}
	var all []resemblance
	for s, count := range shared {
		// A CRD of an older release has most of the type's keys. One that is worth
		// a word as a near miss has few others.
		if 2*count < len(s.members) || 3*count < 2*len(node.Properties) {
			continue
		}
		r := resemblance{structure: s, shared: count, named: s.isNamedBy(node), quoted: s.quotedBy(node)}
		if r.convinces(node) {
			all = append(all, r)
		}
	}
	slices.SortFunc(all, func(a, b resemblance) int {
		return cmp.Or(cmp.Compare(b.shared, a.shared), trueFirst(a.named, b.named), cmp.Compare(b.quoted, a.quoted),
			cmp.Compare(len(b.heldUnder), len(a.heldUnder)), cmp.Compare(len(a.members), len(b.members)), cmp.Compare(a.rank, b.rank))
	})
	return all
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}

func (r resemblance) convinces(node *schema.Node) bool {
	hinted := r.named || 2*r.quoted >= r.shared
	switch {
	case r.shared >= largeShape:
		return true
	case r.isSmall(node):
		return hinted && r.shared == len(r.members)
	default:
		return hinted || r.isSomeRelease(node)
	}
}

// isSmall reports whether the shared part is three scalars or less. A list, a
// map or a struct counts as two.
func (r resemblance) isSmall(node *schema.Node) bool {
	weight := 0
	for _, property := range node.Properties {
		switch {
		case r.byKey[property.Key] == nil:
		case property.Elem != nil || property.Type == schema.Struct:
			weight += 2
		default:
			weight++
		}
	}
	return weight <= 3
}

// isSomeRelease reports whether the node lacks only the type's newest fields,
// and requires none but those that the type always writes.
func (r resemblance) isSomeRelease(node *schema.Node) bool {
	return !slices.ContainsFunc(r.members[:r.shared], func(m *member) bool {
		property := node.Property(m.key)
		return property == nil || property.Required && m.isTaggedOptional() && !ownRequired[m.name]
	})
}

// isNamedBy reports whether the key that holds a node ends in a key that holds the
// type in Kubernetes, as extraVolumes does, or in the type's name.
func (s *structure) isNamedBy(node *schema.Node) bool {
	for node.Role == schema.Item || node.Role == schema.MapValue {
		node = node.Parent
	}
	endsIn := func(words string) bool {
		capitalised := strings.ToUpper(words[:1]) + words[1:]
		return strings.EqualFold(node.Key, words) || strings.HasSuffix(node.Key, capitalised)
	}
	// Many types come as twins that differ only in what they refer to.
	for _, subject := range []string{"Secret", "ConfigMap"} {
		if strings.HasPrefix(s.goType.Name, subject) && strings.Contains(strings.ToLower(node.Key), strings.ToLower(subject)) {
			return true
		}
	}
	return endsIn(s.goType.Name) || endsIn(s.goType.Name+"s") || slices.ContainsFunc(s.heldUnder, endsIn)
}

// quotedBy counts the descriptions that were copied from the type's source.
// Releases reword their ends and recase their starts.
func (s *structure) quotedBy(node *schema.Node) int {
	const opening = 20
	count := 0
	for _, property := range node.Properties {
		m := s.byKey[property.Key]
		if m == nil || m.doc == "" {
			continue
		}
		if length := min(len(m.doc), opening); len(property.Description) >= length && strings.EqualFold(property.Description[:length], m.doc[:length]) {
			count++
		}
	}
	return count
}
