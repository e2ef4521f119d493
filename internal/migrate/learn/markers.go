package learn

import (
	"cmp"
	"go/types"
	"maps"
	"slices"

	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// addMarkers gives the authors' markers to the new entries, and for a new release to the known ones too.
func (l *learner) addMarkers() {
	isDone := map[*goapi.Decl]bool{}
	// Once the authors have renamed a type, several names can lead to its entry. An alias has only a part of the markers.
	for _, name := range slices.SortedFunc(maps.Keys(l.entries), func(a, b *types.TypeName) int { return cmp.Compare(a.Name(), b.Name()) }) {
		entry := l.entries[name]
		if !isDone[entry] && (!l.isKnown[entry] || l.isNewRelease && (!name.IsAlias() || entry.Form == goapi.Alias)) {
			isDone[entry] = true
			l.setMarkers(entry, name)
		}
	}
}

// setMarkers replaces the markers of an entry, of its fields and of its package by those that
// a type has in the authors' source. A field that the type lacks keeps its own.
func (l *learner) setMarkers(entry *goapi.Decl, name *types.TypeName) {
	entry.Package.AuthorsMarkers = l.markers.OfPackage(name.Pkg())
	own, defined := l.markers.Of(name), l.markers.Definition(name)
	// A later release may declare the type as another struct, while the entry keeps its fields.
	for named, isNamed := defined.(*types.Named); isNamed && entry.Target == nil; named, isNamed = defined.(*types.Named) {
		own, defined = slices.Concat(own, l.markers.Of(named.Obj())), l.markers.Definition(named.Obj())
	}
	l.setMarkersAs(entry, own, defined)
}

// setMarkersAs takes the entry's own markers, and the type that it is declared as.
func (l *learner) setMarkersAs(entry *goapi.Decl, own []string, defined types.Type) {
	entry.AuthorsMarkers = append([]string{}, own...)
	if structure, isStruct := defined.(*types.Struct); isStruct && entry.Target == nil {
		l.setFieldMarkers(entry, entry.KnownFields, structure, map[*types.Struct]bool{})
	} else if entry.Target != nil {
		l.setUnnamedMarkers(entry.Target, defined)
	}
}

// setUnnamedMarkers is for the entry that stands for a struct without a name, if a type holds one.
func (l *learner) setUnnamedMarkers(ours *goapi.Type, theirs types.Type) {
	switch theirs := theirs.(type) {
	case *types.Struct:
		if entry := ours.Innermost().Decl; entry != nil && entry.IsAuthors {
			l.setMarkersAs(entry, nil, theirs)
		}
	case interface{ Elem() types.Type }:
		l.setUnnamedMarkers(ours, theirs.Elem())
	}
}

// setFieldMarkers gives markers to those of an entry's fields that a struct declares.
func (l *learner) setFieldMarkers(entry *goapi.Decl, known []*goapi.Field, structure *types.Struct, isSeen map[*types.Struct]bool) {
	isSeen[structure], known = true, slices.Clone(known)
	var merged []jsonField
	for _, field := range jsonFields(structure) {
		if i := slices.IndexFunc(known, func(ours *goapi.Field) bool { return l.isSameField(ours, field) }); i >= 0 {
			if !followsCRD(known[i]) {
				known[i].AuthorsMarkers = l.fieldMarkers(known[i], field)
				l.setUnnamedMarkers(known[i].Type, field.Type())
			}
			known = slices.Delete(known, i, i+1)
		} else if field.key == "" && !isSeen[structOf(field.Type())] {
			merged = append(merged, field)
		}
	}
	// The entry has the fields of these embedded structs as its own, so it takes their rules too, in controller-gen's order.
	for _, field := range slices.Backward(merged) {
		if named, isNamed := pointee(field.Type()).(*types.Named); isNamed {
			rules := slices.Concat(l.markers.Of(field.Var), l.markers.Of(named.Obj()))
			entry.AuthorsMarkers = append(entry.AuthorsMarkers, slices.DeleteFunc(rules, gosource.IsRequirement)...)
		}
		l.setFieldMarkers(entry, known, structOf(field.Type()), isSeen)
	}
}

// followsCRD reports whether an earlier run took a field's type from its CRD. The authors' markers may not fit that type.
func followsCRD(field *goapi.Field) bool {
	isFromNamesFile := field.Pos.File != ""
	return isFromNamesFile && !field.HasAuthorsTag && !field.IsInline() && field.AuthorsMarkers == nil
}

func (l *learner) isSameField(ours *goapi.Field, theirs jsonField) bool {
	if ours.Type == nil || ours.Key != theirs.key {
		return false
	}
	if theirs.key != "" {
		return true
	}
	named, isNamed := pointee(theirs.Type()).(*types.Named)
	embedded := ours.Type.WithoutAliases().Innermost()
	if embedded.Decl == nil {
		return isNamed && embedded.Name == named.Obj().Name()
	}
	return isNamed && (embedded.Decl == l.entries[named.Obj()] || embedded.Decl.Name == named.Obj().Name())
}

func (l *learner) fieldMarkers(ours *goapi.Field, theirs jsonField) []string {
	markers := append([]string{}, l.markers.Of(theirs.Var)...)
	// A stand-in for a type with a hand-written encoding may be an alias, whose markers controller-gen ignores in its own package.
	if named, isNamed := pointee(theirs.Type()).(*types.Named); isNamed && named.Obj().Pkg() == theirs.Pkg() {
		if standIn := ours.WrittenType().WithoutPointer().Decl; standIn != nil && standIn.Form == goapi.Alias {
			markers = append(markers, l.markers.Of(named.Obj())...)
		}
	}
	// Without a marker the tag decides, and ours differs from the authors'.
	if !ours.IsInline() && !ours.HasAuthorsTag && !slices.ContainsFunc(markers, gosource.IsRequirement) {
		if l.markers.IsRequired(theirs.Var, theirs.options) {
			return append(markers, "+required")
		}
		return append(markers, "+optional")
	}
	return markers
}
