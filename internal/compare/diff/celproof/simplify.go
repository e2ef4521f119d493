package celproof

import (
	"slices"

	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// simplify evaluates as much of a term as the facts decide.
func (f facts) simplify(t *term) *term {
	switch {
	case t.op == literalOp:
		return t
	case t.op == variableOp || t.op == selectOp:
		return f.read(t)
	case t.op == operators.Has && len(t.args) == 1 && t.args[0].op == selectOp:
		return f.has(t)
	case t.isLoop():
		return f.loop(t)
	}
	args := make([]*term, len(t.args))
	for i, arg := range t.args {
		args[i] = f.simplify(arg)
	}
	switch {
	case t.op == operators.LogicalAnd:
		return chain(t.op, args, no, yes)
	case t.op == operators.LogicalOr:
		return chain(t.op, args, yes, no)
	case t.op == operators.Conditional:
		return choice(args[0], args[1], args[2])
	case slices.ContainsFunc(args, failure.is) && slices.Contains(strictOps, t.op):
		return failure
	default:
		return f.evaluate(call(t.op, args...))
	}
}

// strictOps fail whenever an argument does. So do most functions, but no macro that has a body.
var strictOps = []string{
	operators.LogicalNot, operators.Equals, operators.NotEquals, operators.Less, operators.LessEquals, operators.Greater,
	operators.GreaterEquals, operators.In, operators.Add, operators.Subtract, operators.Multiply, operators.Divide,
	operators.Modulo, operators.Index, listOp, "size", "matches", "startsWith", "endsWith", "contains", "duration", "isIP", "isURL", "url",
}

func (f facts) read(t *term) *term {
	if isPresent, isKnown := f.presence(t); isKnown && !isPresent || t.op == selectOp && f.read(t.args[0]).is(failure) {
		return failure
	}
	if values := f.valuesOf(t); len(values) == 1 {
		return literal(values[0])
	}
	return t
}

func (f facts) has(t *term) *term {
	field := t.args[0]
	if isPresent, isKnown := f.presence(field); isKnown {
		return literal(types.Bool(isPresent))
	}
	if f.read(field.args[0]).is(failure) {
		return failure
	}
	return t
}

// chain simplifies && or ||. One decisive operand settles the result even if another fails.
func chain(op string, args []*term, decisive, neutral *term) *term {
	var rest []*term
	for _, arg := range args {
		rest = append(rest, slices.DeleteFunc(slices.Clone(arg.operands(op)), neutral.is)...)
	}
	switch {
	case slices.ContainsFunc(rest, decisive.is):
		return decisive
	case len(rest) == 0:
		return neutral
	case len(rest) == 1:
		return rest[0]
	default:
		return call(op, rest...)
	}
}

func choice(condition, then, otherwise *term) *term {
	switch {
	case condition.is(yes):
		return then
	case condition.is(no):
		return otherwise
	case condition.is(failure):
		return failure
	default:
		return call(operators.Conditional, condition, then, otherwise)
	}
}

func (f facts) loop(t *term) *term {
	list, each, inside := f.simplify(t.args[0]), t.args[1], f.inside(t)
	body := inside.simplify(t.args[2])
	// The lists of rules such as [has(self.a), has(self.b)].filter(x, x).size() <= 1.
	if list.op == listOp && body.is(each) && t.op != operators.All && t.op != operators.Map {
		list = call(listOp, slices.DeleteFunc(slices.Clone(list.args), no.is)...)
		if !slices.ContainsFunc(list.args, func(item *term) bool { return !item.is(yes) }) {
			return loopResult(t.op, list.args)
		}
	}
	switch isEmpty := list.is(call(listOp)); {
	case list.is(failure):
		return failure
	case !isEmpty && !f.isPresent(list) || t.op == operators.Map:
	case t.op == operators.All && (isEmpty || inside.proves(nil, body)):
		return yes
	case t.op != operators.All && (isEmpty || inside.proves(nil, call(operators.LogicalNot, body))):
		return loopResult(t.op, nil)
	}
	return call(t.op, list, each, body)
}

// loopResult is the value of filter, exists or exists_one, given the items that pass.
func loopResult(op string, passed []*term) *term {
	if op == operators.Filter {
		return call(listOp, passed...)
	}
	return literal(types.Bool(len(passed) == 1 || len(passed) > 1 && op == operators.Exists))
}

var zero = literal(types.IntZero)

// evaluate returns the value of a call that has one value, whichever its arguments have.
func (f facts) evaluate(t *term) *term {
	switch {
	case t.op == operators.LogicalNot && t.args[0].op == literalOp:
		return literal(types.Bool(t.args[0].is(no)))
	case t.op == "size" && len(t.args) == 1 && isConstantList(t.args[0]):
		return literal(types.Int(len(t.args[0].args)))
	case len(t.args) != 2:
		return t
	case t.op == operators.Add && slices.ContainsFunc(t.args, zero.is):
		return t.args[1-slices.IndexFunc(t.args, zero.is)]
	}
	var results []ref.Val
	for _, left := range f.valuesOf(t.args[0]) {
		if t.op == operators.In && isConstantList(t.args[1]) {
			isLeft := func(item *term) bool { return item.value.Equal(left) == types.True }
			results = append(results, types.Bool(slices.ContainsFunc(t.args[1].args, isLeft)))
		}
		for _, right := range f.valuesOf(t.args[1]) {
			results = append(results, apply(t.op, left, right))
		}
	}
	if len(results) == 0 || slices.ContainsFunc(results, func(result ref.Val) bool { return types.IsError(result) || result != results[0] }) {
		return t
	}
	return literal(results[0])
}

func isConstantList(t *term) bool {
	return t.op == listOp && !slices.ContainsFunc(t.args, func(item *term) bool { return item.op != literalOp })
}

// apply returns an error for what it does not know.
func apply(op string, left, right ref.Val) ref.Val {
	if number, isInt := left.(types.Int); isInt && op == operators.Add {
		return number.Add(right)
	}
	if op == operators.Equals || op == operators.NotEquals {
		return types.Bool((left.Equal(right) == types.True) == (op == operators.Equals))
	}
	// orders has the results of Compare under which each operator holds.
	orders := map[string][]ref.Val{
		operators.Less: {types.IntNegOne}, operators.LessEquals: {types.IntNegOne, types.IntZero},
		operators.Greater: {types.IntOne}, operators.GreaterEquals: {types.IntOne, types.IntZero},
	}
	if ordered, isOrdered := left.(traits.Comparer); isOrdered && orders[op] != nil && !types.IsError(ordered.Compare(right)) {
		return types.Bool(slices.Contains(orders[op], ordered.Compare(right)))
	}
	return types.NoSuchOverloadErr()
}
