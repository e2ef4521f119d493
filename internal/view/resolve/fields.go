package resolve

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/view/goapi"
)

// fields returns the fields that a struct declares. holder is e, or B if e is declared as "type A B".
func (d *declarer) fields(e, holder *Entry) []*goapi.Field {
	fields := append(make([]*goapi.Field, 0, len(holder.KnownFields)), d.header(e, holder)...)
	hasTakenFlagName := holder.takenFlagNames()
	for _, known := range holder.KnownFields {
		m := holder.Members[known.Key]
		if known.Type == nil || !known.IsInline() && !m.isDeclared() {
			continue
		}
		field := known
		// The graph's own field must not change when it is borrowed from the holder, or renamed after its embedded type.
		if e != holder || known.Embedded {
			field = new(*known)
		}
		field.Type = d.writtenIn(e.Package, field.Type)
		if field.Embedded {
			field.Name, field.ExtraTags = embeddedName(field.Type), strings.Join(field.OtherTags, " ")
		}
		if !known.IsInline() {
			fillField(field, m)
			// The flag must outlast its cause, which ends when the other places gain the field too.
			known.KeepsFlag = known.KeepsFlag || d.KeepUnknown && field.Flag != goapi.NoFlag && m.needsFlagOnlyAsPartial()
			field.PlainFlagName = d.PlainFlagNames && !hasTakenFlagName[field.Name]
		}
		fields = append(fields, field)
	}
	return fields
}

// takenFlagNames has TTL if a field is called TTLIsNull or TTLIsAbsent. The flag of TTL then needs another name.
func (e *Entry) takenFlagNames() map[string]bool {
	names := map[string]bool{}
	for _, field := range slices.Concat(e.KnownFields, e.Unencoded) {
		for _, suffix := range []string{"IsNull", "IsAbsent"} {
			if name, found := strings.CutSuffix(field.Name, suffix); found {
				names[name] = true
			}
		}
	}
	return names
}

func (d *declarer) unencoded(holder *Entry, pkg *goapi.Package) (fields []*goapi.Field) {
	for _, field := range holder.Unencoded {
		fields = append(fields, &goapi.Field{Name: field.Name, Type: d.writtenIn(pkg, field.Type), OtherTags: field.OtherTags, Before: field.Before})
	}
	return fields
}

// header returns the fields that Kubernetes or Crossplane declare, less those that the authors' struct has itself.
func (d *declarer) header(e, holder *Entry) (header []*goapi.Field) {
	switch {
	case len(e.Places) > 0:
		header = e.Places[0].Header
	case len(holder.Places) > 0:
		header = holder.Places[0].Header
	case holder.List != nil || e.List != nil:
		// This is a kind of the authors' that the inputs lack.
		header = kindHeader()
	}
	if !holder.IsAuthors {
		return header
	}
	holders := d.withEmbedded(holder)
	return slices.DeleteFunc(slices.Clone(header), func(field *goapi.Field) bool {
		key := field.Key
		if field.Type.Is(goapi.TypeMeta) {
			key = "kind"
		}
		m, isImported := findMember(holders, key)
		return key != "" && (m != nil || isImported)
	})
}

// dropCodec removes what would need JSON methods from a struct that cannot have them.
// That is a loss, unless its kind remembers what it read.
func (d *declarer) dropCodec(e *Entry) {
	hasFlag := slices.ContainsFunc(e.Fields, func(field *goapi.Field) bool { return field.Flag != goapi.NoFlag })
	if (e.Open || hasFlag) && !d.KeepUnknown {
		d.Diags.Warnf(e.Pos, "%s is embedded in another struct, so it cannot keep the unknown keys or nulls that its schema allows; "+
			"to keep them, delete the lines of the fields that hold it", e.Name)
	}
	e.Open = false
	for _, field := range e.Fields {
		field.Flag = goapi.NoFlag
	}
}

func embeddedName(t *goapi.Type) string {
	if t.Innermost().Decl != nil {
		return t.Innermost().Decl.Name
	}
	return t.Innermost().Name
}

// fillField makes a field right for all the properties that it holds.
func fillField(field *goapi.Field, m *Member) {
	field.Node, field.Uses, field.Note, field.DiffersIn = nil, nil, whereItApplies(m), whereItDiffers(m)
	field.Flag, field.KeepsEmpty, field.ExtraTags = goapi.NoFlag, false, strings.Join(m.OtherTags, " ")
	if !m.HasAuthorsTag {
		field.Presence = goapi.OmitZero
	}
	if len(m.Slots) == 0 {
		return
	}
	first := m.Slots[0]
	field.Node, field.OmittedWithoutName = first.Node, first.omittedWithoutName
	if field.ExtraTags == "" {
		field.ExtraTags = first.ExtraTags
	}
	isRequired := !m.isPartial()
	field.Uses = slices.Grow(field.Uses, len(m.Slots))
	for _, slot := range m.Slots {
		field.Uses, isRequired = append(field.Uses, slot.Node), isRequired && slot.Node.Required
	}
	if field.Node.Required && !isRequired {
		field.Node = new(*field.Node)
		field.Node.Required = false
	}
	if !m.HasAuthorsTag {
		setPresence(field, m)
		adaptEncoding(field, m)
	}
}

// setPresence keeps absent, null and empty apart in every place that has the field.
func setPresence(field *goapi.Field, m *Member) {
	some := func(test func(*Slot) bool) bool { return slices.ContainsFunc(m.Slots, test) }
	isPointer, canBeNil := field.Type.Form == goapi.Pointer, field.Type.CanBeNil() || field.Type.IsCollection
	// A field that has become required keeps its pointer, which must not be written as null.
	hasStalePointer := func(s *Slot) bool { return isPointer && s.Type.Form != goapi.Pointer && !s.Node.Nullable }
	hasRefusedZero := func(s *Slot) bool { return s.hasValidZero && writesEmptyDuration(s.Child) }
	isOmitted := m.isPartial() || m.KeepsFlag || some(func(s *Slot) bool { return s.Presence != goapi.Always || hasStalePointer(s) || hasRefusedZero(s) })
	switch {
	case !isOmitted:
		field.Presence = goapi.Always
	case isPointer:
		field.Presence = goapi.OmitEmpty
	}
	field.KeepsEmpty = isPointer && !field.Type.Elem.Is(goapi.Duration) && some(func(s *Slot) bool { return s.keepsEmpty })
	switch {
	case m.flagsAbsence, m.KeepsFlag && !canBeNil:
		field.Presence, field.Flag = goapi.Always, goapi.AbsentFlag
	case !isPointer && some(func(s *Slot) bool { return s.Flag == goapi.AbsentFlag }):
		field.Flag = goapi.AbsentFlag
	case isOmitted && canBeNil && some(func(s *Slot) bool { return s.Flag == goapi.NullFlag || s.Node.Required && s.Node.Nullable }):
		field.Flag = goapi.NullFlag
	}
}

// These are in the comment of a field that no place has, or only some. The next run reads them back.
const (
	NowhereNote = "The CRDs lack this field, so a server drops it."
	OnlyInNote  = "Only in "
)

// whereItApplies names the places that have a field, if other uses of its struct lack it.
func whereItApplies(m *Member) string {
	switch {
	// A kind's metadata has no slot, and neither has any field of a type that no kind reaches.
	case !m.isPartial(), m.Owner.List != nil && m.Key == "metadata":
		return ""
	case len(m.Slots) == 0:
		return NowhereNote
	}
	var places []string
	for _, slot := range m.Slots {
		places = append(places, slot.Owner.String())
	}
	return OnlyInNote + Enumerate(places) + "."
}

// whereItDiffers names the places in which a field has other keywords than in its first, or returns "".
func whereItDiffers(m *Member) string {
	var places []string
	var first, text []byte
	for i, slot := range m.Slots {
		if class := slot.Owner.Class; i == 0 || class == m.Slots[0].Owner.Class && !class.MixesConstraints {
			continue
		}
		if first == nil {
			first = goapi.AppendKeywords(nil, m.Slots[0].Node)
		}
		text = goapi.AppendKeywords(text[:0], slot.Node)
		if !bytes.Equal(first, text) {
			places = append(places, slot.Owner.String())
		}
	}
	if len(places) == 0 {
		return ""
	}
	return Enumerate(places)
}

// Enumerate lists the first few distinct texts, as a sentence would.
func Enumerate(texts []string) string {
	const most = 3
	var distinct []string
	for _, part := range Partition(texts, func(text string) string { return text }) {
		distinct = append(distinct, part[0])
	}
	if len(distinct) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(distinct[:most-1], ", "), len(distinct)-most+1)
	}
	if last := len(distinct) - 1; last > 0 {
		return strings.Join(distinct[:last], ", ") + " and " + distinct[last]
	}
	return distinct[0]
}
