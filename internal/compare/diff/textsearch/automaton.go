package textsearch

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// automaton is the deterministic product of some patterns' programs. Its states are made as they are reached.
type automaton struct {
	// programs ends with the pattern to avoid, if there is one.
	programs []*syntax.Prog
	avoids   bool
	alphabet []rune
	states   map[string]*state
}

type state struct {
	// threads has, for each program, the instructions that wait after the runes read so far.
	threads [][]uint32
	// hasMatched says which programs have matched already. Those have no threads.
	hasMatched []bool
	// previous stands for the last rune, as far as ^, $ and \b care.
	previous rune
	steps    []step
	isDone   bool
}

type step struct {
	on rune
	to *state
}

// noRune is what regexp/syntax takes for the start and the end of a text.
const noRune = -1

func newAutomaton(match []string, avoid string) (*automaton, error) {
	a := &automaton{avoids: avoid != "", states: map[string]*state{}}
	if a.avoids {
		match = append(slices.Clip(match), avoid)
	}
	for _, pattern := range match {
		parsed, err := syntax.Parse(pattern, syntax.Perl)
		if err != nil {
			return nil, err
		}
		program, err := syntax.Compile(parsed.Simplify())
		if err != nil {
			return nil, err
		}
		a.programs = append(a.programs, program)
	}
	a.alphabet = alphabetOf(a.programs)
	return a, nil
}

func (a *automaton) start() *state {
	return &state{threads: make([][]uint32, len(a.programs)), hasMatched: make([]bool, len(a.programs)), previous: noRune}
}

func (a *automaton) isAvoided(program int) bool { return a.avoids && program == len(a.programs)-1 }

// accepts reports whether a text that ends in this state is one that is looked for.
func (a *automaton) accepts(s *state) bool {
	for i, program := range a.programs {
		if _, matches := advance(program, s.threads[i], s.previous, noRune); (matches || s.hasMatched[i]) == a.isAvoided(i) {
			return false
		}
	}
	return true
}

// steps leaves out the runes after which no text can be accepted.
func (a *automaton) steps(from *state) []step {
	if !from.isDone {
		from.isDone = true
		for _, r := range a.alphabet {
			if to := a.after(from, r); to != nil {
				from.steps = append(from.steps, step{r, to})
			}
		}
	}
	return from.steps
}

func (a *automaton) after(from *state, r rune) *state {
	to := a.start()
	to.previous = contextOf(r)
	for i, program := range a.programs {
		to.hasMatched[i] = from.hasMatched[i]
		if !to.hasMatched[i] {
			to.threads[i], to.hasMatched[i] = advance(program, from.threads[i], from.previous, r)
		}
		hasFailed := !to.hasMatched[i] && len(to.threads[i]) == 0 && program.StartCond()&syntax.EmptyBeginText != 0
		if a.isAvoided(i) && to.hasMatched[i] || !a.isAvoided(i) && hasFailed {
			return nil
		}
	}
	key := fmt.Sprint(to.threads, to.hasMatched, to.previous)
	if a.states[key] == nil {
		a.states[key] = to
	}
	return a.states[key]
}

// advance gives a program's threads the next rune, with one more thread for a match that
// starts here. If the program matches before that rune, it returns no threads.
func advance(program *syntax.Prog, threads []uint32, previous, next rune) (advanced []uint32, matches bool) {
	isSeen := map[uint32]bool{}
	for pending := append(slices.Clone(threads), uint32(program.Start)); len(pending) > 0; {
		at := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if isSeen[at] {
			continue
		}
		isSeen[at] = true
		switch instruction := &program.Inst[at]; instruction.Op {
		case syntax.InstMatch:
			return nil, true
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, instruction.Out, instruction.Arg)
		case syntax.InstCapture, syntax.InstNop:
			pending = append(pending, instruction.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(instruction.Arg)&^syntax.EmptyOpContext(previous, next) == 0 {
				pending = append(pending, instruction.Out)
			}
		default:
			if next != noRune && instruction.MatchRune(next) {
				advanced = append(advanced, instruction.Out)
			}
		}
	}
	slices.Sort(advanced)
	return slices.Compact(advanced), false
}

// contextOf maps all runes that anchors treat alike to one.
func contextOf(r rune) rune {
	switch {
	case r == '\n':
		return r
	case syntax.IsWordChar(r):
		return 'a'
	default:
		return ' '
	}
}

// readableRunes stand for their classes before any others do.
const readableRunes = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-_./: !\n"

// alphabetOf returns one rune for each class of runes that no program can tell apart.
func alphabetOf(programs []*syntax.Prog) []rune {
	// The surrogates cannot be in a string, so the rune after them starts a range too.
	candidates := append([]rune(readableRunes), 0, 0xE000)
	var tests []*syntax.Inst
	isTested := map[string]bool{}
	for _, program := range programs {
		for i := range program.Inst {
			instruction := &program.Inst[i]
			key := fmt.Sprint(instruction.Rune, instruction.Arg)
			if len(instruction.Rune) == 0 || isTested[key] {
				continue
			}
			isTested[key], tests = true, append(tests, instruction)
			for _, edge := range instruction.Rune {
				candidates = append(candidates, edge, edge+1)
				for other := unicode.SimpleFold(edge); other != edge; other = unicode.SimpleFold(other) {
					candidates = append(candidates, other, other+1)
				}
			}
		}
	}
	var alphabet []rune
	isCovered := map[string]bool{}
	for _, r := range candidates {
		class := []byte{byte(contextOf(r))}
		for _, instruction := range tests {
			class = strconv.AppendBool(class, instruction.MatchRune(r))
		}
		if key := string(class); utf8.ValidRune(r) && !isCovered[key] {
			isCovered[key], alphabet = true, append(alphabet, r)
		}
	}
	return alphabet
}
