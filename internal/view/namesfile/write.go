package namesfile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

const heading = `# The Go names and types that crdloom has chosen, and keeps to. Commit this file.
# To rename a type, edit its name. To rename a field or a constant, edit its line.
# Delete a line or an entry to have it chosen afresh.
`

// Encode returns the file's text, with one fact on each line and entries in order
// of their ids, so that two changes to it seldom meet in a merge.
func (f *File) Encode() []byte {
	w := &writer{sections: map[*goapi.Decl]string{}, lines: lines{comments: f.comments.byPath()}}
	for naming, groups := range f.Groups {
		for name, group := range groups {
			w.identify(sectionOf(naming, name), group.Types)
		}
	}
	for key, pkg := range f.Packages {
		w.identify(key, pkg.AuthorsTypes)
	}
	w.WriteString(heading)
	w.settings(f.Settings)
	for _, naming := range namings {
		for _, name := range keysUnder(w, groupsKeys[naming], f.Groups[naming]) {
			w.group(naming, name, f.Groups[naming][name])
		}
	}
	for _, key := range keysUnder(w, "packages", f.Packages) {
		w.line(1, key, "")
		w.optional(2, "from", f.Packages[key].From)
		w.joined(f.Packages[key].Joined)
		if markers := f.Packages[key].AuthorsMarkers; len(markers) > 0 {
			w.markers(2, "markers", markers)
		}
		w.constants(2, key, f.Packages[key].Constants)
		w.types(key, f.Packages[key].AuthorsTypes, false)
	}
	for _, name := range keysUnder(w, "imported", f.Imported) {
		dot := strings.LastIndex(name, ".")
		w.line(1, packageWord(name[:dot])+name[dot:], string(f.Imported[name]))
	}
	w.remainingComments(f.comments)
	return w.Bytes()
}

type writer struct {
	lines
	sections map[*goapi.Decl]string
}

func (w *writer) settings(settings Settings) {
	w.line(0, "version", strconv.Itoa(Version))
	if settings.Naming != goapi.ShortNaming {
		w.optional(0, "naming", settings.Naming)
	}
	if settings.ReuseK8s {
		w.line(0, "reuseK8s", "true")
	}
	if settings.ShareTypes {
		w.line(0, "shareTypes", "true")
	}
	w.optional(0, "crossplane", settings.Crossplane)
}

// keysUnder writes a heading if a map has entries, and returns their keys in order.
func keysUnder[Value any](w *writer, heading string, entries map[string]Value) []string {
	if len(entries) > 0 {
		w.WriteByte('\n')
		w.line(0, heading, "")
	}
	return slices.Sorted(maps.Keys(entries))
}

// identify gives each new type an id: its name, and a digest of its place. Without
// the digest, two branches could give one id to unrelated types, which a merge would fuse.
func (w *writer) identify(section string, types []*goapi.Decl) {
	taken := make(map[string]bool, len(types))
	for _, t := range types {
		w.sections[t], taken[t.ID] = section, true
	}
	for _, t := range types {
		if t.ID != "" {
			continue
		}
		stem := naming.ID(t.Name, t.For)
		if !isID(stem) {
			stem = strings.TrimPrefix(stem+"-type", "-")
		}
		t.ID = stem
		for number := 2; taken[t.ID]; number++ {
			t.ID = stem + "-" + strconv.Itoa(number)
		}
		taken[t.ID] = true
	}
}

func (w *writer) group(naming, name string, group *goapi.Choices) {
	section := sectionOf(naming, name)
	w.line(1, name, "")
	w.line(2, "kinds", "")
	for _, kind := range slices.Sorted(maps.Keys(group.Kinds)) {
		w.optional(3, kind, w.typeText(section, goapi.TypeOf(group.Kinds[kind])))
	}
	// Only path and upjet types record their place. A short type serves many places, and is found by its shape.
	w.types(section, group.Types, naming != goapi.ShortNaming)
}

// typeText writes a type as it is named from a section.
func (w *writer) typeText(section string, t *goapi.Type) string {
	return typeText(t, func(decl *goapi.Decl) string {
		if w.sections[decl] == section {
			return decl.ID
		}
		return w.sections[decl] + ":" + decl.ID
	})
}

func (w *writer) types(section string, types []*goapi.Decl, withPlaces bool) {
	if len(types) == 0 {
		return
	}
	w.line(2, "types", "")
	for i, t := range slices.SortedFunc(slices.Values(types), func(a, b *goapi.Decl) int { return cmp.Compare(a.ID, b.ID) }) {
		if i > 0 {
			w.WriteByte('\n')
		}
		w.line(3, t.ID, "")
		w.optional(4, "name", t.Name)
		if withPlaces {
			w.optional(4, "for", t.For)
		}
		if t.List != nil {
			w.list(t.List)
		}
		if t.Form == goapi.Alias {
			w.optional(4, "alias", w.typeText(section, t.Target))
		} else if t.Target != nil {
			w.optional(4, "is", w.typeText(section, t.Target))
		}
		w.markers(4, "markers", t.AuthorsMarkers)
		w.fields(section, t.KnownFields)
		w.fieldMarkers(section, t.KnownFields)
		if len(t.Unencoded) > 0 {
			w.line(4, "unencoded", "")
		}
		for _, field := range t.Unencoded {
			words := []string{w.typeText(section, field.Type)}
			if field.Before != "" {
				words = append(words, "before", field.Before)
			}
			w.optional(5, field.Name, strings.Join(append(words, tagWords(field)...), " "))
		}
		w.constants(4, section, t.KnownConstants)
	}
}

// list writes the name of a kind's list, and where the authors' list differs from the usual one.
func (w *writer) list(list *goapi.Decl) {
	items, metadata := list.Field("items"), list.Field("metadata")
	if items.Type.Elem.Form == goapi.Pointer {
		w.line(4, "list", list.Name+ofPointers)
	} else {
		w.optional(4, "list", list.Name)
	}
	if items.Presence != goapi.Always || metadata.Presence != goapi.OmitEmpty {
		w.line(4, "listTags", "")
	}
	if items.Presence != goapi.Always {
		w.optional(5, "items", goapi.PresenceNames[items.Presence])
	}
	if metadata.Presence != goapi.OmitEmpty {
		w.optional(5, "metadata", goapi.PresenceNames[metadata.Presence])
	}
}

func (w *writer) fields(section string, fields []*goapi.Field) {
	hasType := func(field *goapi.Field) bool { return field.Type != nil }
	if slices.ContainsFunc(fields, hasType) {
		w.line(4, "fields", "")
	}
	for _, field := range fields {
		if !hasType(field) {
			continue
		}
		if field.IsInline() {
			w.line(5, w.fieldKey(section, field), strings.Join(slices.Concat([]string{"inline"}, field.InlineKeys, tagWords(field)), " "))
			continue
		}
		words := []string{field.Name, w.typeText(section, field.WrittenType())}
		if field.HasAuthorsTag {
			words = append(words, goapi.PresenceNames[field.Presence])
		}
		if field.Embedded {
			words = append(words, "embedded")
		}
		if field.KeepsFlag {
			words = append(words, "flagged")
		}
		if field.IsUntagged {
			words = append(words, "untagged")
		}
		w.line(5, field.Key, strings.Join(append(words, tagWords(field)...), " "))
	}
}

// fieldKey returns the key of a field's line. An inline field has none in JSON, so its type stands there.
func (w *writer) fieldKey(section string, field *goapi.Field) string {
	if field.IsInline() {
		return "<" + w.typeText(section, field.Type) + ">"
	}
	return field.Key
}

func (w *writer) constants(depth int, section string, constants []*goapi.Constant) {
	constants = slices.DeleteFunc(slices.Clone(constants), func(constant *goapi.Constant) bool { return constant.Name == "" })
	if len(constants) > 0 {
		w.line(depth, "constants", "")
	}
	for _, constant := range constants {
		value := constant.Source()
		if character, err := strconv.Unquote(value); constant.IsLiteral && err == nil {
			// YAML would read Go's 'a' as a string.
			value = fmt.Sprintf("%U", []rune(character)[0])
		}
		if constant.Type != nil {
			value = "[" + scalar(w.typeText(section, constant.Type)) + ", " + value + "]"
		}
		w.line(depth+1, constant.Name, value)
	}
}
