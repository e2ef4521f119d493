package reuse

import (
	"regexp/syntax"
	"strings"
)

// reading is how far time.ParseDuration has come in a text.
type reading uint8

const (
	atStart reading = iota
	afterSign
	// afterZero is the one number that needs no unit.
	afterZero
	inWhole
	afterLoneDot
	inFraction
	// beforeS is inside ns, us or µs.
	beforeS
	afterM
	afterUnit
	refused
)

func (r reading) isComplete() bool { return r == afterZero || r == afterM || r == afterUnit }

func (r reading) next(c rune) reading {
	startsNumber := r == atStart || r == afterSign || r == afterM || r == afterUnit
	isInWhole := r == afterZero || r == inWhole
	switch isDigit := '0' <= c && c <= '9'; {
	case r == atStart && (c == '+' || c == '-'):
		return afterSign
	case (r == atStart || r == afterSign) && c == '0':
		return afterZero
	case isDigit && (startsNumber || isInWhole):
		return inWhole
	case isDigit && (r == afterLoneDot || r == inFraction), c == '.' && isInWhole:
		return inFraction
	case c == '.' && startsNumber:
		return afterLoneDot
	case c == 's' && (r == beforeS || r == afterM):
		return afterUnit
	case !isInWhole && r != inFraction:
		return refused
	case c == 's' || c == 'h':
		return afterUnit
	case c == 'm':
		return afterM
	case strings.ContainsRune("nuµμ", c):
		return beforeS
	default:
		return refused
	}
}

// walk is one state of a pattern and of time.ParseDuration, as both read the same text.
type walk struct {
	instruction uint32
	reading     reading
	// hasStart and hasEnd say that the match has passed ^ and $. Without those it allows any text around it.
	hasStart, hasEnd bool
}

// matchesOnlyDurations reports whether every text that a pattern matches has the syntax of Go's
// durations. It visits every state that the two can reach together, and says no when in doubt.
func matchesOnlyDurations(pattern string, isNeverEmpty bool) bool {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return false
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		return false
	}
	seen, pending := map[walk]bool{}, []walk{{instruction: uint32(program.Start)}}
	for len(pending) > 0 {
		w := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if seen[w] {
			continue
		}
		seen[w] = true
		instruction := &program.Inst[w.instruction]
		w.instruction = instruction.Out
		switch instruction.Op {
		case syntax.InstFail:
		case syntax.InstMatch:
			isDuration := w.reading.isComplete() || w.reading == atStart && isNeverEmpty
			if !isDuration || !w.hasStart || !w.hasEnd {
				return false
			}
		case syntax.InstAlt, syntax.InstAltMatch:
			other := w
			other.instruction = instruction.Arg
			pending = append(pending, w, other)
		case syntax.InstEmptyWidth:
			w.hasStart = w.hasStart || syntax.EmptyOp(instruction.Arg)&syntax.EmptyBeginText != 0
			w.hasEnd = w.hasEnd || syntax.EmptyOp(instruction.Arg)&syntax.EmptyEndText != 0
			pending = append(pending, w)
		case syntax.InstRune, syntax.InstRune1:
			// Go reads no capital letter as a unit.
			if syntax.Flags(instruction.Arg)&syntax.FoldCase != 0 {
				return false
			}
			for i := 0; i < len(instruction.Rune); i += 2 {
				for c := instruction.Rune[i]; c <= instruction.Rune[min(i+1, len(instruction.Rune)-1)]; c++ {
					further := w
					if further.reading = w.reading.next(c); further.reading == refused {
						return false
					}
					pending = append(pending, further)
				}
			}
		case syntax.InstCapture, syntax.InstNop:
			pending = append(pending, w)
		default:
			return false
		}
	}
	return true
}
