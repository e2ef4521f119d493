package upjet

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/naming"
)

// extractorReader works out what an extractor copies from a target. Its methods
// return the value as the config spells it, or "" for code that does more than copy.
type extractorReader struct {
	*Provider
	target target
}

// deepestNesting ends the reading of functions that call each other, and of structs that embed each other.
const deepestNesting = 16

// extractor reads a call that returns an extractor, such as common.ARNExtractor().
func (r extractorReader) extractor(expr ast.Expr, file *sourceFile, depth int) string {
	call, isCall := expr.(*ast.CallExpr)
	if !isCall || depth > deepestNesting {
		return ""
	}
	switch name := calledName(call); {
	case name == "ExternalName" && isFromLibrary(call, file):
		return config.ExternalName
	case name == "ExtractResourceID" && isFromLibrary(call, file):
		return config.ResourceID
	case name == "ExtractParamPath" && isFromLibrary(call, file) && len(call.Args) == 2:
		return r.parameter(r.text(call.Args[0], file), types.ExprString(call.Args[1]))
	}
	dir, name := r.declaration(call.Fun, file)
	if dir == "" || len(call.Args) > 0 {
		return ""
	}
	declared, found := r.source(dir).functions[name]
	if !found {
		return ""
	}
	result := onlyResult(declared.Body)
	if literal, isFunction := result.(*ast.FuncLit); isFunction {
		return r.body(literal.Body, declared.file, depth+1)
	}
	return r.extractor(result, declared.file, depth+1)
}

// isFromLibrary reports whether a function is of crossplane-runtime, upjet, or terrajet before it.
func isFromLibrary(call *ast.CallExpr, file *sourceFile) bool {
	qualifier, _, _ := strings.Cut(types.ExprString(call.Fun), ".")
	imported := file.imports[qualifier]
	return strings.Contains(imported, "/crossplane-runtime/") || strings.Contains(imported, "/upjet/") || strings.Contains(imported, "/terrajet/")
}

// text returns a string literal or constant, or "".
func (r extractorReader) text(expr ast.Expr, file *sourceFile) string {
	if text, isLiteral := stringLiteral(expr); isLiteral {
		return text
	}
	if dir, name := r.declaration(expr, file); dir != "" {
		return r.source(dir).constants[name]
	}
	return ""
}

// body reads a function that defines variables, returns "" where a value is
// missing, and at last returns the value.
func (r extractorReader) body(body *ast.BlockStmt, file *sourceFile, depth int) string {
	variables := map[string]ast.Expr{}
	for _, statement := range body.List {
		switch statement := statement.(type) {
		case *ast.AssignStmt:
			if statement.Tok != token.DEFINE {
				return ""
			}
			variables[types.ExprString(statement.Lhs[0])] = statement.Rhs[0]
		case *ast.IfStmt:
			result := onlyResult(statement.Body)
			if statement.Init != nil || statement.Else != nil || result == nil || types.ExprString(result) != `""` || !testsAbsence(statement.Cond) {
				return ""
			}
		case *ast.ReturnStmt:
			if len(statement.Results) != 1 {
				return ""
			}
			return r.value(statement.Results[0], variables, file, depth)
		default:
			return ""
		}
	}
	return ""
}

// testsAbsence is true of !ok, err != nil and x == nil, also when joined by ||.
func testsAbsence(condition ast.Expr) bool {
	comparison, isBinary := condition.(*ast.BinaryExpr)
	switch text := types.ExprString(condition); {
	case isBinary && comparison.Op == token.LOR:
		return testsAbsence(comparison.X) && testsAbsence(comparison.Y)
	case isBinary && comparison.Op == token.EQL:
		return types.ExprString(comparison.Y) == "nil"
	default:
		return text == "!ok" || text == "err != nil"
	}
}

func (r extractorReader) value(expr ast.Expr, variables map[string]ast.Expr, file *sourceFile, depth int) string {
	depth++
	if depth > deepestNesting {
		return ""
	}
	switch expr := expr.(type) {
	case *ast.Ident:
		return r.value(variables[expr.Name], variables, file, depth)
	case *ast.StarExpr:
		return r.value(expr.X, variables, file, depth)
	case *ast.SelectorExpr:
		return r.goPath(expr)
	case *ast.CallExpr:
		return r.result(expr, variables, file, depth)
	default:
		return ""
	}
}

func (r extractorReader) result(call *ast.CallExpr, variables map[string]ast.Expr, file *sourceFile, depth int) string {
	switch called := call.Fun.(type) {
	case *ast.FuncLit:
		return r.body(called.Body, file, depth)
	case *ast.CallExpr:
		return r.extractor(called, file, depth)
	case *ast.SelectorExpr:
		receiver, _ := variables[types.ExprString(called.X)].(*ast.CallExpr)
		switch name := called.Sel.Name; {
		case name == "GetID" && len(call.Args) == 0:
			return config.ResourceID
		case name == "GetExternalName" && isFromLibrary(call, file):
			return config.ExternalName
		case name == "GetString" && len(call.Args) == 1 && receiver != nil && calledName(receiver) == "PaveObject":
			return validPath(r.text(call.Args[0], file))
		case name == "FromPtrValue" && len(call.Args) == 1, name == "Deref" && len(call.Args) == 2 && types.ExprString(call.Args[1]) == `""`:
			return r.value(call.Args[0], variables, file, depth)
		}
	}
	return ""
}

// goPath turns key.Status.AtProvider.Arn into status.atProvider.arn.
func (r extractorReader) goPath(expr *ast.SelectorExpr) string {
	if r.target.pkg == nil || strings.Contains(types.ExprString(expr), "[") {
		return ""
	}
	var keys []string
	declared, holder := r.source(r.target.pkg.Dir), r.target.kind
	for _, name := range selectedNames(expr) {
		field, found := declared.structs[holder].find(func(field goField) bool { return field.name == name })
		if !found {
			return ""
		}
		keys, holder = append(keys, field.key), field.leaf()
	}
	return validPath(strings.Join(keys, "."))
}

// parameter reads the arguments of ExtractParamPath, whose path has Terraform's names.
func (r extractorReader) parameter(terraformPath, isObservation string) string {
	keys := map[string][]string{"true": {"status", "atProvider"}, "false": {"spec", "forProvider"}}[isObservation]
	if keys == nil || terraformPath == "" {
		return ""
	}
	declared := new(source)
	if r.target.pkg != nil {
		declared = r.source(r.target.pkg.Dir)
	}
	holder := declared.structAt(r.target.kind, keys...)
	for segment := range strings.SplitSeq(terraformPath, ".") {
		name, _, _ := strings.Cut(segment, "[")
		field, found := holder.find(func(field goField) bool { return field.terraform == name })
		if !found {
			field.key = naming.LowerCamel(name)
		}
		keys, holder = append(keys, field.key+segment[len(name):]), declared.structs[field.leaf()]
		// The rest of the path is a key of the map, and not a Terraform name.
		if strings.HasPrefix(field.goType, "map[") && segment == name {
			_, key, _ := strings.Cut(terraformPath, segment+".")
			return validPath(strings.Join(keys, ".") + "[" + key + "]")
		}
	}
	return validPath(strings.Join(keys, "."))
}

func validPath(path string) string {
	if config.IsValuePath(path) {
		return path
	}
	return ""
}
