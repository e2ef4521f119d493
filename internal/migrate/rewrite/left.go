package rewrite

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/gosource"
)

// Left lists what a person must change. It checks types before and after the move, here and in
// the modules that build on this one, so it finds every line that no longer compiles, whatever the cause.
// rewritten is what Apply returned.
func (p *Plan) Left(ctx context.Context, rewritten []*gosource.File, diags *diag.List) []diag.Diagnostic {
	r := &review{Plan: p, rewritten: rewritten, diags: diags, isGenerated: map[string]bool{}, isListed: map[nameOnLine]bool{}}
	for _, file := range p.Generated {
		r.isGenerated[file.ImportPath] = true
	}
	r.isLibrary = r.findLibraries(ctx)
	dependents := r.dependents(ctx)
	withDependents := func(generated, own []*gosource.File) *gosource.Checker {
		return p.Module.NewChecker(ctx, slices.Concat(generated, own, slices.Concat(dependents...)))
	}
	// On a second run, the user's files import the output already.
	r.before, r.after = withDependents(p.Generated, p.Files), withDependents(p.Generated, rewritten)
	r.withoutStandIns = r.after
	if p.WithoutStandIns != nil {
		r.withoutStandIns = withDependents(p.WithoutStandIns, rewritten)
	}
	r.module(ctx, rewritten, false)
	for _, files := range dependents {
		r.module(ctx, files, true)
	}
	for _, file := range rewritten {
		r.mentionsIn(file)
		r.internalImports(file)
	}
	return r.left.Sorted()
}

// module reviews the user's module after the move, or one that builds on it.
func (r *review) module(ctx context.Context, files []*gosource.File, isNeighbour bool) {
	whole := newProgram(r, isNeighbour)
	for _, importPath := range foldersOf(files, func(file *gosource.File) bool { return r.isAffected[file.ImportPath] }) {
		if ctx.Err() != nil {
			return
		}
		before, after := r.before.Check(importPath), r.after.Check(importPath)
		r.folder(before, after)
		r.standInUses(importPath, after)
		if isNeighbour {
			// Its imports stay, so only the later state tells which of its values are of generated types.
			whole.include(after)
		} else {
			r.helperUses(after)
			whole.include(before)
		}
	}
	whole.silentChanges(files)
}

// foldersOf returns the import paths of the files that are wanted.
func foldersOf(files []*gosource.File, isWanted func(*gosource.File) bool) (importPaths []string) {
	for _, file := range files {
		if isWanted(file) {
			importPaths = append(importPaths, file.ImportPath)
		}
	}
	slices.Sort(importPaths)
	return slices.Compact(importPaths)
}

// review compares the user's code before and after the move.
type review struct {
	*Plan
	rewritten                      []*gosource.File
	diags                          *diag.List
	before, after, withoutStandIns *gosource.Checker
	// These are by import path. A folder is affected if it imports the output,
	// a helper package or a library, directly or not.
	isGenerated, isLibrary, isAffected map[string]bool
	left                               diag.List
	isListed                           map[nameOnLine]bool
}

func (r *review) add(pos token.Pos, format string, args ...any) {
	r.left.Errorf(r.Module.Position(pos), format, args...)
	r.isListed[r.lineOf(pos, "")] = true
}

// nameOnLine identifies a name both before and after a rewrite, which moves only the lines of imports.
type nameOnLine struct {
	file string
	line int
	name string
}

func (r *review) lineOf(pos token.Pos, name string) nameOnLine {
	at := r.Module.Position(pos)
	return nameOnLine{at.File, at.Line, name}
}

func (r *review) folder(before, after gosource.Checked) {
	wasBroken, meant := map[nameOnLine]bool{}, map[nameOnLine]types.Object{}
	for _, fault := range before.Errors {
		wasBroken[r.lineOf(fault.Pos, "")] = true
	}
	for name, object := range before.Info.Uses {
		if object.Pkg() != nil && r.Moves[object.Pkg().Path()] != "" {
			meant[r.lineOf(name.Pos(), name.Name)] = object
		}
	}
	missing := r.missingNames(after)
	for _, fault := range after.Errors {
		name, isMissing := missing[fault.Pos]
		switch object := meant[r.lineOf(fault.Pos, name.Name)]; {
		case gosource.IsFollowOn(fault), strings.HasPrefix(fault.Msg, "could not import"):
		case object != nil:
			r.add(fault.Pos, "%s", r.whyMissing(object))
		case isMissing && name.inOutput:
			r.add(fault.Pos, "the generated package does not have this: %s", gosource.Summary(fault))
		case !wasBroken[r.lineOf(fault.Pos, "")]:
			r.add(fault.Pos, "this no longer compiles: %s", gosource.Summary(fault))
		}
	}
}

// standInUses lists the lines that compile only because a generated method has the name of one of the authors'.
func (r *review) standInUses(importPath string, after gosource.Checked) {
	if r.WithoutStandIns == nil {
		return
	}
	checked, isListed := r.withoutStandIns.Check(importPath), map[nameOnLine]bool{}
	for _, fault := range after.Errors {
		isListed[r.lineOf(fault.Pos, "")] = true
	}
	for _, fault := range checked.Errors {
		isInFile := func(file *gosource.File) bool {
			return file.Syntax.FileStart <= fault.Pos && fault.Pos < file.Syntax.FileEnd
		}
		if method := missingMethod.FindStringSubmatch(fault.Msg); method != nil && !isListed[r.lineOf(fault.Pos, "")] && !slices.ContainsFunc(r.WithoutStandIns, isInFile) {
			r.add(fault.Pos, "this now uses the generated %s, and not the authors' hand-written method; "+
				"if you need what theirs does, write %[1]s in a file of yours in the generated package, and run gen run", method[1])
		}
	}
}

var missingMethod = regexp.MustCompile(`(?:no field or|missing|has no) method (\w+)`)

// missingName is an identifier that nothing declares. inOutput says that it was looked for in generated code.
type missingName struct {
	Name     string
	inOutput bool
}

func (r *review) missingNames(checked gosource.Checked) map[token.Pos]missingName {
	missing := map[token.Pos]missingName{}
	for _, file := range checked.Files {
		ast.Inspect(file.Syntax, func(node ast.Node) bool {
			if selector, isSelector := node.(*ast.SelectorExpr); isSelector && checked.Info.Uses[selector.Sel] == nil {
				missing[selector.Sel.Pos()] = missingName{selector.Sel.Name, r.isGenerated[packageOf(checked.Info, selector.X)]}
			} else if name, isName := node.(*ast.Ident); isName && checked.Info.Uses[name] == nil && missing[name.Pos()].Name == "" {
				missing[name.Pos()] = missingName{Name: name.Name}
			}
			return true
		})
	}
	return missing
}

// packageOf returns the path of the package that an expression names, or that declares its type.
func packageOf(info *types.Info, expression ast.Expr) string {
	name, _ := expression.(*ast.Ident)
	if imported, isImport := info.Uses[name].(*types.PkgName); isImport {
		return imported.Imported().Path()
	}
	if named := namedOf(info.TypeOf(expression)); named != nil {
		return named.Obj().Pkg().Path()
	}
	return ""
}

func (r *review) whyMissing(object types.Object) string {
	name, home := object.Pkg().Name()+"."+object.Name(), r.Moves[object.Pkg().Path()]
	advice := "write your own, here or in a file of yours in " + home
	if gosource.IsBelow(home, r.ClientsPath) {
		return fmt.Sprintf("the generated clients have no %s; check that the CRDs have its kind and version, or see what %s has in its place", object.Name(), home)
	}
	switch object := object.(type) {
	case *types.Func:
		if owner := Receiver(object); owner != nil && strings.HasPrefix(filepath.Base(r.Module.Position(object.Pos()).File), "zz_generated.") {
			return fmt.Sprintf("%s.%s is from the authors' generator, and the generated type lacks it; %s", owner.Obj().Name(), object.Name(), advice)
		} else if owner != nil {
			return fmt.Sprintf("%s.%s is a hand-written method; %s", owner.Obj().Name(), object.Name(), advice)
		}
		return fmt.Sprintf("%s is a hand-written function; %s", name, advice)
	case *types.Var:
		if object.IsField() {
			return fmt.Sprintf("the field %s is not generated, since it holds more than data, or its struct is left out or has a hand-written encoding", object.Name())
		}
		return fmt.Sprintf("%s is a variable with a hand-written value; %s", name, advice)
	case *types.TypeName:
		if isKind(object) {
			return fmt.Sprintf("%s is a kind that the selected CRDs do not have; add its CRD, or use another version", name)
		}
	}
	return fmt.Sprintf("%s is more than data, and is not generated; %s", name, advice)
}

// internalImports finds what the go command refuses and go/types does not.
func (r *review) internalImports(file *gosource.File) {
	for _, spec := range file.Syntax.Imports {
		importPath := gosource.PathOf(spec)
		if i := strings.LastIndex(importPath+"/", "/internal/"); i >= 0 && r.isGenerated[importPath] && !gosource.IsBelow(file.ImportPath, importPath[:i]) {
			r.add(spec.Pos(), "only packages below %s may import this one; move this file, or migrate into another folder", importPath[:i])
		}
	}
}
