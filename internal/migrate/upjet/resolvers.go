package upjet

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
)

// target is the kind that a reference points to. Its package is nil if the source lacks it.
type target struct {
	group, version, kind string
	pkg                  *Package
}

// reference is the facts file's entry for a field that another resource fills.
type reference struct {
	target, value, extractor string
	source                   extractorSource
}

func (k *kindReader) recordReference(path string, read reference) {
	k.update(path, func(f *config.FieldFacts) { f.Target, f.Value, f.Extractor = read.target, read.value, read.extractor })
	if read.extractor == "" {
		return
	}
	if k.extractors == nil {
		k.extractors = map[string]extractorSource{}
	}
	k.extractors[path] = read.source
}

// references returns what ResolveReferences does, by the Go names that lead to
// each field from the kind: Spec.ForProvider.Network.
func (k *kindReader) references() map[string]reference {
	references := map[string]reference{}
	method, found := k.method("ResolveReferences")
	if !found {
		return references
	}
	// To avoid import cycles, upjet may rewrite a resolver to look its target up by name, just before the request.
	var lookedUp target
	for node := range ast.Preorder(method.Body) {
		switch node := node.(type) {
		case *ast.CallExpr:
			if calledName(node) == "GetManagedResource" && len(node.Args) >= 3 {
				lookedUp.group, _ = stringLiteral(node.Args[0])
				lookedUp.version, _ = stringLiteral(node.Args[1])
				lookedUp.kind, _ = stringLiteral(node.Args[2])
				lookedUp.pkg = k.packageOf(lookedUp.group, lookedUp.version, lookedUp.kind)
			}
		case *ast.CompositeLit:
			if node.Type != nil && strings.HasSuffix(types.ExprString(node.Type), "ResolutionRequest") {
				field, read := k.readRequest(node, method.file, lookedUp)
				references[field] = read
			}
		}
	}
	return references
}

func (k *kindReader) readRequest(request *ast.CompositeLit, file *sourceFile, to target) (field string, read reference) {
	var extract ast.Expr
	for key, value := range elementsOf(request) {
		switch types.ExprString(key) {
		case "CurrentValue", "CurrentValues":
			if conversion, isCall := value.(*ast.CallExpr); isCall && len(conversion.Args) > 0 {
				value = conversion.Args[0]
			}
			field = strings.Join(selectedNames(value), ".")
		case "Extract":
			extract = value
		case "To":
			if typed := managedTypeIn(value); typed != nil {
				to = k.targetOfType(typed, file)
			}
		}
	}
	if to.group != "" {
		read.target = to.group + "/" + to.version + "/" + to.kind
	}
	if extract != nil {
		read.value = (extractorReader{k.Provider, to}).extractor(extract, file, 0)
		if read.value == "" {
			read.extractor, read.source = hookName(extract), k.sourceOfExtractor(extract, file)
		}
	}
	return field, read
}

// managedTypeIn returns T in reference.To{Managed: &T{}}, or nil.
func managedTypeIn(to ast.Expr) ast.Expr {
	if literal, isLiteral := to.(*ast.CompositeLit); isLiteral {
		for key, value := range elementsOf(literal) {
			if address, isAddress := value.(*ast.UnaryExpr); isAddress && types.ExprString(key) == "Managed" {
				if managed, isLiteral := address.X.(*ast.CompositeLit); isLiteral {
					return managed.Type
				}
			}
		}
	}
	return nil
}

func (p *Provider) targetOfType(typed ast.Expr, file *sourceFile) target {
	dir, kind := p.declaration(typed, file)
	for _, pkg := range p.all {
		if pkg.Dir == dir {
			return target{pkg.Group, pkg.Version, kind, pkg}
		}
	}
	return target{}
}

// declaration returns the folder that declares Name or pkg.Name, or "", and that name.
func (p *Provider) declaration(expr ast.Expr, file *sourceFile) (dir, name string) {
	switch expr := expr.(type) {
	case *ast.Ident:
		return file.dir, expr.Name
	case *ast.SelectorExpr:
		if qualifier, isName := expr.X.(*ast.Ident); isName {
			return p.folderOf(qualifier, file), expr.Sel.Name
		}
	}
	return "", ""
}
