package short

import (
	"slices"
	"strings"
	"unicode"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/namesfile"
)

// fieldSpelling is a property's key as a Go name.
func (c *chooser) fieldSpelling(property *schema.Node) string {
	if spelling := spellingInDescription(property); spelling != "" {
		return spelling
	}
	return naming.Exported(letters(c.speller.Segment(property.Key)))
}

// spellings lists other ways to write a key or a value, for when the usual one is taken.
func spellings(text string) []string {
	var capitalized string
	for _, word := range naming.Words(text) {
		capitalized += naming.Capitalize(word)
	}
	escaped := naming.Capitalize(strings.ReplaceAll(naming.Escape(text), "_", "Underscore"))
	if capitalized == "" {
		return []string{escaped}
	}
	return []string{capitalized, escaped}
}

// reservedIn lists the names that a struct's fields cannot have.
func (c *chooser) reservedIn(e *entry) []string {
	reserved := slices.Clone(naming.ReservedInStruct)
	for _, s := range e.sites {
		if s.holder == nil {
			reserved = append(reserved, naming.ReservedInKind...)
		} else if s.Node.EmbeddedResource && e.Package == nil {
			reserved = append(reserved, naming.ReservedInEmbeddedResource...)
		}
		for _, field := range s.header {
			if field.Embedded {
				reserved = append(reserved, field.Name)
			}
		}
	}
	return reserved
}

// nameFields keeps the names that the config or the file gives, and chooses the others.
func (c *chooser) nameFields(e *entry) {
	taken := map[string]bool{}
	for _, name := range c.reservedIn(e) {
		// The authors' struct compiles with the names that it has.
		taken[name] = e.Package == nil
	}
	for _, field := range e.Unencoded {
		taken[field.Name] = true
	}
	var pinned, remembered, fresh []*member
	for _, field := range e.Fields {
		switch m := e.members[field.Key]; {
		case field.Inline:
		case c.pinField(m):
			pinned = append(pinned, m)
		case m.Name != "":
			remembered = append(remembered, m)
		case len(m.slots) > 0:
			fresh = append(fresh, m)
		}
	}
	for _, m := range slices.Concat(pinned, remembered) {
		if taken[m.Name] && slices.ContainsFunc(pinned, func(other *member) bool { return other.Name == m.Name }) && !slices.Contains(pinned, m) && len(m.slots) > 0 {
			fresh = append(fresh, m)
		} else if taken[m.Name] {
			c.diags.Errorf(m.Pos, "the name %s is reserved, or already in use in %s; choose another", m.Name, e.Name)
		}
		taken[m.Name] = true
	}
	// A new field must not push aside the getter or the flag of an older one.
	for _, m := range remembered {
		taken["Get"+m.Name], taken[m.Name+"IsNull"], taken[m.Name+"IsAbsent"] = true, true, true
		taken["Get"+strings.TrimSuffix(strings.TrimSuffix(m.Name, "IsNull"), "IsAbsent")] = true
	}
	for _, name := range c.reservedIn(e) {
		taken[name] = true
	}
	c.nameNewFields(fresh, taken)
}

func (c *chooser) pinField(m *member) bool {
	for _, held := range m.slots {
		if override := c.Built.Overrides[held.Node]; override.FieldName != "" {
			m.Name, m.Pos = override.FieldName, override.Pos
			return true
		}
	}
	return false
}

func (c *chooser) nameNewFields(fresh []*member, taken map[string]bool) {
	candidates := make([][]string, len(fresh))
	keys := make([]string, len(fresh))
	for i, m := range fresh {
		usual := c.fieldSpelling(m.slots[0].Node)
		candidates[i], keys[i] = []string{usual}, m.Key
		for _, spelling := range spellings(m.Key) {
			candidates[i] = append(candidates[i], naming.Exported(spelling))
		}
		candidates[i] = append(candidates[i], usual+"Field", usual+"Value")
	}
	for i, name := range settle(keys, candidates, func(name string) bool { return !taken[name] }, func(name string) { taken[name] = true }) {
		fresh[i].Name = name
	}
}

// settle picks one of its candidates for each text. Of podIP and podIp, which both
// want PodIP, the one that is already written so has it.
func settle(texts []string, candidates [][]string, isFree func(string) bool, take func(string)) []string {
	names := make([]string, len(texts))
	for _, written := range []func(string) string{func(text string) string { return text }, naming.Capitalize, func(string) string { return "" }} {
		for i, text := range texts {
			if usual := candidates[i][0]; names[i] == "" && isFree(usual) && strings.HasSuffix(usual, written(text)) {
				names[i] = usual
				take(usual)
			}
		}
	}
	for i := range texts {
		if names[i] == "" {
			names[i] = firstFree(candidates[i], isFree)
			take(names[i])
		}
	}
	return names
}

// constant returns the entry's constant for a value, and adds one with no name if there is none.
func (e *entry) constant(value string) *namesfile.Constant {
	if i := slices.IndexFunc(e.Constants, func(constant *namesfile.Constant) bool { return constant.Value == value }); i >= 0 {
		return e.Constants[i]
	}
	e.Constants = append(e.Constants, &namesfile.Constant{Value: value, IsString: true})
	return e.Constants[len(e.Constants)-1]
}

// nameConstants gives each new value of an enum a constant.
func (c *chooser) nameConstants(e *entry) {
	known := map[string]bool{}
	for _, constant := range e.Constants {
		known[constant.Value] = true
	}
	for _, s := range e.sites {
		for _, value := range s.Constants {
			if s.Form == goapi.Enum && !known[value.Value] {
				known[value.Value], e.Constants = true, append(e.Constants, &namesfile.Constant{Value: value.Value, IsString: true})
			}
		}
	}
	fresh := slices.DeleteFunc(slices.Clone(e.Constants), func(constant *namesfile.Constant) bool { return constant.Name != "" })
	candidates := make([][]string, len(fresh))
	values := make([]string, len(fresh))
	hasShoutedWords := slices.ContainsFunc(e.Constants, func(constant *namesfile.Constant) bool {
		return isShouted(constant.Value) && len(constant.Value) > len("ICMP") && strings.ContainsAny(constant.Value, "AEIOUY")
	})
	for i, constant := range fresh {
		values[i] = constant.Value
		usual := constant.Value
		// DEBUG reads Debug, and so GET beside DELETE reads Get. The speller keeps known acronyms.
		if hasShoutedWords && isShouted(usual) {
			usual = strings.ToLower(usual)
		}
		usual = letters(c.speller.Segment(usual))
		for _, spelling := range slices.Concat([]string{usual}, spellings(constant.Value), []string{usual + letterCase(constant.Value), usual + "Value"}) {
			candidates[i] = append(candidates[i], e.Name+spelling)
		}
	}
	for i, name := range settle(values, candidates, func(name string) bool { return c.isFree(e, name) }, func(name string) { c.take(e, name) }) {
		fresh[i].Name = name
	}
}

func isShouted(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsUpper(r) })
}

func letterCase(text string) string {
	switch text {
	case strings.ToLower(text):
		return "Lower"
	case strings.ToUpper(text):
		return "Upper"
	default:
		return "Value"
	}
}
