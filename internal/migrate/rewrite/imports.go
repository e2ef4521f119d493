// Package rewrite moves the user's code to generated packages. Their files and
// the packages that replace the authors' go in; edited files come out, with the
// uses that are left for a person and the modules that are no longer needed.
package rewrite

import (
	"bytes"
	"context"
	"go/ast"
	"go/format"
	"go/types"
	"slices"
	"strconv"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/gosource"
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
	// Neighbours are the user's other modules. Their files are checked, and never changed.
	Neighbours []*gosource.Neighbour
	// Texts are the module's other files that may name a package, by absolute path.
	Texts map[string][]byte

	// held has the answers of heldBy.
	held map[string]*gosource.Package
}

// Apply returns the user's files after the move, in the order of Files. One that
// needs no change is the same pointer.
func (p *Plan) Apply(ctx context.Context, diags *diag.List) []*gosource.File {
	packageNames := map[string]string{}
	for _, file := range p.Generated {
		packageNames[file.ImportPath] = file.Syntax.Name.Name
	}
	checker := p.Module.NewChecker(ctx, slices.Concat(p.Generated, p.Files))
	// A checker serves one goroutine, so these edits are found first.
	edits := p.renamingEdits(checker)
	for _, file := range p.Files {
		edits[file] = slices.Concat(edits[file], p.importEdits(file, packageNames), p.directiveEdits(file, checker))
	}
	return parallel.Map(p.Files, func(file *gosource.File) *gosource.File {
		if file.SyntaxError != nil && p.isMentionedIn(file) {
			diags.Errorf(diag.Position{}, "%v; mend the file first, so that its imports can be changed", file.SyntaxError)
			return file
		}
		p.warnOfUnknown(file, diags)
		if len(edits[file]) == 0 {
			return file
		}
		return p.Module.Parse(file.Path, edited(file.Content, edits[file]))
	})
}

// warnOfUnknown warns of an import of the authors' that cannot be found. That happens
// in a file that no build includes, since go.mod or vendor then lacks the package.
func (p *Plan) warnOfUnknown(file *gosource.File, diags *diag.List) {
	for _, spec := range file.Syntax.Imports {
		importPath := gosource.PathOf(spec)
		if p.authorsModuleOf(importPath) != "" && p.Moves[importPath] == "" && p.Module.Package(importPath) == nil {
			diags.Warnf(p.Module.Position(spec.Pos()), "the go command does not find %s, so this import stays as it is", importPath)
		}
	}
}

func (p *Plan) isMentionedIn(file *gosource.File) bool {
	for old := range p.Moves {
		if bytes.Contains(file.Content, []byte(`"`+old+`"`)) || bytes.Contains(file.Content, []byte("`"+old+"`")) {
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

func (p *Plan) importEdits(file *gosource.File, packageNames map[string]string) (edits []edit) {
	hasDotImport := map[string]bool{}
	for _, spec := range file.Syntax.Imports {
		name, moved := p.Module.LocalName(spec), p.Moves[gosource.PathOf(spec)]
		if moved == "" {
			continue
		}
		text := strconv.Quote(moved)
		if spec.Name == nil && name != packageNames[moved] {
			text = name + " " + text
		}
		edits = append(edits, edit{p.Module.Offset(spec.Path.Pos()), len(spec.Path.Value), text})
		// Where two packages move to one, a second dot import would declare every name again.
		if name == "." && hasDotImport[moved] {
			edits = append(edits, edit{p.Module.Offset(spec.Name.Pos()), len(name), "_"})
		}
		hasDotImport[moved] = hasDotImport[moved] || name == "."
	}
	return edits
}

// renamingEdits goes by types, since a local name may hide an import, and a dot import has no qualifier.
func (p *Plan) renamingEdits(checker *gosource.Checker) map[*gosource.File][]edit {
	importsRenamed := func(file *gosource.File) bool {
		return slices.ContainsFunc(file.Imports(), func(importPath string) bool { return len(p.Renames[importPath]) > 0 })
	}
	edits := map[*gosource.File][]edit{}
	for _, importPath := range foldersOf(p.Files, importsRenamed) {
		checked := checker.Check(importPath)
		for _, file := range checked.Files {
			for name, from := range packageLevelNames(file, checked.Info) {
				if renamed := p.Renames[from][name.Name]; renamed != "" {
					edits[file] = append(edits[file], edit{p.Module.Offset(name.Pos()), len(name.Name), renamed})
				}
			}
		}
	}
	return edits
}

// packageLevelNames returns the import path of the package that each name is from. A qualified
// name goes by its qualifier, since the authors' module may have left go.mod in an earlier run.
func packageLevelNames(file *gosource.File, info *types.Info) map[*ast.Ident]string {
	from := map[*ast.Ident]string{}
	for name, object := range namesIn(file, info) {
		if isPackageLevel(object) {
			from[name] = object.Pkg().Path()
		}
	}
	for node := range ast.Preorder(file.Syntax) {
		if selector, isSelector := node.(*ast.SelectorExpr); isSelector {
			qualifier, _ := selector.X.(*ast.Ident)
			if imported, isImport := info.Uses[qualifier].(*types.PkgName); isImport {
				from[selector.Sel] = imported.Imported().Path()
			}
		}
	}
	return from
}

// edited applies edits. A file that was formatted by gofmt is formatted again, which sorts
// its imports, and keeps its line ends and byte order mark. Any other file keeps its layout.
func edited(content []byte, edits []edit) []byte {
	slices.SortFunc(edits, func(a, b edit) int { return a.offset - b.offset })
	changed := slices.Clone(content)
	for _, e := range slices.Backward(edits) {
		changed = slices.Replace(changed, e.offset, e.offset+e.length, []byte(e.text)...)
	}
	if bytes.Equal(formatted(content), content) {
		return formatted(changed)
	}
	return changed
}

// formatted returns source that does not parse as it is.
func formatted(source []byte) []byte {
	rest := bytes.TrimPrefix(source, []byte("\uFEFF"))
	result, err := format.Source(rest)
	if err != nil {
		return source
	}
	if bytes.Contains(source, []byte("\r\n")) {
		result = bytes.ReplaceAll(result, []byte("\n"), []byte("\r\n"))
	}
	return slices.Concat(source[:len(source)-len(rest)], result)
}
