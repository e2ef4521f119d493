package learn

import (
	"go/types"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// registration has the names that every generated package with kinds declares. The
// authors' identifiers with these names are renamed, except for a type called Resource.
var registration = []string{"GroupVersion", "SchemeGroupVersion", "SchemeBuilder", "AddToScheme", "Resource"}

// goName returns the name under which a type or constant is generated, and adds it to Renames if it differs.
func (l *learner) goName(object types.Object) string {
	name, importPath := object.Name(), object.Pkg().Path()
	_, isType := object.(*types.TypeName)
	if !slices.Contains(registration, name) || !l.hasKinds(object.Pkg()) || isType && name == "Resource" {
		return l.joinedName(object, name)
	}
	renamed := name + map[bool]string{false: "Name", true: "Type"}[isType]
	for object.Pkg().Scope().Lookup(renamed) != nil {
		renamed += "_"
	}
	l.Rename(importPath, name, renamed)
	return l.joinedName(object, renamed)
}

// Rename records that generated code has another name for one of the authors'.
func (l *Learned) Rename(importPath, name, renamed string) {
	if l.Renames[importPath] == nil {
		l.Renames[importPath] = map[string]string{}
	}
	l.Renames[importPath][name] = renamed
}

// freeName returns an exported name that the authors' package does not have. original is the
// unexported type that gets it, or nil. Where that is embedded, its new name must hide no field or method.
func (l *learner) freeName(home *goapi.Package, wanted string, original *types.TypeName) string {
	pkg, name := l.module.Package(home.From), naming.Exported(strings.ToUpper(wanted[:1])+wanted[1:])
	for l.isInAuthorsScope(home, name) || l.isTakenName(home, name) || original != nil && wouldHide(pkg, original.Name(), name) {
		name += "Type"
	}
	return name
}

// wouldHide reports whether some struct that embeds a type also has a field or method with the type's new name.
func wouldHide(pkg *gosource.Package, embedded, name string) bool {
	has := func(t types.Type, member string) bool {
		_, path, _ := types.LookupFieldOrMethod(t, true, pkg.Types, member)
		return path != nil
	}
	for _, expression := range pkg.Info.Types {
		if expression.IsType() && has(expression.Type, embedded) && has(expression.Type, name) {
			return true
		}
	}
	return false
}
