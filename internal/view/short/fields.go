package short

import (
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/namesfile"
)

// presences has one for each of namesfile.Tags.
var presences = []goapi.Presence{goapi.Always, goapi.OmitEmpty, goapi.OmitZero, goapi.OmitEither}

func presenceOf(tag string) goapi.Presence { return presences[slices.Index(namesfile.Tags, tag)] }

// fields returns those of a struct. holder is e, or the struct that e is declared as.
func (d *declarer) fields(e, holder *entry) []*goapi.Field {
	var fields []*goapi.Field
	if sites := slices.Concat(e.sites, holder.sites); len(sites) > 0 {
		fields = d.header(holder, sites[0])
	} else if holder.List != "" || e.List != "" {
		// This is a kind of the authors' that the inputs lack.
		fields = []*goapi.Field{
			{Name: "TypeMeta", Type: goapi.TypeMeta, Embedded: true},
			{Name: "ObjectMeta", Key: "metadata", Type: goapi.ObjectMeta, Embedded: true, Presence: goapi.OmitEmpty},
		}
		if holder.members["metadata"] != nil {
			fields = fields[:1]
		}
	}
	names := map[string]bool{}
	for _, field := range slices.Concat(holder.Fields, holder.Unencoded) {
		names[field.Name] = true
	}
	for _, remembered := range holder.Fields {
		switch m := holder.members[remembered.Key]; {
		case remembered.Inline && remembered.Type != nil:
			t := d.typeOf(remembered.Type, e.decl.Package)
			fields = append(fields, &goapi.Field{Name: embeddedName(t), Type: t, Embedded: true})
		case !remembered.Inline && m.isDeclared():
			field := d.field(m, e.decl.Package)
			field.PlainFlagName = !names[field.Name+"IsNull"] && !names[field.Name+"IsAbsent"]
			fields = append(fields, field)
		}
	}
	return fields
}

func (d *declarer) unencoded(holder *entry, in *goapi.Package) (fields []*goapi.Field) {
	for _, field := range holder.Unencoded {
		fields = append(fields, &goapi.Field{Name: field.Name, Type: d.typeOf(field.Type, in)})
	}
	return fields
}

// header returns the fields that Kubernetes or Crossplane declare, less those that the authors' struct has itself.
func (d *declarer) header(holder *entry, s *site) []*goapi.Field {
	holders := d.withEmbedded(holder)
	return slices.DeleteFunc(slices.Clone(s.header), func(field *goapi.Field) bool {
		key := field.Key
		if field.Type.Is(goapi.TypeMeta) {
			key = "kind"
		}
		m, isImported := findMember(holders, key)
		return holder.Package != nil && key != "" && (m != nil || isImported)
	})
}

// markEmbedding finds the structs that must not have JSON methods, which Go would promote.
func (d *declarer) markEmbedding() {
	for _, e := range d.order {
		e.decl.HasNoCodec = e.decl.HasNoCodec || encodesByEmbedding(&namesfile.Expr{Own: e.Type})
		for _, field := range e.Fields {
			if !field.Inline && !field.Embedded || field.Type == nil {
				continue
			}
			held := field.Type.Innermost()
			for held.Own != nil && held.Own.IsAlias && held.Own.Is != nil {
				held = held.Own.Is
			}
			if embedded := d.entryOf[held.Own]; embedded != nil && embedded.decl != nil {
				embedded.decl.HasNoCodec = true
			}
		}
	}
}

// dropCodec leaves a struct with what its tags can say, as its authors have it.
func (d *declarer) dropCodec(e *entry) {
	if e.decl.NeedsCodec() {
		d.diags.Warnf(e.Pos, "%s is embedded in another struct, so it cannot keep the unknown keys or nulls that its schema allows; "+
			"to keep them, delete the lines of the fields that hold it", e.Name)
	}
	e.decl.Open = false
	for _, field := range e.decl.Fields {
		field.Flag = goapi.NoFlag
	}
}

func embeddedName(t *goapi.Type) string {
	if t = t.Innermost(); t.Decl != nil {
		return t.Decl.Name
	}
	return t.Name
}

// field starts from the first property that a member holds, and makes it right for all.
func (d *declarer) field(m *member, in *goapi.Package) *goapi.Field {
	field := &goapi.Field{Key: m.Key, Presence: goapi.OmitZero}
	if len(m.slots) > 0 {
		field = new(*m.slots[0].Field)
	}
	field.Name, field.Type, field.Embedded, field.Note = m.Name, d.typeOf(m.Type, in), m.Embedded, whereItApplies(m)
	// A kind's metadata has no slot, and neither has any field of a type that no kind reaches.
	if m.owner.List != "" && m.Key == "metadata" || m.owner.reach == 0 {
		field.Note = ""
	}
	if len(m.OtherTags) > 0 {
		field.ExtraTags = strings.Join(m.OtherTags, " ")
	}
	if m.Embedded {
		field.Name = embeddedName(field.Type)
	}
	isRequired := !m.isPartial()
	for _, held := range m.slots {
		field.Uses, isRequired = append(field.Uses, held.Node), isRequired && held.Node.Required
	}
	if field.Node != nil && field.Node.Required && !isRequired {
		field.Node = new(*field.Node)
		field.Node.Required = false
	}
	if m.isAuthors() {
		field.Presence, field.Flag, field.KeepsEmpty = presenceOf(m.Tag), goapi.NoFlag, false
	} else if len(m.slots) > 0 {
		setPresence(field, m)
	}
	return field
}

// setPresence keeps absent, null and empty apart in every place that has the field.
func setPresence(field *goapi.Field, m *member) {
	some := func(test func(*slot) bool) bool { return slices.ContainsFunc(m.slots, test) }
	isPointer := field.Type.Form == goapi.Pointer
	// A pointer that a required field has kept from an earlier schema must not be written as null.
	isOmitted := m.isPartial() || some(func(s *slot) bool { return s.Presence != goapi.Always || isPointer && !s.Node.Nullable })
	field.Presence, field.Flag = goapi.Always, goapi.NoFlag
	if isOmitted && isPointer {
		field.Presence = goapi.OmitEmpty
	} else if isOmitted {
		field.Presence = goapi.OmitZero
	}
	field.KeepsEmpty = isPointer && some(func(s *slot) bool { return s.KeepsEmpty })
	switch {
	case m.flagsAbsence:
		field.Presence, field.Flag = goapi.Always, goapi.AbsentFlag
	case !isPointer && some(func(s *slot) bool { return s.Flag == goapi.AbsentFlag }):
		field.Flag = goapi.AbsentFlag
	case isOmitted && field.Type.CanBeNil() && some(func(s *slot) bool { return s.Flag == goapi.NullFlag || s.Node.Required && s.Node.Nullable }):
		field.Flag = goapi.NullFlag
	}
}
