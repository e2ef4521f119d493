// Package celproof shows that a new CEL rule refuses no object that an old schema
// accepts. The two schemas and the rule go in; a yes comes out, or no answer.
//
// Old objects lack new fields, keep to their enums, and pass the old rules. With those facts
// the new rule is simplified, once for each case of which fields are set. In every case it
// must come out as true, or as something that an old rule demands already.
package celproof

import (
	"slices"

	"github.com/google/cel-go/common/operators"

	"github.com/crdloom/crdloom/internal/schema"
)

// maxCases bounds the work on one rule.
const maxCases = 4096

var oldSelf = variable("oldSelf")

// Holds reports whether a rule at the node now is sure to pass for each value that old accepts.
func Holds(rule schema.Rule, old, now *schema.Node) bool {
	goal := parse(rule.Rule)
	if goal == nil {
		return false
	}
	known := facts{variables: map[string]place{"self": {old, now}}, assumed: map[string]bool{}, budget: new(maxCases)}
	if !rule.RunsWithoutOldSelf() {
		known.variables[oldSelf.name] = place{old, now}
	}
	var premises []*term
	for _, earlier := range old.Rules {
		// A rule on oldSelf says nothing of the writes on which it does not run.
		runsAlike := goal.mentions(oldSelf) && earlier.RunsWithoutOldSelf() == rule.RunsWithoutOldSelf()
		if premise := parse(earlier.Rule); premise != nil && (runsAlike || !premise.mentions(oldSelf)) {
			premises = append(premises, premise)
		}
	}
	for _, limit := range rulesOfLimits(old) {
		if premise := parse(limit); premise != nil {
			premises = append(premises, premise)
		}
	}
	return known.proves(premises, goal)
}

// proves reports whether a goal is true wherever all premises are.
func (f facts) proves(premises []*term, goal *term) bool {
	return f.inEachCase(append([]*term{goal}, premises...), func(f facts, terms []*term) bool { return f.follows(terms[1:], terms[0]) })
}

// inEachCase reports whether something holds of some terms once they are simplified. If
// it does not, it tries again with a field that the first one tests set, and with it unset.
func (f facts) inEachCase(terms []*term, holds func(facts, []*term) bool) bool {
	*f.budget--
	if *f.budget < 0 {
		return false
	}
	simpler := make([]*term, len(terms))
	for i, t := range terms {
		simpler[i] = f.simplify(t)
	}
	if holds(f, simpler) {
		return true
	}
	field := f.firstTested(simpler[0])
	return field != nil && f.assuming(field, false).inEachCase(simpler, holds) && f.assuming(field, true).inEachCase(simpler, holds)
}

// firstTested returns a field whose has() can only be true or false, or nil.
func (f facts) firstTested(t *term) *term {
	if t.op == operators.Has && len(t.args) == 1 && t.args[0].op == selectOp {
		// For has(self.a.b), the first question is whether there is an a.
		field := t.args[0]
		for field.op == selectOp && !f.isPresent(field.args[0]) {
			field = field.args[0]
		}
		if _, isKnown := f.presence(field); field.op == selectOp && !isKnown {
			return field
		}
	}
	for _, arg := range t.args {
		if field := f.firstTested(arg); field != nil {
			return field
		}
	}
	return nil
}

// follows is proves for simplified terms, within one case.
func (f facts) follows(premises []*term, goal *term) bool {
	var demands []*term
	for _, premise := range premises {
		demands = append(demands, premise.operands(operators.LogicalAnd)...)
	}
	followsToo := func(part *term) bool { return f.follows(premises, part) }
	switch {
	case goal.is(yes) || slices.ContainsFunc(demands, no.is) || slices.ContainsFunc(demands, failure.is):
		return true
	case goal.op == operators.LogicalAnd:
		return every(goal.args, followsToo)
	case goal.op == operators.LogicalOr && slices.ContainsFunc(goal.args, followsToo):
		return true
	default:
		return slices.ContainsFunc(demands, func(demand *term) bool { return f.implies(demand, goal) })
	}
}

func (f facts) implies(premise, goal *term) bool {
	switch {
	case premise.op == operators.LogicalOr:
		return every(premise.args, func(part *term) bool { return f.follows([]*term{part}, goal) })
	case isWider(goal, premise):
		return true
	case premise.op != goal.op:
		return false
	case premise.op == operators.Conditional && f.agrees(premise.args[0], goal.args[0]):
		return f.follows(premise.args[1:2], goal.args[1]) && f.follows(premise.args[2:], goal.args[2])
	case premise.op == operators.All && premise.isLoop() && goal.isLoop() && premise.args[0].is(goal.args[0]):
		return f.inside(goal).proves(premise.args[2:], goal.args[2])
	default:
		return f.agrees(premise, goal)
	}
}

// agrees reports whether now has the value of old wherever old does not fail.
// That is what a term does that has only gained a has() guard.
func (f facts) agrees(old, now *term) bool {
	switch {
	case old.is(now) || old.is(failure):
		return true
	case old.op == operators.LogicalAnd && now.is(no), old.op == operators.LogicalOr && now.is(yes):
		return slices.ContainsFunc(old.args, failure.is)
	case old.op != now.op || old.name != now.name || len(old.args) != len(now.args) || len(old.args) == 0:
		return false
	case old.isLoop() && now.isLoop():
		return old.args[0].is(now.args[0]) && f.inside(now).inEachCase([]*term{now.args[2], old.args[2]}, func(f facts, bodies []*term) bool {
			return f.agrees(bodies[1], bodies[0])
		})
	}
	for i, arg := range old.args {
		if !f.agrees(arg, now.args[i]) {
			return false
		}
	}
	return true
}

func every(terms []*term, holds func(*term) bool) bool {
	return !slices.ContainsFunc(terms, func(t *term) bool { return !holds(t) })
}
