package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/crdloom/crdloom/internal/gosource"
)

// flows says which values the user's code stores where, so that a value can be followed
// through an interface. It takes no account of the order of statements.
type flows struct {
	info *types.Info
	// into has the values of each variable, field, parameter and result, by where that is declared.
	into map[token.Pos][]ast.Expr
	// kept has the values that are given to each of the containers.
	kept map[string][]ast.Expr
	// isFollowed has the parameters of the functions whose bodies are among the files.
	isFollowed map[token.Pos]bool
}

// containers matches the packages that keep a value of any type, and give it back.
var containers = regexp.MustCompile(`^(context|sync|sync/atomic)$|cache$|lru$`)

func newFlows(files []*gosource.File, info *types.Info) *flows {
	f := &flows{info: info, into: map[token.Pos][]ast.Expr{}, kept: map[string][]ast.Expr{}, isFollowed: map[token.Pos]bool{}}
	for _, file := range files {
		for node := range ast.Preorder(file.Syntax) {
			f.record(node)
		}
	}
	return f
}

func (f *flows) record(node ast.Node) {
	switch node := node.(type) {
	case *ast.AssignStmt:
		for i, target := range node.Lhs {
			f.assign(target, node.Rhs[min(i, len(node.Rhs)-1)])
		}
	case *ast.ValueSpec:
		for i := 0; len(node.Values) > 0 && i < len(node.Names); i++ {
			f.assign(node.Names[i], node.Values[min(i, len(node.Values)-1)])
		}
	case *ast.RangeStmt:
		f.assign(node.Key, node.X)
		f.assign(node.Value, node.X)
	case *ast.SendStmt:
		f.assign(node.Chan, node.Value)
	case *ast.CompositeLit:
		f.recordFields(node)
	case *ast.CallExpr:
		for i, argument := range node.Args {
			if parameter := parameterOf(f.info, node, i); parameter != nil {
				f.store(parameter.Pos(), argument)
			}
			if callee := calleePath(f.info, node); containers.MatchString(callee) {
				f.kept[callee] = append(f.kept[callee], argument)
			}
		}
	case *ast.FuncDecl:
		f.recordFunction(node.Type, node.Body)
	case *ast.FuncLit:
		f.recordFunction(node.Type, node.Body)
	}
}

func (f *flows) store(at token.Pos, value ast.Expr) {
	if at.IsValid() {
		f.into[at] = append(f.into[at], value)
	}
}

// assign counts an item as stored in its slice or map.
func (f *flows) assign(target, value ast.Expr) {
	if name := nameOf(target); name != nil && f.info.Uses[name] != nil {
		f.store(f.info.Uses[name].Pos(), value)
	} else if name != nil {
		f.store(name.Pos(), value)
	}
}

func (f *flows) recordFields(literal *ast.CompositeLit) {
	t := f.info.TypeOf(literal)
	if t == nil {
		return
	}
	if isPointer(t) {
		t = t.Underlying().(*types.Pointer).Elem()
	}
	structure, isStruct := t.Underlying().(*types.Struct)
	for i := 0; isStruct && i < min(len(literal.Elts), structure.NumFields()); i++ {
		if pair, isPair := literal.Elts[i].(*ast.KeyValueExpr); isPair {
			f.assign(pair.Key, pair.Value)
		} else {
			f.store(structure.Field(i).Pos(), literal.Elts[i])
		}
	}
}

func (f *flows) recordFunction(signature *ast.FuncType, body *ast.BlockStmt) {
	if body == nil {
		return
	}
	for _, parameter := range declaredAt(signature.Params) {
		f.isFollowed[parameter] = true
	}
	results := declaredAt(signature.Results)
	ast.Inspect(body, func(node ast.Node) bool {
		if statement, isReturn := node.(*ast.ReturnStmt); isReturn && len(statement.Results) > 0 {
			for i, result := range results {
				f.store(result, statement.Results[min(i, len(statement.Results)-1)])
			}
		}
		_, isOther := node.(*ast.FuncLit)
		return !isOther
	})
}

// declaredAt returns the positions that go/types gives to parameters or results.
func declaredAt(list *ast.FieldList) (positions []token.Pos) {
	for i := 0; list != nil && i < len(list.List); i++ {
		if len(list.List[i].Names) == 0 {
			positions = append(positions, list.List[i].Pos())
		}
		for _, name := range list.List[i].Names {
			positions = append(positions, name.Pos())
		}
	}
	return positions
}

// sources returns the expressions that a value may have been taken from.
func (f *flows) sources(value ast.Expr) []ast.Expr {
	switch value := ast.Unparen(value).(type) {
	case *ast.CompositeLit:
		var items []ast.Expr
		for _, item := range value.Elts {
			if pair, isPair := item.(*ast.KeyValueExpr); isPair {
				items = append(items, pair.Key, pair.Value)
			} else {
				items = append(items, item)
			}
		}
		return items
	case *ast.CallExpr:
		signature, isFunction := typeOf(f.info, value.Fun).(*types.Signature)
		if callee := calleePath(f.info, value); !isFunction || f.info.Types[value.Fun].IsBuiltin() || callee == "slices" || callee == "maps" {
			return value.Args
		}
		returned := slices.Clone(f.kept[calleePath(f.info, value)])
		for result := range signature.Results().Variables() {
			returned = append(returned, f.into[result.Pos()]...)
		}
		return returned
	case *ast.TypeAssertExpr:
		return []ast.Expr{value.X}
	}
	if inner := operandOf(value); inner != nil {
		return []ast.Expr{inner}
	}
	if object := f.info.Uses[nameOf(value)]; object != nil {
		return f.into[object.Pos()]
	}
	return nil
}

// operandOf returns the x of x[i], x[i:j], *x, &x or <-x, or else nil.
func operandOf(expression ast.Expr) ast.Expr {
	switch expression := ast.Unparen(expression).(type) {
	case *ast.IndexExpr:
		return expression.X
	case *ast.IndexListExpr:
		return expression.X
	case *ast.SliceExpr:
		return expression.X
	case *ast.StarExpr:
		return expression.X
	case *ast.UnaryExpr:
		return expression.X
	default:
		return nil
	}
}

// nameOf returns the variable, field or function that an expression ends in, as b in a.b[i], or nil.
func nameOf(expression ast.Expr) *ast.Ident {
	if inner := operandOf(expression); inner != nil {
		return nameOf(inner)
	}
	if selector, isSelector := ast.Unparen(expression).(*ast.SelectorExpr); isSelector {
		return selector.Sel
	}
	name, _ := ast.Unparen(expression).(*ast.Ident)
	return name
}

// typeOf returns the underlying type of a value, or nil.
func typeOf(info *types.Info, value ast.Expr) types.Type {
	if t := info.TypeOf(value); t != nil && !info.Types[value].IsType() {
		return t.Underlying()
	}
	return nil
}

// parameterOf returns the parameter that takes a call's argument, or nil.
func parameterOf(info *types.Info, call *ast.CallExpr, argument int) *types.Var {
	if signature, isFunction := typeOf(info, call.Fun).(*types.Signature); isFunction && signature.Params().Len() > 0 {
		return signature.Params().At(min(argument, signature.Params().Len()-1))
	}
	return nil
}

// calleePath returns the path of the package that declares what is called, or "".
func calleePath(info *types.Info, call *ast.CallExpr) string {
	if object := info.Uses[nameOf(call.Fun)]; object != nil && object.Pkg() != nil {
		return object.Pkg().Path()
	}
	return ""
}
