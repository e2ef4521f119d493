package celproof

import (
	"fmt"
	"slices"

	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"

	"github.com/crdloom/crdloom/internal/schema"
)

// HoldsLimit reports whether the rules of old demand a limit already, as self <= 5 does maximum: 5.
// The limit must have a single keyword.
func HoldsLimit(limit, old *schema.Node) bool {
	rules := rulesOfLimits(limit)
	return len(rules) == 1 && len(old.Rules) > 0 && old.Type == limit.Type && Holds(schema.Rule{Rule: rules[0]}, old, old)
}

// rulesOfLimits spells a node's limits on a number or on a size in CEL.
func rulesOfLimits(node *schema.Node) (rules []string) {
	number := func(op string, limit *float64, isExclusive bool) {
		if !isExclusive {
			op += "="
		}
		if limit != nil && (node.Type == schema.Integer || node.Type == schema.Number) {
			rules = append(rules, fmt.Sprintf("self %s %v", op, *limit))
		}
	}
	size := func(of schema.Type, op string, limit *int64) {
		// The size of bytes is not that of their text.
		if limit != nil && node.Type == of && node.Format == "" {
			rules = append(rules, fmt.Sprintf("self.size() %s %d", op, *limit))
		}
	}
	number(">", node.Minimum, node.ExclusiveMinimum)
	number("<", node.Maximum, node.ExclusiveMaximum)
	size(schema.String, ">=", node.MinLength)
	size(schema.String, "<=", node.MaxLength)
	size(schema.List, ">=", node.MinItems)
	size(schema.List, "<=", node.MaxItems)
	return rules
}

// isWider reports whether two terms compare one value with constants, and goal lets through all that premise does.
func isWider(goal, premise *term) bool {
	if len(goal.args) != 2 || len(premise.args) != 2 || !goal.args[0].is(premise.args[0]) {
		return false
	}
	wide, narrow := goal.args[1], premise.args[1]
	if goal.op == operators.In && isConstantList(wide) {
		isListed := func(value *term) bool { return slices.ContainsFunc(wide.args, value.is) }
		return premise.op == operators.Equals && isListed(narrow) || premise.op == operators.In && isConstantList(narrow) && every(narrow.args, isListed)
	}
	// orEqual has the operators of one direction under one key.
	orEqual := map[string]string{
		operators.Less: operators.LessEquals, operators.LessEquals: operators.LessEquals,
		operators.Greater: operators.GreaterEquals, operators.GreaterEquals: operators.GreaterEquals,
	}
	direction := orEqual[goal.op]
	if wide.op != literalOp || narrow.op != literalOp || direction == "" || direction != orEqual[premise.op] {
		return false
	}
	// A value that stays short of the old bound passes a new one that is the same.
	if premise.op != direction {
		return apply(direction, narrow.value, wide.value) == types.True
	}
	return apply(goal.op, narrow.value, wide.value) == types.True
}
