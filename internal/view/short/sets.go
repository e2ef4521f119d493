package short

import (
	"cmp"
	"slices"

	"github.com/crdloom/crdloom/internal/view/resolve"
)

// sets is a union-find over places of one shape.
type sets struct {
	places     []*resolve.Place
	parents    []int
	identities []identity
}

func (c *policy) newSets(places []*resolve.Place) *sets {
	s := &sets{places: places, parents: make([]int, len(places)), identities: make([]identity, len(places))}
	alike := sectionsAmong(places)
	for i, p := range places {
		s.parents[i], s.identities[i] = i, c.identityOf(p, alike)
	}
	return s
}

func (s *sets) parts() [][]*resolve.Place {
	i := -1
	return resolve.Partition(s.places, func(*resolve.Place) int { i++; return s.find(i) })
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
	firsts := map[string]int{}
	others := rivals{sets: s, byTrait: map[trait][]int{}, bySet: map[int][]rival{}}
	for i := range s.parents {
		text := textOf(i)
		switch first, isKnown := firsts[text]; {
		case text == "":
		case !isKnown:
			firsts[text] = i
		case s.accepts(first, i):
			others.absorb(first, i)
		default:
			others.joinOrAdd(rival{text, i})
		}
	}
}

// accepts reports whether the sets of two indexes have no conflict in their identities.
func (s *sets) accepts(i, j int) bool {
	a, b := s.identities[s.find(i)], s.identities[s.find(j)]
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	switch {
	case a.pin != "" && a.pin == b.pin:
		return true
	case differ(a.pin, b.pin), differ(a.typeName, b.typeName), differ(a.section, b.section):
		return false
	default:
		return !differ(a.name, b.name) || areDescribedAlike(s.places[i], s.places[j])
	}
}

func (s *sets) join(i, j int) {
	i, j = s.find(i), s.find(j)
	a, b := s.identities[i], s.identities[j]
	s.parents[j] = i
	s.identities[i] = identity{cmp.Or(a.pin, b.pin), cmp.Or(a.name, b.name), cmp.Or(a.typeName, b.typeName), cmp.Or(a.section, b.section)}
}

// rival is an index that no earlier one with its text has accepted.
type rival struct {
	text  string
	index int
}

// rivals are filed by their traits, so that an index need not ask each of thousands whether it is accepted.
type rivals struct {
	*sets
	// byTrait has their indexes, in order. It keeps the traits that a rival has lost.
	byTrait map[trait][]int
	// bySet has them by the root of their set.
	bySet map[int][]rival
}

// trait is something that the rivals of one text may have in common: the value of a part of their identity, their descriptions, or both.
type trait struct{ text, descriptions, part, value string }

// joinOrAdd joins an index to the first rival that accepts it, or else makes it a rival.
func (r *rivals) joinOrAdd(newcomer rival) {
	i := newcomer.index
	first := i
	for _, wanted := range r.traitsThatAccept(newcomer) {
		list := r.byTrait[wanted]
		if at := slices.IndexFunc(list, func(other int) bool { return other >= first || r.accepts(other, i) }); at >= 0 {
			first = min(first, list[at])
		}
	}
	if first < i {
		r.absorb(first, i)
		return
	}
	r.bySet[r.find(i)] = append(r.bySet[r.find(i)], newcomer)
	r.file(newcomer)
}

// traitsThatAccept returns some traits, of which every rival that accepts an index has at least one.
func (r *rivals) traitsThatAccept(newcomer rival) []trait {
	text, id := newcomer.text, r.identities[r.find(newcomer.index)]
	if id.pin != "" || id.name == "" {
		return []trait{{text: text}}
	}
	traits := []trait{{text, "", "name", id.name}, {text, "", "name", ""}}
	switch descriptions, areEnough := r.descriptionsOf(newcomer.index); {
	case !areEnough:
		return traits
	case id.typeName != "":
		return append(traits, trait{text, descriptions, "typeName", id.typeName}, trait{text, descriptions, "typeName", ""})
	case id.section != "":
		return append(traits, trait{text, descriptions, "section", id.section}, trait{text, descriptions, "section", ""})
	default:
		return append(traits, trait{text: text, descriptions: descriptions})
	}
}

func (r *rivals) file(one rival) {
	text, id := one.text, r.identities[r.find(one.index)]
	traits := []trait{{text: text}, {text, "", "name", id.name}}
	if descriptions, areEnough := r.descriptionsOf(one.index); areEnough {
		traits = append(traits, trait{text: text, descriptions: descriptions},
			trait{text, descriptions, "typeName", id.typeName}, trait{text, descriptions, "section", id.section})
	}
	for _, t := range traits {
		if at, isFiled := slices.BinarySearch(r.byTrait[t], one.index); !isFiled {
			r.byTrait[t] = slices.Insert(r.byTrait[t], at, one.index)
		}
	}
}

// descriptionsOf returns an index's typeDescriptions, and whether they are enough for areDescribedAlike.
func (s *sets) descriptionsOf(i int) (descriptions string, areEnough bool) {
	return typeDescriptions(s.places[i]), areDescribedAlike(s.places[i], s.places[i])
}

// absorb joins the set of j to that of i. The rivals in it may change their name by that, so it files them again.
func (r *rivals) absorb(i, j int) {
	i, j = r.find(i), r.find(j)
	before, moved := r.identities[j], r.bySet[j]
	r.join(i, j)
	if i == j || len(moved) == 0 {
		return
	}
	r.bySet[i] = append(moved, r.bySet[i]...)
	delete(r.bySet, j)
	if r.identities[i] != before {
		for _, one := range moved {
			r.file(one)
		}
	}
}
