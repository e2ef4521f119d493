package rewrite

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/migrate/gosource"
)

// Left lists what a person must change. It checks the module's types before and
// after the move, so it finds every line that no longer compiles, whatever the cause.
// rewritten is what Apply returned, and encoders are methods that the generated types need.
func (p *Plan) Left(ctx context.Context, rewritten []*gosource.File, encoders []*types.Func) []diag.Diagnostic {
	r := &review{Plan: p, isGenerated: map[string]bool{}, after: p.Module.NewChecker(ctx, slices.Concat(p.Generated, rewritten))}
	for _, file := range p.Generated {
		r.isGenerated[file.ImportPath] = true
	}
	r.withoutStandIns = r.after
	if p.WithoutStandIns != nil {
		r.withoutStandIns = p.Module.NewChecker(ctx, slices.Concat(p.WithoutStandIns, rewritten))
	}
	// On a second run, the user's files import the output already.
	before := p.Module.NewChecker(ctx, slices.Concat(p.Generated, p.Files))
	for _, importPath := range r.affectedFolders(rewritten) {
		if ctx.Err() == nil {
			after := r.after.Check(importPath)
			r.folder(before.Check(importPath), after)
			r.standInUses(importPath, after)
		}
	}
	for _, encoder := range encoders {
		r.encoder(encoder)
	}
	return r.left.Sorted()
}

func (r *review) encoder(method *types.Func) {
	if owner := Receiver(method); r.lacks(owner, method.Name()) {
		r.add(method.Pos(), "%s is encoded by this hand-written method, and the generated type by its fields; write %s in a file of your own in %s, and run gen run",
			owner.Obj().Name(), method.Name(), r.Moves[owner.Obj().Pkg().Path()])
	}
}

type review struct {
	*Plan
	after, withoutStandIns *gosource.Checker
	isGenerated            map[string]bool
	left                   diag.List
}

func (r *review) add(pos token.Pos, format string, args ...any) {
	r.left.Errorf(r.Module.Position(pos), format, args...)
}

// isHelper reports whether a package is the authors', and has nothing to replace it.
func (r *review) isHelper(importPath string) bool {
	pkg := r.Module.Package(importPath)
	return pkg != nil && r.Moves[importPath] == "" && pkg.ModulePath() != r.Module.Path && slices.Contains(r.AuthorsModules, pkg.ModulePath())
}

// affectedFolders are those that import the output or a helper package, directly or not.
func (r *review) affectedFolders(files []*gosource.File) []string {
	isAffected := map[string]bool{}
	for count := -1; count < len(isAffected); {
		count = len(isAffected)
		for _, file := range files {
			if slices.ContainsFunc(file.Imports(), func(path string) bool { return isAffected[path] || r.isGenerated[path] || r.isHelper(path) }) {
				isAffected[file.ImportPath] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(isAffected))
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

// followOnError matches the errors that only follow from another, or that add to one.
var followOnError = regexp.MustCompile(`^\t|and not used|^could not import`)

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
		case followOnError.MatchString(fault.Msg):
		case object != nil:
			r.add(fault.Pos, "%s", r.whyMissing(object))
		case isMissing && name.inOutput:
			r.add(fault.Pos, "the generated package does not have this: %s", firstLine(fault.Msg))
		case !wasBroken[r.lineOf(fault.Pos, "")]:
			r.add(fault.Pos, "this no longer compiles: %s", firstLine(fault.Msg))
		}
	}
	r.helperUses(after)
	r.silentChanges(before)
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

func firstLine(message string) string {
	line, _, _ := strings.Cut(message, "\n")
	return line
}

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

// namedOf looks through a pointer. It returns nil for a type that no package declares.
func namedOf(t types.Type) *types.Named {
	if pointer, isPointer := types.Unalias(t).(*types.Pointer); isPointer {
		t = pointer.Elem()
	}
	if named, isNamed := types.Unalias(t).(*types.Named); isNamed && named.Obj().Pkg() != nil {
		return named
	}
	return nil
}

// Receiver returns the type that declares a method, or nil.
func Receiver(function *types.Func) *types.Named {
	if function.Signature().Recv() == nil {
		return nil
	}
	return namedOf(function.Signature().Recv().Type())
}

func (r *review) whyMissing(object types.Object) string {
	name, home := object.Pkg().Name()+"."+object.Name(), r.Moves[object.Pkg().Path()]
	advice := "write your own, here or in a file of yours in " + home
	if strings.HasPrefix(home+"/", r.ClientsPath+"/") {
		return fmt.Sprintf("the generated clients have no %s; check that the CRDs have its kind and version, or see what %s has in its place", object.Name(), home)
	}
	switch object := object.(type) {
	case *types.Func:
		if owner := Receiver(object); owner != nil {
			return fmt.Sprintf("%s.%s is a hand-written method; %s", owner.Obj().Name(), object.Name(), advice)
		}
		return fmt.Sprintf("%s is a hand-written function; %s", name, advice)
	case *types.Var:
		if object.IsField() {
			return fmt.Sprintf("the field %s is not generated, since it holds more than data or its type has a hand-written encoding", object.Name())
		}
		return fmt.Sprintf("%s is a variable with a hand-written value; %s", name, advice)
	case *types.TypeName:
		if field, _, _ := types.LookupFieldOrMethod(object.Type(), true, nil, "TypeMeta"); field != nil {
			return fmt.Sprintf("%s is a kind that the selected CRDs do not have; add its CRD, or use another version", name)
		}
	}
	return fmt.Sprintf("%s is more than data, and is not generated; %s", name, advice)
}

func (r *review) helperUses(checked gosource.Checked) {
	for name, object := range checked.Info.Uses {
		if pkg := object.Pkg(); pkg != nil && object.Parent() == pkg.Scope() && r.isHelper(pkg.Path()) {
			r.add(name.Pos(), "%s.%s is in the authors' package %s, which is not generated", pkg.Name(), name.Name, pkg.Path())
		}
	}
	for _, file := range checked.Files {
		for _, spec := range file.Syntax.Imports {
			if r.Module.LocalName(spec) == "_" && r.isHelper(gosource.PathOf(spec)) {
				r.add(spec.Pos(), "this import runs the authors' package %s, which is not generated", gosource.PathOf(spec))
			}
		}
	}
}
