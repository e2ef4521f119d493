package rewrite

import (
	"go/ast"
	"go/constant"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/crdloom/crdloom/internal/gosource"
)

// These are the methods that fmt and loggers look for in a value, the one that they prefer first.
var (
	fmtMethods    = []string{"Format", "Error", "String"}
	loggerMethods = slices.Concat([]string{"LogValue", "MarshalLog", "MarshalLogObject", "MarshalLogArray", "MarshalZerologObject"}, fmtMethods)
)

// neverPrints matches the packages that take any value to encode, compare or store it, or to say why a test failed.
var neverPrints = regexp.MustCompile(`^(encoding/|reflect$|sort$|errors$|testing$|k8s\.io/(apimachinery/pkg/(runtime|conversion|api|third_party)|client-go/(tools/cache|rest|util))|` +
	`sigs\.k8s\.io/controller-runtime/pkg/client)|json|yaml|deepequal|/reflect$|/go-cmp/|/testify/|/onsi/`)

// mayPrint matches a function, with its package, that may print a single value. Any function that ends in ...any may.
var mayPrint = regexp.MustCompile(`(?i)log|zap|template|spew|pretty|validation/field|print|dump|format|string|render|debug|show|describe|^\.panic$`)

// printing is one value on its way to fmt, a logger or a template.
type printing struct {
	*program
	flows   *flows
	at      ast.Expr
	methods []string
	// isTemplate says that the value's fields are reached even if it has one of the methods.
	isTemplate bool
	isFollowed map[ast.Expr]bool
}

func (p *program) prints(all []*gosource.File) {
	f := newFlows(p.files, p.info)
	templateMethods := sync.OnceValue(func() []string { return slices.Concat(fmtMethods, p.methodsInTemplates(all)) })
	for _, file := range p.files {
		for node := range ast.Preorder(file.Syntax) {
			call, isCall := node.(*ast.CallExpr)
			for i := 0; isCall && i < len(call.Args); i++ {
				value := &printing{program: p, flows: f, at: call.Args[i], methods: p.methodsUsedOn(call, i, f), isFollowed: map[ast.Expr]bool{}}
				if value.isTemplate = strings.HasSuffix(calleePath(p.info, call), "/template"); value.isTemplate && value.methods != nil {
					value.methods = templateMethods()
				}
				if value.methods != nil {
					value.follow(value.at)
				}
			}
		}
	}
}

// methodsUsedOn returns the methods that a call may look for in an argument. A function of the user's
// looks for none itself: the argument is followed into it.
func (p *program) methodsUsedOn(call *ast.CallExpr, argument int, f *flows) []string {
	parameter, callee := parameterOf(p.info, call, argument), calleePath(p.info, call)
	if parameter == nil || neverPrints.MatchString(callee) && !p.isAffected[callee] {
		return nil
	}
	if held := heldInterface(parameter.Type()); held == nil || !held.Empty() {
		return nil
	}
	signature := typeOf(p.info, call.Fun).(*types.Signature)
	isRest := signature.Variadic() && argument >= signature.Params().Len()-1 && !p.info.Types[call.Fun].IsBuiltin()
	if name := nameOf(call.Fun); !isRest && (name == nil || !mayPrint.MatchString(callee+"."+name.Name)) {
		return nil
	}
	if verbs, isFormatted := p.verbsOf(call, argument); isFormatted {
		return methodsFor(verbs)
	}
	switch {
	case f.isFollowed[parameter.Pos()] || callee == "slices":
		return nil
	case callee == "fmt" || callee == "log":
		return fmtMethods
	default:
		return loggerMethods
	}
}

// heldInterface returns an interface, or that of a list or a map such as logrus.Fields. It returns nil for another type.
func heldInterface(t types.Type) *types.Interface {
	if holder, isHolder := t.Underlying().(interface{ Elem() types.Type }); isHolder {
		t = holder.Elem()
	}
	held, _ := t.Underlying().(*types.Interface)
	return held
}

var (
	verbPattern    = regexp.MustCompile(`%[^a-zA-Z%]*[a-zA-Z%]`)
	operandPattern = regexp.MustCompile(`\[\d+\]|\*`)
)

// verbsOf returns the verbs that print an argument, if the call is one like Printf, with a constant format.
func (p *program) verbsOf(call *ast.CallExpr, argument int) (verbs []string, isFormatted bool) {
	signature, name := typeOf(p.info, call.Fun).(*types.Signature), nameOf(call.Fun)
	first := signature.Params().Len() - 1
	if !signature.Variadic() || call.Ellipsis.IsValid() || first < 1 || argument < first || name == nil || !strings.HasSuffix(name.Name, "f") {
		return nil, false
	}
	format := p.info.Types[call.Args[first-1]].Value
	if format == nil || format.Kind() != constant.String {
		return nil, false
	}
	next := first
	for _, verb := range verbPattern.FindAllString(constant.StringVal(format), -1) {
		for _, operand := range operandPattern.FindAllString(verb, -1) {
			if index, err := strconv.Atoi(strings.Trim(operand, "[]")); err == nil {
				next = first + index - 1
			} else {
				next++
			}
		}
		if !strings.HasSuffix(verb, "%") {
			if next == argument {
				verbs = append(verbs, verb)
			}
			next++
		}
	}
	return verbs, len(verbs) > 0
}

func methodsFor(verbs []string) (methods []string) {
	for _, verb := range verbs {
		switch letter := verb[len(verb)-1:]; {
		case letter == "T" || letter == "p":
		case letter == "v" && strings.Contains(verb, "#"):
			methods = append(methods, "Format", "GoString")
		case strings.ContainsAny(letter, "vsqxXw"):
			methods = append(methods, fmtMethods...)
		default:
			methods = append(methods, "Format")
		}
	}
	return methods
}

var (
	actionPattern   = regexp.MustCompile(`(?s)\{\{.*?\}\}`)
	selectorPattern = regexp.MustCompile(`\.[A-Z]\w*`)
)

// methodsInTemplates returns the names that follow a dot in a template, in Go or in another file. A template calls methods by name.
func (p *program) methodsInTemplates(all []*gosource.File) []string {
	texts, names := slices.Collect(maps.Values(p.Texts)), map[string]bool{}
	for _, file := range all {
		for node := range ast.Preorder(file.Syntax) {
			if literal, isLiteral := node.(*ast.BasicLit); isLiteral {
				texts = append(texts, []byte(literal.Value))
			}
		}
	}
	for _, text := range texts {
		for _, action := range actionPattern.FindAll(text, -1) {
			for _, selector := range selectorPattern.FindAll(action, -1) {
				names[string(selector[1:])] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// follow looks at all that a value holds. Where that is an interface, it goes on to the values that are stored there.
func (v *printing) follow(value ast.Expr) {
	if v.isFollowed[value] {
		return
	}
	v.isFollowed[value] = true
	var stored []ast.Expr
	var visit func(types.Type) bool
	seen := typeWalk{}
	visit = func(t types.Type) bool {
		switch underlying := t.Underlying().(type) {
		case *types.Interface:
			for _, kind := range v.kindsIn(t) {
				seen.from(types.NewPointer(kind), visit)
			}
			stored = append(stored, v.flows.sources(value)...)
			return false
		case *types.Struct:
			if !v.printsParts(t) {
				return false
			}
			for field := range underlying.Fields() {
				if field.Exported() && heldInterface(field.Origin().Type()) != nil {
					stored = append(stored, v.flows.into[field.Pos()]...)
				}
			}
			return true
		default:
			return v.printsParts(t)
		}
	}
	seen.from(v.info.TypeOf(value), visit)
	for _, source := range stored {
		v.follow(source)
	}
}

// printsParts lists a method that printed a type and is lost. It reports whether the type's fields or items are printed.
func (v *printing) printsParts(t types.Type) bool {
	for _, name := range v.methods {
		method, isLost := v.methodBefore(t, name)
		if method == nil && v.isTemplate {
			method, isLost = v.methodBefore(types.NewPointer(t), name)
		}
		if method == nil || !v.isTemplate && !hasPrintingSignature(method) {
			continue
		}
		// Only the string itself prints the same without such a String. A pointer to it prints as an address.
		if isLost && (t.Underlying() != types.Typ[types.String] || !v.returnsItself(method)) {
			v.add(v.at.Pos(), "this value is printed by the hand-written method %s.%s, which is not generated; write %[2]s in a file of your own in %s",
				Receiver(method).Obj().Name(), name, v.Moves[method.Pkg().Path()])
		}
		if !v.isTemplate {
			return false
		}
	}
	return true
}

// hasPrintingSignature tells fmt's Format and String from methods that only share the name.
func hasPrintingSignature(method *types.Func) bool {
	parameters := method.Signature().Params()
	switch method.Name() {
	case "Format":
		return parameters.Len() == 2 && parameters.At(0).Type().String() == "fmt.State"
	case "String", "Error", "GoString":
		return parameters.Len() == 0 && method.Signature().Results().Len() == 1
	default:
		return true
	}
}
