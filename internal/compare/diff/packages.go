package diff

import (
	"maps"
	"slices"
	"strconv"

	"github.com/crdloom/crdloom/internal/view/goapi"
)

// packageDiff compares two versions of a package by the rules of
// golang.org/x/exp/apidiff: a renamed type is one change, and not also a change
// to each field that holds it.
type packageDiff struct {
	old, now *surface
	// newDecl returns the new side's declaration of a name in the package with this folder, or nil.
	newDecl func(dir, name string) *goapi.Decl
	// heirs has the type that took each old struct's or enum's place.
	heirs   map[*goapi.Decl]*goapi.Type
	changes []GoChange
}

func comparePackages(old, now *surface, newDecl func(dir, name string) *goapi.Decl) []GoChange {
	d := &packageDiff{old: old, now: now, newDecl: newDecl, heirs: map[*goapi.Decl]*goapi.Type{}}
	names := slices.Sorted(maps.Keys(old.decls))
	for _, name := range names {
		was, is := goapi.TypeOf(old.decls[name]), now.decls[name]
		if is != nil && was.WithoutAliases() == was {
			d.corresponds(was, goapi.TypeOf(is))
		}
	}
	for _, name := range names {
		d.typeName(old.decls[name])
		for _, value := range old.decls[name].Constants {
			d.constant(old.decls[name], value)
		}
	}
	// The names file keeps these for good, so only their values can change.
	for _, value := range old.pkg.Constants {
		if _, kept := now.constants[value.Name]; kept {
			d.constant(nil, value)
		}
	}
	d.hooks()
	d.extras("", "", "")
	return d.changes
}

func (d *packageDiff) report(identifier string, change Change, override string) {
	d.changes = append(d.changes, GoChange{Package: d.old.pkg.Dir, Identifier: identifier, Change: change, Override: override, uses: d.old.usesOf(identifier)})
}

var removed = Change{Code: "removed", Message: "removed"}

const renamedCode, retypedCode = "renamed", "type-changed"

func renamed(to string) Change { return Change{Code: renamedCode, Message: "renamed", New: to} }

func retyped(from, to string) Change {
	return Change{Code: retypedCode, Message: "type changed", Old: from, New: to}
}

// successor returns the declaration for the same path, or else of the same name.
func (d *packageDiff) successor(decl *goapi.Decl) *goapi.Decl {
	origin, namesake := d.old.origin(decl), d.now.decls[decl.Name]
	// A type that keeps its entry in the names file is not renamed, though its first place may have left it.
	if namesake != nil && (d.now.origin(namesake) == origin || decl.ID != "" && namesake.ID == decl.ID) {
		return namesake
	}
	// Several declarations can have one origin, and then only names tell them apart.
	if samePath := d.now.byOrigin[origin]; samePath != nil && d.old.byOrigin[origin] == decl {
		return samePath
	}
	return namesake
}

// rename returns a type's new name and the override that avoids it, if it has one.
func (d *packageDiff) rename(decl *goapi.Decl) (name, override string) {
	if decl == nil {
		return "", ""
	}
	if successor := d.successor(decl); successor != nil && successor.Name != decl.Name {
		return successor.Name, d.now.typeOverride(successor, decl.Name)
	}
	return "", ""
}

func (d *packageDiff) typeName(decl *goapi.Decl) {
	change := removed
	if namesake := d.now.decls[decl.Name]; namesake != nil {
		was, is := goapi.TypeOf(decl).WithoutAliases(), goapi.TypeOf(namesake).WithoutAliases()
		switch {
		case !d.corresponds(was, is):
			change = retyped(was.String(), is.String())
			if was.String() == is.String() {
				change = Change{Code: change.Code, Message: "is no longer the type of all fields that had it"}
			}
		case was.Decl == decl && is.Decl != nil && is.Decl.Form != decl.Form:
			forms := map[goapi.DeclForm]string{goapi.Struct: "struct", goapi.Enum: "string"}
			change = retyped(forms[decl.Form], forms[is.Decl.Form])
		case d.partsFromOtherPackage(was, is):
			change = Change{Code: retypedCode, Message: "is no longer the same type as in " + was.Decl.Package.Name}
		default:
			return
		}
	}
	name, override := d.rename(decl)
	if name != "" {
		change = renamed(name)
		if d.now.decls[decl.Name] != nil {
			change.Message = "now names another type; this one is renamed"
		}
	}
	d.report(decl.Name, change, override)
}

// partsFromOtherPackage reports whether a name stood for another package's type, and now stands for a different one than that package has.
func (d *packageDiff) partsFromOtherPackage(was, is *goapi.Type) bool {
	if was.Decl == nil || was.Decl.Package == d.old.pkg {
		return false
	}
	other := d.newDecl(was.Decl.Package.Dir, was.Decl.Name)
	return other != nil && goapi.TypeOf(other).WithoutAliases().Decl != is.Decl
}

// corresponds reports whether the new type, is, took the place of the old one, was. The
// first new type that is found in an old type's place becomes its heir.
func (d *packageDiff) corresponds(was, is *goapi.Type) bool {
	was, is = was.WithoutAliases(), is.WithoutAliases()
	if was.Form != goapi.Declared {
		return was.Form == is.Form && (was.Is(is) || was.Elem != nil && d.corresponds(was.Elem, is.Elem))
	}
	if heir := d.heirs[was.Decl]; heir != nil {
		return heir.Decl != nil && heir.Decl == is.Decl || heir.Is(is)
	}
	if is.Form != goapi.Declared && is.Form != goapi.Builtin {
		return false
	}
	d.heirs[was.Decl] = is
	d.members(was.Decl, is.Decl)
	return true
}

func (d *packageDiff) members(was, is *goapi.Decl) {
	if is == nil || was.Form != goapi.Struct || is.Form != goapi.Struct {
		return
	}
	byName := make(map[string]*goapi.Field, len(is.Fields))
	flags := map[string]bool{}
	for _, field := range is.Fields {
		byName[field.Name] = field
		if field.Flag != goapi.NoFlag {
			flags[field.FlagName()] = true
		}
	}
	newName, keepName := d.rename(was)
	for _, field := range was.Fields {
		if field.Flag != goapi.NoFlag && !flags[field.FlagName()] {
			d.report(was.Name+"."+field.FlagName(), removed, "")
		}
		namesake := byName[field.Name]
		if namesake != nil {
			if !d.corresponds(field.Type, namesake.Type) {
				_, override := d.rename(field.Type.Innermost().Decl)
				d.report(was.Name+"."+field.Name, retyped(field.Type.String(), namesake.Type.String()), override)
			}
		} else if newName != "" && is.Name == was.Name {
			d.report(was.Name+"."+field.Name, Change{Code: renamedCode, Message: "its type lost its name to another, and is renamed", New: newName}, keepName)
		} else if sameKey := is.Field(field.Key); sameKey != nil && !field.IsInline() {
			d.report(was.Name+"."+field.Name, renamed(is.Name+"."+sameKey.Name), d.now.override(is, sameKey.Node, "name: "+yamlName(field.Name)))
		} else {
			d.report(was.Name+"."+field.Name, removed, "")
		}
	}
	d.extras(was.Name+".", was.Name, is.Name)
}

func (d *packageDiff) extras(prefix, oldOwner, newOwner string) {
	for name, was := range d.old.extras[oldOwner] {
		switch is, kept := d.now.extras[newOwner][name]; {
		case !kept && name == "Hub" && d.now.extras[newOwner]["ConvertTo"] != "":
			d.report(prefix+name, Change{Code: removed.Code, Message: "removed, as the hub moved to a newer version"}, "")
		case !kept:
			d.report(prefix+name, removed, "")
		case is != was:
			d.report(prefix+name, retyped(was, is), "")
		}
	}
}

func (d *packageDiff) constant(enum *goapi.Decl, was *goapi.Constant) {
	if is, kept := d.now.constants[was.Name]; kept {
		if enum != nil && is.enum != nil && !d.corresponds(goapi.TypeOf(enum), goapi.TypeOf(is.enum)) {
			d.report(was.Name, retyped(enum.Name, is.enum.Name), "")
		} else if is.value != was.Source() {
			d.report(was.Name, Change{Code: "value-changed", Message: "value changed", Old: was.Source(), New: is.value}, "")
		}
		return
	}
	if successor := d.successor(enum); successor != nil {
		if is := d.now.byValue[enumValue{successor, was.Value}]; is != nil {
			// The override for a renamed enum also brings back its constants.
			override := ""
			if successor.Name == enum.Name {
				override = d.now.override(successor, successor.Node, "constants: {"+strconv.Quote(was.Value)+": "+yamlName(was.Name)+"}")
			}
			d.report(was.Name, renamed(is.Name), override)
			return
		}
	}
	d.report(was.Name, removed, "")
}
