package docs

import (
	"fmt"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/tfapi"
)

// searchablePage is what search knows of a page, beyond the kind's names.
type searchablePage struct {
	dataSource, constraints string
	fields                  []searchableField
	// goTypes has " name:n" for each type that the Go package declares, folded, where
	// the nth field is the first to have it.
	goTypes []byte
}

type searchableField struct {
	depth int
	key   searchableKey
	// description is as the schema has it. Few are distinct, so the index tidies them.
	description, constraints string
}

// searchableKey is what the fields of many pages share.
type searchableKey struct {
	name string
	// otherNames are joined by spaces.
	otherNames string
	typeName   string
	// takesAnyKey is set if a path may go on with keys that the schema does not name.
	takesAnyKey bool
}

func searchableOf(c *content, dataSource *tfapi.Names) *searchablePage {
	s := &searchablePage{constraints: termsOf(c.Facts)}
	if dataSource != nil {
		s.dataSource = dataSource.Name
	}
	size := 0
	for _, f := range c.Fields {
		size += 1 + f.size
	}
	s.fields = make([]searchableField, 0, size)
	s.add(c.Fields, 0, map[string]bool{"": true})
	return s
}

func (s *searchablePage) add(fields []*field, depth int, listedTypes map[string]bool) {
	for _, f := range fields {
		if goType := f.inGo.DeclaredName(); !listedTypes[goType] {
			listedTypes[goType] = true
			s.goTypes = fmt.Appendf(s.goTypes, " %s:%d", folded(goType), len(s.fields))
		}
		s.fields = append(s.fields, searchableField{depth: depth, key: searchableKeyOf(f), description: f.description, constraints: termsOf(f.facts)})
		s.add(f.children, depth+1, listedTypes)
		s.add(f.standard, depth+1, listedTypes)
	}
}

func searchableKeyOf(f *field) searchableKey {
	key := searchableKey{name: f.node.Key, typeName: f.node.Type.String(), takesAnyKey: f.node.IsObjectHeader()}
	if f.node.Type == schema.Map || f.node.Type == schema.FreeForm {
		key.typeName = schema.Struct.String()
	}
	item := f.node
	for item.Type == schema.List {
		item = item.Elem
	}
	if item.Open || item.EmbeddedResource || item.Type == schema.Map || item.Type == schema.FreeForm || item.Type == schema.Any {
		key.takesAnyKey = true
	}
	for _, name := range f.otherNames {
		if !strings.EqualFold(name, key.name) && folded(name) != folded(key.name) {
			key.otherNames += " " + name
		}
	}
	return key
}

// termsOf puts each allowed value and each message on a line.
func termsOf(facts []fact) string {
	var lines []string
	for _, f := range facts {
		for _, term := range f.terms {
			if line := strings.Join(strings.Fields(term), " "); line != "" {
				lines = append(lines, line)
			}
		}
	}
	return strings.Join(lines, "\n")
}

// folded drops what search ignores in a name, as the function in names.js does.
func folded(name string) string {
	rest := strings.TrimLeft(name, "_-")
	return name[:len(name)-len(rest)] + strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(rest, "_", ""), "-", ""))
}
