package learn

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
)

// RuntimeOf returns the Crossplane runtime that a package's kinds take their conditions from, or nil.
func (a *Authors) RuntimeOf(importPath string) *crossplane.Runtime {
	for _, object := range exportedScope(a.module.Package(importPath)) {
		getter, _ := method(object.Type(), "GetCondition")
		if !isObject(object) || getter == nil || getter.Signature().Results().Len() != 1 {
			continue
		}
		condition, isNamed := types.Unalias(getter.Signature().Results().At(0).Type()).(*types.Named)
		if !isNamed {
			continue
		}
		// Crossplane's own API is in one module with those types, and the user means to leave that module.
		if pkg := a.packageDeclaring(condition.Obj()); pkg != nil && !a.isAuthors(pkg) {
			return crossplane.RuntimeWith(pkg.ImportPath)
		}
	}
	return nil
}

// BuildOn tells Learn which runtime the output is for. That runtime's types stay imported. It may be nil.
func (a *Authors) BuildOn(runtime *crossplane.Runtime) { a.runtime = runtime }

func (a *Authors) isOfRuntime(pkg *gosource.Package) bool {
	return a.runtime != nil && a.runtime.Owns(pkg.ImportPath)
}

// isDeclaredByRuntime reports whether the runtime's code in a package with kinds has this name, such as CRDGroup.
func (l *learner) isDeclaredByRuntime(pkg *gosource.Package, name string) bool {
	version := l.versions[pkg.ImportPath]
	if l.runtime == nil || version == nil {
		return false
	}
	return name == "CRDGroup" || name == "CRDVersion" || slices.ContainsFunc(version.Kinds, func(kind *schema.Kind) bool {
		suffix, isOfKind := strings.CutPrefix(name, kind.Name)
		return isOfKind && slices.Contains(naming.ReservedAfterKind, suffix)
	})
}

// These are the ways in which providers compute the names of a kind. The last group of each is the kind's name.
var kindVariables = map[string]*regexp.Regexp{
	"_Kind":             regexp.MustCompile(`^(reflect\..*)$`),
	"_GroupKind":        regexp.MustCompile(`^\w+\.GroupKind\{Group: (?:CRD)?Group, Kind: (\w+)\}\.String\(\)$`),
	"_KindAPIVersion":   regexp.MustCompile(`^(\w+) \+ "\." \+ (?:Scheme|CRD)?GroupVersion\.String\(\)$`),
	"_GroupVersionKind": regexp.MustCompile(`^(?:Scheme|CRD)?GroupVersion\.WithKind\((.+)\)$`),
}

// renameKindVariables leads a variable such as ObjectGroupVersionKind to the generated one that has its value.
func (l *learner) renameKindVariables(pkg *gosource.Package) {
	version := l.versions[pkg.ImportPath]
	if l.runtime == nil || version == nil {
		return
	}
	for _, object := range exported(pkg) {
		value := initialValue(pkg, object.Name())
		if _, isVariable := object.(*types.Var); !isVariable || value == nil {
			continue
		}
		for suffix, pattern := range kindVariables {
			match := pattern.FindStringSubmatch(l.sourceOf(value))
			if match == nil {
				continue
			}
			name := l.kindNamedBy(pkg, match[1])
			for _, kind := range version.Kinds {
				if root := knownKind(l.names, kind.Names); root != nil && name == kind.Name {
					l.Rename(pkg.ImportPath, object.Name(), root.Name+suffix)
				} else if name == kind.ListKind && suffix == "_GroupVersionKind" {
					l.Rename(pkg.ImportPath, object.Name(), fmt.Sprintf("GroupVersion.WithKind(%q)", name))
				}
			}
		}
	}
}

// sourceOf prints an expression on one line. types.ExprString alone would leave out the elements of a literal.
func (l *learner) sourceOf(expression ast.Expr) string {
	text := types.ExprString(expression)
	for node := range ast.Preorder(expression) {
		if literal, isLiteral := node.(*ast.CompositeLit); isLiteral && len(literal.Elts) > 0 {
			var elements []string
			for _, element := range literal.Elts {
				if pair, isPair := element.(*ast.KeyValueExpr); isPair {
					elements = append(elements, types.ExprString(pair.Key)+": "+types.ExprString(pair.Value))
				}
			}
			text = strings.Replace(text, "…", strings.Join(elements, ", "), 1)
		}
	}
	return text
}

var nameOfType = regexp.MustCompile(`^(?:reflect\.TypeOf\((\w+)\{\}\)\.Name\(\)|reflect\.TypeFor\[(\w+)\]\(\)\.Name\(\)|"(\w+)")$`)

// kindNamedBy returns the value of an expression that gives a type's name, or of a variable or constant with that value.
func (l *learner) kindNamedBy(pkg *gosource.Package, expression string) string {
	if value := initialValue(pkg, expression); value != nil {
		if known := l.constantValue(pkg, value); known != nil && known.Kind() == constant.String {
			return constant.StringVal(known)
		}
		expression = l.sourceOf(value)
	}
	if match := nameOfType.FindStringSubmatch(expression); match != nil {
		return strings.Join(match[1:], "")
	}
	return ""
}

// Registries returns the packages that the user imports only for an AddToScheme that
// registers the kinds of other packages. The package in the output folder does the same.
func (a *Authors) Registries() (importPaths []string) {
	for _, pkg := range a.packages {
		if slices.Equal(slices.Collect(maps.Keys(a.uses[pkg.ImportPath])), []string{"AddToScheme"}) && a.isRegistry(pkg) {
			importPaths = append(importPaths, pkg.ImportPath)
		}
	}
	return importPaths
}

// isRegistry goes by the convention of providers: no types, a list AddToSchemes, and no import
// but the scheme and the authors' API. Such a package can register nothing else.
func (a *Authors) isRegistry(pkg *gosource.Package) bool {
	if pkg == nil || pkg.Types == nil || !slices.Equal(pkg.Types.Scope().Names(), []string{"AddToScheme", "AddToSchemes"}) {
		return false
	}
	return !slices.ContainsFunc(pkg.Imports, func(importPath string) bool {
		imported := a.module.Package(importPath)
		return importPath != "k8s.io/apimachinery/pkg/runtime" && a.declared[imported].Group == "" && !a.isRegistry(imported)
	})
}
