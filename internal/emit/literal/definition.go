package literal

import (
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/view/goapi"
)

// parseDefinition reads the description of a type that this module does not import. A struct is its
// fields in braces, each "Name key,options Type", or just "Type" where it is inlined. A type's name
// has its import path before it, unless that is importPath.
func parseDefinition(name, definition, importPath string) *goapi.Type {
	if definition[0] != '{' {
		return parseType(definition, importPath)
	}
	decl := &goapi.Decl{Name: name}
	for line := range strings.SplitSeq(strings.Trim(definition, "{}"), ";") {
		switch words := strings.Fields(line); len(words) {
		case 1:
			inlined := parseType(words[0], importPath)
			decl.Fields = append(decl.Fields, &goapi.Field{Name: inlined.Innermost().Name, Embedded: true, Type: inlined})
		case 3:
			key, options, _ := strings.Cut(words[1], ",")
			presence := goapi.Presence(max(0, slices.Index(goapi.PresenceNames, options)))
			decl.Fields = append(decl.Fields, &goapi.Field{Name: words[0], Key: key, Type: parseType(words[2], importPath), Presence: presence})
		}
	}
	return goapi.TypeOf(decl)
}

func parseType(source, importPath string) *goapi.Type {
	if rest, found := strings.CutPrefix(source, "*"); found {
		return goapi.PointerTo(parseType(rest, importPath))
	}
	if rest, found := strings.CutPrefix(source, "[]"); found {
		return goapi.SliceOf(parseType(rest, importPath))
	}
	if rest, found := strings.CutPrefix(source, "map["); found {
		key, elem, _ := strings.Cut(rest, "]")
		t := goapi.MapOf(parseType(elem, importPath))
		if key != "string" {
			t.Key = parseType(key, importPath)
		}
		return t
	}
	if dot := strings.LastIndex(source, "."); dot >= 0 {
		return goapi.ImportedType(source[:dot], source[dot+1:])
	}
	if source[0] >= 'a' {
		return goapi.BuiltinType(source)
	}
	return goapi.ImportedType(importPath, source)
}
