package checker

import (
	"math"
	"regexp"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"
	servercel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/crdloom/crdloom/internal/parallel"
)

// program is a rule, with the server's functions. It knows no schema, so that all places
// with the same rule share it. It does not meter its cost, which would take most of the time.
type program struct {
	interpreter.InterpretableV2
	usesOldSelf bool
	// length is that of the rule, and depth how far its loops nest.
	length, depth int
	// makesLists is for a rule that may turn a string into a list, or compare all pairs of items.
	makesLists bool
}

var listFunctions = regexp.MustCompile(`\b(split|findAll|flatten|distinct|sort|sortBy|join|replace|sets\.\w+)\s*\(`)

var celRuntime = sync.OnceValues(func() (*cel.Env, interpreter.Interpreter) {
	env, err := environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()).StoredExpressionsEnv().Extend(
		cel.Variable(servercel.ScopedVarName, cel.DynType), cel.Variable(servercel.OldScopedVarName, cel.DynType))
	if err != nil {
		panic(err)
	}
	dispatcher := interpreter.NewDispatcher()
	for _, function := range env.Functions() {
		// A rule that calls a function without a binding fails, and so proves nothing.
		bindings, _ := function.Bindings()
		_ = dispatcher.Add(bindings...)
	}
	adapter, provider := env.CELTypeAdapter(), env.CELTypeProvider()
	return env, interpreter.NewInterpreter(dispatcher, env.Container, provider, adapter, interpreter.NewAttributeFactory(env.Container, adapter, provider))
})

// compiledRule returns nil for a rule that is left to the server's code.
var compiledRule = parallel.Memoized(func(rule string) *program {
	env, planner := celRuntime()
	checked, issues := env.Compile(rule)
	// The size of an object says nothing of what lists.range costs.
	if issues.Err() != nil || strings.Contains(rule, "lists.range") {
		return nil
	}
	tree := checked.NativeRep()
	planned, err := planner.NewInterpretable(tree, interpreter.Optimize(), interpreter.CompileRegexConstants(interpreter.MatchesRegexOptimization))
	if err != nil {
		return nil
	}
	p := &program{InterpretableV2: planned, length: len(rule), depth: loopDepth(ast.NavigateAST(tree)), makesLists: listFunctions.MatchString(rule)}
	for _, reference := range tree.ReferenceMap() {
		p.usesOldSelf = p.usesOldSelf || reference.Name == servercel.OldScopedVarName
	}
	return p
})

func loopDepth(expression ast.NavigableExpr) (depth int) {
	for _, child := range expression.Children() {
		inner := loopDepth(child)
		if expression.Kind() == ast.ComprehensionKind && child.ID() != expression.AsComprehension().IterRange().ID() {
			inner++
		}
		depth = max(depth, inner)
	}
	return depth
}

func (p *program) isTrue(self *activation) (isTrue bool) {
	// CEL's own programs turn a panic into an error too.
	defer func() { _ = recover() }()
	return p.Eval(self) == types.True
}

// costFor is a generous guess at what the server would meter: each character of the rule
// is a step, and each step goes through the longest list or string.
func (p *program) costFor(s size) float64 {
	const charactersPerUnit = 10
	items, depth := max(s.items, 2), p.depth
	if p.makesLists {
		items, depth = max(items, s.characters), depth+1
	}
	return float64(p.length) * math.Pow(float64(items), float64(depth)) * float64(max(items, s.characters/charactersPerUnit))
}

// size has the length of the longest list or map in a value, and that of the longest string.
type size struct{ items, characters int }

func sizeOf(value any) (s size) {
	include := func(other size) { s = size{max(s.items, other.items), max(s.characters, other.characters)} }
	switch value := value.(type) {
	case string:
		s.characters = len(value)
	case []any:
		for _, item := range value {
			include(sizeOf(item))
		}
		include(size{items: len(value)})
	case map[string]any:
		for key, item := range value {
			include(sizeOf(item))
			include(size{len(value), len(key)})
		}
	}
	return s
}

// activation has the variables of a creation.
type activation struct{ self ref.Val }

func (a *activation) ResolveName(name string) (any, bool) {
	if name == servercel.OldScopedVarName {
		return types.OptionalNone, true
	}
	return a.self, name == servercel.ScopedVarName
}

func (*activation) Parent() interpreter.Activation { return nil }
