package resolve

import (
	"maps"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// TakeKnownNames takes the names of types and constants that the config gives, and
// then those that the graph has. A policy calls it before it names anything.
func (r *Resolver) TakeKnownNames() {
	r.Scopes = Scopes{}
	isPinned := map[string]bool{}
	for _, e := range r.Entries {
		e.addNewValues()
		for name, at := range r.applyOverrides(e) {
			if !r.IsFree(e, name) {
				r.Diags.Errorf(at, "the name %s is reserved, or is also given to another type or constant; choose another", name)
			}
			isPinned[name] = true
			r.Take(e, name)
		}
	}
	for key, pkg := range r.authors {
		for _, constant := range pkg.Constants {
			r.Scopes.Take(key, constant.Name, &Entry{Decl: new(goapi.Decl)})
		}
	}
	for _, e := range r.Entries {
		r.keepNames(e, isPinned)
	}
	for _, e := range r.Entries {
		if len(e.Packages) == 0 {
			for _, name := range e.identifiers() {
				r.Scopes.Take(retired(e.Group), name, e)
			}
		}
	}
}

// keepNames takes the names that the graph has for a type, its list and its constants.
func (r *Resolver) keepNames(e *Entry, isPinned map[string]bool) {
	owner := r.ownerOf(e, e.Name)
	if owner != nil && owner != e && !isPinned[e.Name] && e.List == nil && e.hasChosenName() && owner.hasChosenName() {
		r.Changes.Warnf(e.Pos, "the type on line %d is also called %s, as happens when two branches are merged; this one gets another name", owner.Pos.Line, e.Name)
		e.rename("")
	}
	var kept []string
	keep := func(name *string, at diag.Position) {
		isOwnPin := isPinned[*name] && !slices.Contains(kept, *name) && r.ownerOf(e, *name) == e
		switch {
		case *name == "":
		case isOwnPin || r.IsFree(e, *name) || r.mayHaveReservedName(e, *name):
			r.Take(e, *name)
			kept = append(kept, *name)
		case !isPinned[*name]:
			r.Diags.Errorf(at, "the name %s is reserved, or already in use in its package; choose another", *name)
		case len(e.Places) > 0:
			r.Changes.Warnf(at, "an override gives the name %s to something else, so this gets another", *name)
			*name = ""
		}
	}
	keep(&e.Name, e.Pos)
	if e.List != nil {
		keep(&e.List.Name, e.Pos)
	}
	for _, constant := range e.KnownConstants {
		keep(&constant.Name, constant.Pos)
	}
}

// hasChosenName reports whether a type still has the name that its id was made from, which means that no user has edited it.
func (e *Entry) hasChosenName() bool {
	digest, isOfName := strings.CutPrefix(e.ID, naming.ID(e.Name, "")+"-")
	return isOfName && len(digest) == 4 && strings.Trim(digest, "0123456789abcdef") == ""
}

// mayHaveReservedName allows a reserved name, such as Resource, that the authors' own API
// has. gen migrate has already renamed those that the output needs itself.
func (r *Resolver) mayHaveReservedName(e *Entry, name string) bool {
	isProviderKindResource := r.UpjetSpeller != nil && e.List != nil && name == "Resource"
	return (e.IsAuthors || isProviderKindResource) && r.ownerOf(e, name) == nil
}

// applyOverrides renames a type and its constants as the config says. It returns
// those names, each with its place in the config.
func (r *Resolver) applyOverrides(e *Entry) map[string]diag.Position {
	if len(r.Overrides) == 0 {
		return nil
	}
	names := map[string]diag.Position{}
	for _, p := range e.Places {
		if p.Named() != e {
			continue
		}
		override := r.Overrides[p.Node]
		if override.TypeName != "" {
			e.rename(override.TypeName)
			names[e.Name] = override.Pos
		}
		for _, value := range slices.Sorted(maps.Keys(override.Constants)) {
			i := slices.IndexFunc(e.KnownConstants, func(constant *goapi.Constant) bool { return constant.Value == value })
			if i >= 0 {
				e.KnownConstants[i].Name, names[override.Constants[value]] = override.Constants[value], override.Pos
			}
		}
	}
	return names
}

// rename renames a type, and clears the names derived from the old name: those of its list and its constants.
func (e *Entry) rename(name string) {
	if e.Name == name {
		return
	}
	for _, constant := range e.KnownConstants {
		if e.Name != "" && strings.HasPrefix(constant.Name, e.Name) {
			constant.Name = ""
		}
	}
	if e.List != nil {
		e.List.Name = ""
	}
	e.Name = name
}

// addNewValues gives an enum a constant, with no name yet, for each value that it lacks.
func (e *Entry) addNewValues() {
	if len(e.Places) == 0 || e.Places[0].Form != goapi.Enum {
		return
	}
	known := map[string]bool{}
	for _, constant := range e.KnownConstants {
		known[constant.Value] = true
	}
	for _, p := range e.Places {
		for _, value := range p.Values {
			if !known[value] {
				known[value] = true
				e.KnownConstants = append(e.KnownConstants, &goapi.Constant{Value: value})
			}
		}
	}
}

// UnnamedConstants returns the constants of an entry that need a name.
func (e *Entry) UnnamedConstants() (unnamed []*goapi.Constant) {
	for _, constant := range e.KnownConstants {
		if constant.Name == "" {
			unnamed = append(unnamed, constant)
		}
	}
	return unnamed
}

// ReservedFieldNames lists the names that a struct's fields cannot have.
func (e *Entry) ReservedFieldNames() []string {
	reserved := naming.ReservedInStruct
	if slices.ContainsFunc(e.Places, func(p *Place) bool { return p.Holder == nil }) {
		reserved = slices.Concat(reserved, naming.ReservedInKind)
	}
	if !e.IsAuthors && slices.ContainsFunc(e.Places, func(p *Place) bool { return p.Holder != nil && p.Node.EmbeddedResource }) {
		reserved = slices.Concat(reserved, naming.ReservedInEmbeddedResource)
	}
	for _, p := range e.Places {
		for _, field := range p.Header {
			if field.Embedded && !slices.Contains(reserved, field.Name) {
				reserved = append(slices.Clip(reserved), field.Name)
			}
		}
	}
	return reserved
}

// IsOpen reports whether some place of a struct keeps unknown keys.
func (e *Entry) IsOpen() bool { return slices.ContainsFunc(e.Places, (*Place).isOpen) }

// TakeKnownFieldNames keeps the names of fields that the config or the graph gives.
// It returns the fields that need a name, and the names that those cannot have,
// besides the ReservedFieldNames.
func (r *Resolver) TakeKnownFieldNames(e *Entry) (unnamed []*Member, taken naming.Scope) {
	var pinned, known []*Member
	for _, field := range e.KnownFields {
		switch m := e.Members[field.Key]; {
		case field.IsInline():
		case r.applyFieldOverride(m):
			pinned = append(pinned, m)
		case m.Name != "":
			known = append(known, m)
		case len(m.Slots) > 0:
			unnamed = append(unnamed, m)
		}
	}
	taken = naming.Scope{}
	for _, field := range e.Unencoded {
		taken.Reserve(field.Name)
	}
	reserved := e.ReservedFieldNames()
	for i, m := range slices.Concat(pinned, known) {
		// The authors' struct compiles with the names that it has. Only an open struct has an UnknownField.
		isReserved := !e.IsAuthors && slices.Contains(reserved, m.Name) && (m.Name != goapi.UnknownField || e.IsOpen())
		isDisplaced := isReserved && m.Name == goapi.UnknownField || slices.ContainsFunc(pinned, func(other *Member) bool { return other.Name == m.Name })
		switch {
		case i >= len(pinned) && isDisplaced && len(m.Slots) > 0:
			r.Changes.Warnf(m.Pos, "something else now needs the name %s.%s, so the field for %s gets another", e.Name, m.Name, m.Key)
			unnamed = append(unnamed, m)
		case i >= len(pinned) && isDisplaced:
			m.Type = nil
		case isReserved || taken[m.Name]:
			r.Diags.Errorf(m.Pos, "the name %s is reserved, or already in use in %s; choose another", m.Name, e.Name)
		}
		taken.Reserve(m.Name)
	}
	// A new field must not push aside the getter or the flag of an older one.
	for _, m := range known {
		if len(unnamed) > 0 {
			taken.Reserve("Get"+m.Name, m.Name+"IsNull", m.Name+"IsAbsent", "Get"+strings.TrimSuffix(strings.TrimSuffix(m.Name, "IsNull"), "IsAbsent"))
		}
	}
	return unnamed, taken
}

// applyFieldOverride gives a field the name that the config has for it, and reports whether there is one.
func (r *Resolver) applyFieldOverride(m *Member) bool {
	for i := 0; i < len(m.Slots) && len(r.Overrides) > 0; i++ {
		if override := r.Overrides[m.Slots[i].Node]; override.FieldName != "" {
			m.Name, m.Pos = override.FieldName, override.Pos
			return true
		}
	}
	return false
}
