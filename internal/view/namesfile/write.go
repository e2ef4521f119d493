package namesfile

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
)

const heading = `# The Go names and types that crdloom has chosen, and keeps to. Commit this file.
# To rename a type, edit its name. To rename a field or a constant, edit its line.
# Delete a line or an entry to have it chosen afresh.
`

// ofPointers follows the name of a list whose items are pointers.
const ofPointers = " of pointers"

// Encode returns the file's text, with one fact on each line and entries in order
// of their ids, so that two changes to it seldom meet in a merge.
func (f *File) Encode() []byte {
	w := &writer{sections: map[*Type]string{}}
	for name, group := range f.Groups {
		w.identify(name, group.Types)
	}
	for key, pkg := range f.Packages {
		w.identify(key, pkg.Types)
	}
	fmt.Fprintf(w, "%sversion: %d\n", heading, Version)
	if f.ReuseK8s {
		w.line(0, "reuseK8s", "true")
	}
	for _, name := range keysUnder(w, "groups", f.Groups) {
		w.group(name, f.Groups[name])
	}
	for _, key := range keysUnder(w, "packages", f.Packages) {
		w.line(1, key, "")
		w.optional(2, "from", f.Packages[key].From)
		w.constants(2, key, f.Packages[key].Constants)
		w.types(key, f.Packages[key].Types)
	}
	for _, name := range keysUnder(w, "imported", f.Imported) {
		dot := strings.LastIndex(name, ".")
		w.line(1, packageWord(name[:dot])+name[dot:], string(f.Imported[name]))
	}
	return w.Bytes()
}

type writer struct {
	bytes.Buffer
	sections map[*Type]string
}

// keysUnder writes a heading if a map has entries, and returns their keys in order.
func keysUnder[Value any](w *writer, heading string, entries map[string]Value) []string {
	if len(entries) > 0 {
		w.WriteString("\n" + heading + ":\n")
	}
	return slices.Sorted(maps.Keys(entries))
}

var notInID = regexp.MustCompile(`[^a-z0-9]+`)

// identify gives each new type an id that spells its first name.
func (w *writer) identify(section string, types []*Type) {
	taken := map[string]bool{}
	for _, t := range types {
		w.sections[t], taken[t.ID] = section, true
	}
	for _, t := range types {
		if t.ID != "" {
			continue
		}
		stem := strings.Trim(notInID.ReplaceAllString(strings.ToLower(strings.Join(naming.Words(t.Name), "-")), "-"), "-")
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

func (w *writer) group(name string, group *Group) {
	w.line(1, name, "")
	w.line(2, "kinds", "")
	for _, kind := range slices.Sorted(maps.Keys(group.Kinds)) {
		w.line(3, kind, scalar(w.reference(name, group.Kinds[kind])))
	}
	w.types(name, group.Types)
}

func (w *writer) reference(from string, t *Type) string {
	if w.sections[t] == from {
		return t.ID
	}
	return w.sections[t] + ":" + t.ID
}

func (w *writer) types(section string, types []*Type) {
	if len(types) == 0 {
		return
	}
	text := func(e *Expr) string { return e.text(func(t *Type) string { return w.reference(section, t) }) }
	w.line(2, "types", "")
	for i, t := range slices.SortedFunc(slices.Values(types), func(a, b *Type) int { return cmp.Compare(a.ID, b.ID) }) {
		if i > 0 {
			w.WriteByte('\n')
		}
		w.line(3, t.ID, "")
		w.optional(4, "name", t.Name)
		if t.ListsPointers {
			w.line(4, "list", t.List+ofPointers)
		} else {
			w.optional(4, "list", t.List)
		}
		if len(t.ListTags) > 0 {
			w.line(4, "listTags", "")
			w.optional(5, "items", t.ListTags["items"])
			w.optional(5, "metadata", t.ListTags["metadata"])
		}
		if t.IsAlias && t.Is != nil {
			w.optional(4, "alias", text(t.Is))
		} else if t.Is != nil {
			w.optional(4, "is", text(t.Is))
		}
		w.fields(t.Fields, text)
		if len(t.Unencoded) > 0 {
			w.line(4, "unencoded", "")
		}
		for _, field := range t.Unencoded {
			w.optional(5, field.Name, text(field.Type))
		}
		w.constants(4, section, t.Constants)
	}
}

func (w *writer) fields(fields []*Field, text func(*Expr) string) {
	fields = slices.DeleteFunc(slices.Clone(fields), func(field *Field) bool { return field.Type == nil })
	if len(fields) > 0 {
		w.line(4, "fields", "")
	}
	for _, field := range fields {
		key, words := field.Key, []string{field.Name, text(field.Type)}
		if field.Inline {
			key, words = "<"+text(field.Type)+">", append([]string{"inline"}, field.InlineKeys...)
		}
		if field.Tag != "" {
			words = append(words, field.Tag)
		}
		if field.Embedded {
			words = append(words, "embedded")
		}
		w.line(5, key, strings.Join(append(words, field.OtherTags...), " "))
	}
}

func (w *writer) constants(depth int, section string, constants []*Constant) {
	if len(constants) > 0 {
		w.line(depth, "constants", "")
	}
	for _, constant := range constants {
		value := constant.Value
		if constant.IsString {
			value = strconv.Quote(value)
		}
		if constant.Type != nil {
			value = "[" + scalar(constant.Type.text(func(t *Type) string { return w.reference(section, t) })) + ", " + value + "]"
		}
		w.line(depth+1, constant.Name, value)
	}
}

func (w *writer) optional(depth int, key, value string) {
	if value != "" {
		w.line(depth, key, scalar(value))
	}
}

// longestKey is below YAML's limit for a key on the line of its value.
const longestKey = 1000

func (w *writer) line(depth int, key, value string) {
	indent := strings.Repeat("  ", depth)
	if key = scalar(key); len(key) > longestKey {
		key = "? " + key + "\n" + indent
	}
	w.WriteString(strings.TrimSuffix(indent+key+": "+value, " ") + "\n")
}

// scalar quotes text that YAML could read as anything else.
func scalar(text string) string {
	isPlain := text != "" && text != "<<" && !strings.HasSuffix(text, ":")
	for i := 0; i < len(text) && isPlain; i++ {
		c := text[i]
		isPlain = c|0x20 >= 'a' && c|0x20 <= 'z' || c == '<' || i > 0 && (c >= '0' && c <= '9' || strings.IndexByte("-_./:*[]>", c) >= 0)
	}
	if isPlain && (len(text) > len("false") || !slices.Contains(yamlWords, strings.ToLower(text))) {
		return text
	}
	return strconv.Quote(text)
}

var yamlWords = strings.Fields("y n yes no on off true false null")
