// Package textsearch decides whether one regular expression lets through a string that
// another refuses. Patterns and lengths go in; a shortest such string comes out, or
// the answer that there is none. It runs all the patterns' automata side by side.
package textsearch

import (
	"fmt"
	"slices"
	"sync"
)

// Query describes the string that is looked for. A pattern may match anywhere
// in a string, as in a CRD, and lengths count runes.
type Query struct {
	Match []string
	// Avoid, unless it is empty, is a pattern that must not match.
	Avoid                string
	MinLength, MaxLength int
}

// Outcome says how a search ended.
type Outcome uint8

// A search is Undecided if a pattern is not valid, or if it ran out of its budget.
const (
	Undecided Outcome = iota
	Found
	Impossible
)

// Result is the answer to a Query.
type Result struct {
	Outcome Outcome
	Text    string
}

// The budget: states of the automata, which are slow to make, and pairs of a state and a length.
const (
	maxStates = 20_000
	maxVisits = 500_000
)

// answers spares repeating a search for each of the fields that share a pattern.
var answers sync.Map

// Find answers a query.
func Find(query Query) Result {
	known, _ := answers.LoadOrStore(fmt.Sprintf("%#v", query), sync.OnceValue(func() Result { return search(query) }))
	answer, _ := known.(func() Result)
	return answer()
}

// visit is a string, as the state that it leads to and the visit that it extends by one rune.
type visit struct {
	state            *state
	length, previous int
	last             rune
}

// search goes breadth first, so it finds a shortest string.
func search(query Query) Result {
	if query.MinLength > query.MaxLength {
		return Result{Outcome: Impossible}
	}
	automaton, err := newAutomaton(query.Match, query.Avoid)
	if err != nil {
		return Result{}
	}
	// Past MinLength, a longer way to the same state has nothing new to offer.
	type place struct {
		state  *state
		length int
	}
	seen := map[place]bool{}
	visits := []visit{{state: automaton.start()}}
	for i := 0; i < len(visits); i++ {
		current := visits[i]
		switch {
		case current.length >= query.MinLength && automaton.accepts(current.state):
			return Result{Found, spell(visits, i)}
		case len(automaton.states) > maxStates || len(visits) > maxVisits:
			return Result{}
		case current.length == query.MaxLength:
			continue
		}
		for _, step := range automaton.steps(current.state) {
			if at := (place{step.to, min(current.length+1, query.MinLength)}); !seen[at] {
				seen[at] = true
				visits = append(visits, visit{step.to, current.length + 1, i, step.on})
			}
		}
	}
	return Result{Outcome: Impossible}
}

func spell(visits []visit, last int) string {
	var runes []rune
	for i := last; i > 0; i = visits[i].previous {
		runes = append(runes, visits[i].last)
	}
	slices.Reverse(runes)
	return string(runes)
}
