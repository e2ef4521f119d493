package celproof

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/parser"
)

// term is a CEL expression. A call has its receiver as its first argument,
// and a loop such as all() has its range, its variable and its body.
type term struct {
	// op is the name of a function or an operator, or one of the ops below.
	op   string
	args []*term
	// name is that of a variable or a selected field.
	name  string
	value ref.Val
	// text is the same for terms that are the same.
	text string
}

const (
	literalOp  = "#literal"
	variableOp = "#variable"
	selectOp   = "#select"
	listOp     = "#list"
)

var (
	yes, no = literal(types.True), literal(types.False)
	// failure is an evaluation that ends in an error, as reading a missing field does.
	failure = call("#failure")
)

func literal(value ref.Val) *term {
	return &term{op: literalOp, value: value, text: fmt.Sprintf("%T(%#v)", value, value.Value())}
}

func variable(name string) *term { return &term{op: variableOp, name: name, text: name} }

func selection(holder *term, field string) *term {
	return &term{op: selectOp, args: []*term{holder}, name: field, text: holder.text + "." + field}
}

func call(op string, args ...*term) *term {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = arg.text
	}
	return &term{op: op, args: args, text: op + "(" + strings.Join(texts, ", ") + ")"}
}

func (t *term) is(other *term) bool { return t.text == other.text }

func (t *term) isLoop() bool {
	return len(t.args) == 3 && t.args[1].op == variableOp && strings.HasPrefix(t.args[1].name, loopVariable) &&
		slices.Contains(loops, t.op)
}

func (t *term) mentions(other *term) bool {
	return t.is(other) || slices.ContainsFunc(t.args, func(arg *term) bool { return arg.mentions(other) })
}

// operands returns those of a chain of one logical operator, or else the term itself.
func (t *term) operands(op string) []*term {
	if t.op == op {
		return t.args
	}
	return []*term{t}
}

var loops = []string{operators.All, operators.Exists, operators.ExistsOne, operators.Filter, operators.Map}

// loopVariable, with a depth, replaces the name of a loop's variable, so that renaming one changes nothing.
const loopVariable = "#"

// With no macros, has() and all() stay calls, which are easier to reason about than what they expand to.
var celParser = sync.OnceValue(func() *parser.Parser {
	p, _ := parser.NewParser(parser.EnableOptionalSyntax(true))
	return p
})

// parse returns nil for a rule that is not valid, or that has a form which terms lack.
func parse(rule string) *term {
	parsed, errs := celParser().Parse(common.NewTextSource(rule))
	if len(errs.GetErrors()) > 0 {
		return nil
	}
	return termOf(parsed.Expr(), map[string]string{}, 0)
}

func termOf(expression ast.Expr, renamed map[string]string, depth int) *term {
	var op string
	var parts []ast.Expr
	switch expression.Kind() {
	case ast.LiteralKind:
		return literal(expression.AsLiteral())
	case ast.IdentKind:
		if name, isOfLoop := renamed[expression.AsIdent()]; isOfLoop {
			return variable(name)
		}
		return variable(expression.AsIdent())
	case ast.SelectKind:
		op, parts = selectOp, []ast.Expr{expression.AsSelect().Operand()}
	case ast.ListKind:
		if len(expression.AsList().OptionalIndices()) > 0 {
			return nil
		}
		op, parts = listOp, expression.AsList().Elements()
	case ast.CallKind:
		op, parts = expression.AsCall().FunctionName(), expression.AsCall().Args()
		if expression.AsCall().IsMemberFunction() {
			parts = append([]ast.Expr{expression.AsCall().Target()}, parts...)
		}
	default:
		return nil
	}
	args := make([]*term, len(parts))
	for i, part := range parts {
		if i == 1 && len(parts) == 3 && part.Kind() == ast.IdentKind && slices.Contains(loops, op) {
			renamed, depth = maps.Clone(renamed), depth+1
			renamed[part.AsIdent()] = fmt.Sprint(loopVariable, depth)
		}
		args[i] = termOf(part, renamed, depth)
		if args[i] == nil {
			return nil
		}
	}
	if op == selectOp {
		return selection(args[0], expression.AsSelect().FieldName())
	}
	return withoutOptional(call(op, args...))
}

// withoutOptional spells a.?b.orValue(c) and a.?b.hasValue() with has().
func withoutOptional(t *term) *term {
	if len(t.args) == 0 || t.args[0].op != operators.OptSelect {
		return t
	}
	switch isPresent, value := optionalParts(t.args[0]); {
	case t.op == "hasValue":
		return isPresent
	case t.op == "orValue" && len(t.args) == 2:
		return call(operators.Conditional, isPresent, value, t.args[1])
	default:
		return t
	}
}

func optionalParts(t *term) (isPresent, value *term) {
	if t.op != operators.OptSelect {
		return yes, t
	}
	isPresent, holder := optionalParts(t.args[0])
	value = selection(holder, fmt.Sprint(t.args[1].value.Value()))
	return call(operators.LogicalAnd, isPresent, call(operators.Has, value)), value
}
