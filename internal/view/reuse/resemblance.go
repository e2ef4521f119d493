package reuse

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/skew"
)

// resemblance is the evidence that a schema was made from a type. Small shapes
// are alike by chance, so being able to hold the values is not enough.
type resemblance struct {
	*structure
	// shared counts the keys that both have.
	shared int
	// named is how many letters of the node's key suggest the type. See namedBy.
	named int
	// quoted counts the properties whose description starts as the field's does.
	quoted int
	// neighbours counts the keys beside the node that Kubernetes also has beside the type.
	// agreed counts the keys that both require, or both leave optional. Only Refined counts these two.
	neighbours, agreed int
	evidence           evidence
}

// evidence is how well a resemblance shows where a schema came from, best first.
type evidence uint8

const (
	convincing evidence = iota
	// olderCopy would be convincing if the type had not grown since.
	olderCopy
	// tooLittle is too weak for reuse, but is reported as a near miss.
	tooLittle
	none
)

// largeShape is the number of shared keys that is no coincidence.
const largeShape = 8

// resembling returns the types that a node may have been made from, likeliest first.
func (m Matcher) resembling(node *schema.Node) []resemblance {
	catalog := known()
	shared := map[*structure]int{}
	for _, property := range node.Properties {
		for _, s := range catalog.having[property.Key] {
			shared[s]++
		}
	}
	var all []resemblance
	for s, count := range shared {
		// Not even a near miss is reported unless the type has two thirds of the schema's keys.
		if 3*count < 2*len(node.Properties) {
			continue
		}
		// Only Refined weighs LabelSelectorRequirement, the one candidate from metav1, against NodeSelectorRequirement.
		if !m.Refined && s.goType.ImportPath == goapi.MetaPath {
			continue
		}
		r := resemblance{structure: s, shared: count}
		// A CRD of an older release has most of the type's keys.
		hasMost := 2*count >= len(s.members)
		if !hasMost && !r.lacksOnlyRecentFields(node) {
			continue
		}
		r.named, r.quoted = s.namedBy(node), s.quotedBy(node)
		if r.evidence = r.weigh(node, hasMost); r.evidence == none {
			continue
		}
		if m.Refined {
			r.neighbours, r.agreed = s.neighboursOf(node), s.agreedWith(node)
		}
		all = append(all, r)
	}
	slices.SortFunc(all, func(a, b resemblance) int {
		return cmp.Or(cmp.Compare(a.evidence, b.evidence), cmp.Compare(b.shared, a.shared), cmp.Compare(b.quoted, a.quoted), cmp.Compare(b.named, a.named),
			cmp.Compare(b.neighbours, a.neighbours), cmp.Compare(b.agreed, a.agreed),
			cmp.Compare(len(b.heldUnder), len(a.heldUnder)), cmp.Compare(len(a.members), len(b.members)), cmp.Compare(a.rank, b.rank))
	})
	return all
}

func (r resemblance) weigh(node *schema.Node, hasMost bool) evidence {
	hinted := r.named > 0 || 2*r.quoted >= r.shared
	switch {
	case hasMost && r.convinces(node, hinted):
		return convincing
	case !hinted:
		return none
	// Of releases before skew.Oldest, only the order of the fields is known.
	case r.lacksOnlyRecentFields(node), r.named > 0 && r.quoted == r.shared && r.isSomeRelease(node):
		return olderCopy
	case r.named > 0:
		return tooLittle
	default:
		return none
	}
}

func (r resemblance) convinces(node *schema.Node, hinted bool) bool {
	switch {
	case r.shared >= largeShape:
		return true
	case r.isSmall(node):
		return hinted && r.shared == len(r.members)
	default:
		return hinted || r.isSomeRelease(node)
	}
}

// lacksOnlyRecentFields reports whether the node has every field that the type
// had in a release since skew.Oldest.
func (r resemblance) lacksOnlyRecentFields(node *schema.Node) bool {
	var copiedIn skew.Release
	for _, m := range r.members {
		if node.Property(m.key) != nil {
			copiedIn = max(copiedIn, addedIn[m.name])
		}
	}
	return !slices.ContainsFunc(r.members, func(m *member) bool { return node.Property(m.key) == nil && addedIn[m.name] <= copiedIn })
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

// namedBy returns how many letters of a node's key suggest the type. The key may end in the type's
// name, or in a key that Kubernetes holds the type under, as extraVolumes ends in volumes.
func (s *structure) namedBy(node *schema.Node) (letters int) {
	node = node.Outermost()
	for _, name := range append([]string{s.goType.Name, s.goType.Name + "s"}, s.heldUnder...) {
		if strings.EqualFold(node.Key, name) || strings.HasSuffix(node.Key, strings.ToUpper(name[:1])+name[1:]) {
			letters = max(letters, len(name))
		}
	}
	// Many types come as twins that differ only in what they refer to.
	for _, subject := range []string{"Secret", "ConfigMap", "Deployment", "DaemonSet"} {
		if strings.HasPrefix(s.goType.Name, subject) && strings.Contains(strings.ToLower(node.Key), strings.ToLower(subject)) {
			letters += len(subject)
		}
	}
	return letters
}

// neighboursOf counts the other keys that a node's parent has in common with a struct that holds the type under the same key.
// Fewer than half of them count for nothing: a selector beside resources does not make a volume claim.
func (s *structure) neighboursOf(node *schema.Node) (most int) {
	node = node.Outermost()
	for i, holder := range s.holders {
		if s.heldUnder[i] != node.Key {
			continue
		}
		count := 0
		for _, sibling := range node.Parent.Properties {
			if sibling != node && holder.byKey[sibling.Key] != nil {
				count++
			}
		}
		if 2*count >= len(node.Parent.Properties)-1 {
			most = max(most, count)
		}
	}
	return most
}

func (s *structure) agreedWith(node *schema.Node) (count int) {
	for _, property := range node.Properties {
		if m := s.byKey[property.Key]; m != nil && property.Required != (m.isTaggedOptional() || m.t.Kind() == reflect.Pointer) {
			count++
		}
	}
	return count
}

// quotedBy counts the descriptions that were copied from the type's source.
func (s *structure) quotedBy(node *schema.Node) (count int) {
	for _, property := range node.Properties {
		if m := s.byKey[property.Key]; m != nil && m.opening != "" && opening(property.Description) == m.opening {
			count++
		}
	}
	return count
}

// opening returns the start of a description's first sentence. Releases reword
// the rest, and change case and line breaks.
func opening(description string) string {
	sentence, _, _ := strings.Cut(description[:min(len(description), 50)], ".")
	return strings.ToLower(strings.ReplaceAll(sentence, "\n", " "))
}
