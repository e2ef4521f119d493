// Package rewrite moves the user's code to generated packages. Their files and
// the packages that replace the authors' go in; edited files come out, with the
// uses that are left for a person and the modules that are no longer needed.
package rewrite

import (
	"bytes"
	"go/ast"
	"go/format"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/migrate/gosource"
	"github.com/crdloom/crdloom/internal/parallel"
)

// Plan says what replaces the authors' packages.
type Plan struct {
	Module *gosource.Module
	// Files are the user's own, as they are. Generated are the Go files of the output.
	Files, Generated []*gosource.File
	// WithoutStandIns is Generated less the methods that only share a name with the authors'. It is nil if there are none.
	WithoutStandIns []*gosource.File
	// Moves has the new import path of each package that is replaced.
	Moves map[string]string
	// Renames has, by old import path, the names that change.
	Renames map[string]map[string]string
	// AuthorsModules are the paths of the modules that the user means to leave.
	AuthorsModules []string
	// ClientsPath is the import path below which the generated clients are.
	ClientsPath string
}

// Apply returns the user's files after the move, in the order of Files. One that
// needs no change is the same pointer.
func (p *Plan) Apply(diags *diag.List) []*gosource.File {
	packageNames := map[string]string{}
	for _, file := range p.Generated {
		packageNames[file.ImportPath] = file.Syntax.Name.Name
	}
	for _, file := range p.Module.OtherFiles {
		for _, spec := range file.Syntax.Imports {
			if imported := p.Module.Package(gosource.PathOf(spec)); p.Moves[gosource.PathOf(spec)] != "" && !isInModuleOf(file, imported) {
				diags.Warnf(p.Module.Position(spec.Pos()), "this file is in another module, and keeps the authors' package; run gen migrate there too")
			}
		}
	}
	return parallel.Map(p.Files, func(file *gosource.File) *gosource.File {
		if file.SyntaxError != nil && p.isMentionedIn(file) {
			diags.Errorf(diag.Position{}, "%v; mend the file first, so that its imports can be changed", file.SyntaxError)
			return file
		}
		p.warnOfUnknown(file, diags)
		edits := p.edits(file, packageNames)
		if len(edits) == 0 {
			return file
		}
		return p.Module.Parse(file.Path, edited(file.Content, edits))
	})
}

// warnOfUnknown warns of an import of the authors' that cannot be found. That happens
// in a file that no build includes, since go.mod or vendor then lacks the package.
func (p *Plan) warnOfUnknown(file *gosource.File, diags *diag.List) {
	for _, spec := range file.Syntax.Imports {
		importPath := gosource.PathOf(spec)
		isAuthors := slices.ContainsFunc(p.AuthorsModules, func(module string) bool { return module != p.Module.Path && strings.HasPrefix(importPath, module+"/") })
		if isAuthors && p.Moves[importPath] == "" && p.Module.Package(importPath) == nil {
			diags.Warnf(p.Module.Position(spec.Pos()), "the go command does not find %s, so this import stays as it is", importPath)
		}
	}
}

func isInModuleOf(file *gosource.File, pkg *gosource.Package) bool {
	return pkg != nil && pkg.Module != nil && pkg.Module.Dir != "" && gosource.IsWithin(file.Path, pkg.Module.Dir)
}

func (p *Plan) isMentionedIn(file *gosource.File) bool {
	for old := range p.Moves {
		if bytes.Contains(file.Content, []byte(strconv.Quote(old))) {
			return true
		}
	}
	return false
}

// edit replaces some bytes of a file.
type edit struct {
	offset, length int
	text           string
}

func (p *Plan) edits(file *gosource.File, packageNames map[string]string) (edits []edit) {
	renames := map[string]map[string]string{}
	for _, spec := range file.Syntax.Imports {
		old, name := gosource.PathOf(spec), p.Module.LocalName(spec)
		moved := p.Moves[old]
		if moved == "" {
			continue
		}
		text := strconv.Quote(moved)
		if spec.Name == nil && name != packageNames[moved] {
			text = name + " " + text
		}
		edits, renames[name] = append(edits, edit{p.Module.Offset(spec.Path.Pos()), len(spec.Path.Value), text}), p.Renames[old]
	}
	ast.Inspect(file.Syntax, func(node ast.Node) bool {
		if selector, isSelector := node.(*ast.SelectorExpr); isSelector {
			if qualifier, isName := selector.X.(*ast.Ident); isName && renames[qualifier.Name][selector.Sel.Name] != "" {
				edits = append(edits, edit{p.Module.Offset(selector.Sel.Pos()), len(selector.Sel.Name), renames[qualifier.Name][selector.Sel.Name]})
			}
		}
		return len(edits) > 0
	})
	return edits
}

// edited applies edits. A file that was formatted by gofmt is formatted again, which
// sorts its imports. Any other file keeps its layout.
func edited(content []byte, edits []edit) []byte {
	changed := slices.Clone(content)
	for _, e := range slices.Backward(edits) {
		changed = slices.Replace(changed, e.offset, e.offset+e.length, []byte(e.text)...)
	}
	if before, err := format.Source(content); err == nil && bytes.Equal(before, content) {
		if formatted, err := format.Source(changed); err == nil {
			return formatted
		}
	}
	return changed
}
