package reuse

import (
	"slices"
	"strings"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/parser"
)

// passesOnlyDurations reports whether a CEL rule refuses every text that duration(self) cannot parse.
// That is not so for self == 'Never' || duration(self) > duration('1s').
func passesOnlyDurations(rule string) bool {
	// A rule with oldSelf does not run on a new object.
	if !strings.Contains(rule, "duration") || strings.Contains(rule, "oldSelf") {
		return false
	}
	p, err := parser.NewParser(parser.EnableOptionalSyntax(true))
	if err != nil {
		return false
	}
	parsed, faults := p.Parse(common.NewTextSource(rule))
	return len(faults.GetErrors()) == 0 && needsDuration(parsed.Expr(), true)
}

// needsDuration reports whether an expression can have the given result only if duration(self) succeeds.
// CEL's && and || ignore an error on one side if the other side decides the result.
func needsDuration(expression ast.Expr, result bool) bool {
	if expression.Kind() != ast.CallKind {
		return false
	}
	call := expression.AsCall()
	arguments := call.Args()
	if call.IsMemberFunction() {
		arguments = append([]ast.Expr{call.Target()}, arguments...)
	}
	alwaysNeeds := func(e ast.Expr) bool { return needsDuration(e, true) && needsDuration(e, false) }
	switch name := call.FunctionName(); {
	case name == "duration" && len(arguments) == 1 && arguments[0].Kind() == ast.IdentKind:
		return arguments[0].AsIdent() == "self"
	case name == operators.LogicalNot:
		return needsDuration(arguments[0], !result)
	case name == operators.LogicalAnd && result, name == operators.LogicalOr && !result:
		return needsDuration(arguments[0], result) || needsDuration(arguments[1], result)
	case name == operators.LogicalAnd, name == operators.LogicalOr:
		return needsDuration(arguments[0], result) && needsDuration(arguments[1], result)
	case name == operators.Conditional:
		return alwaysNeeds(arguments[0]) || needsDuration(arguments[1], result) && needsDuration(arguments[2], result)
	case name == "or", name == "orValue":
		return alwaysNeeds(arguments[0])
	default:
		return slices.ContainsFunc(arguments, alwaysNeeds)
	}
}
