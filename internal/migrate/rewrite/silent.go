package rewrite

import (
	"go/ast"
	"go/types"
	"maps"
	"path"
	"slices"

	"github.com/crdloom/crdloom/internal/gosource"
)

// program is the affected folders of one module, with their types.
type program struct {
	*review
	files []*gosource.File
	info  *types.Info
	// isNeighbour says that the module keeps its imports, so that the authors' types stay in it beside the generated ones.
	isNeighbour bool
	// replaced has the authors' type for each generated one, by its full name. kinds are those of the kinds and lists.
	replaced map[string]*types.Named
	kinds    []*types.Named
}

func newProgram(r *review, isNeighbour bool) *program {
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}}
	return &program{review: r, info: info, isNeighbour: isNeighbour, replaced: map[string]*types.Named{}}
}

func (p *program) include(checked gosource.Checked) {
	p.files = append(p.files, slices.DeleteFunc(slices.Clone(checked.Files), func(file *gosource.File) bool { return slices.Contains(p.Generated, file) })...)
	maps.Copy(p.info.Types, checked.Info.Types)
	maps.Copy(p.info.Uses, checked.Info.Uses)
}

// silentChanges lists the lines that still compile but now behave differently. For
// example, fmt.Print no longer finds a String method that the authors wrote by hand.
// all are the module's files, affected or not.
func (p *program) silentChanges(all []*gosource.File) {
	if len(p.files) == 0 {
		return
	}
	p.findReplaced()
	p.libraryUses(all)
	p.prints(all)
	p.masks()
	p.assertions()
	for _, file := range p.files {
		p.warnOfFakes(file)
		for node := range ast.Preorder(file.Syntax) {
			if structure, isStruct := node.(*ast.StructType); isStruct {
				p.embeddedFields(structure)
			}
		}
	}
}

// findReplaced passes over the packages that nothing has loaded, since the program cannot hold their types.
func (p *program) findReplaced() {
	for _, importPath := range slices.Sorted(maps.Keys(p.Moves)) {
		pkg := p.Module.Package(importPath)
		if pkg == nil || pkg.Types == nil {
			continue
		}
		for _, name := range pkg.Types.Scope().Names() {
			theirs, isNamed := pkg.Types.Scope().Lookup(name).Type().(*types.Named)
			if !isNamed || theirs.Obj() != pkg.Types.Scope().Lookup(name) {
				continue
			}
			if generated := p.generatedType(p.after, theirs); generated != nil {
				p.replaced[generated.String()] = theirs
				if isKind(theirs.Obj()) {
					p.kinds = append(p.kinds, theirs)
				}
			}
		}
	}
}

// authorsType returns the authors' type for one that is generated after the move, or for a pointer to it. It returns nil for any other.
func (p *program) authorsType(t types.Type) *types.Named {
	switch named := namedOf(t); {
	case named == nil:
		return nil
	case p.isGenerated[named.Obj().Pkg().Path()]:
		return p.replaced[named.String()]
	case p.Moves[named.Obj().Pkg().Path()] != "" && !p.isNeighbour && !types.IsInterface(named):
		return named
	default:
		return nil
	}
}

// methodBefore returns a method that a value had before the move, or nil, and whether the move takes it away.
func (p *program) methodBefore(t types.Type, name string) (method *types.Func, isLost bool) {
	theirs := p.authorsType(t)
	if theirs != nil && isPointer(t) {
		t = types.NewPointer(theirs)
	} else if theirs != nil {
		t = theirs
	}
	found, _, _ := types.LookupFieldOrMethod(t, false, nil, name)
	if method, _ = found.(*types.Func); method == nil || Receiver(method) == nil {
		return method, false
	}
	if theirs == nil {
		// A struct of the user's may have the method from a type that it embeds.
		theirs = p.authorsType(Receiver(method))
	}
	return method, theirs != nil && p.lacks(theirs, name)
}

// kindsIn returns the kinds that an interface can hold. It returns none for another type, or for the empty interface.
func (p *program) kindsIn(t types.Type) []*types.Named {
	holder, isInterface := t.Underlying().(*types.Interface)
	if !isInterface || holder.NumMethods() == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.kinds), func(kind *types.Named) bool { return !types.Implements(types.NewPointer(kind), holder) })
}

// embeddedFields finds a struct of the user's that would inherit the JSON methods of a generated type.
func (p *program) embeddedFields(structure *ast.StructType) {
	for _, field := range structure.Fields.List {
		theirs := p.authorsType(p.info.TypeOf(field.Type))
		if len(field.Names) > 0 || theirs == nil || structure.Fields.NumFields() == 1 || hasMethod(theirs, "MarshalJSON") {
			continue
		}
		if generated := p.generatedType(p.after, theirs); generated != nil && hasMethod(generated, "MarshalJSON") {
			p.add(field.Pos(), "the generated %s has JSON methods, which would hide the other fields of this struct in JSON; give the field a name", theirs.Obj().Name())
		}
	}
}

func (p *program) warnOfFakes(file *gosource.File) {
	for name, object := range namesIn(file, p.info) {
		if name.Name == "NewClientset" && !p.isNeighbour && p.Moves[object.Pkg().Path()] == path.Join(p.ClientsPath, "clientset", "fake") {
			p.diags.Warnf(p.Module.Position(name.Pos()), "the generated NewClientset answers as a server does: it sets defaults, and keeps the status apart from the rest; "+
				"NewSimpleClientset stores objects as they are sent")
		}
	}
}
