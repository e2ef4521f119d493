package upjet

import (
	"go/ast"
	"go/types"
	"strconv"

	"github.com/crdloom/crdloom/internal/config"
)

// readTerraformed takes the results of the Terraformed methods. A hand-written kind has none.
func (k *kindReader) readTerraformed() {
	k.readResult("GetTerraformResourceType", func(result ast.Expr) (ok bool) {
		k.facts.TerraformType, ok = stringLiteral(result)
		return ok
	})
	k.readResult("GetTerraformSchemaVersion", func(result ast.Expr) bool {
		var err error
		k.facts.SchemaVersion, err = strconv.Atoi(types.ExprString(result))
		return err == nil
	})
	k.readResult("GetConnectionDetailsMapping", func(result ast.Expr) bool {
		literal, isLiteral := result.(*ast.CompositeLit)
		if !isLiteral {
			return types.ExprString(result) == "nil"
		}
		k.facts.ConnectionDetails = map[string]string{}
		for key, value := range elementsOf(literal) {
			terraform, isKey := stringLiteral(key)
			place, isPlace := stringLiteral(value)
			k.facts.ConnectionDetails[terraform] = place
			if !isKey || !isPlace {
				return false
			}
		}
		return true
	})
}

func (k *kindReader) readResult(name string, read func(result ast.Expr) bool) {
	method, found := k.method(name)
	if !found {
		return
	}
	if result := onlyResult(method.Body); result == nil || !read(result) {
		k.diags.Errorf(method.file.position(method.Name), "%s of %s does not just return a literal, as upjet's does; leave the kind out with --exclude",
			name, k.kind.Name)
	}
}

func (k *kindReader) method(name string) (function, bool) {
	method, found := k.source.functions[k.kind.Name+"."+name]
	return method, found
}

func elementsOf(literal *ast.CompositeLit) func(yield func(key, value ast.Expr) bool) {
	return func(yield func(key, value ast.Expr) bool) {
		for _, element := range literal.Elts {
			if pair, isPair := element.(*ast.KeyValueExpr); isPair && !yield(pair.Key, pair.Value) {
				return
			}
		}
	}
}

var lateInitFilters = map[string]string{"WithNameFilter": config.SkipAlways, "WithConditionalFilter": config.SkipIfInInitProvider}

// lateInitSkips says when LateInitialize skips a field, by the Go names that lead to it from forProvider.
func (k *kindReader) lateInitSkips() map[string]string {
	skips := map[string]string{}
	if method, found := k.method("LateInitialize"); found {
		for node := range ast.Preorder(method.Body) {
			if call, isCall := node.(*ast.CallExpr); isCall && len(call.Args) > 0 && lateInitFilters[calledName(call)] != "" {
				if path, isLiteral := stringLiteral(call.Args[0]); isLiteral && skips[path] != config.SkipAlways {
					skips[path] = lateInitFilters[calledName(call)]
				}
			}
		}
	}
	return skips
}
