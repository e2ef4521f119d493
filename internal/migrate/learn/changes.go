package learn

import (
	"fmt"
	"go/token"
	"go/types"
	"os"
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/gosource"
)

// Output is the generated code.
type Output struct {
	// Checker has Files, and what the user has written beside them.
	Checker *gosource.Checker
	Files   []*gosource.File
	// Moves has the new import path of each package that is replaced.
	Moves map[string]string
}

// Changes compares the types that the user's code reaches with the generated ones, as encoding/json sees
// both. It lists where that code would now read or write something else. code still has its old imports.
func (l *Learned) Changes(module *gosource.Module, code []gosource.Checked, output Output) []diag.Diagnostic {
	c := &comparison{Learned: l, Output: output, module: module, isCompared: map[[2]*types.Struct]bool{}, retyped: map[types.Object]string{}}
	reached := l.reachedBy(code)
	for _, name := range reached {
		if ours := c.generated(name); ours != nil && !c.isAlike(name.Type(), ours.Type()) {
			c.retyped[name] = fmt.Sprintf("%s cannot be generated as the authors wrote it, and is now %s", name.Name(), shortType(contentOf(ours)))
		}
	}
	for _, folder := range code {
		for identifier, object := range folder.Info.Uses {
			if field, isField := object.(*types.Var); isField {
				object = field.Origin()
			}
			if change := c.retyped[object]; change != "" {
				c.leave(identifier.Pos(), "%s; check what this line means now", change)
			}
		}
	}
	for _, encoder := range l.encoders {
		if owner, isNamed := receiverOf(encoder).(*types.Named); isNamed && slices.Contains(reached, owner.Obj()) {
			c.encoder(encoder, owner.Obj())
		}
	}
	return c.left.Sorted()
}

// WarnOfEncoders is for a run that adds types which none of the user's code has yet.
func (l *Learned) WarnOfEncoders(module *gosource.Module, diags *diag.List) {
	for _, encoder := range l.encoders {
		if owner, isNamed := receiverOf(encoder).(*types.Named); isNamed && !l.followsSchema[owner] {
			diags.Warnf(module.Position(encoder.Pos()), "%s.%s is hand-written, and the generated type goes by its fields; if you need the method, write your own",
				owner.Obj().Name(), encoder.Name())
		}
	}
}

type comparison struct {
	*Learned
	Output
	module     *gosource.Module
	isCompared map[[2]*types.Struct]bool
	// retyped says, for each type and field that now holds other values, what has become of it.
	retyped map[types.Object]string
	left    diag.List
}

// generated returns the type that replaces one of the authors', or nil.
func (c *comparison) generated(theirs *types.TypeName) types.Object {
	importPath, name := theirs.Pkg().Path(), theirs.Name()
	if c.Packages[importPath] == nil {
		return nil
	}
	if entry := c.entries[theirs]; entry != nil {
		name = entry.Name
	}
	pkg, err := c.Checker.Import(c.Moves[importPath])
	if err != nil {
		return nil
	}
	return pkg.Scope().Lookup(name)
}

// encoder lists a hand-written method, unless the user has written it for the generated type.
func (c *comparison) encoder(theirs *types.Func, owner *types.TypeName) {
	ours := c.generated(owner)
	if ours == nil || c.followsSchema[owner.Type()] {
		return
	}
	found, isOwn := method(ours.Type(), theirs.Name())
	isGenerated := func(file *gosource.File) bool {
		return file.Syntax.FileStart <= found.Pos() && found.Pos() < file.Syntax.FileEnd
	}
	// The authors may have used this generator, whose JSON methods then stay what they were.
	source, _ := os.ReadFile(c.module.Position(theirs.Pos()).File)
	if !isOwn || slices.ContainsFunc(c.Files, isGenerated) && !printer.IsGenerated(source) {
		verb := map[bool]string{false: "encoded", true: "decoded"}[slices.Contains(decodingMethods, theirs.Name())]
		c.leave(theirs.Pos(), "%s is %s by this hand-written method, and the generated type by its fields; write %s.%s in a file of your own in %s, and run gen run",
			owner.Name(), verb, ours.Name(), theirs.Name(), ours.Pkg().Path())
	}
}

func (c *comparison) leave(pos token.Pos, format string, args ...any) {
	c.left.Errorf(c.module.Position(pos), format, args...)
}

// isAlike reports whether two types hold and write the same values. Two structs
// count as alike, and what differs between their fields is noted for each field.
func (c *comparison) isAlike(theirs, ours types.Type) bool {
	theirs, ours = withoutPointers(theirs), withoutPointers(ours)
	if types.Identical(theirs, ours) {
		return true
	}
	theirEncoder, _ := method(theirs, encodingMethods...)
	ourEncoder, _ := method(ours, encodingMethods...)
	switch {
	case c.followsSchema[theirs], holdsItself(theirs):
		return false
	case theirEncoder != nil && theirEncoder == ourEncoder:
		return true
	// A method of a generated package follows the fields, or is the user's own. Any other encoder does neither.
	case theirEncoder != nil && c.Packages[theirEncoder.Pkg().Path()] == nil, ourEncoder != nil && c.isOfKubernetes(ourEncoder):
		return false
	}
	switch theirs := theirs.Underlying().(type) {
	case *types.Struct:
		ours, isStruct := ours.Underlying().(*types.Struct)
		if isStruct && !c.isCompared[[2]*types.Struct{theirs, ours}] {
			c.isCompared[[2]*types.Struct{theirs, ours}] = true
			c.fields(theirs, ours)
		}
		return isStruct
	case *types.Slice:
		ours, isSlice := ours.Underlying().(*types.Slice)
		return isSlice && c.isAlike(theirs.Elem(), ours.Elem())
	case *types.Map:
		ours, isMap := ours.Underlying().(*types.Map)
		return isMap && c.isAlike(theirs.Key(), ours.Key()) && c.isAlike(theirs.Elem(), ours.Elem())
	default:
		return types.Identical(theirs, ours.Underlying())
	}
}

func (c *comparison) isOfKubernetes(method *types.Func) bool {
	pkg := c.module.Package(method.Pkg().Path())
	return pkg != nil && pkg.IsCommon()
}

func (c *comparison) fields(theirs, ours *types.Struct) {
	theirFields, ourFields := keyedFields(theirs), keyedFields(ours)
	for _, field := range theirFields {
		i := slices.IndexFunc(ourFields, func(other keyedField) bool { return other.key == field.key })
		if i < 0 {
			c.leave(field.Pos(), "%s is no longer written as %q, since the generated struct cannot have it", field.Name(), field.key)
			continue
		}
		c.field(field, ourFields[i])
		ourFields = slices.Delete(ourFields, i, i+1)
	}
	hidden := candidateFields(theirs)
	for _, added := range ourFields {
		i := slices.IndexFunc(hidden, func(field keyedField) bool {
			return field.key == added.key && field.Name() == added.Name() && field.depth > 0
		})
		if i >= 0 && added.depth > 0 {
			c.leave(hidden[i].Pos(), "%s is now written as %q, since the fields that hid it cannot be generated", added.Name(), added.key)
		} else if unset := added.unset(); unset != "" && !added.isBehindPointer {
			c.leave(added.Pos(), "the authors' type does not write %q, and %s is now written as %s while it is unset; set it, or add omitzero to its line in the names file", added.key, added.Name(), unset)
		}
	}
}

func (c *comparison) field(theirs, ours keyedField) {
	isAlike := c.isAlike(theirs.Type(), ours.Type()) && theirs.isQuoted() == ours.isQuoted()
	if isAlike && canBeNil(theirs.Type()) == canBeNil(ours.Type()) && theirs.omitsUnset() == ours.omitsUnset() {
		return
	}
	change := fmt.Sprintf("%s cannot be generated as the authors wrote it, and now holds %s", theirs.Name(), shortType(ours.Type()))
	c.retyped[theirs.Origin()] = change
	if before, after := theirs.unset(), ours.unset(); before != after || before == unknownJSON {
		c.leave(theirs.Pos(), "%s; while unset it was %s, and is now %s; set it wherever you make such a value", change, asWritten(before), asWritten(after))
	}
}

func asWritten(unset string) string {
	if unset == "" {
		return "left out"
	}
	return "written as " + abridged([]byte(unset))
}

func withoutPointers(t types.Type) types.Type {
	if pointer, isPointer := t.Underlying().(*types.Pointer); isPointer && !holdsItself(t) {
		return withoutPointers(pointer.Elem())
	}
	return types.Unalias(t)
}

// contentOf returns what a type is declared as.
func contentOf(name types.Object) types.Type {
	if alias, isAlias := name.Type().(*types.Alias); isAlias {
		return alias.Rhs()
	}
	return name.Type().Underlying()
}

func shortType(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }
