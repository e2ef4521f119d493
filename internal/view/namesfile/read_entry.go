package namesfile

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/view/goapi"
)

var literal = regexp.MustCompile(`^(true|false|-?\d+(\.\d+)?(e[+-]?\d+)?( / \d+)?)$`)

func (r *reader) entry(section string, t *goapi.Decl, node *yaml.Node) {
	var listTags *yaml.Node
	fields, fieldMarkers := map[string]*goapi.Field{}, map[string][]string{}
	for key, value := range r.pairs(node, "name", "for", "list", "listTags", "is", "alias", "markers", "fields", "fieldMarkers", "unencoded", "constants") {
		switch key.Value {
		case "name":
			t.Name, t.Pos = r.goName(value, value.Value), r.at(value)
		case "for":
			t.For = value.Value
		case "list":
			name, listsPointers := strings.CutSuffix(value.Value, ofPointers)
			t.List = goapi.NewList(r.goName(value, name), t)
			if listsPointers {
				t.List.Field("items").Type = goapi.SliceOf(goapi.TypeOf(t).Nilable())
			}
		case "listTags":
			listTags = value
		case "is", "alias":
			r.resolveLater(section, value, value.Value, func(target *goapi.Type) {
				t.Target = target
				if key.Value == "alias" {
					t.Form = goapi.Alias
				}
			})
		case "constants":
			t.KnownConstants = r.constants(section, value)
		case "fields":
			for key, line := range r.pairs(value) {
				fields[key.Value] = r.field(section, key, line)
				t.KnownFields = append(t.KnownFields, fields[key.Value])
			}
		case "markers":
			t.AuthorsMarkers = r.markers(value)
		case "fieldMarkers":
			for key, markers := range r.pairs(value) {
				fieldMarkers[key.Value] = r.markers(markers)
			}
		case "unencoded":
			t.Unencoded = r.unencoded(section, key, value)
		}
	}
	// A field whose line was deleted is chosen afresh, and so are its markers.
	for key, field := range fields {
		field.AuthorsMarkers = fieldMarkers[key]
	}
	if listTags != nil && t.List != nil {
		r.listTags(t.List, listTags)
	}
	if t.IsAuthors && t.Name == "" {
		r.diags.Errorf(t.Pos, "%s has no name", t.ID)
	}
}

func (r *reader) listTags(list *goapi.Decl, node *yaml.Node) {
	for key, tag := range r.pairs(node, "items", "metadata") {
		if i := slices.Index(goapi.PresenceNames, tag.Value); i >= 0 {
			list.Field(key.Value).Presence = goapi.Presence(i)
		} else {
			r.errorf(tag, "a tag is one of %s, not %q", strings.Join(goapi.PresenceNames, " "), tag.Value)
		}
	}
}

func (r *reader) goName(node *yaml.Node, name string) string {
	if !isGoName(name) {
		r.errorf(node, "%q is no exported Go identifier", name)
	}
	return name
}

func (r *reader) field(section string, key, line *yaml.Node) *goapi.Field {
	field := &goapi.Field{Pos: r.at(line)}
	setType := func(e *goapi.Type) { field.Type = e }
	words := takeTags(field, strings.Fields(line.Value))
	if len(words) > 0 && words[0] == "inline" {
		field.Embedded, field.InlineKeys = true, words[1:]
		r.resolveLater(section, key, strings.Trim(key.Value, "<>"), setType)
		return field
	}
	if len(words) < 2 {
		r.errorf(line, "a field needs its Go name and its type, as in \"port: Port *int32\"")
		return field
	}
	field.Key, field.Name = key.Value, r.goName(line, words[0])
	r.resolveLater(section, line, words[1], setType)
	for _, word := range words[2:] {
		switch {
		case word == "embedded":
			field.Embedded = true
		case word == "flagged":
			field.KeepsFlag = true
		case slices.Contains(goapi.PresenceNames, word):
			field.HasAuthorsTag, field.Presence = true, goapi.Presence(slices.Index(goapi.PresenceNames, word))
		case word == "untagged":
			field.IsUntagged = true
		default:
			r.errorf(line, "unknown word %q after the type; it must be embedded, flagged, untagged, a struct tag other than json, or one of %s", word, strings.Join(goapi.PresenceNames, " "))
		}
	}
	return field
}

func (r *reader) unencoded(section string, key, node *yaml.Node) (fields []*goapi.Field) {
	if r.file.Packages[section] == nil {
		r.errorf(key, "only a type under packages can have unencoded fields")
	}
	for name, line := range r.pairs(node) {
		field := &goapi.Field{Pos: r.at(name), Name: r.goName(name, name.Value)}
		var typeText string
		typeText, field.Before, _ = strings.Cut(strings.Join(takeTags(field, strings.Fields(line.Value)), " "), " before ")
		r.resolveLater(section, line, typeText, func(e *goapi.Type) { field.Type = e })
		fields = append(fields, field)
	}
	return fields
}

func (r *reader) constants(section string, node *yaml.Node) (constants []*goapi.Constant) {
	for name, value := range r.pairs(node) {
		constant := &goapi.Constant{Pos: r.at(name), Name: r.goName(name, name.Value)}
		if value.Kind == yaml.SequenceNode && len(value.Content) == 2 {
			r.resolveLater(section, value, value.Content[0].Value, func(e *goapi.Type) { constant.Type = e })
			value = value.Content[1]
		}
		if value.Kind != yaml.ScalarNode || value.Tag == "!!null" {
			r.errorf(value, "the constant %s needs a string, a number, true or false", name.Value)
		}
		constant.Value, constant.IsLiteral = value.Value, value.Style == 0 && literal.MatchString(value.Value)
		var character rune
		if _, err := fmt.Sscanf(value.Value, "%U\n", &character); err == nil && value.Style == 0 {
			constant.Value, constant.IsLiteral = strconv.QuoteRune(character), true
		}
		constants = append(constants, constant)
	}
	return constants
}
