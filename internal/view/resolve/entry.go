package resolve

import (
	"maps"
	"slices"

	"github.com/crdloom/crdloom/internal/view/goapi"
)

// Entry is one type of the graph, with the places that have it in this run.
type Entry struct {
	*goapi.Decl
	// Group is empty for a type of the authors' packages.
	Group  string
	Places []*Place
	// Members are the KnownFields that are not inline, by key.
	Members map[string]*Member
	// Packages has the Key of each package in which the type's name stands.
	Packages map[string]bool
	// IsNew says that this run has made it.
	IsNew bool
	// IsPackageWide keeps it among a package's shared types, even if one kind alone uses it.
	IsPackageWide bool

	// reach counts the places that have the struct's fields: its own, and those of
	// structs that embed it or are declared as it.
	reach int
}

// Member is one field of an entry, with the properties that it holds.
type Member struct {
	*goapi.Field
	Owner *Entry
	Slots []*Slot
	// leftOut are the other properties with its key, which its type does not fit.
	leftOut []*Slot
	// isNew says that this run has chosen its type.
	isNew bool
	// flagsAbsence says that it is held by value, though some places can lack it.
	flagsAbsence bool
}

// isPartial reports whether some of the places that share the struct lack this field.
func (m *Member) isPartial() bool { return len(m.Slots) < m.Owner.reach }

// needsFlagOnlyAsPartial reports whether a field's flag is there only because some places lack the field.
func (m *Member) needsFlagOnlyAsPartial() bool {
	return m.isPartial() && !slices.ContainsFunc(m.Slots, func(slot *Slot) bool { return slot.Presence != goapi.Always || slot.Flag != goapi.NoFlag })
}

// isDeclared reports whether a field is in its struct. One that the schemas no
// longer have is only remembered, unless it is the authors'.
func (m *Member) isDeclared() bool {
	return m.Type != nil && (len(m.Slots) > 0 || m.Owner.IsAuthors)
}

// loadEntries starts from what the graph has now.
func (r *Resolver) loadEntries() {
	r.Entries, r.entryOf, r.undecided = nil, map[*goapi.Decl]*Entry{}, nil
	for _, key := range slices.Sorted(maps.Keys(r.authors)) {
		for _, decl := range r.authors[key].AuthorsTypes {
			r.addEntry(decl, "")
		}
	}
	for _, name := range r.groupNames() {
		for _, decl := range r.choicesOf(name).Types {
			r.addEntry(decl, name)
		}
	}
}

func (r *Resolver) addEntry(decl *goapi.Decl, group string) *Entry {
	e := &Entry{Decl: decl, Group: group, Members: make(map[string]*Member, len(decl.KnownFields)), Packages: map[string]bool{}}
	for _, field := range decl.KnownFields {
		if !field.IsInline() {
			e.Members[field.Key] = &Member{Field: field, Owner: e}
		}
	}
	r.Entries, r.entryOf[decl] = append(r.Entries, e), e
	return e
}

// NewEntry adds a struct without fields or a name to the types of a kind's group. place becomes its For.
func (r *Resolver) NewEntry(kind *goapi.Kind, place string) *Entry {
	decl, choices := &goapi.Decl{For: place}, r.choicesOf(kind.Schema.Group)
	choices.Types = append(choices.Types, decl)
	e := r.addEntry(decl, kind.Schema.Group)
	e.IsNew = true
	return e
}

// newAuthorsEntry adds a type that one of the authors' types has come to need.
func (r *Resolver) newAuthorsEntry(pkg *goapi.Package, place string) *Entry {
	decl := &goapi.Decl{For: place, Package: pkg, IsAuthors: true}
	pkg.AuthorsTypes = append(pkg.AuthorsTypes, decl)
	e := r.addEntry(decl, "")
	e.IsNew = true
	return e
}

// DeclareWith puts a type in a kind's file, though none of the kind's fields leads to it.
func (r *Resolver) DeclareWith(kind *goapi.Kind, e *Entry) {
	if r.extras == nil {
		r.extras = map[*goapi.Kind][]*Entry{}
	}
	r.extras[kind] = append(r.extras[kind], e)
}

// Reset prepares an unused entry to be the type of a place again. Its names stay, and its fields' types are chosen afresh.
func (e *Entry) Reset(form goapi.DeclForm) {
	if e.Form == goapi.Alias && len(e.KnownFields) == 0 && e.Target.Decl != nil {
		for _, field := range e.Target.Decl.KnownFields {
			e.addMember(field.Key).Name = field.Name
		}
	}
	for _, field := range e.KnownFields {
		field.Type = nil
	}
	e.Form, e.Target = form, nil
	if form == goapi.Enum {
		e.Target = goapi.String
	}
}

// BecomeAlias turns an unused entry into an alias of target.
func (e *Entry) BecomeAlias(target *goapi.Decl) {
	e.Form, e.Target, e.KnownFields = goapi.Alias, goapi.TypeOf(target), nil
	clear(e.Members)
}

func (e *Entry) addMember(key string) *Member {
	m := &Member{Field: &goapi.Field{Key: key}, Owner: e}
	e.KnownFields, e.Members[key] = append(e.KnownFields, m.Field), m
	return m
}

// underlying follows declarations such as "type A B" to the last entry of the chain.
func (r *Resolver) underlying(e *Entry) *Entry {
	for e.Target != nil && e.Target.Decl != nil {
		e = r.entryOf[e.Target.Decl]
	}
	return e
}

// withEmbedded lists a struct and those that it embeds inline, outermost first.
func (r *Resolver) withEmbedded(e *Entry) []*Entry {
	entries := []*Entry{e}
	for i := 0; i < len(entries) && e.IsAuthors; i++ {
		for _, field := range entries[i].KnownFields {
			if field.IsInline() && field.Type != nil && field.Type.Innermost().Decl != nil {
				entries = append(entries, r.underlying(r.entryOf[field.Type.Innermost().Decl]))
			}
		}
	}
	return entries
}

// referenced lists the graph's types that an entry names directly.
func (r *Resolver) referenced(e *Entry) (entries []*Entry) {
	add := func(t *goapi.Type) *goapi.Type {
		if t.Decl != nil && r.entryOf[t.Decl] != nil {
			entries = append(entries, r.entryOf[t.Decl])
		}
		return t
	}
	e.Target.Mapped(add)
	for _, fields := range [][]*goapi.Field{e.KnownFields, e.Unencoded} {
		for _, field := range fields {
			field.Type.Mapped(add)
		}
	}
	return entries
}

// Partition groups items by a key. The groups are in the order in which their keys first appear.
func Partition[Item any, Key comparable](items []Item, keyOf func(Item) Key) (parts [][]Item) {
	if len(items) == 1 {
		return [][]Item{items[:1:1]}
	}
	index := map[Key]int{}
	for _, item := range items {
		key := keyOf(item)
		i, isKnown := index[key]
		if !isKnown {
			i = len(parts)
			index[key], parts = i, append(parts, nil)
		}
		parts[i] = append(parts[i], item)
	}
	return parts
}
