package rewrite

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// assertions lists each type assertion, and each case of a type switch, whose answer changes for some type.
func (p *program) assertions() {
	candidates := p.candidates()
	for _, file := range p.files {
		for node := range ast.Preorder(file.Syntax) {
			switch node := node.(type) {
			case *ast.TypeAssertExpr:
				p.assertion(node.X, node.Type, candidates)
			case *ast.TypeSwitchStmt:
				for _, clause := range node.Body.List {
					for _, asserted := range clause.(*ast.CaseClause).List {
						p.assertion(switchOperand(node), asserted, candidates)
					}
				}
			}
		}
	}
}

func switchOperand(statement *ast.TypeSwitchStmt) ast.Expr {
	for node := range ast.Preorder(statement.Assign) {
		if guard, isGuard := node.(*ast.TypeAssertExpr); isGuard {
			return guard.X
		}
	}
	return nil
}

// candidates are the types that an interface may hold, and whose methods may change. A kind can
// come from a scheme. A value of any other type gets there only through the user's code.
func (p *program) candidates() []*types.Named {
	candidates, isSeen := slices.Clone(p.kinds), map[*types.Named]bool{}
	for _, value := range p.info.Types {
		named := namedOf(value.Type)
		if named == nil || isSeen[named] {
			continue
		}
		isSeen[named] = true
		if theirs := p.authorsType(named); theirs != nil && p.generatedType(p.after, theirs) != nil {
			candidates = append(candidates, theirs)
		} else if p.isAffected[named.Obj().Pkg().Path()] && !types.IsInterface(named) {
			candidates = append(candidates, named)
		}
	}
	return candidates
}

func (p *program) assertion(operand, asserted ast.Expr, candidates []*types.Named) {
	if !p.info.Types[asserted].IsType() || p.info.TypeOf(operand) == nil {
		return
	}
	wanted, _ := p.info.TypeOf(asserted).Underlying().(*types.Interface)
	holder, _ := p.info.TypeOf(operand).Underlying().(*types.Interface)
	if wanted == nil || holder == nil || wanted.NumMethods() == 0 {
		return
	}
	for _, named := range candidates {
		pointer, name := types.NewPointer(named), named.Obj().Name()
		switch {
		case !types.Implements(pointer, holder):
		case types.Implements(pointer, wanted):
			if lost := p.lostMethods(named, wanted); len(lost) > 0 {
				p.add(asserted.Pos(), "the type %s no longer matches here as it did, since its hand-written %s is not generated", name, strings.Join(lost, " or "))
			}
		case slices.Equal(p.Files, p.rewritten):
			// No method that the user writes could end the next finding, so a repeated run leaves it out.
		case p.Moves[named.Obj().Pkg().Path()] != "" && types.Implements(types.NewPointer(p.generatedType(p.after, named)), wanted):
			p.add(asserted.Pos(), "the type %s.%s now matches here, since the generated type has methods that the authors' lacks", named.Obj().Pkg().Name(), name)
		}
	}
}

func (p *program) lostMethods(named *types.Named, wanted *types.Interface) (lost []string) {
	for method := range wanted.Methods() {
		_, isLost := p.methodBefore(types.NewPointer(named), method.Name())
		if isLost || p.Moves[named.Obj().Pkg().Path()] != "" && method.Exported() && p.lacks(named, method.Name()) {
			lost = append(lost, method.Name())
		}
	}
	return lost
}
