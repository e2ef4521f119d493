package resolve

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// retyping says why a field loses the type that the graph has for it.
type retyping struct {
	was    *goapi.Type
	reason error
}

// recall gives places the types that the graph has for them. Where one no longer fits, it
// forgets the types of as few fields as it can, and starts again.
func (r *Resolver) recall() {
	for {
		r.loadEntries()
		r.firstPlaces = map[classEntry]*Place{}
		for _, root := range r.Roots {
			if e := r.entryOf[r.choicesOf(root.Kind.Schema.Group).Kinds[root.Key()]]; e != nil && len(e.Places) == 0 {
				r.attach(e, root)
			}
		}
		hasForgotten := r.forgetForReuse()
		if !hasForgotten {
			for _, e := range r.Entries {
				hasForgotten = r.forgetMisfits(e) || hasForgotten
			}
		}
		if !hasForgotten {
			return
		}
		for _, root := range r.Roots {
			root.detach()
		}
	}
}

func (p *Place) detach() {
	p.Entry, p.Class.entries = nil, nil
	for _, slot := range p.Slots {
		slot.Member, slot.hasOutgrown = nil, false
		if slot.Child != nil {
			slot.Child.detach()
		}
	}
}

// attach gives a place a type, and the places below it the types of that type's fields.
func (r *Resolver) attach(e *Entry, p *Place) {
	p.Entry, e.Places = e, append(e.Places, p)
	first := r.firstPlaces[classEntry{p.Class, e}]
	if first == nil {
		p.Class.entries = append(p.Class.entries, e)
	}
	if first == nil || p.indexInClass < first.indexInClass {
		r.firstPlaces[classEntry{p.Class, e}] = p
	}
	holders := r.withEmbedded(r.underlying(e))
	for _, reached := range holders {
		reached.reach++
	}
	for _, slot := range p.Slots {
		m, isImported := findMember(holders, slot.Node.Key)
		if isImported {
			continue
		}
		if m == nil {
			m = holders[0].addMember(slot.Node.Key)
		}
		slot.Member = m
		if slot.leftOutOf == m.Field && m.Type != nil {
			m.leftOut = append(m.leftOut, slot)
			continue
		}
		slot.leftOutOf, m.Slots = nil, append(m.Slots, slot)
		if m.Type != nil {
			r.attachChild(slot)
		} else if len(m.Slots) == 1 {
			r.undecided = append(r.undecided, m)
		}
	}
}

func (r *Resolver) attachChild(slot *Slot) {
	m := slot.Member
	if slot.Child == nil || r.misfit(m.Type, slot, m.HasAuthorsTag) != nil {
		return
	}
	// A named list or map leads on to its items.
	leaf := m.Type.Innermost()
	for leaf.Decl != nil && leaf.Decl.Target != nil && leaf.Decl.Target.Elem != nil {
		leaf = leaf.Decl.Target.Innermost()
	}
	if e := r.entryOf[leaf.Decl]; e != nil && (r.underlying(e).Target == nil) == (slot.Child.Form == goapi.Struct) {
		r.attach(e, slot.Child)
	}
}

// findMember returns the field for a key, or reports that an embedded type of another module has it.
func findMember(holders []*Entry, key string) (m *Member, isImported bool) {
	for i, holder := range holders {
		if m := holder.Members[key]; m != nil && m.IsUntagged {
			return cmp.Or(taggedRival(holders, i, key), m), false
		} else if m != nil {
			return m, false
		}
		if holder.IsAuthors && slices.ContainsFunc(holder.KnownFields, func(f *goapi.Field) bool { return slices.Contains(f.InlineKeys, key) }) {
			return nil, true
		}
	}
	return nil, false
}

// taggedRival returns the field that JSON prefers to an untagged one of holders[i]: a tagged one that is embedded as deep. It may be nil.
func taggedRival(holders []*Entry, i int, key string) *Member {
	depths := map[*goapi.Decl]int{}
	for _, holder := range holders {
		for _, field := range holder.KnownFields {
			if field.IsInline() && field.Type != nil {
				inner := definition(field.Type.Innermost()).Decl
				depths[inner] = cmp.Or(depths[inner], depths[holder.Decl]+1)
			}
		}
	}
	for _, other := range holders[i+1:] {
		if m := other.Members[key]; m != nil && !m.IsUntagged && depths[other.Decl] == depths[holders[i].Decl] {
			return m
		}
	}
	return nil
}

// forgetMisfits forgets the field types that no longer fit, or takes away the places that
// they do not fit. It reports whether it changed anything.
func (r *Resolver) forgetMisfits(e *Entry) (hasForgotten bool) {
	for _, field := range e.KnownFields {
		if m := e.Members[field.Key]; !field.IsInline() && m.Type != nil {
			hasForgotten = r.forgetMisfitsOf(m) || hasForgotten
		}
	}
	if hasForgotten {
		return true
	}
	leaving, reason := r.placesThatCannotShare(e)
	r.split(leaving, reason)
	return len(leaving) > 0
}

func (r *Resolver) forgetMisfitsOf(m *Member) (hasForgotten bool) {
	var reason error
	var misfits int
	var leaving []*Place
	for _, slot := range m.Slots {
		err := r.misfit(m.Type, slot, m.HasAuthorsTag)
		slot.hasOutgrown = err != nil && r.isOutgrown(m.Type, slot, err)
		if err == nil || slot.hasOutgrown {
			continue
		}
		reason, misfits = cmp.Or(reason, err), misfits+1
		if r.canLeaveOut(slot, err) {
			slot.leftOutOf = m.Field
		} else {
			leaving = append(leaving, slot.Owner)
		}
	}
	switch {
	case len(m.Slots) == 0 && len(m.leftOut) > 0:
		r.forget(m, errors.New("the places that had the old type no longer share the struct"))
	case misfits == 0:
		return false
	case misfits == len(m.Slots):
		r.forget(m, reason)
	default:
		r.split(leaving, reason)
	}
	return true
}

var errOtherHeader = errors.New("only some of its uses are Kubernetes objects")

// placesThatCannotShare returns those of an entry's places that need a type of
// their own, although its fields hold them, and says why.
func (r *Resolver) placesThatCannotShare(e *Entry) ([]*Place, error) {
	if len(e.Places) == 0 || e.IsAuthors {
		return nil, nil
	}
	where := func(test func(*Place) bool) (places []*Place) {
		for _, p := range e.Places {
			if test(p) {
				places = append(places, p)
			}
		}
		return places
	}
	header := e.originalPlace().HeaderShape()
	if places := where(func(p *Place) bool { return p.HeaderShape() != header }); places != nil {
		return places, errOtherHeader
	}
	if places := where(func(p *Place) bool { return !r.KeepUnknown && p.isOpen() && e.hasFieldsForUnknownKeysOf(p) }); places != nil {
		return places, errors.New("it keeps unknown keys, and the shared type has fields for some of those")
	}
	if len(r.Overrides) == 0 {
		return nil, nil
	}
	given := map[string]string{}
	return where(func(p *Place) bool { return r.hasOtherNames(p, given) }), errors.New("overrides give its uses different names")
}

// originalPlace returns the place that a type was made for, or else its first. A short type has it only in its id.
func (e *Entry) originalPlace() *Place {
	if !slices.ContainsFunc(e.Places, func(p *Place) bool { return p.Node.EmbeddedResource }) {
		return e.Places[0]
	}
	i := slices.IndexFunc(e.Places, func(p *Place) bool { return strings.HasSuffix(e.ID, "-"+naming.ID("", p.Key())) })
	return e.Places[max(i, 0)]
}

func (e *Entry) hasFieldsForUnknownKeysOf(p *Place) bool {
	return slices.ContainsFunc(e.KnownFields, func(field *goapi.Field) bool {
		m := e.Members[field.Key]
		return len(m.Slots) > 0 && m.Type != nil && !isRaw(m.Type.WithoutPointer()) && p.Node.Property(field.Key) == nil
	})
}

// hasOtherNames reports whether the config gives a place other names than it gives
// the earlier places of its type. given collects those names.
func (r *Resolver) hasOtherNames(p *Place, given map[string]string) (differs bool) {
	compare := func(subject, name string) {
		given[subject] = cmp.Or(given[subject], name)
		differs = differs || name != "" && name != given[subject]
	}
	for _, slot := range p.Slots {
		compare("field "+slot.Node.Key, r.Overrides[slot.Node].FieldName)
	}
	// An alias can take the names of the type and its constants.
	if r.NamesEveryPlace {
		return differs
	}
	override := r.Overrides[p.Node]
	compare("type", override.TypeName)
	for value, name := range override.Constants {
		compare("value "+value, name)
	}
	if differs || override.TypeName == "" {
		return differs
	}
	// Places of one shape that are given one name must come to have one type.
	first := slices.IndexFunc(p.Class.Places, func(other *Place) bool {
		return other.Entry != nil && r.Overrides[other.Node].TypeName == override.TypeName
	})
	return p.Class.Places[first].Entry != p.Entry
}

func (r *Resolver) forget(m *Member, reason error) {
	if m.Type != nil {
		r.retyped[m.Field] = retyping{m.Type, reason}
		m.Type, m.HasAuthorsTag, m.Embedded = nil, false, false
		// The authors' markers were written for the old type.
		m.AuthorsMarkers, m.AliasedType = nil, nil
	}
}

// split takes some places away from a type that the others keep. A field has one type for all its
// uses, so if it holds both leaving and staying places, the struct that has the field is split too.
func (r *Resolver) split(leaving []*Place, reason error) {
	holderOf := func(p *Place) *Member {
		if p.Holder == nil {
			return nil
		}
		return p.Holder.Member
	}
	var parents []*Place
	for _, part := range Partition(leaving, holderOf) {
		for _, p := range part {
			switch {
			case p.Holder == nil:
				delete(r.choicesOf(p.Kind.Schema.Group).Kinds, p.Key())
			case len(part) == len(p.Holder.Member.Slots):
				r.forget(p.Holder.Member, reason)
			case errors.Is(reason, errOtherHeader) && r.canLeaveOut(p.Holder, reason):
				p.Holder.leftOutOf = p.Holder.Member.Field
			default:
				parents = append(parents, p.Parent())
			}
		}
	}
	if len(parents) > 0 {
		r.split(parents, reason)
	}
}

// reportRetypings warns of each field whose Go type is not what the graph had.
func (r *Resolver) reportRetypings() {
	if len(r.retyped) == 0 {
		return
	}
	for _, e := range r.Entries {
		for _, m := range e.Members {
			change, isRetyped := r.retyped[m.Field]
			if !isRetyped || m.Type == nil || len(m.Slots) == 0 || errors.Is(change.reason, errReuseChanged) {
				continue
			}
			now := m.Type.String()
			if now == change.was.String() {
				if m.Type.Innermost().Decl == change.was.Innermost().Decl {
					continue
				}
				now = "another " + now
			}
			r.Changes.Warnf(m.Pos, "%s.%s changes from %s to %s, for %s in %s: %v", e.Name, m.Name, change.was, now, m.Key, m.Slots[0].Owner, change.reason)
		}
	}
}
